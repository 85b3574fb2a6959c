//! Gives an expression its value. Each file adds the methods of `Scope` for some kinds of expression, starting from
//! `Scope::evaluate` in `expression`.

mod call;
mod captured;
mod expression;
mod loops;
mod operators;
mod reads;
mod template;
mod traversal;
mod unknown;

pub use captured::Captured;

/// A collection needs memory of its own, beyond that of its elements.
const COLLECTION_STEPS: u64 = 4;

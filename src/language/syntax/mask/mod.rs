//! Makes a copy of the source that avoids the faults of hcl-edit's parser. The copy has the same length, so an offset
//! means the same in both, and all text is later taken from the original.
//!
//! - The parser rejects some line breaks within brackets that Terraform accepts: after `!` or `-`, and around an
//!   operator in the value of `{ for … }`. So line breaks within brackets become spaces.
//! - It rejects the same line breaks when they end a comment. So comments become spaces too, or a `#` would swallow
//!   the line that is joined to it.
//! - It misses the closing marker of an empty heredoc, and reads on to the next such marker. So an empty heredoc
//!   becomes `""`.
//! - It ends a heredoc at a line that only starts with the marker, such as `EOT is here`. So the marker on that line
//!   becomes dots.
//! - It compares each key of an object with all the keys before it, which takes quadratic time. So a large object
//!   becomes a list of keys and values.
//! - It parses a faulty operand twice in each enclosing chain of operators, which takes exponential time. No rewrite
//!   helps, so deep nesting of such chains is refused.
//!
//! The rewrites depend on how the parser behaves, so `Cargo.toml` pins its exact version. Each has a test that gives
//! the parser the unmasked source. If that test fails after an upgrade, the fault is gone and the rewrite can go too.

mod object_items;
mod scanner;
#[cfg(test)]
mod tests;

pub use scanner::{Content, Masked, mask};

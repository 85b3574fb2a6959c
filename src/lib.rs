//! The `brokerplan` command. There is no Rust API: the product is the command and its file formats.
//!
//! `docs/architecture.md` has the order of these layers, and the job of each.

mod cli;
mod engine;
mod host;
mod input;
mod knowledge;
mod language;
mod model;
mod ops;
mod output;
mod store;
mod vocabulary;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use knowledge::placement::bench;

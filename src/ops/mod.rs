//! What the commands do: load, decide and save. Nothing here parses an argument or prints.

pub mod advise;
pub mod configuration;
mod failure;
pub mod plan;
mod proposal;
pub mod refresh;

pub use failure::{Failure, Outcome};
pub use proposal::{Input, Request};

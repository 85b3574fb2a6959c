//! What the commands do: load, decide and save. Nothing here parses an argument or prints.

pub mod advise;
pub mod apply;
pub mod branch;
pub mod configuration;
pub mod console;
pub mod export;
mod failure;
pub mod fmt;
mod generation;
pub mod import;
pub mod init;
mod intake;
mod others;
pub mod plan;
mod proposal;
pub mod refresh;
pub mod report;
pub mod show;
pub mod simulate;
mod templates;
mod workspace;

pub use failure::Failure;
pub use intake::{Access, Intake};
pub use others::With;
pub use proposal::{Input, Request};
pub use templates::Templates;
pub use workspace::Workspace;

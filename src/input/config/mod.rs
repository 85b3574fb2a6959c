//! A folder of HCL in, the desired estate out.
//!
//! `modules` resolves names and expands blocks, and `blocks` turns each instance of a block into the model. Parsing
//! and evaluation are the job of [`crate::language`].

mod blocks;
mod file_names;
mod modules;

pub use blocks::{Policy, schema};
pub use file_names::{has_configuration, is_configuration};
pub use modules::{Assignment, Evaluator, Loaded, Variables, load, load_policies};

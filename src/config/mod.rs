//! HCL in, desired estate out.
//!
//! `syntax` parses, `eval` gives an expression its `value` with the help of `functions`, `modules` resolves names and
//! expands blocks, and `blocks` turns each instance into the model. Nothing here touches a file but through [`Files`].

mod blocks;
mod eval;
mod files;
mod functions;
mod modules;
mod syntax;
mod value;
mod yaml;

pub use blocks::schema;
pub use files::{Entry, Files, has_configuration, join};
pub use modules::{Assignment, Loaded, Variables, load};
pub use yaml::yaml_documents;

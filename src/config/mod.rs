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

#[cfg(test)]
pub use blocks::schema;
pub use files::{Entry, Files, has_configuration, join};
#[cfg(test)]
pub use functions::function_names;
pub use modules::{Assignment, Loaded, Variables, load};
pub use yaml::yaml_documents;

#[cfg(test)]
mod tests;

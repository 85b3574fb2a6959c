//! HCL as Terraform evaluates it. Nothing here knows which blocks or names a configuration has.
//!
//! 1. [`parse_body`] or [`parse_expression`] turns text into a tree in which every node keeps its place in the source.
//! 2. A [`Runtime`] holds what one run shares: the [`Files`] that it may read, and its budget of steps.
//! 3. A [`Scope`] evaluates an expression to a [`Value`]. The caller says what references mean, by implementing
//!    [`Names`] or by binding one name with [`Scope::with_binding`].

mod decoding;
mod edit;
mod error;
mod eval;
mod files;
mod format;
mod functions;
mod misspelling;
mod read;
mod runtime;
mod scope;
mod syntax;
mod tokens;
mod tracking;
mod type_constraint;
mod value;
mod yaml;

pub use decoding::{Document, decode_json};
pub use edit::{Amendment, amend};
pub use error::{EvalError, EvalResult};
pub use eval::Captured;
pub use files::{Entry, Files, join_path, read_file};
pub use format::{format_file, lay_out};
pub use read::Read;
pub use runtime::Runtime;
pub use scope::{Names, NoNames, Scope};
pub use syntax::{Attribute, Block, Body, Expr, ExprKind, Reference, Step, parse_body, parse_expression};
pub use tokens::is_unfinished;
pub use type_constraint::type_constraint;
pub use value::{Number, Type, Value};
pub use yaml::yaml_documents;

//! Results as people read them: in a terminal, in a pull request's comment, and as annotations.
//!
//! `summary`, `entries`, `cost` and `folding` decide what is said; `text`, `markdown` and `github` only lay it out. All
//! of it goes through `page`, which is what keeps users' text from acting as anything but text.

pub mod advice;
mod behind;
mod cost;
pub mod drift;
mod entries;
pub mod explain;
mod figures;
pub mod findings;
mod folding;
pub mod github;
pub mod import;
pub mod markdown;
mod page;
pub mod replay;
pub mod report;
pub mod resources;
mod snippet;
pub mod state;
mod steps;
mod summary;
pub mod text;
mod usage;
mod verbatim;
mod verdict;
mod wrapping;

pub use page::{TextStyle, plain};
pub use verbatim::verbatim;

//! Results as people read them: in a terminal, in a pull request's comment, and as annotations.
//!
//! `plan`, `report`, `advice` and their like decide what is said, and build it as a tree of the nodes in `document`.
//! `terminal` and `markdown` each write that tree, and each keeps users' text from acting as anything but text.

pub mod advice;
mod behind;
mod document;
pub mod drift;
mod entries;
mod escape;
pub mod explain;
mod figures;
mod folding;
pub mod github;
pub mod markdown;
pub mod plan;
pub mod replay;
pub mod report;
pub mod resources;
pub mod state;
mod terminal;

pub use escape::{lines, plain, verbatim};
pub use terminal::TextStyle;

// The paths by which the command line calls these.
pub mod text {
    pub use super::lines;
    pub use super::plan::{ending, text as plan};
}
pub mod import {
    pub use super::drift::text;
}
pub mod findings {
    pub use super::terminal::findings as text;
}

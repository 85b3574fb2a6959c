//! Results as people read them: in a terminal, in a pull request's comment, and as annotations.
//!
//! `plan`, `report`, `advice` and their like decide what is said, and build it as a tree of the nodes in `document`.
//! `terminal`, `markdown` and `html` each write that tree, and each keeps users' text from acting as anything but text.

pub mod advice;
mod behind;
pub mod csv;
mod document;
pub mod drift;
mod entries;
mod escape;
pub mod explain;
mod figures;
mod folding;
pub mod forecast;
pub mod github;
mod html;
mod markdown;
pub mod plan;
pub mod replay;
pub mod report;
pub mod resources;
pub mod state;
pub mod stopped;
mod terminal;
mod zones;

pub use escape::{lines, plain, verbatim};
pub use markdown::Subject;
pub use terminal::{TextStyle, findings};

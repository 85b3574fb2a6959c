//! The report, for a terminal and as Markdown. `tables` decides what is said, and the other two lay it out.

mod markdown;
mod tables;
mod text;

pub use markdown::markdown;
pub use text::text;

//! A replay, for a terminal and as a picture.

mod chart;
mod elapsed;
mod samples;
mod svg;
mod text;

pub use svg::svg;
pub use text::text;

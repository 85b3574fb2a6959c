//! Decisions in, bytes out.

pub mod export;
pub mod render;

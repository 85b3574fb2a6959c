//! Users' files in, the model out.

pub mod config;
pub mod consent;
pub mod import;
pub mod matching;
pub mod sharing;
pub mod terraform;
pub mod usage;

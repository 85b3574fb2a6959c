//! Decisions, as data. Nothing here reads, writes or lays out anything.

pub mod advise;
pub mod consequences;
pub mod plan;
pub mod policy;
pub mod report;
pub mod rules;
pub mod simulate;
pub mod sizing;
pub mod steps;

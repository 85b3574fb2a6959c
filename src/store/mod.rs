//! The files that users commit. A released format is frozen, and is read through its migration.

mod names;
pub mod state;
pub mod usage;

//! How many brokers there are, what they hold and carry, and what pollers can read. Arithmetic only.

pub mod backlog;
pub mod copying;
pub mod deletion;
mod demand;
pub mod disk;
pub mod failure;
pub mod figures;
pub mod fleet;
pub mod forecast;
pub mod groups;
pub mod load;
pub mod measured;
pub mod placed;
pub mod pollers;
pub mod resize;
pub mod restart;
pub mod retention;
pub mod services;
pub mod succession;
pub mod supposition;
pub mod throughput;
pub mod traffic;

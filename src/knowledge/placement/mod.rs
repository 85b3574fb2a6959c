//! Decides which brokers hold each partition, and which of them leads it.
//!
//! The goals, most important first:
//!
//! 1. Each partition is spread over the zones.
//! 2. The brokers hold equal numbers of replicas.
//! 3. As few replicas as possible move.
//! 4. Each topic is even over the brokers.
//! 5. The brokers lead equal numbers of partitions.
//!
//! The fourth is a best effort. The others are met as well as any layout can meet them.
//!
//! Start at `policy`, which decides whether anything may move. `request` turns a cluster into a `problem`, and `solve`
//! runs the steps that meet the goals. With `balance_by`, `traffic` evens out load instead of counts, and `disk` bytes.

mod assignment;
#[allow(dead_code, reason = "only the benchmarks call it")]
pub mod bench;
mod bound;
mod by_kafka;
mod by_others;
mod cause;
mod choice;
mod dealing;
mod disk;
mod estimate;
mod flow;
mod leaders;
mod limits;
mod links;
mod policy;
mod problem;
mod ranking;
mod repair;
mod replicas;
mod request;
mod shortest_paths;
mod solve;
mod topic_balance;
mod traffic;
mod zones;

pub use cause::Cause;
pub use estimate::complete;
pub use limits::check_limits;
pub use policy::{Placed, place};
pub use request::{PlacementRequest, TopicToPlace, gains_random_replicas};

#[cfg(test)]
mod tests;

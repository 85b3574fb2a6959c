//! Where replicas go. In order: spread over zones, even in count, with the fewest moves, each topic even, and even
//! leaders. All but the fourth are exact.
//!
//! A [`Problem`] is one cluster's partitions, with brokers as indexes. `repair` makes each partition legal by itself;
//! `flow` then evens the brokers as a min-cost flow, and `trades` spends the freedom that is left on each topic.
//! `replicas` and `leaders` are the two things that they choose. `policy` decides whether anything may move at all.

pub mod bench;
mod bound;
mod estate;
mod flow;
mod leaders;
mod links;
mod policy;
mod problem;
mod repair;
mod replicas;
mod trades;
mod traffic;

pub use estate::{check_limits, complete};
pub use policy::{Cause, Site, place};

#[cfg(test)]
mod tests;

//! The partitions of one cluster that are placed together.

use std::ops::Range;

use super::assignment::Assignment;

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Problem {
    /// The partitions of every topic, one topic after another.
    pub partitions: Vec<Assignment>,
    /// Where each topic is in `partitions`.
    pub topics: Vec<Range<usize>>,
}

impl Problem {
    pub fn add_topic(&mut self, partitions: impl IntoIterator<Item = Assignment>) {
        let start = self.partitions.len();
        self.partitions.extend(partitions);
        self.topics.push(start..self.partitions.len());
    }
}

/// Which replicas may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only those that must, because of a new partition, a removed broker or a changed replication factor.
    Forced,
    /// Also those that keep a partition from being spread over the zones.
    Spread,
    /// Any, to reach the best layout.
    Optimal,
}

//! One partition's replicas, before and after placement.

use super::zones::{Broker, Brokers};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The replicas before, in their order, without those on brokers that are gone.
    pub old: Brokers,
    /// `None` if the partition is new, or its leader's broker is gone.
    pub old_leader: Option<Broker>,
    /// The replicas after, leader first.
    pub new: Brokers,
    /// The replication factor. It is at most the number of brokers.
    pub factor: usize,
    /// A fixed partition stays where `new` says. It still counts towards its brokers' load.
    pub fixed: bool,
}

impl Assignment {
    /// A partition that is still to be placed. `old` is empty for a new one.
    #[inline]
    pub fn unplaced(old: &[Broker], factor: usize) -> Self {
        Self { old: old.into(), old_leader: old.first().copied(), new: Brokers::new(), factor, fixed: false }
    }

    pub fn pinned(replicas: &[Broker]) -> Self {
        Self { new: replicas.into(), fixed: true, ..Self::unplaced(replicas, replicas.len()) }
    }

    #[inline]
    pub fn is_new_partition(&self) -> bool {
        self.old.is_empty()
    }

    #[inline]
    pub fn leader(&self) -> Broker {
        self.new[0]
    }

    #[inline]
    pub fn followers(&self) -> &[Broker] {
        &self.new[1..]
    }

    /// Puts the followers that stay in their old order, and the added ones after them. A partition that didn't move
    /// then has exactly the list that it had.
    pub fn sort_followers(&mut self) {
        let leader = self.leader();
        self.new.sort_by_key(|&broker| {
            let old_position = self.old.iter().position(|&old| old == broker).unwrap_or(usize::MAX);
            (broker != leader, old_position, broker.wrapping_sub(leader))
        });
    }
}

/// How many replicas of `partitions` each broker holds after placement.
pub fn replicas_per_broker(partitions: &[Assignment], broker_count: usize) -> Vec<u32> {
    let mut counts = vec![0; broker_count];
    for partition in partitions {
        for &broker in &partition.new {
            counts[usize::from(broker)] += 1;
        }
    }
    counts
}

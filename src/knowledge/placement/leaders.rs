//! The choice of which replica leads each partition. The cost is the number of leaders that change.

use super::assignment::Assignment;
use super::choice::Choice;
use super::links::{Cost, Links};
use super::zones::{Broker, Zones, has};

pub struct LeaderChoice<'a> {
    partitions: &'a mut [Assignment],
    movable: &'a [bool],
    zones: &'a Zones,
    free_swaps_only: bool,
}

impl<'a> LeaderChoice<'a> {
    /// Starts from the fewest changes. An old leader that is still a replica leads. Any other partition is led by
    /// whichever of its brokers leads the fewest so far.
    pub fn new(partitions: &'a mut [Assignment], movable: &'a [bool], zones: &'a Zones, free_swaps_only: bool) -> Self {
        let mut leader_counts = vec![0_u32; zones.broker_count()];
        for partition in partitions.iter_mut() {
            if !partition.fixed {
                let best = (0..partition.new.len()).min_by_key(|&position| {
                    let broker = partition.new[position];
                    (election_cost(partition, broker), leader_counts[usize::from(broker)])
                });
                partition.new.swap(0, best.unwrap_or(0));
            }
            leader_counts[usize::from(partition.leader())] += 1;
        }
        Self { partitions, movable, zones, free_swaps_only }
    }
}

/// 1 if `leader` would be a new leader, and 0 if it leads already.
fn election_cost(partition: &Assignment, leader: Broker) -> Cost {
    Cost::from(partition.old_leader != Some(leader))
}

impl<'a> Choice<'a> for LeaderChoice<'a> {
    fn zones(&self) -> &'a Zones {
        self.zones
    }

    fn free_swaps_only(&self) -> bool {
        self.free_swaps_only
    }

    fn is_movable(&self, partition: usize) -> bool {
        self.movable[partition]
    }

    #[inline]
    fn chosen(&self, partition: usize) -> &[Broker] {
        &self.partitions[partition].new[..1]
    }

    #[inline]
    fn swap_cost(&self, partition: usize, from: Broker, to: Broker) -> Option<Cost> {
        let partition = &self.partitions[partition];
        if !has(partition.followers(), to) {
            return None;
        }
        Some(election_cost(partition, to) - election_cost(partition, from))
    }

    #[inline]
    fn targets(&self, partition: usize, _from: Broker) -> &[Broker] {
        self.partitions[partition].followers()
    }

    fn swap(&mut self, partition: usize, _from: Broker, to: Broker) {
        let replicas = &mut self.partitions[partition].new;
        if let Some(position) = replicas.iter().position(|&broker| broker == to) {
            replicas.swap(0, position);
        }
    }

    fn count_swaps(&self, partition: usize, links: &mut Links, change: i32) {
        let partition = &self.partitions[partition];
        let leader = partition.leader();
        for &follower in partition.followers() {
            let cost = election_cost(partition, follower) - election_cost(partition, leader);
            links.add_to_broker(leader, follower, cost, change);
        }
    }
}

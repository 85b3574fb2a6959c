//! The choice of which brokers hold each partition. The cost is the number of replicas to copy.

use super::assignment::Assignment;
use super::choice::Choice;
use super::links::{Cost, Links};
use super::zones::{Broker, Zones};

pub struct ReplicaChoice<'a> {
    pub partitions: &'a mut [Assignment],
    pub movable: &'a [bool],
    pub zones: &'a Zones,
    pub free_swaps_only: bool,
}

/// 1 if a replica on `broker` has to be copied there, and 0 if it is there already.
fn copy_cost(partition: &Assignment, broker: Broker) -> Cost {
    Cost::from(!partition.old.contains(&broker))
}

impl<'a> Choice<'a> for ReplicaChoice<'a> {
    fn zones(&self) -> &'a Zones {
        self.zones
    }

    fn free_swaps_only(&self) -> bool {
        self.free_swaps_only
    }

    fn is_movable(&self, partition: usize) -> bool {
        self.movable[partition]
    }

    fn chosen(&self, partition: usize) -> &[Broker] {
        &self.partitions[partition].new
    }

    fn swap_cost(&self, partition: usize, from: Broker, to: Broker) -> Option<Cost> {
        let partition = &self.partitions[partition];
        if !self.zones.allows_move(&partition.new, from, to) {
            return None;
        }
        Some(copy_cost(partition, to) - copy_cost(partition, from))
    }

    fn visit_targets(&self, partition: usize, from: Broker, mut visit: impl FnMut(Broker)) {
        for zone in self.zones.destinations(&self.partitions[partition].new, from) {
            for &broker in self.zones.brokers_in(zone) {
                visit(broker);
            }
        }
    }

    fn swap(&mut self, partition: usize, from: Broker, to: Broker) {
        for broker in &mut self.partitions[partition].new {
            if *broker == from {
                *broker = to;
            }
        }
    }

    fn count_swaps(&self, partition: usize, links: &mut Links, change: i32) {
        let partition = &self.partitions[partition];
        for &from in &partition.new {
            let usual_cost = 1 - copy_cost(partition, from);
            for zone in self.zones.destinations(&partition.new, from) {
                links.add_to_zone(from, zone, usual_cost, change);
                // A broker that has a replica can't take a second one.
                for &to in &partition.new {
                    if self.zones.zone_of(to) == zone {
                        links.add_to_broker(from, to, usual_cost, -change);
                    }
                }
                // A broker that had a replica takes it back without a copy.
                for &to in &partition.old {
                    if self.zones.zone_of(to) == zone && !partition.new.contains(&to) {
                        links.add_to_broker(from, to, usual_cost, -change);
                        links.add_to_broker(from, to, usual_cost - 1, change);
                    }
                }
            }
        }
    }
}

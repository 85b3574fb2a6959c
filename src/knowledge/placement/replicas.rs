//! The choice of which brokers hold each partition. The cost is the number of replicas to copy.

use smallvec::SmallVec;

use super::assignment::Assignment;
use super::choice::Choice;
use super::links::{Cost, Links};
use super::zones::{Broker, Seat, Zones, has};

pub struct ReplicaChoice<'a> {
    pub partitions: &'a mut [Assignment],
    pub movable: &'a [bool],
    pub zones: &'a Zones,
    pub free_swaps_only: bool,
}

/// 1 if a replica on `broker` has to be copied there, and 0 if it is there already.
#[inline]
fn copy_cost(partition: &Assignment, broker: Broker) -> Cost {
    Cost::from(!has(&partition.old, broker))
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

    #[inline]
    fn chosen(&self, partition: usize) -> &[Broker] {
        &self.partitions[partition].new
    }

    #[inline]
    fn swap_cost(&self, partition: usize, from: Broker, to: Broker) -> Option<Cost> {
        let partition = &self.partitions[partition];
        if !self.zones.allows_move(&partition.new, from, to) {
            return None;
        }
        Some(copy_cost(partition, to) - copy_cost(partition, from))
    }

    #[inline]
    fn targets(&self, partition: usize, from: Broker) -> &[Broker] {
        self.zones.within_reach(&self.partitions[partition].new, from)
    }

    fn swap(&mut self, partition: usize, from: Broker, to: Broker) {
        for broker in &mut self.partitions[partition].new {
            if *broker == from {
                *broker = to;
            }
        }
    }

    fn count_swaps(&self, partition: usize, links: &mut Links, change: i32) {
        let Assignment { old, new, .. } = &self.partitions[partition];
        let (old, new) = (old.as_slice(), new.as_slice());
        let mut holders = SmallVec::<[Seat; 8]>::new();
        for &broker in new {
            holders.push(self.zones.seat(new, broker));
        }
        for &from in &holders {
            let usual_cost = Cost::from(has(old, from.broker));
            let is_confined = self.zones.is_confined(new, from);
            if is_confined {
                links.add_to_zone(from.broker, from.zone, usual_cost, change);
            } else {
                links.add_to_all(from.broker, usual_cost, change);
            }
            for (place, &to) in holders.iter().enumerate() {
                if from.can_move_to(to) {
                    // A broker that has a replica can't take a second one.
                    links.add_to_broker(from.broker, to.broker, usual_cost, -change);
                } else if !is_confined && holders[..place].iter().all(|earlier| earlier.zone != to.zone) {
                    // Only a zone that has a replica can be closed. It is taken out once, at its first.
                    links.add_to_zone(from.broker, to.zone, usual_cost, -change);
                }
            }
        }
        // A broker that had a replica takes it back without a copy.
        for to in old.iter().filter(|&&broker| !has(new, broker)).map(|&broker| self.zones.seat(new, broker)) {
            for from in holders.iter().filter(|from| from.can_move_to(to)) {
                let usual_cost = Cost::from(has(old, from.broker));
                links.add_to_broker(from.broker, to.broker, usual_cost, -change);
                links.add_to_broker(from.broker, to.broker, usual_cost - 1, change);
            }
        }
    }
}

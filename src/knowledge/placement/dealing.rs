//! Lays out new partitions directly, in the usual case: an empty cluster, and a replica of each in every zone.
//!
//! Each zone then deals its brokers like a deck of cards, one to a partition. That leaves the brokers and each topic as
//! even as they can be, so nothing has to be repaired or balanced.

use super::assignment::Assignment;
use super::problem::Problem;
use super::zones::{Broker, Zones};

pub fn can_be_dealt(problem: &Problem, zones: &Zones) -> bool {
    let is_usual = |partition: &Assignment| partition.is_new_partition() && partition.factor == zones.zone_count();
    !problem.partitions.is_empty() && problem.partitions.iter().all(is_usual)
}

pub fn deal(problem: &mut Problem, zones: &Zones) {
    for zone in 0..zones.zone_count() {
        let brokers = zones.brokers_in(zone);
        let mut for_whole_rounds = Deck::of(brokers);
        let mut for_remainders = Deck::of(brokers);
        for topic in &problem.topics {
            for round in problem.partitions[topic.clone()].chunks_mut(brokers.len()) {
                let deck = if round.len() == brokers.len() { &mut for_whole_rounds } else { &mut for_remainders };
                deck.deal(round);
            }
        }
    }
}

struct Deck {
    brokers: Vec<Broker>,
    dealt: usize,
    shuffles: u32,
}

impl Deck {
    fn of(brokers: &[Broker]) -> Self {
        Self { brokers: brokers.to_vec(), dealt: 0, shuffles: 0 }
    }

    /// Gives each partition of the round another broker.
    fn deal(&mut self, round: &mut [Assignment]) {
        for (dealt_in_round, partition) in round.iter_mut().enumerate() {
            if self.dealt == self.brokers.len() {
                self.shuffle(dealt_in_round);
            }
            partition.new.push(self.brokers[self.dealt]);
            self.dealt += 1;
        }
    }

    /// Without this, the same brokers would always share their partitions. Those that the present round has had stay at
    /// the bottom.
    fn shuffle(&mut self, dealt_in_round: usize) {
        self.shuffles += 1;
        let (top, bottom) = self.brokers.split_at_mut(self.dealt - dealt_in_round);
        for part in [top, bottom] {
            part.sort_unstable_by_key(|&broker| scrambled(self.shuffles, broker));
        }
        self.dealt = 0;
    }
}

/// A hash that is the same on every machine, as a library's need not be.
fn scrambled(seed: u32, broker: Broker) -> u64 {
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stir(stir(u64::from(seed) << 16 | u64::from(broker)))
}

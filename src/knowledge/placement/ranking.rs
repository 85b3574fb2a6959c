//! Each zone's brokers, the emptiest first, so that placing a replica looks at a few of them and not at a thousand.

use super::assignment::Assignment;
use super::zones::{Broker, Zones, has};

/// Of equally empty brokers, this many are compared.
const MOST_TIES: usize = 8;

/// How much a broker holds. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    of_topic: u32,
    in_all: u32,
}

/// A broker that could take a replica. The least is the best, comparing the fields in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    load: Load,
    tie_break: u32,
    pub broker: Broker,
}

pub struct Ranking<'a> {
    zones: &'a Zones,
    loads: Vec<Load>,
    /// Each is sorted. The tie break here follows the broker's load, so that the order differs on every lap.
    by_zone: Vec<Vec<Candidate>>,
    /// The brokers that hold some of the present topic.
    holders: Vec<Broker>,
    replicas_added: usize,
}

impl<'a> Ranking<'a> {
    /// `totals` has each broker's count of replicas.
    pub fn new(zones: &'a Zones, totals: Vec<u32>) -> Self {
        let loads: Vec<Load> = totals.into_iter().map(|in_all| Load { of_topic: 0, in_all }).collect();
        let mut by_zone = vec![Vec::new(); zones.zone_count()];
        for (broker, &load) in zones.all_brokers().zip(&loads) {
            by_zone[zones.zone_of(broker)].push(ranked(broker, load));
        }
        for zone in &mut by_zone {
            zone.sort_unstable();
        }
        Self { zones, loads, by_zone, holders: Vec::new(), replicas_added: 0 }
    }

    /// Forgets the last topic, and counts the replicas that this one has already.
    pub fn start_topic(&mut self, topic: &[Assignment]) {
        let mut changed = std::mem::take(&mut self.holders);
        for &broker in &changed {
            self.loads[usize::from(broker)].of_topic = 0;
        }
        for &broker in topic.iter().flat_map(|partition| &partition.new) {
            self.count_in_topic(broker);
        }
        changed.extend(&self.holders);
        let mut zones: Vec<usize> = changed.into_iter().map(|broker| self.zones.zone_of(broker)).collect();
        zones.sort_unstable();
        zones.dedup();
        for zone in zones {
            for candidate in &mut self.by_zone[zone] {
                candidate.load = self.loads[usize::from(candidate.broker)];
            }
            // Most of the zone is still in order, which a stable sort makes use of.
            self.by_zone[zone].sort();
        }
    }

    /// Every zone, from another one each time, so that all get their turn where only the first few are looked at.
    pub fn zones_in_turn(&self) -> impl Iterator<Item = usize> + use<> {
        let count = self.zones.zone_count();
        let first = self.replicas_added % count;
        (first..count).chain(0..first)
    }

    /// The best broker in `zone` for the partition of this number, which is on `taken` already.
    pub fn best_in(&self, zone: usize, partition: usize, taken: &[Broker]) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        for &free in self.by_zone[zone].iter().filter(|candidate| !has(taken, candidate.broker)).take(MOST_TIES) {
            let tie = Candidate { tie_break: tie_break(partition as u32, free.broker), ..free };
            match best {
                Some(best) if best.load != tie.load => break,
                Some(best) if best < tie => {}
                _ => best = Some(tie),
            }
        }
        best
    }

    pub fn add_replica(&mut self, broker: Broker) {
        self.replicas_added += 1;
        self.count_in_topic(broker);
        let load = &mut self.loads[usize::from(broker)];
        load.in_all += 1;
        let moved = ranked(broker, *load);
        let zone = &mut self.by_zone[self.zones.zone_of(broker)];
        let Some(from) = zone.iter().position(|candidate| candidate.broker == broker) else { return };
        let to = zone.partition_point(|other| *other < moved) - 1;
        zone.copy_within(from + 1..=to, from);
        zone[to] = moved;
    }

    fn count_in_topic(&mut self, broker: Broker) {
        let load = &mut self.loads[usize::from(broker)];
        if load.of_topic == 0 {
            self.holders.push(broker);
        }
        load.of_topic += 1;
    }
}

fn ranked(broker: Broker, load: Load) -> Candidate {
    Candidate { load, tie_break: tie_break(load.in_all, broker), broker }
}

/// A hash that breaks ties differently for each `seed`. Otherwise the same brokers would always share their partitions,
/// and one that fails would put all of its load on two others.
fn tie_break(seed: u32, broker: Broker) -> u32 {
    seed.wrapping_mul(u32::from(broker) + 1).wrapping_mul(0x9e37_79b9)
}

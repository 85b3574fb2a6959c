//! The graph that the flow runs on: for each two brokers, how many partitions could swap the first for the second, and
//! at what cost.
//!
//! A replica can go to most brokers, or to most of one zone. So links are counted for all brokers at once, and corrected
//! by zone and then by broker. Updating them after a swap takes the same time however many brokers and zones there are.

use super::zones::{Broker, Zones};

/// What a swap adds to the number of changes in the plan: -1, 0 or 1.
pub type Cost = i8;

/// A number of swaps for each cost.
type CountByCost = [i32; 3];

fn cost_index(cost: Cost) -> usize {
    (cost + 1) as usize
}

pub struct Links<'a> {
    zones: &'a Zones,
    to_all: Vec<CountByCost>,
    to_zone: Vec<CountByCost>,
    to_broker: Vec<CountByCost>,
    free_swaps_only: bool,
}

impl<'a> Links<'a> {
    pub fn new(zones: &'a Zones, free_swaps_only: bool) -> Self {
        let brokers = zones.broker_count();
        Self {
            zones,
            to_all: vec![[0; 3]; brokers],
            to_zone: vec![[0; 3]; brokers * zones.zone_count()],
            to_broker: vec![[0; 3]; brokers * brokers],
            free_swaps_only,
        }
    }

    #[inline]
    pub fn add_to_all(&mut self, from: Broker, cost: Cost, change: i32) {
        self.to_all[usize::from(from)][cost_index(cost)] += change;
    }

    #[inline]
    pub fn add_to_zone(&mut self, from: Broker, zone: usize, cost: Cost, change: i32) {
        let link = self.zone_link(from, zone);
        self.to_zone[link][cost_index(cost)] += change;
    }

    #[inline]
    pub fn add_to_broker(&mut self, from: Broker, to: Broker, cost: Cost, change: i32) {
        let link = self.broker_link(from, to);
        self.to_broker[link][cost_index(cost)] += change;
    }

    /// The cost of the cheapest swap of `from` for `to`, if any partition allows one.
    #[inline]
    pub fn cheapest(&self, from: Broker, to: Broker) -> Option<Cost> {
        let to_all = &self.to_all[usize::from(from)];
        let by_zone = &self.to_zone[self.zone_link(from, self.zones.zone_of(to))];
        let by_broker = &self.to_broker[self.broker_link(from, to)];
        let has_swap = |cost: Cost| {
            let at = cost_index(cost);
            to_all[at] + by_zone[at] + by_broker[at] > 0
        };
        if self.free_swaps_only {
            return has_swap(0).then_some(0);
        }
        [-1, 0, 1].into_iter().find(|&cost| has_swap(cost))
    }

    fn zone_link(&self, from: Broker, zone: usize) -> usize {
        usize::from(from) * self.zones.zone_count() + zone
    }

    fn broker_link(&self, from: Broker, to: Broker) -> usize {
        usize::from(from) * self.zones.broker_count() + usize::from(to)
    }
}

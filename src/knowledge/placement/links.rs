//! The graph that the flow runs on: for each two brokers, how many partitions could swap the first for the second, and
//! at what cost.
//!
//! A replica can usually go to any broker of a zone, so links are counted by zone and corrected by broker. Updating
//! them after a swap then takes the same time however many brokers there are.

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
    to_zone: Vec<CountByCost>,
    to_broker: Vec<CountByCost>,
    free_swaps_only: bool,
}

impl<'a> Links<'a> {
    pub fn new(zones: &'a Zones, free_swaps_only: bool) -> Self {
        let brokers = zones.broker_count();
        Self {
            zones,
            to_zone: vec![[0; 3]; brokers * zones.zone_count()],
            to_broker: vec![[0; 3]; brokers * brokers],
            free_swaps_only,
        }
    }

    pub fn add_to_zone(&mut self, from: Broker, zone: usize, cost: Cost, change: i32) {
        let link = self.zone_link(from, zone);
        self.to_zone[link][cost_index(cost)] += change;
    }

    pub fn add_to_broker(&mut self, from: Broker, to: Broker, cost: Cost, change: i32) {
        let link = self.broker_link(from, to);
        self.to_broker[link][cost_index(cost)] += change;
    }

    /// The cost of the cheapest swap of `from` for `to`, if any partition allows one.
    pub fn cheapest(&self, from: Broker, to: Broker) -> Option<Cost> {
        let by_zone = &self.to_zone[self.zone_link(from, self.zones.zone_of(to))];
        let by_broker = &self.to_broker[self.broker_link(from, to)];
        let has_swap = |cost: Cost| by_zone[cost_index(cost)] + by_broker[cost_index(cost)] > 0;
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

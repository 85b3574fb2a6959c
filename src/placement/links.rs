//! The graph of the flow: how many partitions could pass a pick from one broker to another, at each cost.
//!
//! A replica can usually go to any broker of a zone, so links are counted by zone and corrected by broker. Updating
//! them after a swap then takes the same time however many brokers there are.

use super::problem::{Node, Zones};

/// The change in the number of moves: −1, 0 or 1.
pub type Cost = i8;

type ByCost = [i32; 3];

pub struct Links<'a> {
    zones: &'a Zones,
    to_zone: Vec<ByCost>,
    to_broker: Vec<ByCost>,
    free_only: bool,
}

fn slot(cost: Cost) -> usize {
    (cost + 1) as usize
}

impl<'a> Links<'a> {
    pub fn new(zones: &'a Zones, free_only: bool) -> Self {
        let brokers = zones.brokers();
        Self {
            zones,
            to_zone: vec![[0; 3]; brokers * zones.count()],
            to_broker: vec![[0; 3]; brokers * brokers],
            free_only,
        }
    }

    pub fn add_to_zone(&mut self, from: Node, zone: usize, cost: Cost, count: i32) {
        self.to_zone[usize::from(from) * self.zones.count() + zone][slot(cost)] += count;
    }

    pub fn add(&mut self, from: Node, to: Node, cost: Cost, count: i32) {
        self.to_broker[usize::from(from) * self.zones.brokers() + usize::from(to)][slot(cost)] += count;
    }

    pub fn cheapest(&self, from: Node, to: Node) -> Option<Cost> {
        let by_zone = &self.to_zone[usize::from(from) * self.zones.count() + self.zones.of(to)];
        let by_broker = &self.to_broker[usize::from(from) * self.zones.brokers() + usize::from(to)];
        let exists = |cost: &Cost| by_zone[slot(*cost)] + by_broker[slot(*cost)] > 0;
        if self.free_only { Some(0).filter(exists) } else { [-1, 0, 1].into_iter().find(exists) }
    }
}

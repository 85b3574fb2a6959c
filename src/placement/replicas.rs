//! The choice of which brokers hold each partition.

use super::flow::Choice;
use super::links::{Cost, Links};
use super::problem::{Node, Row, Zones};

pub struct ReplicaSets<'a> {
    pub rows: &'a mut [Row],
    pub open: &'a [bool],
    pub zones: &'a Zones,
    /// Only swaps that leave the number of moves as it is.
    pub free_only: bool,
}

fn is_new(row: &Row, node: Node) -> Cost {
    Cost::from(!row.old.contains(&node))
}

impl<'a> Choice<'a> for ReplicaSets<'a> {
    fn zones(&self) -> &'a Zones {
        self.zones
    }

    fn free_only(&self) -> bool {
        self.free_only
    }

    fn is_open(&self, row: usize) -> bool {
        self.open[row]
    }

    fn picks(&self, row: usize) -> &[Node] {
        &self.rows[row].now
    }

    fn cost(&self, row: usize, from: Node, to: Node) -> Option<Cost> {
        let row = &self.rows[row];
        self.zones.may_swap(&row.now, from, to).then(|| is_new(row, to) - is_new(row, from))
    }

    fn targets(&self, row: usize, from: Node, mut visit: impl FnMut(Node)) {
        for zone in self.zones.open_to(&self.rows[row].now, from) {
            self.zones.members(zone).iter().copied().for_each(&mut visit);
        }
    }

    fn swap(&mut self, row: usize, from: Node, to: Node) {
        self.rows[row].now.iter_mut().filter(|node| **node == from).for_each(|node| *node = to);
    }

    fn tally(&self, row: usize, links: &mut Links, count: i32) {
        let row = &self.rows[row];
        for &from in &row.now {
            let to_stranger = 1 - is_new(row, from);
            for zone in self.zones.open_to(&row.now, from) {
                links.add_to_zone(from, zone, to_stranger, count);
                for &taken in row.now.iter().filter(|&&node| self.zones.of(node) == zone) {
                    links.add(from, taken, to_stranger, -count);
                }
                for &left in row.old.iter().filter(|&&node| self.zones.of(node) == zone && !row.now.contains(&node)) {
                    links.add(from, left, to_stranger, -count);
                    links.add(from, left, to_stranger - 1, count);
                }
            }
        }
    }
}

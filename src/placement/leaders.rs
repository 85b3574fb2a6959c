//! The choice of which replica leads each partition.

use super::flow::Choice;
use super::links::{Cost, Links};
use super::problem::{Node, Row, Zones};

pub struct Leaders<'a> {
    rows: &'a mut [Row],
    open: &'a [bool],
    zones: &'a Zones,
    free_only: bool,
}

impl<'a> Leaders<'a> {
    /// Starts from the fewest changes: each old leader that is still a replica leads.
    pub fn new(rows: &'a mut [Row], open: &'a [bool], zones: &'a Zones, free_only: bool) -> Self {
        let mut led = vec![0_u32; zones.brokers()];
        for row in rows.iter_mut() {
            let rank = |&index: &usize| (is_change(row, row.now[index]), led[usize::from(row.now[index])]);
            let leader = (0..row.now.len()).min_by_key(rank).filter(|_| !row.fixed).unwrap_or(0);
            row.now.swap(0, leader);
            led[usize::from(row.now[0])] += 1;
        }
        Self { rows, open, zones, free_only }
    }
}

fn is_change(row: &Row, leader: Node) -> Cost {
    Cost::from(row.old_leader != Some(leader))
}

impl<'a> Choice<'a> for Leaders<'a> {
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
        &self.rows[row].now[..1]
    }

    fn cost(&self, row: usize, from: Node, to: Node) -> Option<Cost> {
        let row = &self.rows[row];
        row.now[1..].contains(&to).then(|| is_change(row, to) - is_change(row, from))
    }

    fn targets(&self, row: usize, _from: Node, visit: impl FnMut(Node)) {
        self.rows[row].now[1..].iter().copied().for_each(visit);
    }

    fn swap(&mut self, row: usize, _from: Node, to: Node) {
        let now = &mut self.rows[row].now;
        let follower = now.iter().position(|&node| node == to).unwrap_or(0);
        now.swap(0, follower);
    }

    fn tally(&self, row: usize, links: &mut Links, count: i32) {
        let row = &self.rows[row];
        for &to in &row.now[1..] {
            links.add(row.now[0], to, is_change(row, to) - is_change(row, row.now[0]), count);
        }
    }
}

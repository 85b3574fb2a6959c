//! One cluster's partitions, in the terms that the engine works in.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::leaders::Leaders;
use super::repair;
use super::replicas::ReplicaSets;
use super::trades::even_out;

/// A broker, by its position in the fleet.
pub type Node = u16;
pub type Nodes = SmallVec<[Node; 8]>;

#[derive(Clone, Debug)]
pub struct Zones {
    of: Vec<usize>,
    members: Vec<Vec<Node>>,
}

impl Zones {
    /// From the zone of each broker.
    pub fn new<Z: Ord>(zones: impl IntoIterator<Item = Z>) -> Self {
        let (mut numbers, mut all) = (BTreeMap::new(), Self { of: Vec::new(), members: Vec::new() });
        for (node, zone) in zones.into_iter().enumerate() {
            let next = numbers.len();
            let zone = *numbers.entry(zone).or_insert(next);
            all.members.resize(numbers.len(), Vec::new());
            all.members[zone].push(node as Node);
            all.of.push(zone);
        }
        all
    }

    pub fn brokers(&self) -> usize {
        self.of.len()
    }

    pub(super) fn count(&self) -> usize {
        self.members.len()
    }

    pub(super) fn of(&self, node: Node) -> usize {
        self.of[usize::from(node)]
    }

    pub(super) fn members(&self, zone: usize) -> &[Node] {
        &self.members[zone]
    }

    pub(super) fn held(&self, replicas: &[Node], zone: usize) -> usize {
        replicas.iter().filter(|&&node| self.of(node) == zone).count()
    }

    /// The zones that the replica on `from` may go to, and leave its partition as well spread.
    pub(super) fn open_to(&self, replicas: &[Node], from: Node) -> impl Iterator<Item = usize> {
        let (home, held) = (self.of(from), self.held(replicas, self.of(from)));
        // The usual case: a spread partition with this many replicas has one in every zone.
        let zones = if held == 1 && replicas.len() >= self.count() { home..home + 1 } else { 0..self.count() };
        zones.filter(move |&zone| zone == home || self.held(replicas, zone) < held)
    }

    pub(super) fn may_swap(&self, replicas: &[Node], from: Node, to: Node) -> bool {
        let (home, zone) = (self.of(from), self.of(to));
        !replicas.contains(&to) && (zone == home || self.held(replicas, zone) < self.held(replicas, home))
    }

    /// No zone holds two more replicas than one that still has a free broker.
    pub(super) fn spreads(&self, replicas: &[Node]) -> bool {
        let most = replicas.iter().map(|&node| self.held(replicas, self.of(node))).max().unwrap_or(0);
        most <= 1 || (0..self.count()).all(|zone| self.held(replicas, zone) >= self.members[zone].len().min(most - 1))
    }
}

/// One partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it was, on the brokers that remain, in its old order.
    pub old: Nodes,
    /// `None` if it is new, or its leader's broker is gone.
    pub old_leader: Option<Node>,
    /// Where it goes, leader first.
    pub now: Nodes,
    /// How many replicas it needs, at most the number of brokers.
    pub factor: usize,
    /// It counts towards each broker's load, and stays where `now` says.
    pub fixed: bool,
}

impl Row {
    /// `old` is empty for a new partition.
    pub fn new(old: &[Node], factor: usize) -> Self {
        Self { old: old.into(), old_leader: old.first().copied(), now: Nodes::new(), factor, fixed: false }
    }

    pub fn pinned(replicas: &[Node]) -> Self {
        Self { now: replicas.into(), fixed: true, ..Self::new(replicas, replicas.len()) }
    }

    /// Puts `leader` first and leaves the replicas that stay in their old order, so that no change is none in the list.
    pub(super) fn arrange(&mut self, leader: Node) {
        let rank = |node: Node| self.old.iter().position(|&old| old == node).unwrap_or(usize::MAX);
        self.now.sort_by_key(|&node| (node != leader, rank(node), node.wrapping_sub(leader)));
    }
}

/// What may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only what must: new partitions, drained brokers and changed factors.
    Forced,
    /// That, and whatever breaks the spread over zones.
    Spread,
    /// Anything, to reach the optimum.
    Optimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Problem {
    pub rows: Vec<Row>,
    /// The rows of each topic.
    pub topics: Vec<Range<usize>>,
}

impl Problem {
    pub fn add_topic(&mut self, rows: impl IntoIterator<Item = Row>) {
        let start = self.rows.len();
        self.rows.extend(rows);
        self.topics.push(start..self.rows.len());
    }

    /// Fills in `now` for every row.
    pub fn solve(&mut self, zones: &Zones, scope: Scope) {
        let open = repair::repair(self, zones, scope);
        if !open.contains(&true) {
            return;
        }
        let mut sets = ReplicaSets { rows: &mut self.rows, open: &open, zones, free_only: scope != Scope::Optimal };
        even_out(&mut sets, &self.topics);

        let mut leaders = Leaders::new(&mut self.rows, &open, zones, scope != Scope::Optimal);
        even_out(&mut leaders, &self.topics);
        self.rows.iter_mut().filter(|row| !row.fixed).for_each(|row| row.arrange(row.now[0]));
    }

    pub(super) fn counts(&self, zones: &Zones) -> Vec<u32> {
        let mut counts = vec![0; zones.brokers()];
        self.rows.iter().flat_map(|row| &row.now).for_each(|&node| counts[usize::from(node)] += 1);
        counts
    }
}

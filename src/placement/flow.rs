//! Evens out brokers at the least cost: a min-cost flow whose nodes are brokers, with the partitions contracted away.
//!
//! It starts from a layout that is the cheapest for its loads, and passes picks only along cheapest chains, which keeps
//! that true. Among chains of one cost it takes those with the fewest hops: such a chain stays legal even where two of
//! its links use one partition.

use std::ops::Range;

use super::links::{Cost, Links};
use super::problem::{Node, Zones};

/// Rows that each pick some brokers, and may swap one pick for another at a cost.
pub trait Choice<'a> {
    fn zones(&self) -> &'a Zones;
    fn free_only(&self) -> bool;
    fn is_open(&self, row: usize) -> bool;
    fn picks(&self, row: usize) -> &[Node];
    /// `None` if the swap is not legal.
    fn cost(&self, row: usize, from: Node, to: Node) -> Option<Cost>;
    /// Visits every broker that `from` may be swapped for, and perhaps others.
    fn targets(&self, row: usize, from: Node, visit: impl FnMut(Node));
    fn swap(&mut self, row: usize, from: Node, to: Node);
    /// Adds `count` to the link of each of the row's legal swaps.
    fn tally(&self, row: usize, links: &mut Links, count: i32);
}

/// Gives the least sum of squared loads, and among those the least cost. Returns the links of that layout.
pub fn balance<'a>(choice: &mut impl Choice<'a>, rows: Range<usize>) -> Links<'a> {
    let nodes = (0..choice.zones().brokers() as Node).collect();
    let mut flow = Flow::new(choice, rows);
    flow.level(nodes);
    flow.links
}

/// A price for each broker. A swap keeps the layout among the cheapest exactly when its cost is the rise in price.
pub fn potentials(links: &Links, brokers: usize) -> Vec<i32> {
    let nodes: Vec<Node> = (0..brokers as Node).collect();
    let distances = distances(links, &nodes, brokers, |_| true);
    distances.into_iter().map(|distance| distance.map_or(0, |distance| distance.cost)).collect()
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    cost: i32,
    hops: u32,
}

impl Distance {
    fn over(self, link: Cost) -> Self {
        Self { cost: self.cost + i32::from(link), hops: self.hops + 1 }
    }
}

/// Bellman-Ford among `nodes`, from all sources at once.
fn distances(links: &Links, nodes: &[Node], brokers: usize, is_source: impl Fn(Node) -> bool) -> Vec<Option<Distance>> {
    let mut distances = vec![None; brokers];
    let mut changed: Vec<Node> = nodes.iter().copied().filter(|&node| is_source(node)).collect();
    changed.iter().for_each(|&node| distances[usize::from(node)] = Some(Distance::default()));
    for _ in nodes {
        for from in std::mem::take(&mut changed) {
            let Some(start) = distances[usize::from(from)] else { continue };
            for &to in nodes {
                let Some(reached) = links.cheapest(from, to).map(|link| start.over(link)) else { continue };
                if distances[usize::from(to)].is_none_or(|known| reached < known) {
                    distances[usize::from(to)] = Some(reached);
                    changed.push(to);
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
    }
    distances
}

/// Brokers above `give_above` pass picks to brokers below `take_below`, along chains that cost at most `max_cost`.
#[derive(Clone, Copy)]
struct Transfer {
    give_above: u32,
    take_below: u32,
    max_cost: i32,
}

struct Flow<'a, 'c, C> {
    choice: &'c mut C,
    links: Links<'a>,
    load: Vec<u32>,
    /// Each broker's open rows, and where the search for one to pass on last stopped.
    held: Vec<(Vec<u32>, usize)>,
}

impl<'a, 'c, C: Choice<'a>> Flow<'a, 'c, C> {
    fn new(choice: &'c mut C, rows: Range<usize>) -> Self {
        let brokers = choice.zones().brokers();
        let (mut load, mut held) = (vec![0; brokers], vec![(Vec::new(), 0); brokers]);
        let mut links = Links::new(choice.zones(), choice.free_only());
        for row in rows {
            if choice.is_open(row) {
                choice.tally(row, &mut links, 1);
            }
            for &node in choice.picks(row) {
                load[usize::from(node)] += 1;
                if choice.is_open(row) {
                    held[usize::from(node)].0.push(row as u32);
                }
            }
        }
        Self { choice, links, load, held }
    }

    fn load(&self, node: Node) -> u32 {
        self.load[usize::from(node)]
    }

    /// Brings `nodes` towards their mean. Those that can't get rid of their excess are closed off from the rest, so
    /// each side is then levelled by itself.
    fn level(&mut self, nodes: Vec<Node>) {
        let loads = || nodes.iter().map(|&node| self.load(node));
        let (Some(low), Some(high)) = (loads().min(), loads().max()) else { return };
        if high <= low + 1 {
            // As even as can be; what remains is which brokers have the odd ones.
            self.transfer(&nodes, Transfer { give_above: low, take_below: high, max_cost: -1 });
            return;
        }
        let mean = (loads().map(u64::from).sum::<u64>() / nodes.len() as u64) as u32;
        let mark = mean.clamp(low + 1, high - 1);
        let reached = self.transfer(&nodes, Transfer { give_above: mark, take_below: mark, max_cost: i32::MAX });
        let (stuck, rest) = nodes.iter().partition(|&&node| reached[usize::from(node)].is_some());
        self.level(stuck);
        self.level(rest);
    }

    /// Passes picks until no chain is left, and returns what the brokers that still have some to give can reach.
    fn transfer(&mut self, nodes: &[Node], transfer: Transfer) -> Vec<Option<Distance>> {
        loop {
            let distances =
                distances(&self.links, nodes, self.load.len(), |node| self.load(node) > transfer.give_above);
            let mut next_link = vec![0; self.load.len()];
            let mut passed = false;
            for &source in nodes.iter().filter(|&&node| distances[usize::from(node)] == Some(Distance::default())) {
                while self.load(source) > transfer.give_above
                    && let Some(chain) = self.chain(source, nodes, &distances, &mut next_link, transfer)
                    && self.pass_along(&chain, &distances, transfer)
                {
                    passed = true;
                }
            }
            if !passed {
                return distances;
            }
        }
    }

    /// The cost of the link, if it lies on a cheapest chain.
    fn admissible(&self, from: Node, to: Node, distances: &[Option<Distance>]) -> Option<Cost> {
        let (start, end) = (distances[usize::from(from)]?, distances[usize::from(to)]?);
        self.links.cheapest(from, to).filter(|&link| start.over(link) == end)
    }

    /// Depth first, never trying a dead link twice.
    fn chain(
        &self,
        source: Node,
        nodes: &[Node],
        distances: &[Option<Distance>],
        next_link: &mut [usize],
        transfer: Transfer,
    ) -> Option<Vec<Node>> {
        let mut chain = vec![source];
        while let Some(&last) = chain.last() {
            let affordable = distances[usize::from(last)].is_some_and(|distance| distance.cost <= transfer.max_cost);
            if last != source && affordable && self.load(last) < transfer.take_below {
                return Some(chain);
            }
            match nodes.get(next_link[usize::from(last)]) {
                Some(&next) if self.admissible(last, next, distances).is_some() => chain.push(next),
                Some(_) => next_link[usize::from(last)] += 1,
                None => {
                    chain.pop();
                    next_link[usize::from(*chain.last()?)] += 1;
                }
            }
        }
        None
    }

    /// Uses the chain for as long as its ends and its links allow. Returns whether anything passed.
    fn pass_along(&mut self, chain: &[Node], distances: &[Option<Distance>], transfer: Transfer) -> bool {
        let [source, .., sink] = *chain else { return false };
        let before = self.load(sink);
        while self.load(source) > transfer.give_above
            && self.load(sink) < transfer.take_below
            && chain.windows(2).all(|link| self.admissible(link[0], link[1], distances).is_some())
            && chain.windows(2).all(|link| self.pass(link[0], link[1]).is_some())
        {}
        self.load(sink) > before
    }

    fn pass(&mut self, from: Node, to: Node) -> Option<()> {
        let cost = self.links.cheapest(from, to)?;
        let (rows, cursor) = &mut self.held[usize::from(from)];
        let mut places = (*cursor..rows.len()).chain(0..rows.len());
        *cursor = places.find(|&place| self.choice.cost(rows[place] as usize, from, to) == Some(cost))?;
        let row = rows.swap_remove(*cursor);
        self.held[usize::from(to)].0.push(row);

        self.choice.tally(row as usize, &mut self.links, -1);
        self.choice.swap(row as usize, from, to);
        self.choice.tally(row as usize, &mut self.links, 1);
        self.load[usize::from(from)] -= 1;
        self.load[usize::from(to)] += 1;
        Some(())
    }
}

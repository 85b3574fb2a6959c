//! Lowers the load on the busiest broker. That is NP-hard, so this is a local search, and never ends worse than it began.
//!
//! It depends on nothing but the layout that it is given, and stops only where another search would gain nothing. So
//! the plan after an apply is empty.

use std::cmp::Reverse;

use super::bound::load_bound;
use super::problem::{Node, Row, Zones};
use crate::capacity::load::Weight;

/// The search stops this close to the lower bound, in thousandths: the last few would take many moves.
const CLOSE_ENOUGH: u64 = 10;
/// A search that gains less than this, in thousandths, is thrown away.
const LEAST_GAIN: u64 = 1;
const ROUNDS: usize = 200;
/// How many partitions of each of two brokers are tried against one another.
const EXCHANGE_CANDIDATES: usize = 48;
/// How many of a broker's heaviest partitions may push lighter ones off another.
const DISPLACING_CANDIDATES: usize = 4;

/// Moves the rows that are not fixed, and returns the busiest broker's load before and after.
pub fn balance_load(rows: &mut [Row], weights: &[Weight], zones: &Zones) -> (u64, u64) {
    let bound = load_bound(rows, weights, zones);
    let goal = bound.saturating_add(bound / 1_000 * CLOSE_ENOUGH);
    let first = Search::new(rows.to_vec(), weights, zones, goal).peak();
    let mut peak = first;
    loop {
        let mut search = Search::new(rows.to_vec(), weights, zones, goal);
        let best = search.run();
        if search.peak() >= peak - peak / 1_000 * LEAST_GAIN {
            return (first, peak);
        }
        peak = search.peak();
        for (row, mut found) in rows.iter_mut().zip(best).filter(|(row, _)| !row.fixed) {
            found.arrange(found.now[0]);
            *row = found;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Copies nothing.
    Lead,
    Move,
}

struct Search<'a> {
    rows: Vec<Row>,
    weights: &'a [Weight],
    zones: &'a Zones,
    goal: u64,
    load: Vec<u64>,
    /// May list a row that has left, or list one twice.
    held: Vec<Vec<usize>>,
}

impl<'a> Search<'a> {
    fn new(rows: Vec<Row>, weights: &'a [Weight], zones: &'a Zones, goal: u64) -> Self {
        let brokers = zones.brokers();
        let mut search = Self { rows, weights, zones, goal, load: vec![0; brokers], held: vec![Vec::new(); brokers] };
        for row in 0..search.rows.len() {
            for node in search.rows[row].now.clone() {
                search.load[usize::from(node)] += search.borne(row, node, Step::Move);
                if !search.rows[row].fixed {
                    search.held[usize::from(node)].push(row);
                }
            }
        }
        search
    }

    fn peak(&self) -> u64 {
        self.load.iter().copied().max().unwrap_or(0)
    }

    fn load(&self, node: Node) -> u64 {
        self.load[usize::from(node)]
    }

    /// The load that the step takes off `node`. A leader that moves stays the leader.
    fn borne(&self, row: usize, node: Node, step: Step) -> u64 {
        let leading = if self.rows[row].now[0] == node { self.weights[row].leader.get() } else { 0 };
        leading + if step == Step::Move { self.weights[row].replica.get() } else { 0 }
    }

    /// Returns the rows as they were when the peak last fell, so that no move is made for nothing.
    fn run(&mut self) -> Vec<Row> {
        let (mut best, mut peak) = (self.rows.clone(), self.peak());
        for _ in 0..ROUNDS {
            let mut busy: Vec<Node> =
                (0..self.load.len() as Node).filter(|&node| self.load(node) > self.goal).collect();
            busy.sort_by_key(|&node| Reverse(self.load(node)));
            let stages: [fn(&mut Self, Node) -> bool; 3] = [
                |search, node| search.shed(node, Step::Lead, true),
                |search, node| search.shed(node, Step::Move, true),
                |search, node| search.shed(node, Step::Lead, false) || search.shed(node, Step::Move, false),
            ];
            let stepped = stages.iter().any(|stage| busy.iter().filter(|&&node| stage(self, node)).count() > 0)
                || self.rearrange(&busy);
            if self.peak() < peak {
                peak = self.peak();
                best.clone_from(&self.rows);
            }
            if !stepped {
                break;
            }
        }
        best
    }

    /// The dear steps, busiest broker first. Past one that they can't relieve, none would lower the peak.
    fn rearrange(&mut self, busy: &[Node]) -> bool {
        let relieve =
            |&&node: &&Node| self.exchange(node) || self.displace(node, Step::Lead) || self.displace(node, Step::Move);
        busy.iter().take_while(relieve).count() > 0
    }

    /// The rows that the step could take off `node`, heaviest first.
    fn candidates(&mut self, node: Node, step: Step) -> Vec<usize> {
        let held = &mut self.held[usize::from(node)];
        held.retain(|&row| self.rows[row].now.contains(&node));
        held.sort_unstable();
        held.dedup();
        let mut rows = held.clone();
        rows.retain(|&row| self.borne(row, node, step) > 0);
        rows.sort_by_key(|&row| Reverse(self.borne(row, node, step)));
        rows
    }

    fn allows(&self, row: usize, from: Node, to: Node, step: Step) -> bool {
        match step {
            Step::Lead => self.rows[row].now[1..].contains(&to),
            Step::Move => self.zones.may_swap(&self.rows[row].now, from, to),
        }
    }

    fn lightest_target(&self, row: usize, from: Node, step: Step) -> Option<Node> {
        let (now, rank) = (&self.rows[row].now, |&node: &Node| (self.load(node), node));
        match step {
            Step::Lead => now[1..].iter().copied().min_by_key(rank),
            Step::Move => {
                let open = self.zones.open_to(now, from).flat_map(|zone| self.zones.members(zone));
                open.copied().filter(|node| !now.contains(node)).min_by_key(rank)
            }
        }
    }

    fn take(&mut self, row: usize, from: Node, to: Node, step: Step) {
        let borne = self.borne(row, from, step);
        self.load[usize::from(from)] -= borne;
        self.load[usize::from(to)] += borne;
        for node in self.rows[row].now.iter_mut().filter(|node| [from, to].contains(node)) {
            *node = if *node == from { to } else { from };
        }
        self.held[usize::from(to)].push(row);
    }

    /// Takes load off a busy broker: only what others have room for if `within_goal`, else whatever narrows a gap.
    fn shed(&mut self, from: Node, step: Step, within_goal: bool) -> bool {
        let goal = self.goal;
        !self.unload(from, step, goal, None, |load| if within_goal { goal } else { load - 1 }).is_empty()
    }

    /// Takes the step, with any row but `kept`, until `from` is down to `enough`. Gives each row and where it went.
    ///
    /// `most` is the load that another broker may reach, from what `from` still has.
    fn unload(
        &mut self,
        from: Node,
        step: Step,
        enough: u64,
        kept: Option<usize>,
        most: impl Fn(u64) -> u64,
    ) -> Vec<(usize, Node, Step)> {
        let mut taken = Vec::new();
        for row in self.candidates(from, step).into_iter().filter(|&row| Some(row) != kept) {
            if self.load(from) <= enough {
                break;
            }
            if let Some(to) = self.lightest_target(row, from, step)
                && self.load(to) + self.borne(row, from, step) <= most(self.load(from))
            {
                self.take(row, from, to, step);
                taken.push((row, to, step));
            }
        }
        taken
    }

    /// Where every single step is too large, trades one for a smaller one in the other direction.
    fn exchange(&mut self, from: Node) -> bool {
        let offers = self.sample(from);
        for to in self.lighter_than(from) {
            let gap = self.load(from) - self.load(to);
            let mut returns = self.sample(to);
            returns.retain(|&(row, step)| self.allows(row, to, from, step));
            let pairs = offers.iter().filter(|&&(row, step)| self.allows(row, from, to, step)).flat_map(|&offer| {
                returns.iter().filter(move |back| back.0 != offer.0).map(move |&back| (offer, back))
            });
            let narrowing = pairs.filter_map(|(offer, back)| {
                let net = self.borne(offer.0, from, offer.1).checked_sub(self.borne(back.0, to, back.1))?;
                (0 < net && net < gap).then(|| (gap.abs_diff(2 * net), offer, back))
            });
            if let Some((_, offer, back)) = narrowing.min_by_key(|&(left, ..)| left) {
                self.take(offer.0, from, to, offer.1);
                self.take(back.0, to, from, back.1);
                return true;
            }
        }
        false
    }

    /// Where no broker has room for a heavy partition, makes room on one by scattering its light ones.
    fn displace(&mut self, from: Node, step: Step) -> bool {
        let (ceiling, targets) = (self.load(from), self.lighter_than(from));
        for heavy in self.candidates(from, step).into_iter().take(DISPLACING_CANDIDATES) {
            for &to in &targets {
                if !self.allows(heavy, from, to, step) {
                    continue;
                }
                self.take(heavy, from, to, step);
                if self.scatter(to, heavy, ceiling) {
                    return true;
                }
                self.take(heavy, to, from, step);
            }
        }
        false
    }

    /// Brings `from` under `ceiling` without `kept`, and takes no other broker to it; or else changes nothing.
    fn scatter(&mut self, from: Node, kept: usize, ceiling: u64) -> bool {
        let most = ceiling - 1;
        let taken = [Step::Lead, Step::Move].map(|step| self.unload(from, step, most, Some(kept), |_| most)).concat();
        let fits = self.load(from) < ceiling;
        if !fits {
            taken.into_iter().rev().for_each(|(row, to, step)| self.take(row, to, from, step));
        }
        fits
    }

    /// Lightest first.
    fn lighter_than(&self, node: Node) -> Vec<Node> {
        let mut lighter: Vec<Node> =
            (0..self.load.len() as Node).filter(|&other| self.load(other) < self.load(node)).collect();
        lighter.sort_by_key(|&other| self.load(other));
        lighter
    }

    /// Steps of every size that could take load off `node`.
    fn sample(&mut self, node: Node) -> Vec<(usize, Step)> {
        let mut steps = Vec::new();
        for step in [Step::Lead, Step::Move] {
            let rows = self.candidates(node, step);
            let stride = rows.len().div_ceil(EXCHANGE_CANDIDATES).max(1);
            steps.extend(rows.into_iter().step_by(stride).map(|row| (row, step)));
        }
        steps
    }
}

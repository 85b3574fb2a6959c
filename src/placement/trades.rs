//! Evens out each topic, among the layouts that are as even overall and as cheap as the one that the flow found.
//!
//! Those layouts differ only by *tight* swaps, whose cost is the rise in the brokers' potentials. Tight swaps first even
//! out each topic, then repay what that did to the brokers' totals wherever it costs no topic its evenness. The flow
//! settles whatever is still owed, so the result is optimal however well this goes.

use std::ops::Range;

use super::flow::{Choice, balance, potentials};
use super::links::{Cost, Links};
use super::problem::{Node, Nodes, Zones};

const ROUNDS: usize = 2;
const SWEEPS: usize = 6;

/// Evens the brokers, and then each topic.
pub fn even_out<'a>(choice: &mut impl Choice<'a>, topics: &[Range<usize>]) {
    let all = 0..topics.last().map_or(0, |last| last.end);
    let brokers = choice.zones().brokers();
    let mut links = balance(choice, all.clone());
    // With one topic, its evenness is the brokers'.
    for _ in (0..ROUNDS).filter(|_| topics.len() > 1) {
        let potentials = potentials(&links, brokers);
        let mut trader = Trader { choice, potentials, surplus: vec![0; brokers], own: vec![0; brokers] };
        let mut uneven: Vec<&Range<usize>> = topics.iter().collect();
        for _ in 0..SWEEPS {
            let traded = uneven.iter().filter(|topic| trader.sweep(topic)).count();
            if traded == 0 {
                break;
            }
            if trader.is_settled() {
                uneven.retain(|topic| trader.unevenness(topic) > 1);
            } else {
                uneven = topics.iter().collect();
            }
        }
        topics.iter().for_each(|topic| trader.finish_exactly(topic));
        if trader.is_settled() {
            return;
        }
        links = balance(choice, all.clone());
    }
}

struct Trader<'c, C> {
    choice: &'c mut C,
    potentials: Vec<i32>,
    /// How far each broker's total is from where the flow left it.
    surplus: Vec<i32>,
    /// Each broker's picks of the topic in hand.
    own: Vec<i32>,
}

impl<'a, C: Choice<'a>> Trader<'_, C> {
    fn is_settled(&self) -> bool {
        self.surplus.iter().all(|&surplus| surplus == 0)
    }

    /// Takes the topic in hand, and returns the gap between its fullest and emptiest brokers.
    fn unevenness(&mut self, topic: &Range<usize>) -> i32 {
        self.own.fill(0);
        topic.clone().flat_map(|row| self.choice.picks(row)).for_each(|&node| self.own[usize::from(node)] += 1);
        self.own.iter().max().unwrap_or(&0) - self.own.iter().min().unwrap_or(&0)
    }

    fn standing(&self, node: Node) -> (i32, i32) {
        (self.own[usize::from(node)], self.surplus[usize::from(node)])
    }

    /// Tries each pick of the topic once, and returns whether any was swapped.
    fn sweep(&mut self, topic: &Range<usize>) -> bool {
        if self.unevenness(topic) == 0 {
            return false;
        }
        let mut traded = false;
        let mut floor = self.floor();
        for row in topic.clone() {
            if !self.choice.is_open(row) {
                continue;
            }
            for from in Nodes::from_slice(self.choice.picks(row)) {
                if gains(self.standing(from), floor)
                    && let Some(to) = self.best_target(row, from)
                {
                    self.swap(row, from, to);
                    traded = true;
                    floor = floor.min(self.standing(from));
                }
            }
        }
        traded
    }

    /// No broker stands lower than this.
    fn floor(&self) -> (i32, i32) {
        (0..self.own.len() as Node).map(|node| self.standing(node)).min().unwrap_or_default()
    }

    fn best_target(&self, row: usize, from: Node) -> Option<Node> {
        let (giver, mut best) = (self.standing(from), None);
        self.choice.targets(row, from, |to| {
            let taker = self.standing(to);
            if gains(giver, taker) && best.is_none_or(|(known, _)| taker < known) && self.cost(row, from, to).is_some()
            {
                best = Some((taker, to));
            }
        });
        best.map(|(_, to)| to)
    }

    /// A topic that divides evenly may need chains of swaps to get there, which the flow finds.
    fn finish_exactly(&mut self, topic: &Range<usize>) {
        if self.unevenness(topic) > 1 && self.own.iter().sum::<i32>() % self.own.len() as i32 == 0 {
            balance(self, topic.clone());
        }
    }
}

/// Whether passing a pick evens the topic, or leaves it as even and evens the totals.
fn gains((giver_own, giver_surplus): (i32, i32), (taker_own, taker_surplus): (i32, i32)) -> bool {
    (giver_own - taker_own, giver_surplus - taker_surplus) >= (1, 2)
}

/// The same choice, with only its tight swaps, all free.
impl<'a, C: Choice<'a>> Choice<'a> for Trader<'_, C> {
    fn zones(&self) -> &'a Zones {
        self.choice.zones()
    }

    fn free_only(&self) -> bool {
        true
    }

    fn is_open(&self, row: usize) -> bool {
        self.choice.is_open(row)
    }

    fn picks(&self, row: usize) -> &[Node] {
        self.choice.picks(row)
    }

    fn cost(&self, row: usize, from: Node, to: Node) -> Option<Cost> {
        let rise = self.potentials[usize::from(to)] - self.potentials[usize::from(from)];
        self.choice.cost(row, from, to).filter(|&cost| i32::from(cost) == rise).map(|_| 0)
    }

    fn targets(&self, row: usize, from: Node, visit: impl FnMut(Node)) {
        self.choice.targets(row, from, visit);
    }

    fn swap(&mut self, row: usize, from: Node, to: Node) {
        self.choice.swap(row, from, to);
        for (node, change) in [(from, -1), (to, 1)] {
            self.own[usize::from(node)] += change;
            self.surplus[usize::from(node)] += change;
        }
    }

    fn tally(&self, row: usize, links: &mut Links, count: i32) {
        for &from in self.picks(row) {
            self.targets(row, from, |to| {
                if self.cost(row, from, to).is_some() {
                    links.add(from, to, 0, count);
                }
            });
        }
    }
}

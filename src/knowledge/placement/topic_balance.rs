//! Evens out each topic over the brokers, without making the brokers less even or adding a change.
//!
//! Many layouts are as even and as cheap as the one that the flow finds. They differ from it only by neutral swaps:
//! those whose cost is the difference between the two brokers' prices. This step makes neutral swaps that even out a
//! topic. That disturbs the brokers' totals, so it also makes those that restore a total and leave their topic as even.
//! If a total is still off, the flow runs again. So the brokers end even, at the least cost, however well this goes.

use std::ops::Range;

use super::choice::Choice;
use super::flow::{MANY_BROKERS, balance_brokers};
use super::links::{Cost, Links};
use super::shortest_paths::broker_prices;
use super::zones::{Broker, Zones};

/// How many times the topics are evened out, with a run of the flow after each.
const MAX_ROUNDS: usize = 2;
/// How many times a round goes through the topics.
const MAX_PASSES: usize = 6;
/// How many brokers the searches of one pass look at, all together.
const LOOKS_IN_A_PASS: usize = 30_000_000;

pub fn balance_brokers_and_topics<'a>(choice: &mut impl Choice<'a>, topics: &[Range<usize>]) {
    let all_partitions = 0..topics.last().map_or(0, |last| last.end);
    let mut links = balance_brokers(choice, all_partitions.clone());
    if topics.len() <= 1 {
        // A single topic is as even as the brokers are.
        return;
    }
    let chosen = all_partitions.clone().map(|partition| choice.chosen(partition).len()).sum();
    for _ in 0..MAX_ROUNDS {
        let mut balancer = TopicBalancer::new(choice, &links, Effort::for_about(chosen));
        balancer.even_out(topics);
        if balancer.totals_are_restored() {
            return;
        }
        links = balance_brokers(choice, all_partitions.clone());
    }
}

/// How full a broker is. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fullness {
    of_topic: i32,
    surplus: i32,
}

impl Fullness {
    /// True if giving one to `taker` evens out the topic, or leaves it as even and evens out the totals.
    fn should_give_to(self, taker: Self) -> bool {
        let topic_gap = self.of_topic - taker.of_topic;
        let surplus_gap = self.surplus - taker.surplus;
        topic_gap > 1 || (topic_gap == 1 && surplus_gap > 1)
    }
}

/// Shares out the time of a pass. With millions of replicas on hundreds of brokers, the first passes each look at a few
/// brokers for each replica. Few searches are then left, and those look at all.
struct Effort {
    searches: usize,
    looks_in_a_search: usize,
}

impl Effort {
    fn for_about(searches: usize) -> Self {
        Self { searches: 0, looks_in_a_search: (LOOKS_IN_A_PASS / searches.max(1)).max(1) }
    }

    /// Counts a search, and gives the targets that it may look at.
    fn sample<'t>(&mut self, targets: &'t [Broker]) -> &'t [Broker] {
        self.searches += 1;
        if targets.len() <= self.looks_in_a_search {
            return targets;
        }
        let samples = targets.len().div_ceil(self.looks_in_a_search);
        targets.chunks(self.looks_in_a_search).nth(self.searches % samples).unwrap_or(targets)
    }
}

struct TopicBalancer<'c, C> {
    choice: &'c mut C,
    prices: Vec<i32>,
    /// How far each broker's total is above where the flow left it.
    surplus: Vec<i32>,
    /// Each broker's count of the topic that was last given to `count_topic`.
    topic_counts: Vec<i32>,
    effort: Effort,
}

impl<'a, 'c, C: Choice<'a>> TopicBalancer<'c, C> {
    fn new(choice: &'c mut C, links: &Links, effort: Effort) -> Self {
        let broker_count = choice.zones().broker_count();
        Self {
            choice,
            prices: broker_prices(links, broker_count),
            surplus: vec![0; broker_count],
            topic_counts: vec![0; broker_count],
            effort,
        }
    }

    fn even_out(&mut self, topics: &[Range<usize>]) {
        let mut to_visit: Vec<&Range<usize>> = topics.iter().collect();
        for _ in 0..MAX_PASSES {
            let mut swapped = false;
            for topic in &to_visit {
                swapped |= self.swap_within(topic);
            }
            if !swapped {
                break;
            }
            self.effort = Effort::for_about(self.effort.searches);
            if self.totals_are_restored() {
                to_visit.retain(|topic| self.count_topic(topic) > 1);
            } else {
                // Even a topic that is even may have a swap that restores a total.
                to_visit = topics.iter().collect();
            }
        }
        // A search for chains takes time as the square of the brokers, for each topic, and seldom finds any.
        if self.zones().broker_count() <= MANY_BROKERS {
            for topic in topics {
                self.finish_with_flow(topic);
            }
        }
    }

    fn totals_are_restored(&self) -> bool {
        // Unlike `all`, this is vectorized, and it runs for every topic.
        self.surplus.iter().fold(0, |bits, surplus| bits | surplus) == 0
    }

    /// Fills in `topic_counts`, and returns the gap between the highest and the lowest.
    fn count_topic(&mut self, topic: &Range<usize>) -> i32 {
        self.topic_counts.fill(0);
        for partition in topic.clone() {
            for &broker in self.choice.chosen(partition) {
                self.topic_counts[usize::from(broker)] += 1;
            }
        }
        let (mut lowest, mut highest) = (i32::MAX, 0);
        for &count in &self.topic_counts {
            (lowest, highest) = (lowest.min(count), highest.max(count));
        }
        highest - lowest
    }

    fn least_fullness(&self) -> Fullness {
        let mut least = Fullness { of_topic: i32::MAX, surplus: 0 };
        for (&of_topic, &surplus) in self.topic_counts.iter().zip(&self.surplus) {
            least = least.min(Fullness { of_topic, surplus });
        }
        least
    }

    fn fullness(&self, broker: Broker) -> Fullness {
        Fullness { of_topic: self.topic_counts[usize::from(broker)], surplus: self.surplus[usize::from(broker)] }
    }

    /// Tries once to swap each chosen broker of each of the topic's partitions. Returns whether any was swapped.
    fn swap_within(&mut self, topic: &Range<usize>) -> bool {
        let gap = self.count_topic(topic);
        // A topic that is as even as it can be has only swaps that restore a total.
        if gap == 0 || (gap == 1 && self.totals_are_restored()) {
            return false;
        }
        let mut swapped = false;
        // No broker is emptier than this, so a broker that shouldn't give to it needs no search for a target.
        let mut emptiest = self.least_fullness();
        for partition in topic.clone() {
            if !self.choice.is_movable(partition) {
                continue;
            }
            for position in 0..self.choice.chosen(partition).len() {
                let from = self.choice.chosen(partition)[position];
                if self.fullness(from).should_give_to(emptiest)
                    && let Some(to) = self.emptiest_target(partition, from)
                {
                    self.swap(partition, from, to);
                    swapped = true;
                    emptiest = emptiest.min(self.fullness(from));
                }
            }
        }
        swapped
    }

    fn emptiest_target(&mut self, partition: usize, from: Broker) -> Option<Broker> {
        let giver = self.fullness(from);
        let mut best: Option<(Fullness, Broker)> = None;
        for &to in self.effort.sample(self.choice.targets(partition, from)) {
            let taker = self.fullness(to);
            if giver.should_give_to(taker)
                && best.is_none_or(|(emptiest, _)| taker < emptiest)
                && self.swap_cost(partition, from, to).is_some()
            {
                best = Some((taker, to));
            }
        }
        best.map(|(_, to)| to)
    }

    /// A topic that divides evenly among the brokers may need chains of swaps to get there. The flow finds those.
    fn finish_with_flow(&mut self, topic: &Range<usize>) {
        let gap = self.count_topic(topic);
        if gap <= 1 {
            return;
        }
        let total: i32 = self.topic_counts.iter().sum();
        if total % self.topic_counts.len() as i32 == 0 {
            balance_brokers(self, topic.clone());
        }
    }
}

/// The same choice, but only its neutral swaps are allowed, and they cost nothing.
impl<'a, C: Choice<'a>> Choice<'a> for TopicBalancer<'_, C> {
    fn zones(&self) -> &'a Zones {
        self.choice.zones()
    }

    fn free_swaps_only(&self) -> bool {
        true
    }

    fn is_movable(&self, partition: usize) -> bool {
        self.choice.is_movable(partition)
    }

    fn chosen(&self, partition: usize) -> &[Broker] {
        self.choice.chosen(partition)
    }

    fn swap_cost(&self, partition: usize, from: Broker, to: Broker) -> Option<Cost> {
        let cost = self.choice.swap_cost(partition, from, to)?;
        let is_neutral = i32::from(cost) == self.prices[usize::from(to)] - self.prices[usize::from(from)];
        is_neutral.then_some(0)
    }

    fn targets(&self, partition: usize, from: Broker) -> &[Broker] {
        self.choice.targets(partition, from)
    }

    fn swap(&mut self, partition: usize, from: Broker, to: Broker) {
        self.choice.swap(partition, from, to);
        self.topic_counts[usize::from(from)] -= 1;
        self.topic_counts[usize::from(to)] += 1;
        self.surplus[usize::from(from)] -= 1;
        self.surplus[usize::from(to)] += 1;
    }

    fn count_swaps(&self, partition: usize, links: &mut Links, change: i32) {
        for &from in self.chosen(partition) {
            for &to in self.targets(partition, from) {
                if self.swap_cost(partition, from, to).is_some() {
                    links.add_to_broker(from, to, 0, change);
                }
            }
        }
    }
}

//! Evens out the brokers with the fewest changes, as a min-cost flow.
//!
//! A broker's count is the number of partitions that chose it, as a replica or as the leader. A full broker can't
//! always hand a partition straight to an empty one, because of zones. So counts travel along chains: A hands one
//! partition to B, and B hands another to C. The graph has a node for each broker and none for partitions, which keeps
//! it small.
//!
//! The starting layout is the cheapest one with its counts. Using only the cheapest chains keeps that true at every
//! step. Of chains with the same cost, the one with the fewest swaps is used, because such a chain is valid even if two
//! of its swaps are in the same partition.

use std::ops::Range;

use super::choice::Choice;
use super::links::Links;
use super::shortest_paths::{Distance, Distances};
use super::zones::Broker;

/// With more brokers, it is slow to even out a topic afterwards.
pub const MANY_BROKERS: usize = 128;

/// Makes the sum of the squared counts as small as it can be, at the least cost. Returns the links of that layout.
pub fn balance_brokers<'a>(choice: &mut impl Choice<'a>, partitions: Range<usize>) -> Links<'a> {
    let brokers: Vec<Broker> = choice.zones().all_brokers().collect();
    let mut flow = Flow::new(choice, partitions);
    flow.even_out(&brokers);
    flow.links
}

/// Brokers with counts above `give_above` give to those below `take_below`, along chains that cost at most `max_cost`.
#[derive(Clone, Copy)]
struct Transfer {
    give_above: u32,
    take_below: u32,
    max_cost: i32,
}

/// The movable partitions that chose one broker.
#[derive(Clone, Default)]
struct MovablePartitions {
    partitions: Vec<u32>,
    /// Where the last search of `partitions` stopped. The next one resumes there.
    cursor: usize,
}

struct Flow<'a, 'c, C> {
    choice: &'c mut C,
    links: Links<'a>,
    counts: Vec<u32>,
    movable: Vec<MovablePartitions>,
}

impl<'a, 'c, C: Choice<'a>> Flow<'a, 'c, C> {
    fn new(choice: &'c mut C, partitions: Range<usize>) -> Self {
        let broker_count = choice.zones().broker_count();
        let mut counts = vec![0; broker_count];
        let mut movable = vec![MovablePartitions::default(); broker_count];
        let mut links = Links::new(choice.zones(), choice.free_swaps_only());
        for partition in partitions {
            let is_movable = choice.is_movable(partition);
            if is_movable {
                choice.count_swaps(partition, &mut links, 1);
            }
            for &broker in choice.chosen(partition) {
                counts[usize::from(broker)] += 1;
                if is_movable {
                    movable[usize::from(broker)].partitions.push(partition as u32);
                }
            }
        }
        if broker_count > MANY_BROKERS {
            for of_broker in &mut movable {
                of_broker.partitions = scattered(&of_broker.partitions);
            }
        }
        Self { choice, links, counts, movable }
    }

    fn count(&self, broker: Broker) -> u32 {
        self.counts[usize::from(broker)]
    }

    /// Brings `brokers` towards their mean. Some may stay above it, because no chain leads from them to an emptier
    /// broker. They and the brokers that they reach are then evened out among themselves, and so are the rest.
    fn even_out(&mut self, brokers: &[Broker]) {
        let counts = brokers.iter().map(|&broker| self.count(broker));
        let Some(lowest) = counts.clone().min() else { return };
        let Some(highest) = counts.clone().max() else { return };
        if highest <= lowest + 1 {
            // The counts are as even as they can be, but it may be cheaper for other brokers to have the one more.
            self.transfer(brokers, Transfer { give_above: lowest, take_below: highest, max_cost: -1 });
            return;
        }
        let mean = (counts.map(u64::from).sum::<u64>() / brokers.len() as u64) as u32;
        let target = mean.clamp(lowest + 1, highest - 1);
        let reached = self.transfer(brokers, Transfer { give_above: target, take_below: target, max_cost: i32::MAX });
        let (fuller, emptier): (Vec<Broker>, Vec<Broker>) =
            brokers.iter().partition(|&&broker| reached.to(broker).is_some());
        self.even_out(&fuller);
        self.even_out(&emptier);
    }

    /// Uses chains until none is left. Returns the distances from the brokers that still have too many.
    fn transfer(&mut self, brokers: &[Broker], transfer: Transfer) -> Distances {
        loop {
            let givers = brokers.iter().copied().filter(|&broker| self.count(broker) > transfer.give_above).collect();
            let distances = Distances::new(&self.links, givers, brokers, self.counts.len());
            let mut next_link = vec![0; self.counts.len()];
            let mut made_progress = false;
            for &giver in brokers {
                if distances.to(giver) != Some(Distance::ZERO) {
                    continue;
                }
                while self.count(giver) > transfer.give_above {
                    let Some(chain) = self.find_chain(giver, brokers, &distances, &mut next_link, transfer) else {
                        break;
                    };
                    if !self.use_chain(&chain, &distances, transfer) {
                        break;
                    }
                    made_progress = true;
                }
            }
            if !made_progress {
                return distances;
            }
        }
    }

    fn is_on_cheapest_chain(&self, from: Broker, to: Broker, distances: &Distances) -> bool {
        let Some(start) = distances.to(from) else { return false };
        let Some(end) = distances.to(to) else { return false };
        end.swaps == start.swaps + 1 && self.links.cheapest(from, to).is_some_and(|cost| start.plus_swap(cost) == end)
    }

    /// Searches depth first for a chain from `giver` to a broker that has room. For each broker, `next_link` holds the
    /// position in `brokers` to try next, so that no dead end is tried twice.
    fn find_chain(
        &self,
        giver: Broker,
        brokers: &[Broker],
        distances: &Distances,
        next_link: &mut [usize],
        transfer: Transfer,
    ) -> Option<Vec<Broker>> {
        let mut chain = vec![giver];
        while let Some(&last) = chain.last() {
            let is_affordable = distances.to(last).is_some_and(|distance| distance.cost <= transfer.max_cost);
            if last != giver && is_affordable && self.count(last) < transfer.take_below {
                return Some(chain);
            }
            match brokers.get(next_link[usize::from(last)]) {
                Some(&next) if self.is_on_cheapest_chain(last, next, distances) => chain.push(next),
                Some(_) => next_link[usize::from(last)] += 1,
                None => {
                    chain.pop();
                    let previous = *chain.last()?;
                    next_link[usize::from(previous)] += 1;
                }
            }
        }
        None
    }

    /// Uses the chain as many times as its ends and its links allow. Returns whether its last broker gained anything.
    fn use_chain(&mut self, chain: &[Broker], distances: &Distances, transfer: Transfer) -> bool {
        let [giver, .., taker] = *chain else { return false };
        let count_before = self.count(taker);
        'uses: while self.count(giver) > transfer.give_above && self.count(taker) < transfer.take_below {
            if !chain.windows(2).all(|link| self.is_on_cheapest_chain(link[0], link[1], distances)) {
                break;
            }
            for link in chain.windows(2) {
                let Some(partition) = self.take_cheapest_partition(link[0], link[1]) else { break 'uses };
                self.hand_over(partition, link[0], link[1]);
            }
        }
        self.count(taker) > count_before
    }

    /// Finds a partition that can swap `from` for `to` at the least cost, and takes it off the list of `from`.
    fn take_cheapest_partition(&mut self, from: Broker, to: Broker) -> Option<usize> {
        let cost = self.links.cheapest(from, to)?;
        let MovablePartitions { partitions, cursor } = &mut self.movable[usize::from(from)];
        let mut positions = (*cursor..partitions.len()).chain(0..partitions.len());
        *cursor = positions.find(|&at| self.choice.swap_cost(partitions[at] as usize, from, to) == Some(cost))?;
        Some(partitions.swap_remove(*cursor) as usize)
    }

    fn hand_over(&mut self, partition: usize, from: Broker, to: Broker) {
        self.movable[usize::from(to)].partitions.push(partition as u32);
        self.choice.count_swaps(partition, &mut self.links, -1);
        self.choice.swap(partition, from, to);
        self.choice.count_swaps(partition, &mut self.links, 1);
        self.counts[usize::from(from)] -= 1;
        self.counts[usize::from(to)] += 1;
    }
}

/// In an order in which every run is spread evenly over the whole: 0, 4, 2, 6, 1, 5, 3, 7. A broker that gives away a
/// third of its partitions then gives a third of each topic, and not all of the first few.
fn scattered(partitions: &[u32]) -> Vec<u32> {
    let places = partitions.len().next_power_of_two();
    let reversed = |place: usize| place.reverse_bits().rotate_left(places.ilog2());
    (0..places).filter_map(|place| partitions.get(reversed(place)).copied()).collect()
}

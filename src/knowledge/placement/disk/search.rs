//! Moves replicas off the brokers that hold more than their share.
//!
//! Each round uses the first [`Step`] that moves anything, so a wasteful copy is made only when no better one is left.
//! Every move brings two brokers closer together, which is why the search ends.

use std::cmp::Reverse;

use super::shares::{ByteCount, bytes_per_broker, fair_shares};
use crate::knowledge::placement::assignment::Assignment;
use crate::knowledge::placement::zones::{Broker, Zones};
use crate::vocabulary::order::Order;

/// A broker this close to its share is left alone.
const CLOSE_ENOUGH_PERCENT: ByteCount = 1;
/// An exchange copies two replicas to gain only their difference, so a broker must be this far over its share.
const WORTH_AN_EXCHANGE_PERCENT: ByteCount = 5;
/// How many replicas, on each of two brokers, are tried against one another in an exchange.
const EXCHANGE_CANDIDATES: usize = 48;

/// Which moves the search may make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    /// Only those that copy no more than the plan has to copy anyway.
    Free,
    Any,
}

#[derive(Clone, Copy)]
enum Step {
    /// As `Fit`, but takes large and small replicas alike, so that replica counts and leaders follow the bytes.
    FitInProportion,
    /// Moves replicas that take neither broker past its share. Every byte that this copies had to move.
    Fit,
    /// Moves replicas that leave the receiver no fuller than the giver.
    Approach,
    /// Moves the smallest replica that brings two brokers closer, though the receiver ends fuller than the giver.
    Overshoot,
    /// Moves a replica one way, and a smaller one back.
    Exchange,
}

impl Step {
    const CHEAPEST_FIRST: [Self; 5] =
        [Self::FitInProportion, Self::Fit, Self::Approach, Self::Overshoot, Self::Exchange];
}

/// Moves replicas of the partitions that are not fixed. `sizes` has an entry for each partition.
pub fn balance_bytes(partitions: &mut [Assignment], sizes: &[u64], zones: &Zones, moves: Moves) {
    let mut search = Search::new(partitions, sizes, zones, moves);
    while search.run_round() {}
}

struct Search<'a> {
    partitions: &'a mut [Assignment],
    sizes: &'a [u64],
    zones: &'a Zones,
    moves: Moves,
    shares: Vec<ByteCount>,
    bytes: Vec<ByteCount>,
    /// Each broker's partitions that may move. Until `movable_on` tidies a list, it may have a partition that has left,
    /// or have one twice.
    movable: Vec<Vec<usize>>,
}

impl<'a> Search<'a> {
    fn new(partitions: &'a mut [Assignment], sizes: &'a [u64], zones: &'a Zones, moves: Moves) -> Self {
        let mut movable = vec![Vec::new(); zones.broker_count()];
        for (number, partition) in partitions.iter().enumerate() {
            let is_in_scope = moves == Moves::Any || partition.new != partition.old;
            if is_in_scope && !partition.fixed && sizes[number] > 0 {
                for &broker in &partition.new {
                    movable[usize::from(broker)].push(number);
                }
            }
        }
        let shares = fair_shares(partitions, sizes, zones);
        let bytes = bytes_per_broker(partitions, sizes, zones.broker_count());
        Self { partitions, sizes, zones, moves, shares, bytes, movable }
    }

    /// Returns whether anything moved, as do the steps that it tries.
    fn run_round(&mut self) -> bool {
        let mut too_full: Vec<Broker> = self.zones.all_brokers().filter(|&broker| self.excess(broker) > 0).collect();
        too_full.order_by_key(|&broker| Reverse(self.excess(broker)));
        for step in Step::CHEAPEST_FIRST {
            let mut changed = false;
            for &broker in &too_full {
                changed |= match step {
                    Step::FitInProportion => self.fit_in_proportion(broker),
                    Step::Fit => self.move_largest_first(broker, Self::fits),
                    Step::Approach => self.move_largest_first(broker, Self::approaches),
                    Step::Overshoot => self.overshoot(broker),
                    Step::Exchange => self.exchange(broker),
                };
            }
            if changed {
                return true;
            }
        }
        false
    }

    fn fit_in_proportion(&mut self, from: Broker) -> bool {
        let part_to_move = self.excess(from) as f64 / self.bytes[usize::from(from)].max(1) as f64;
        let mut seen = 0;
        let mut moved = 0;
        for partition in self.movable_on(from) {
            let size = self.size(partition);
            seen += size;
            let is_due = (moved + size / 2) as f64 <= seen as f64 * part_to_move;
            if is_due && self.move_if(partition, from, Self::fits) {
                moved += size;
            }
        }
        moved > 0
    }

    fn move_largest_first(&mut self, from: Broker, is_good: MoveTest<'a>) -> bool {
        let mut changed = false;
        for partition in self.movable_on(from) {
            changed |= self.move_if(partition, from, is_good);
        }
        changed
    }

    fn overshoot(&mut self, from: Broker) -> bool {
        for partition in self.movable_on(from).into_iter().rev() {
            if self.move_if(partition, from, Self::halves_the_gap) {
                return true;
            }
        }
        false
    }

    fn exchange(&mut self, from: Broker) -> bool {
        if !self.is_off_by_more_than(from, WORTH_AN_EXCHANGE_PERCENT) || self.excess(from) < 0 {
            return false;
        }
        let outgoing = self.sample_on(from);
        let mut emptier: Vec<Broker> = self.zones.all_brokers().filter(|&to| self.excess(to) < 0).collect();
        emptier.order_by_key(|&to| self.excess(to));
        for to in emptier {
            let mut incoming = self.sample_on(to);
            incoming.retain(|&partition| self.allows(partition, to, from));
            if let Some((out, back)) = self.cheapest_exchange(from, to, &outgoing, &incoming) {
                self.apply(out, from, to);
                self.apply(back, to, from);
                return true;
            }
        }
        false
    }

    /// Of the pairs that halve the gap between the two brokers, the one that copies least.
    fn cheapest_exchange(
        &self,
        from: Broker,
        to: Broker,
        outgoing: &[usize],
        incoming: &[usize],
    ) -> Option<(usize, usize)> {
        let mut pairs = Vec::new();
        for &out in outgoing {
            if !self.allows(out, from, to) {
                continue;
            }
            for &back in incoming {
                if self.halves_the_gap(self.size(out) - self.size(back), from, to) {
                    pairs.push((out, back));
                }
            }
        }
        pairs.into_iter().min_by_key(|&(out, back)| self.size(out) + self.size(back))
    }

    fn fits(&self, size: ByteCount, from: Broker, to: Broker) -> bool {
        size <= self.excess(from) && size <= -self.excess(to)
    }

    fn approaches(&self, size: ByteCount, from: Broker, to: Broker) -> bool {
        let gap = self.gap(from, to);
        // Without the second test, two brokers that are both too full would trade crumbs.
        2 * size <= gap && gap > self.percent_of_share(from, CLOSE_ENOUGH_PERCENT)
    }

    fn halves_the_gap(&self, size: ByteCount, from: Broker, to: Broker) -> bool {
        let gap = self.gap(from, to);
        let gap_after = (gap - 2 * size).abs();
        2 * gap_after <= gap && gap > self.percent_of_share(from, CLOSE_ENOUGH_PERCENT)
    }

    /// Moves the replica to the broker that needs it most, if that is a good move.
    fn move_if(&mut self, partition: usize, from: Broker, is_good: MoveTest<'a>) -> bool {
        if self.excess(from) <= 0 {
            return false;
        }
        let Some(to) = self.emptiest_target(partition, from) else { return false };
        let is_needed =
            self.is_off_by_more_than(from, CLOSE_ENOUGH_PERCENT) || self.is_off_by_more_than(to, CLOSE_ENOUGH_PERCENT);
        if !is_needed || !is_good(self, self.size(partition), from, to) {
            return false;
        }
        self.apply(partition, from, to);
        true
    }

    fn emptiest_target(&self, partition: usize, from: Broker) -> Option<Broker> {
        let zones = self.zones.destinations(&self.partitions[partition].new, from);
        let brokers = zones.flat_map(|zone| self.zones.brokers_in(zone)).copied();
        brokers.filter(|&to| self.allows(partition, from, to)).min_by_key(|&to| (self.excess(to), to))
    }

    fn allows(&self, partition: usize, from: Broker, to: Broker) -> bool {
        let partition = &self.partitions[partition];
        let adds_a_copy = partition.old.contains(&from) && !partition.old.contains(&to);
        (self.moves == Moves::Any || !adds_a_copy) && self.zones.allows_move(&partition.new, from, to)
    }

    fn apply(&mut self, partition: usize, from: Broker, to: Broker) {
        let size = self.size(partition);
        self.bytes[usize::from(from)] -= size;
        self.bytes[usize::from(to)] += size;
        for broker in &mut self.partitions[partition].new {
            if *broker == from {
                *broker = to;
            }
        }
        self.movable[usize::from(to)].push(partition);
    }

    /// Largest first.
    fn movable_on(&mut self, broker: Broker) -> Vec<usize> {
        let movable = &mut self.movable[usize::from(broker)];
        movable.retain(|&partition| self.partitions[partition].new.contains(&broker));
        movable.sort_by_key(|&partition| (Reverse(self.sizes[partition]), partition));
        movable.dedup();
        movable.clone()
    }

    /// Some of the broker's movable partitions, spaced evenly from the largest to the smallest.
    fn sample_on(&mut self, broker: Broker) -> Vec<usize> {
        let movable = self.movable_on(broker);
        let stride = movable.len().div_ceil(EXCHANGE_CANDIDATES).max(1);
        movable.into_iter().step_by(stride).collect()
    }

    fn size(&self, partition: usize) -> ByteCount {
        self.sizes[partition].into()
    }

    /// Negative for a broker that holds less than its share.
    fn excess(&self, broker: Broker) -> ByteCount {
        self.bytes[usize::from(broker)] - self.shares[usize::from(broker)]
    }

    fn gap(&self, from: Broker, to: Broker) -> ByteCount {
        self.excess(from) - self.excess(to)
    }

    fn percent_of_share(&self, broker: Broker, percent: ByteCount) -> ByteCount {
        self.shares[usize::from(broker)] * percent / 100
    }

    fn is_off_by_more_than(&self, broker: Broker, percent: ByteCount) -> bool {
        self.excess(broker).abs() > self.percent_of_share(broker, percent)
    }
}

/// Whether it is good to move this many bytes from the first broker to the second.
type MoveTest<'a> = fn(&Search<'a>, ByteCount, Broker, Broker) -> bool;

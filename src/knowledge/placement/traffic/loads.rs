//! A layout and the load that it puts on each broker, kept in step as replicas and leaders move.

use std::cmp::Reverse;

use crate::knowledge::capacity::load::Weight;
use crate::knowledge::placement::assignment::Assignment;
use crate::knowledge::placement::zones::{Broker, Zones, has};
use crate::vocabulary::order::Order;

/// The two ways to take load off a broker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveKind {
    /// A follower becomes the leader. No data is copied.
    Leadership,
    /// The replica goes to another broker. If it was the leader, it still is.
    Replica,
}

impl MoveKind {
    pub const CHEAPEST_FIRST: [Self; 2] = [Self::Leadership, Self::Replica];
}

/// What to move. The brokers that it moves between are given separately.
#[derive(Clone, Copy)]
pub struct Move {
    pub partition: usize,
    pub kind: MoveKind,
}

pub struct BrokerLoads<'a> {
    partitions: Vec<Assignment>,
    weights: &'a [Weight],
    zones: &'a Zones,
    loads: Vec<u64>,
    /// Each broker's partitions that are not fixed. Until `moves_off` tidies a list, it may have a partition that has
    /// left, or have one twice.
    movable: Vec<Vec<usize>>,
}

impl<'a> BrokerLoads<'a> {
    pub fn new(partitions: Vec<Assignment>, weights: &'a [Weight], zones: &'a Zones) -> Self {
        let mut loads = vec![0; zones.broker_count()];
        let mut movable = vec![Vec::new(); zones.broker_count()];
        for (number, partition) in partitions.iter().enumerate() {
            for &broker in &partition.new {
                loads[usize::from(broker)] += load_moved(partition, &weights[number], broker, MoveKind::Replica);
                if !partition.fixed {
                    movable[usize::from(broker)].push(number);
                }
            }
        }
        Self { partitions, weights, zones, loads, movable }
    }

    pub fn partitions(&self) -> &[Assignment] {
        &self.partitions
    }

    pub fn peak(&self) -> u64 {
        self.loads.iter().copied().max().unwrap_or(0)
    }

    pub fn of(&self, broker: Broker) -> u64 {
        self.loads[usize::from(broker)]
    }

    /// The brokers that carry more than `load`, busiest first.
    pub fn brokers_above(&self, load: u64) -> Vec<Broker> {
        let mut brokers: Vec<Broker> = self.zones.all_brokers().filter(|&broker| self.of(broker) > load).collect();
        brokers.order_by_key(|&broker| Reverse(self.of(broker)));
        brokers
    }

    /// The brokers that carry less than `load`, lightest first.
    pub fn brokers_below(&self, load: u64) -> Vec<Broker> {
        let mut brokers: Vec<Broker> = self.zones.all_brokers().filter(|&broker| self.of(broker) < load).collect();
        brokers.order_by_key(|&broker| self.of(broker));
        brokers
    }

    /// The load that the move takes off `from`.
    pub fn relief(&self, Move { partition, kind }: Move, from: Broker) -> u64 {
        load_moved(&self.partitions[partition], &self.weights[partition], from, kind)
    }

    /// The moves of one kind that would take load off `from`, heaviest first.
    pub fn moves_off(&mut self, from: Broker, kind: MoveKind) -> impl ExactSizeIterator<Item = Move> + use<> {
        let movable = &mut self.movable[usize::from(from)];
        movable.retain(|&partition| has(&self.partitions[partition].new, from));
        movable.sort_unstable();
        movable.dedup();
        let mut partitions = movable.clone();
        partitions.retain(|&partition| self.relief(Move { partition, kind }, from) > 0);
        partitions.sort_by_cached_key(|&partition| Reverse(self.relief(Move { partition, kind }, from)));
        partitions.into_iter().map(move |partition| Move { partition, kind })
    }

    pub fn allows(&self, Move { partition, kind }: Move, from: Broker, to: Broker) -> bool {
        let partition = &self.partitions[partition];
        match kind {
            MoveKind::Leadership => partition.followers().contains(&to),
            MoveKind::Replica => self.zones.allows_move(&partition.new, from, to),
        }
    }

    pub fn lightest_target(&self, Move { partition, kind }: Move, from: Broker) -> Option<Broker> {
        let partition = &self.partitions[partition];
        let by_load = |&broker: &Broker| (self.of(broker), broker);
        match kind {
            MoveKind::Leadership => partition.followers().iter().copied().min_by_key(by_load),
            MoveKind::Replica => {
                let mut lightest = None;
                for zone in self.zones.destinations(&partition.new, from) {
                    for broker in self.zones.brokers_in(zone) {
                        if lightest.is_none_or(|it| by_load(broker) < it) && !has(&partition.new, *broker) {
                            lightest = Some(by_load(broker));
                        }
                    }
                }
                lightest.map(|(_, broker)| broker)
            }
        }
    }

    /// The same move from `to` back to `from` undoes it.
    pub fn apply(&mut self, step: Move, from: Broker, to: Broker) {
        let load = self.relief(step, from);
        self.loads[usize::from(from)] -= load;
        self.loads[usize::from(to)] += load;
        for broker in &mut self.partitions[step.partition].new {
            if *broker == from {
                *broker = to;
            } else if *broker == to {
                *broker = from;
            }
        }
        self.movable[usize::from(to)].push(step.partition);
    }
}

fn load_moved(partition: &Assignment, weight: &Weight, from: Broker, kind: MoveKind) -> u64 {
    let as_leader = if partition.leader() == from { weight.leader.get() } else { 0 };
    match kind {
        MoveKind::Leadership => as_leader,
        MoveKind::Replica => as_leader + weight.replica.get(),
    }
}

//! One local search for a layout in which no broker carries more than a goal.
//!
//! Each round works on the brokers above the goal. It uses the first of these that changes anything:
//!
//! 1. Hand leadership to brokers that stay within the goal.
//! 2. Move replicas to brokers that stay within the goal.
//! 3. Do either, to any broker that ends lighter than the busy one was.
//! 4. Exchange a heavy partition for a lighter one, or push light partitions off a broker to make room for a heavy one.

use super::loads::{BrokerLoads, Move, MoveKind};
use crate::knowledge::placement::assignment::Assignment;
use crate::knowledge::placement::zones::Broker;

const MAX_ROUNDS: usize = 200;
/// How many moves of each kind, on each of two brokers, are tried against one another in an exchange.
const EXCHANGE_CANDIDATES: usize = 48;
/// How many of a broker's heaviest partitions may push lighter ones off another broker.
const DISPLACING_CANDIDATES: usize = 4;

pub struct Search<'a> {
    loads: BrokerLoads<'a>,
    goal: u64,
}

pub struct Found {
    /// The layout when the peak last fell. Later moves gained nothing, so they are left out.
    pub partitions: Vec<Assignment>,
    pub peak: u64,
}

/// How much a broker may carry after it takes load from a busy one.
#[derive(Clone, Copy)]
enum TargetLimit {
    AtMost(u64),
    /// Less than the busy broker carries before the move.
    BelowSource,
}

impl<'a> Search<'a> {
    pub fn new(loads: BrokerLoads<'a>, goal: u64) -> Self {
        Self { loads, goal }
    }

    pub fn run(mut self) -> Found {
        let mut best = self.loads.partitions().to_vec();
        let mut lowest_peak = self.loads.peak();
        for _ in 0..MAX_ROUNDS {
            let changed = self.run_round();
            if self.loads.peak() < lowest_peak {
                lowest_peak = self.loads.peak();
                best.clone_from_slice(self.loads.partitions());
            }
            if !changed {
                break;
            }
        }
        Found { partitions: best, peak: self.loads.peak() }
    }

    /// Returns whether anything moved, as do the steps that it tries.
    fn run_round(&mut self) -> bool {
        let busy = self.loads.brokers_above(self.goal);
        let within_goal = TargetLimit::AtMost(self.goal);
        self.unload_each(&busy, &[MoveKind::Leadership], within_goal)
            || self.unload_each(&busy, &[MoveKind::Replica], within_goal)
            || self.unload_each(&busy, &MoveKind::CHEAPEST_FIRST, TargetLimit::BelowSource)
            || self.exchange_or_displace(&busy)
    }

    /// Takes load off each busy broker, with the first of `kinds` that works for it.
    fn unload_each(&mut self, busy: &[Broker], kinds: &[MoveKind], limit: TargetLimit) -> bool {
        let mut changed = false;
        for &broker in busy {
            for &kind in kinds {
                let made = self.unload(broker, kind, self.goal, limit, None);
                if !made.is_empty() {
                    changed = true;
                    break;
                }
            }
        }
        changed
    }

    /// Makes moves of one kind until `from` is down to `enough`. Returns each move, and the broker that it went to.
    fn unload(
        &mut self,
        from: Broker,
        kind: MoveKind,
        enough: u64,
        limit: TargetLimit,
        partition_to_keep: Option<usize>,
    ) -> Vec<(Move, Broker)> {
        let mut made = Vec::new();
        for step in self.loads.moves_off(from, kind) {
            if self.loads.of(from) <= enough {
                break;
            }
            if Some(step.partition) == partition_to_keep {
                continue;
            }
            let Some(to) = self.loads.lightest_target(step, from) else { continue };
            let target_load = self.loads.of(to) + self.loads.relief(step, from);
            let fits = match limit {
                TargetLimit::AtMost(most) => target_load <= most,
                TargetLimit::BelowSource => target_load < self.loads.of(from),
            };
            if fits {
                self.loads.apply(step, from, to);
                made.push((step, to));
            }
        }
        made
    }

    /// These steps are slow, so this stops at the first broker that they can't help. `busy` has the busiest first, so
    /// helping the later ones would not lower the peak.
    fn exchange_or_displace(&mut self, busy: &[Broker]) -> bool {
        let mut changed = false;
        for &broker in busy {
            let helped = self.exchange(broker)
                || self.displace(broker, MoveKind::Leadership)
                || self.displace(broker, MoveKind::Replica);
            if !helped {
                break;
            }
            changed = true;
        }
        changed
    }

    /// Makes a move to a lighter broker, and a smaller one back. This helps where every single move is too large.
    fn exchange(&mut self, from: Broker) -> bool {
        let outgoing = self.sample_moves(from);
        for to in self.loads.brokers_below(self.loads.of(from)) {
            let mut incoming = self.sample_moves(to);
            incoming.retain(|&step| self.loads.allows(step, to, from));
            if let Some((out, back)) = self.best_exchange(from, to, &outgoing, &incoming) {
                self.loads.apply(out, from, to);
                self.loads.apply(back, to, from);
                return true;
            }
        }
        false
    }

    /// The pair of moves that brings the two brokers closest together, if any brings them closer.
    fn best_exchange(&self, from: Broker, to: Broker, outgoing: &[Move], incoming: &[Move]) -> Option<(Move, Move)> {
        let gap = self.loads.of(from) - self.loads.of(to);
        let mut best = None;
        let mut smallest_gap = gap;
        for &out in outgoing {
            if !self.loads.allows(out, from, to) {
                continue;
            }
            let load_out = self.loads.relief(out, from);
            for &back in incoming {
                let net = load_out.saturating_sub(self.loads.relief(back, to));
                if back.partition == out.partition || net == 0 || net >= gap {
                    continue;
                }
                let gap_after = gap.abs_diff(2 * net);
                if gap_after < smallest_gap {
                    smallest_gap = gap_after;
                    best = Some((out, back));
                }
            }
        }
        best
    }

    /// Some moves off `from`, spaced evenly from the heaviest to the lightest.
    fn sample_moves(&mut self, from: Broker) -> Vec<Move> {
        let mut sample = Vec::new();
        for kind in MoveKind::CHEAPEST_FIRST {
            let moves = self.loads.moves_off(from, kind);
            let stride = moves.len().div_ceil(EXCHANGE_CANDIDATES).max(1);
            sample.extend(moves.step_by(stride));
        }
        sample
    }

    /// Moves a heavy partition to a broker that has no room for it, and then moves light ones off that broker.
    fn displace(&mut self, from: Broker, kind: MoveKind) -> bool {
        let ceiling = self.loads.of(from);
        let targets = self.loads.brokers_below(ceiling);
        for heavy in self.loads.moves_off(from, kind).take(DISPLACING_CANDIDATES) {
            for &to in &targets {
                if !self.loads.allows(heavy, from, to) {
                    continue;
                }
                self.loads.apply(heavy, from, to);
                if self.make_room(to, heavy.partition, ceiling) {
                    return true;
                }
                self.loads.apply(heavy, to, from);
            }
        }
        false
    }

    /// Brings `broker` under `ceiling`, and keeps the brokers that take its load under it too. If that fails, it undoes
    /// its moves and returns false.
    fn make_room(&mut self, broker: Broker, partition_to_keep: usize, ceiling: u64) -> bool {
        let most = ceiling - 1;
        let mut made = Vec::new();
        for kind in MoveKind::CHEAPEST_FIRST {
            made.extend(self.unload(broker, kind, most, TargetLimit::AtMost(most), Some(partition_to_keep)));
        }
        if self.loads.of(broker) < ceiling {
            return true;
        }
        for (step, to) in made.into_iter().rev() {
            self.loads.apply(step, to, broker);
        }
        false
    }
}

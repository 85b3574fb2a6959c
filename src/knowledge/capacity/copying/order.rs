//! An order of moves in which no disk passes its threshold.
//!
//! Finding the best order is as hard as packing bins, so three plain ones are tried. If none fits, the one with the
//! lowest peak is taken, and a rule warns of it.

use std::collections::BTreeSet;

use super::transfer::{Peak, Transfer};

pub fn safest_order(
    transfers: &[Transfer],
    held: &[u64],
    batch_size: usize,
    threshold: Option<u64>,
) -> (Vec<usize>, Option<Peak>) {
    let mut order: Vec<usize> = (0..transfers.len()).collect();
    let mut peak = Peak::of(transfers, &order, held, batch_size);
    let Some(threshold) = threshold else { return (order, peak) };
    for other_order in [emptiest_receiver_first, spread_evenly] {
        if peak.is_none_or(|peak| peak.bytes <= threshold) {
            break;
        }
        let other = other_order(transfers, held, batch_size);
        let other_peak = Peak::of(transfers, &other, held, batch_size);
        if other_peak.map(|peak| peak.bytes) < peak.map(|peak| peak.bytes) {
            order = other;
            peak = other_peak;
        }
    }
    (order, peak)
}

/// The moves that each broker receives, with those that relieve the most crowded broker last.
struct Queues {
    by_receiver: Vec<Vec<usize>>,
    copying_nothing: Vec<usize>,
}

impl Queues {
    fn new(transfers: &[Transfer], held: &[u64]) -> Self {
        // What each broker would hold if it got everything before it gave anything.
        let mut crowding = held.to_vec();
        for transfer in transfers {
            transfer.start(&mut crowding);
        }
        let mut queues = Self { by_receiver: vec![Vec::new(); held.len()], copying_nothing: Vec::new() };
        for (index, transfer) in transfers.iter().enumerate().rev() {
            match transfer.gains.iter().max_by_key(|&&broker| crowding[broker]) {
                Some(&receiver) => queues.by_receiver[receiver].push(index),
                None => queues.copying_nothing.push(index),
            }
        }
        for queue in &mut queues.by_receiver {
            queue.sort_by_cached_key(|&index| transfers[index].losses.iter().map(|&broker| crowding[broker]).max());
        }
        queues.copying_nothing.reverse();
        queues
    }
}

/// A full broker waits until it has given some of its data away.
fn emptiest_receiver_first(transfers: &[Transfer], held: &[u64], batch_size: usize) -> Vec<usize> {
    let Queues { mut by_receiver, copying_nothing } = Queues::new(transfers, held);
    let mut receivers = Receivers::new(held);
    let mut copying_nothing = copying_nothing.into_iter();
    let mut order = Vec::with_capacity(transfers.len());
    while let Some(index) = copying_nothing.next().or_else(|| receivers.next_move(&mut by_receiver)) {
        receivers.record(&transfers[index].gains, |held| transfers[index].start(held));
        order.push(index);
        if order.len().is_multiple_of(batch_size) {
            for &done in &order[order.len() - batch_size..] {
                receivers.record(&transfers[done].losses, |held| transfers[done].finish(held));
            }
        }
    }
    order
}

/// The brokers that may have moves left to receive, by how much they hold.
struct Receivers {
    held: Vec<u64>,
    /// What each held when it took its place in `waiting`.
    listed_at: Vec<u64>,
    waiting: BTreeSet<(u64, usize)>,
}

impl Receivers {
    fn new(held: &[u64]) -> Self {
        Self { held: held.to_vec(), listed_at: held.to_vec(), waiting: held.iter().copied().zip(0..).collect() }
    }

    fn next_move(&mut self, by_receiver: &mut [Vec<usize>]) -> Option<usize> {
        while let Some(&(_, emptiest)) = self.waiting.first() {
            if let Some(index) = by_receiver[emptiest].pop() {
                return Some(index);
            }
            self.waiting.pop_first();
        }
        None
    }

    /// `change` alters what `brokers` hold.
    fn record(&mut self, brokers: &[usize], change: impl FnOnce(&mut [u64])) {
        change(&mut self.held);
        for &broker in brokers {
            if self.waiting.remove(&(self.listed_at[broker], broker)) {
                self.listed_at[broker] = self.held[broker];
                self.waiting.insert((self.held[broker], broker));
            }
        }
    }
}

/// Each broker's moves are spread over the whole run, so that few of them share a batch.
fn spread_evenly(transfers: &[Transfer], held: &[u64], _batch_size: usize) -> Vec<usize> {
    let Queues { by_receiver, copying_nothing } = Queues::new(transfers, held);
    let mut timed = Vec::with_capacity(transfers.len());
    for queue in by_receiver.iter().chain([&copying_nothing]) {
        for (place, &index) in queue.iter().rev().enumerate() {
            timed.push(((place as f64 + 0.5) / queue.len() as f64, index));
        }
    }
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.into_iter().map(|(_, index)| index).collect()
}

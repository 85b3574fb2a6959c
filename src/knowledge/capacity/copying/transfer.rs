//! One partition's move, and what a sequence of them does to the disks.

use smallvec::SmallVec;

use crate::vocabulary::units::Rate;

/// Brokers are named by position.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// It sends the copies.
    pub leader: usize,
    pub gains: SmallVec<[usize; 3]>,
    pub losses: SmallVec<[usize; 3]>,
    /// Of one replica.
    pub bytes: Option<u64>,
    pub produce: Rate,
}

impl Transfer {
    /// An unknown size counts as empty.
    pub(super) fn size(&self) -> u64 {
        self.bytes.unwrap_or(0)
    }

    pub(super) fn start(&self, held: &mut [u64]) {
        for &broker in &self.gains {
            held[broker] = held[broker].saturating_add(self.size());
        }
    }

    pub(super) fn finish(&self, held: &mut [u64]) {
        for &broker in &self.losses {
            held[broker] = held[broker].saturating_sub(self.size());
        }
    }
}

/// The most that a broker holds while it receives a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peak {
    pub bytes: u64,
    pub broker: usize,
}

impl Peak {
    pub(super) fn of(transfers: &[Transfer], order: &[usize], held: &[u64], batch_size: usize) -> Option<Self> {
        let mut held = held.to_vec();
        let mut peak = None;
        for batch in order.chunks(batch_size) {
            for &index in batch {
                transfers[index].start(&mut held);
                for &broker in &transfers[index].gains {
                    peak = peak.max(Some(Self { bytes: held[broker], broker }));
                }
            }
            for &index in batch {
                transfers[index].finish(&mut held);
            }
        }
        peak
    }
}

//! How a reassignment runs: in which order, for how long, and how full the disks get on the way.
//!
//! The script moves partitions in batches, one after another. A leader sends each new replica its data, and also what
//! producers write meanwhile. A moved replica stays on its old broker until its batch ends.

mod order;
mod transfer;

pub use self::transfer::{Peak, Transfer};

use self::order::safest_order;
use crate::vocabulary::units::Rate;

/// The moves that the script makes on one cluster. Brokers are named by their position in `held`.
pub struct Reassignment<'a> {
    pub transfers: &'a [Transfer],
    /// The bytes on each broker at the start.
    pub held: &'a [u64],
    pub batch_size: usize,
    pub throttle: Rate,
    /// The bytes that a disk should stay within, if its size is known.
    pub threshold: Option<u64>,
}

pub struct Schedule {
    /// Indices into the transfers.
    pub order: Vec<usize>,
    /// `None` if the copy never ends, or no size is known. Partitions of unknown size count as empty.
    pub seconds: Option<f64>,
    pub throttle: Rate,
    /// The most that producers write to what one broker is copying. The throttle must be above it.
    pub competing_writes: Rate,
    /// `None` if no broker receives anything.
    pub peak: Option<Peak>,
}

impl Schedule {
    pub fn stalls(&self) -> bool {
        self.competing_writes >= self.throttle
    }
}

impl Reassignment<'_> {
    pub fn schedule(&self) -> Schedule {
        let (order, peak) = safest_order(self.transfers, self.held, self.batch_size, self.threshold);
        let mut seconds = 0.0;
        let mut competing_writes = Rate::default();
        let mut streams = Streams::new(self.held.len());
        for batch in order.chunks(self.batch_size) {
            let mut slowest = 0.0_f64;
            for &index in batch {
                streams.add(&self.transfers[index]);
            }
            for stream in streams.drain() {
                let spare = self.throttle.get().saturating_sub(stream.writes.get());
                slowest = slowest.max(stream.bytes / spare.max(1) as f64);
                competing_writes = competing_writes.max(stream.writes);
            }
            seconds += slowest;
        }
        let mut schedule = Schedule { order, seconds: None, throttle: self.throttle, competing_writes, peak };
        let knows_a_size = self.transfers.iter().any(|it| it.bytes.is_some() && !it.gains.is_empty());
        if knows_a_size && !schedule.stalls() {
            schedule.seconds = Some(seconds);
        }
        schedule
    }
}

/// Those of one batch. Kafka throttles what a broker sends apart from what it receives, so each broker has two.
struct Streams {
    all: Vec<Option<Stream>>,
    in_use: Vec<usize>,
}

impl Streams {
    fn new(brokers: usize) -> Self {
        Self { all: vec![None; brokers * 2], in_use: Vec::new() }
    }

    fn add(&mut self, transfer: &Transfer) {
        for &receiver in &transfer.gains {
            for position in [transfer.leader * 2, receiver * 2 + 1] {
                let stream = self.all[position].get_or_insert_with(|| {
                    self.in_use.push(position);
                    Stream::default()
                });
                stream.add(transfer);
            }
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = Stream> {
        self.in_use.drain(..).filter_map(|position| self.all[position].take())
    }
}

/// What one broker sends, or receives, in one batch.
#[derive(Clone, Default)]
struct Stream {
    bytes: f64,
    writes: Rate,
}

impl Stream {
    fn add(&mut self, transfer: &Transfer) {
        self.bytes += transfer.size() as f64;
        self.writes = self.writes + transfer.produce;
    }
}

#[cfg(test)]
mod tests {
    use smallvec::smallvec;

    use super::*;

    const GB: u64 = 1_000_000_000;

    fn transfer(from: usize, to: usize, gb: u64, produce_mb: u64) -> Transfer {
        let produce = Rate::mb(produce_mb);
        Transfer { leader: from, gains: smallvec![to], losses: smallvec![from], bytes: Some(gb * GB), produce }
    }

    fn schedule(transfers: &[Transfer], held_gb: &[u64], batch_size: usize) -> Schedule {
        let held: Vec<u64> = held_gb.iter().map(|gb| gb * GB).collect();
        Reassignment { transfers, held: &held, batch_size, throttle: Rate::mb(50), threshold: Some(100 * GB) }
            .schedule()
    }

    #[test]
    fn a_batch_takes_as_long_as_its_slowest_broker() {
        let transfers = [transfer(0, 2, 10, 5), transfer(1, 2, 20, 5), transfer(0, 1, 5, 0)];
        // Broker 2 receives 30 GB at 40 MB/s. The second batch copies 5 GB at 50.
        assert_eq!(schedule(&transfers, &[15, 20, 0], 2).seconds, Some(750.0 + 100.0));
    }

    #[test]
    fn writes_as_fast_as_the_throttle_stall_it() {
        let transfers = [transfer(0, 1, 1, 25), transfer(0, 2, 1, 25)];
        let together = schedule(&transfers, &[2, 0, 0], 2);
        assert!(together.stalls() && together.seconds.is_none());
        assert_eq!(schedule(&transfers, &[2, 0, 0], 1).seconds, Some(80.0));
    }

    #[test]
    fn a_full_broker_gives_before_it_takes() {
        let transfers = [transfer(0, 1, 30, 0), transfer(1, 2, 30, 0)];
        let schedule = schedule(&transfers, &[30, 90, 0], 1);
        assert_eq!(schedule.order, [1, 0]);
        assert_eq!(schedule.peak, Some(Peak { bytes: 90 * GB, broker: 1 }));
    }

    #[test]
    fn two_full_brokers_take_turns() {
        let mut transfers = vec![transfer(0, 1, 10, 0); 8];
        transfers.extend(vec![transfer(1, 0, 10, 0); 8]);
        assert_eq!(schedule(&transfers, &[85, 85], 2).peak.unwrap().bytes, 95 * GB);
    }

    #[test]
    fn an_order_that_fits_is_kept() {
        let transfers = [transfer(0, 1, 30, 0), transfer(1, 2, 30, 0)];
        assert_eq!(schedule(&transfers, &[30, 70, 0], 1).order, [0, 1]);
    }
}

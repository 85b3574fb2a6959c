//! Placement by traffic: lowers the load on the busiest broker.
//!
//! Finding the best layout is NP-hard, so this is a local search. It never ends worse than it began. The search is
//! repeated from its own result until it gains next to nothing, and that last result is dropped. Since a search depends
//! only on the layout that it is given, the plan after an apply finds nothing to move.

mod loads;
mod search;

use self::loads::BrokerLoads;
use self::search::Search;
use super::assignment::Assignment;
use super::bound::load_bound;
use super::zones::Zones;
use crate::knowledge::capacity::load::Weight;

/// The search stops this close to the lower bound, because the last few thousandths would take many moves.
const CLOSE_ENOUGH_THOUSANDTHS: u64 = 10;
/// A search that lowers the peak by no more than this is dropped.
const MIN_GAIN_THOUSANDTHS: u64 = 1;

/// The load on the busiest broker, in bytes a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeakLoad {
    pub before: u64,
    pub after: u64,
}

/// Moves replicas and leaders of the partitions that are not fixed. `weights` has an entry for each partition.
pub fn balance_load(partitions: &mut [Assignment], weights: &[Weight], zones: &Zones) -> PeakLoad {
    let bound = load_bound(partitions, weights, zones);
    let goal = bound.saturating_add(bound / 1_000 * CLOSE_ENOUGH_THOUSANDTHS);
    let before = BrokerLoads::new(partitions.to_vec(), weights, zones).peak();
    let mut peak = before;
    loop {
        let found = Search::new(BrokerLoads::new(partitions.to_vec(), weights, zones), goal).run();
        if found.peak >= peak - peak / 1_000 * MIN_GAIN_THOUSANDTHS {
            return PeakLoad { before, after: peak };
        }
        peak = found.peak;
        for (partition, mut improved) in partitions.iter_mut().zip(found.partitions) {
            if !partition.fixed {
                improved.sort_followers();
                *partition = improved;
            }
        }
    }
}

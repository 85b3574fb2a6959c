//! How light the busiest broker could be at best.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::{once, repeat, repeat_n};

use super::problem::{Row, Zones};
use crate::capacity::load::Weight;

/// With this many heavy loads on each broker, one more is within 1% of the mean.
const MOST_CROWDING: usize = 100;

/// No layout has a busiest broker below this. It is the most that all the replicas force on all the brokers, or that
/// those which a zone must hold force on its own.
pub fn load_bound(rows: &[Row], weights: &[Weight], zones: &Zones) -> u64 {
    let each = || rows.iter().zip(weights).map(|(row, weight)| (row.factor, weight.replica.get(), weight.leader.get()));
    let all = each().flat_map(|(factor, replica, leader)| once(replica + leader).chain(repeat(replica)).take(factor));
    let sizes: BTreeSet<usize> = (0..zones.count()).map(|zone| zones.members(zone).len()).collect();
    let within_zone = |size: usize| {
        let held = each().flat_map(|(factor, replica, _)| repeat_n(replica, (factor / zones.count()).min(size)));
        least_peak(held.collect(), size)
    };
    sizes.into_iter().map(within_zone).fold(least_peak(all.collect(), zones.brokers()), u64::max)
}

/// The mean, unless a few loads are too large to share evenly: of the `k × brokers + 1` heaviest, some broker has `k + 1`.
fn least_peak(mut loads: Vec<u64>, brokers: usize) -> u64 {
    loads.sort_unstable_by_key(|&load| Reverse(load));
    let (sum, brokers) = (|loads: &[u64]| loads.iter().map(|&load| u128::from(load)).sum::<u128>(), brokers.max(1));
    let crowded = (0..MOST_CROWDING).filter_map(|k| loads.get(k * brokers - k..=k * brokers)).map(sum);
    u64::try_from(crowded.fold(sum(&loads) / brokers as u128, u128::max)).unwrap_or(u64::MAX)
}

//! A lower bound on the load of the busiest broker. No layout can do better, though none may do as well.
//!
//! All the replicas have to fit on all the brokers, and the replicas that a zone must hold have to fit on that zone's
//! brokers. Each of these gives a bound, and the highest is used.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::iter::repeat_n;

use super::assignment::Assignment;
use super::zones::Zones;
use crate::knowledge::capacity::load::Weight;

/// Once each broker has this many heavy replicas, one more is within 1% of the mean, so looking further gains little.
const MAX_HEAVY_REPLICAS_PER_BROKER: usize = 100;

pub fn load_bound(partitions: &[Assignment], weights: &[Weight], zones: &Zones) -> u64 {
    let mut all_loads = Vec::new();
    for (partition, weight) in partitions.iter().zip(weights) {
        if let Some(followers) = partition.factor.checked_sub(1) {
            all_loads.push(weight.replica.get() + weight.leader.get());
            all_loads.extend(repeat_n(weight.replica.get(), followers));
        }
    }
    let mut bound = least_peak(all_loads, zones.broker_count());

    let zone_sizes: BTreeSet<usize> = (0..zones.zone_count()).map(|zone| zones.brokers_in(zone).len()).collect();
    for zone_size in zone_sizes {
        let mut zone_loads = Vec::new();
        for (partition, weight) in partitions.iter().zip(weights) {
            let replicas_in_zone = (partition.factor / zones.zone_count()).min(zone_size);
            zone_loads.extend(repeat_n(weight.replica.get(), replicas_in_zone));
        }
        bound = bound.max(least_peak(zone_loads, zone_size));
    }
    bound
}

/// The least that the busiest of `brokers` carries when they share `loads`. That is the mean, unless a few loads are
/// too large to share evenly.
fn least_peak(mut loads: Vec<u64>, brokers: usize) -> u64 {
    let brokers = brokers.max(1);
    loads.sort_unstable_by_key(|&load| Reverse(load));
    let mut peak = total(&loads) / brokers as u128;
    for k in 0..MAX_HEAVY_REPLICAS_PER_BROKER {
        // Of the `k * brokers + 1` heaviest loads, some broker has `k + 1`. At best, they are the lightest of those.
        if let Some(on_one_broker) = loads.get(k * brokers - k..=k * brokers) {
            peak = peak.max(total(on_one_broker));
        }
    }
    u64::try_from(peak).unwrap_or(u64::MAX)
}

fn total(loads: &[u64]) -> u128 {
    loads.iter().map(|&load| u128::from(load)).sum()
}

//! Makes each partition valid by itself: it gets the right number of replicas, spread over the zones.
//!
//! Each partition first keeps as many of its old replicas as can stay. The missing ones are then added greedily. The
//! brokers may end uneven, which the later steps correct.

use std::ops::RangeInclusive;

use super::assignment::{Assignment, replicas_per_broker};
use super::problem::{Problem, Scope};
use super::ranking::Ranking;
use super::zones::{Broker, Brokers, Zones};

/// Of many zones, only this many are compared for one partition.
const MOST_OFFERS: usize = 12;

/// Returns, for each partition, whether the later steps may change it.
pub fn repair(problem: &mut Problem, zones: &Zones, scope: Scope) -> Vec<bool> {
    let quotas = ZoneQuota::for_each_factor(&problem.partitions, zones);
    for partition in &mut problem.partitions {
        if !partition.fixed {
            keep_old_replicas(partition, zones, quotas[partition.factor], scope);
        }
    }

    let mut ranking = Ranking::new(zones, replicas_per_broker(&problem.partitions, zones.broker_count()));
    for topic in &problem.topics {
        let partitions = &mut problem.partitions[topic.clone()];
        if partitions.iter().any(|partition| partition.new.len() < partition.factor) {
            add_missing_replicas(partitions, zones, &mut ranking);
        }
    }
    problem.partitions.iter().map(|partition| is_movable(partition, zones, scope)).collect()
}

fn is_movable(partition: &Assignment, zones: &Zones, scope: Scope) -> bool {
    let is_in_scope = scope == Scope::Optimal || partition.new != partition.old;
    // The flow is only correct for spread partitions, so one that was left unspread stays as it is.
    !partition.fixed && is_in_scope && zones.is_spread(&partition.new)
}

/// How many replicas of a spread partition each zone holds.
#[derive(Clone, Copy)]
pub struct ZoneQuota {
    /// Every zone holds this many, or one on each broker if it has fewer brokers.
    per_zone: usize,
    zones_with_one_more: usize,
}

impl ZoneQuota {
    /// Indexed by replication factor.
    pub fn for_each_factor(partitions: &[Assignment], zones: &Zones) -> Vec<Self> {
        let highest_factor = partitions.iter().map(|partition| partition.factor).max().unwrap_or(0);
        (0..=highest_factor).map(|factor| Self::new(zones, factor)).collect()
    }

    /// How many replicas a zone with this many brokers may hold.
    pub fn in_zone_of(self, brokers: usize) -> RangeInclusive<usize> {
        let most = self.per_zone + self.zones_with_one_more.min(1);
        self.per_zone.min(brokers)..=most.min(brokers)
    }

    fn new(zones: &Zones, factor: usize) -> Self {
        let replicas_with = |per_zone: usize| -> usize {
            (0..zones.zone_count()).map(|zone| zones.brokers_in(zone).len().min(per_zone)).sum()
        };
        let mut per_zone = 0;
        while per_zone < factor && replicas_with(per_zone + 1) <= factor {
            per_zone += 1;
        }
        Self { per_zone, zones_with_one_more: factor - replicas_with(per_zone) }
    }

    /// The old replicas that fit the quota. Those earlier in the list are preferred.
    fn replicas_that_fit(self, zones: &Zones, old: &[Broker]) -> Brokers {
        let mut extras_left = self.zones_with_one_more;
        let mut kept = Brokers::new();
        for &broker in old {
            let in_zone = zones.count_in(&kept, zones.zone_of(broker));
            if in_zone < self.per_zone {
                kept.push(broker);
            } else if in_zone == self.per_zone && extras_left > 0 {
                extras_left -= 1;
                kept.push(broker);
            }
        }
        kept
    }
}

fn keep_old_replicas(partition: &mut Assignment, zones: &Zones, quota: ZoneQuota, scope: Scope) {
    partition.new = quota.replicas_that_fit(zones, &partition.old);
    if scope != Scope::Forced {
        return;
    }
    // A poor spread doesn't force a move, so replicas over the quota stay too.
    let over_quota: Brokers = partition.old.iter().copied().filter(|broker| !partition.new.contains(broker)).collect();
    let missing = partition.factor - partition.new.len();
    partition.new.extend(over_quota.into_iter().take(missing));
    if partition.new.len() == partition.old.len() {
        partition.new.clone_from(&partition.old);
    }
}

/// Adds each missing replica of one topic to a zone with the fewest of its partition, on the best broker there.
fn add_missing_replicas(topic: &mut [Assignment], zones: &Zones, ranking: &mut Ranking) {
    ranking.start_topic(topic);
    let mut offers = Vec::new();
    for (number, partition) in topic.iter_mut().enumerate() {
        while partition.new.len() < partition.factor {
            // The emptiest zones each offer a broker. Taking one offer leaves the others as good as they were.
            offers.clear();
            for replicas in 0..partition.factor {
                let emptiest = ranking.zones_in_turn().filter(|&zone| zones.count_in(&partition.new, zone) == replicas);
                offers.extend(
                    emptiest.filter_map(|zone| ranking.best_in(zone, number, &partition.new)).take(MOST_OFFERS),
                );
                if !offers.is_empty() {
                    break;
                }
            }
            if offers.is_empty() {
                break;
            }
            offers.sort_unstable();
            for offer in offers.iter().take(partition.factor - partition.new.len()) {
                partition.new.push(offer.broker);
                ranking.add_replica(offer.broker);
            }
        }
    }
}

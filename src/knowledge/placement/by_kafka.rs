//! Estimates where Kafka puts the partitions that it places itself.
//!
//! Kafka spreads a topic's new partitions over all brokers and zones. It doesn't look at what the brokers hold, so an
//! empty broker gets no more than a full one. That is the same as placing those partitions on an empty cluster.

use super::assignment::Assignment;
use super::problem::{Problem, Scope};
use super::solve::solve;
use super::zones::{Broker, Brokers, Zones};

/// The replicas of each partition at `positions`, which are in ascending order.
pub fn estimate_replicas(problem: &Problem, positions: &[usize], zones: &Zones) -> Vec<Brokers> {
    let mut on_empty_cluster = Problem::default();
    for topic in &problem.topics {
        let start = positions.partition_point(|&position| position < topic.start);
        let end = positions.partition_point(|&position| position < topic.end);
        if start < end {
            let factors = positions[start..end].iter().map(|&position| problem.partitions[position].factor);
            on_empty_cluster.add_topic(factors.map(|factor| Assignment::unplaced(&[], factor)));
        }
    }

    let order = broker_order(zones, problem.partitions.len() - positions.len());
    let reordered_zones = Zones::new(order.iter().map(|&broker| zones.zone_of(broker)));
    solve(&mut on_empty_cluster, &reordered_zones, Scope::Forced);
    let real_brokers = |partition: &Assignment| partition.new.iter().map(|&place| order[usize::from(place)]).collect();
    on_empty_cluster.partitions.iter().map(real_brokers).collect()
}

/// The brokers, taking the zones in turn.
///
/// Kafka starts each topic at a random broker. Here the start advances with the partitions that the cluster has, and by
/// one more on each lap, so small topics that are added one plan at a time even out too.
fn broker_order(zones: &Zones, other_partitions: usize) -> Vec<Broker> {
    let mut order: Vec<Broker> = zones.all_brokers().collect();
    order.sort_by_cached_key(|&broker| {
        let zone = zones.zone_of(broker);
        (zones.brokers_in(zone).partition_point(|&other| other < broker), zone)
    });
    let laps = other_partitions / order.len();
    order.rotate_left((other_partitions + laps) % zones.broker_count());
    order
}

//! Placement for a whole estate: whether it is small enough, and layouts for topics that exist but were never seen.

use std::collections::BTreeMap;

use super::policy::{Site, place};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{
    Basis, BrokerId, Cluster, ClusterSpec, Estate, Fleet, Index, Layout, Partition, Rebalance, TopicSpec,
};
use crate::words::grouped;

pub fn is_valid_pin(pin: &[BrokerId], factor: usize, fleet: &Fleet) -> bool {
    pin.len() == factor && !Partition::repeats_a_broker(pin) && pin.iter().all(|&id| fleet.has(id))
}

/// `brokers` says how many each cluster will have, so that this can run before any is made.
pub fn check_limits(estate: &Estate, brokers: impl Fn(&Address, &Cluster) -> u32) -> Result<(), Diagnostic> {
    let over = |amount: u64, limit: u64, what: &str| {
        let message = format!("{} {what}, and brokerplan plans at most {}", grouped(amount), grouped(limit));
        (amount > limit).then(|| Diagnostic::error(Code::LimitExceeded, message))
    };
    let index = Index::new(estate);
    let (mut all_brokers, mut all_replicas) = (0, 0_u64);
    for (address, cluster) in &estate.clusters {
        let brokers = brokers(address, cluster);
        all_brokers += u64::from(brokers);
        let too_many = over(brokers.into(), limits::BROKERS.into(), "brokers in one cluster");
        if let Some(error) = too_many.or_else(|| over(all_brokers, limits::TOTAL_BROKERS, "brokers in all")) {
            let setting = if cluster.spec.google().is_some() { "vcpu" } else { "brokers" };
            return Err(cluster.origin.point(error.about(address), setting));
        }
        for (address, topic) in index.topics_on(address) {
            let Some(shape) = topic.spec.shape().filter(|shape| shape.factor <= brokers) else { continue };
            all_replicas = all_replicas.saturating_add(shape.replicas());
            if let Some(error) = over(shape.factor.into(), limits::REPLICATION_FACTOR.into(), "replicas of a partition")
            {
                return Err(topic.origin.point(error.about(address), "replication_factor"));
            }
            if let Some(error) = over(all_replicas, limits::REPLICAS, "replicas or more in all") {
                return Err(topic.origin.point(error.about(address), "partitions"));
            }
        }
    }
    Ok(())
}

/// Gives an estimated place to each partition that has none, and moves nothing that can stay.
pub fn complete(estate: &mut Estate) -> Result<(), Diagnostic> {
    check_limits(estate, |_, cluster| cluster.facts.count())?;
    let index = Index::new(estate);
    let mut layouts: Vec<(Address, Layout)> = Vec::new();
    for (address, cluster) in estate.clusters.iter().filter(|(_, cluster)| !cluster.facts.is_empty()) {
        let topics = index.topics_on(address);
        // What exists is described, not what pins would make of it.
        let specs: Vec<_> =
            topics.iter().map(|(_, topic)| TopicSpec { assignment: BTreeMap::new(), ..topic.spec.clone() }).collect();
        let site = Site {
            spec: &ClusterSpec { rebalance: Rebalance::None, ..cluster.spec.clone() },
            earlier: &cluster.facts,
            fleet: &cluster.facts,
            topics: specs.iter().zip(topics).map(|(spec, (_, topic))| (spec, Some(*topic))).collect(),
        };
        layouts.extend(topics.iter().map(|(address, _)| (*address).clone()).zip(place(&site).layouts));
    }
    for (address, mut layout) in layouts {
        let Some(topic) = estate.topics.get_mut(&address) else { continue };
        for (partition, _) in layout.iter_mut().zip(&topic.facts).filter(|(new, old)| new.replicas != old.replicas) {
            partition.known = Basis::Estimated;
        }
        topic.facts = layout;
    }
    Ok(())
}

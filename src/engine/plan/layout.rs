//! Gives each cluster its brokers after the change, and each partition its replicas.

use std::collections::{BTreeMap, BTreeSet};

use crate::knowledge::capacity::fleet;
use crate::knowledge::placement::{self, Cause, PlacementRequest};
use crate::model::{BrokerId, Changes, Cluster, ClusterSpec, Fleet, History, Index, Rebalance, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// Writes them into `changes.after`. Returns the reason for each cluster that is rebalanced.
pub fn place_brokers_and_replicas(changes: &mut Changes) -> Result<BTreeMap<Address, Cause>, Diagnostic> {
    let history = changes.history();
    let index = Index::new(&changes.after);
    let no_brokers = Fleet::default();
    let earlier_fleet = |address: &Address| history.cluster(address).map_or(&no_brokers, |cluster| &cluster.fleet);
    placement::check_limits(&changes.after, |address, cluster| fleet::count(&cluster.spec, earlier_fleet(address)))?;

    let observed = changes.observed();
    let mut fleets = Vec::new();
    let mut layouts = Vec::new();
    let mut causes = BTreeMap::new();
    for (address, cluster) in &changes.after.clusters {
        let fleet = match history.cluster(address) {
            Some(earlier) => brokers_after(cluster, earlier, index.all_topics_on(address), &history),
            None => fleet::after_change(&cluster.spec, &no_brokers),
        };
        let topics = index.all_topics_on(address);
        // Whether to rebalance a cluster is for its owner to decide.
        let left_alone = ClusterSpec { rebalance: Rebalance::None, ..cluster.spec.clone() };
        let placed = placement::place(&PlacementRequest {
            spec: if observed.contains(address) { &left_alone } else { &cluster.spec },
            earlier: earlier_fleet(address),
            fleet: &fleet,
            topics: topics.iter().map(|(address, topic)| (&topic.spec, history.topic(address, topic))).collect(),
        });
        if let Some(cause) = placed.cause {
            causes.insert(address.clone(), cause);
        }
        for (&(topic_address, topic), layout) in topics.iter().zip(placed.layouts) {
            layouts.push((topic_address.clone(), topic.spec.name.clone(), layout));
        }
        fleets.push(fleet);
    }

    for (cluster, fleet) in changes.after.clusters.values_mut().zip(fleets) {
        cluster.fleet = fleet;
    }
    for (address, name, layout) in layouts {
        if let Some(topic) = changes.after.topic_mut(&address, &name) {
            topic.layout = layout;
        }
    }
    Ok(causes)
}

/// Where the service chooses which brokers go, it takes those that are empty already.
fn brokers_after(cluster: &Cluster, earlier: &Cluster, topics: &[(&Address, &Topic)], history: &History) -> Fleet {
    let count = fleet::count(&cluster.spec, &earlier.fleet);
    if count >= earlier.fleet.count() || cluster.spec.kind().has_declared_brokers() {
        return fleet::existing(&cluster.spec, &earlier.fleet);
    }
    let recorded = topics.iter().filter_map(|(address, topic)| history.topic(address, topic));
    let partitions = recorded.flat_map(|topic| &topic.layout);
    let occupied: BTreeSet<BrokerId> = partitions.flat_map(|partition| &partition.replicas).copied().collect();
    fleet::existing(&cluster.spec, &fleet::shrunk(&earlier.fleet, count, &occupied))
}

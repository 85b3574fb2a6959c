//! Whether a state holds together. It checks structure and references, and never the services' rules: a resource that
//! exists must be recordable, however it came about.

use foldhash::HashMap;
use rust_decimal::Decimal;

use crate::knowledge::capacity::fleet;
use crate::knowledge::placement;
use crate::model::{Cluster, Estate, Kind, Manager, Partition, Spec, Topic};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::limits;

/// The error says what is wrong, and with which resource.
pub fn check(estate: &Estate) -> Result<(), String> {
    placement::check_limits(estate, |_, cluster| cluster.fleet.count()).map_err(|error| error.spelled_message())?;
    for (address, cluster) in &estate.clusters {
        check_cluster(cluster).map_err(|fault| format!("{address} {fault}"))?;
        for topic in &cluster.imported.internal_topics {
            check_layout(topic, cluster).map_err(|fault| format!("{} on {address} {fault}", topic.spec.name))?;
        }
    }
    let mut by_name = HashMap::default();
    for (address, topic) in &estate.topics {
        let Some(cluster) = estate.clusters.get(&topic.spec.cluster) else {
            return Err(format!("{address} is on {}, which is not recorded", topic.spec.cluster));
        };
        check_layout(topic, cluster).map_err(|fault| format!("{address} {fault}"))?;
        if let Some(name) = topic.spec.name.known()
            && let Some(first) = by_name.insert((&topic.spec.cluster, name), address)
        {
            return Err(format!("{first} and {address} are the same topic"));
        }
    }
    for (address, esm) in &estate.esms {
        if let Some(cluster) = esm.spec.cluster()
            && !estate.clusters.contains_key(cluster)
        {
            return Err(format!("{address} reads from {cluster}, which is not recorded"));
        }
    }
    Ok(())
}

/// A merge of two branches, or an edit by hand, can leave a resource under an address that isn't its manager's.
pub fn check_managers(estate: &Estate) -> Result<(), String> {
    let default_root = Manager::default_root();
    for (address, manager) in estate.managers() {
        let expected = address.qualified_by(manager.qualifier_for(&default_root));
        if expected != *address {
            return Err(format!("{address} has the ownership of a resource that would be recorded as {expected}"));
        }
        if *manager == Manager::Configuration && Kind::parse(address.block_type()).is_none() {
            return Err(format!("{address} can't have a block in the configuration, and its ownership isn't recorded"));
        }
    }
    Ok(())
}

fn check_cluster(cluster: &Cluster) -> Result<(), String> {
    let recorded = cluster.fleet.count();
    let expected = fleet::count(&cluster.spec, &cluster.fleet);
    if recorded != expected {
        return Err(format!("has {recorded} brokers, where its settings give {expected}"));
    }
    if !cluster.fleet.brokers.is_sorted_by(|a, b| a.id < b.id) {
        return Err("lists a broker twice, or out of order".into());
    }
    if !(Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&cluster.spec.rebalance_tolerance) {
        return Err("has a rebalance_tolerance that is not a percentage".into());
    }
    Ok(())
}

fn check_layout(topic: &Topic, cluster: &Cluster) -> Result<(), String> {
    let fleet = &cluster.fleet;
    let must_be_placed = topic.spec.shape().is_some_and(|shape| (1..=fleet.count()).contains(&shape.factor));
    let partitions = topic.spec.partitions.unwrap_or(0);
    if topic.layout.len() != partitions as usize && (must_be_placed || !topic.layout.is_empty()) {
        return Err(format!("has {partitions} partitions, but a layout for {}", topic.layout.len()));
    }
    for (number, Partition { replicas, .. }) in topic.layout.iter().enumerate() {
        let has_valid_count = (1..=limits::REPLICATION_FACTOR as usize).contains(&replicas.len());
        if !has_valid_count || Partition::repeats_a_broker(replicas) {
            return Err(format!("has no replicas, too many, or one twice, in partition {number}"));
        }
        if !fleet.is_empty()
            && let Some(id) = replicas.iter().find(|&&id| !fleet.has(id))
        {
            return Err(format!("has partition {number} on broker {id}, which {} doesn't have", topic.spec.cluster));
        }
    }
    Ok(())
}

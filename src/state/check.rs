//! Whether a state holds together. It checks structure and references, and never the services' rules: what exists,
//! exists.

use std::collections::HashMap;

use rust_decimal::Decimal;

use crate::capacity::fleet;
use crate::model::{Cluster, Estate, Partition, Spec, Topic, withheld};
use crate::{limits, placement};

/// The error says what is wrong, and with which resource.
pub fn check(estate: &Estate) -> Result<(), String> {
    placement::check_limits(estate, |_, cluster| cluster.facts.count()).map_err(|error| error.message)?;
    for (address, cluster) in &estate.clusters {
        check_cluster(cluster).map_err(|fault| format!("{address} {fault}"))?;
    }
    let mut names = HashMap::new();
    for (address, topic) in &estate.topics {
        let (cluster, name) = (&topic.spec.cluster, &topic.spec.name);
        let home =
            estate.clusters.get(cluster).ok_or_else(|| format!("{address} is on {cluster}, which is not recorded"))?;
        check_layout(topic, home).map_err(|fault| format!("{address} {fault}"))?;
        if let Some(first) = withheld::known(name).and_then(|name| names.insert((cluster, name), address)) {
            return Err(format!("{first} and {address} are the same topic"));
        }
    }
    for (address, esm) in &estate.esms {
        if let Some(cluster) = esm.spec.cluster().filter(|cluster| !estate.clusters.contains_key(cluster)) {
            return Err(format!("{address} reads from {cluster}, which is not recorded"));
        }
    }
    Ok(())
}

fn check_cluster(cluster: &Cluster) -> Result<(), String> {
    let (recorded, expected) = (cluster.facts.count(), fleet::count(&cluster.spec, &cluster.facts));
    if recorded != expected {
        return Err(format!("has {recorded} brokers, where its settings give {expected}"));
    }
    if !cluster.facts.brokers.is_sorted_by(|a, b| a.id < b.id) {
        return Err("lists a broker twice, or out of order".into());
    }
    if !(Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&cluster.spec.rebalance_tolerance) {
        return Err("has a rebalance_tolerance that is not a percentage".into());
    }
    Ok(())
}

fn check_layout(topic: &Topic, cluster: &Cluster) -> Result<(), String> {
    let (layout, fleet) = (&topic.facts, &cluster.facts);
    let is_placed = topic.spec.shape().is_some_and(|shape| (1..=fleet.count()).contains(&shape.factor));
    let partitions = topic.spec.partitions.unwrap_or(0);
    if layout.len() != partitions as usize && (is_placed || !layout.is_empty()) {
        return Err(format!("has {partitions} partitions, but a layout for {}", layout.len()));
    }
    for (number, Partition { replicas, .. }) in layout.iter().enumerate() {
        if !(1..=limits::REPLICATION_FACTOR as usize).contains(&replicas.len()) || Partition::repeats_a_broker(replicas)
        {
            return Err(format!("has no replicas, too many, or one twice, in partition {number}"));
        }
        if let Some(id) = replicas.iter().find(|&&id| !fleet.is_empty() && !fleet.has(id)) {
            return Err(format!("has partition {number} on broker {id}, which {} doesn't have", topic.spec.cluster));
        }
    }
    Ok(())
}

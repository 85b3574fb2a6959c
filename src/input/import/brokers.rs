//! Corrects the brokers by the layouts that name them, and clears what was estimated from the wrong ones.

use std::collections::BTreeSet;

use super::merge::invalid;
use crate::knowledge::capacity::fleet;
use crate::model::{Basis, Broker, BrokerId, Cluster, ClusterSpec, Estate, Fleet, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::examples;

/// Clears the estimated replicas on `clusters`, whose brokers have changed, so that they are estimated again.
pub fn clear_estimated_layouts(estate: &mut Estate, clusters: &BTreeSet<Address>) {
    let internal_topics = estate.clusters.values_mut().flat_map(|cluster| &mut cluster.imported.internal_topics);
    for topic in estate.topics.values_mut().chain(internal_topics) {
        if !clusters.contains(&topic.spec.cluster) {
            continue;
        }
        for partition in topic.layout.iter_mut() {
            if partition.known == Basis::Estimated {
                partition.replicas.clear();
            }
        }
    }
}

/// The brokers that layouts name and a fleet lacks.
struct Shortfall {
    missing: Vec<BrokerId>,
    /// The positions of the estimated brokers that no layout names.
    replaceable: Vec<usize>,
}

impl Shortfall {
    fn of(fleet: &Fleet, named: &BTreeSet<BrokerId>) -> Self {
        let missing = named.iter().copied().filter(|&id| !fleet.has(id)).collect();
        let replaceable = (0..fleet.brokers.len())
            .filter(|&index| fleet.brokers[index].estimated && !named.contains(&fleet.brokers[index].id))
            .collect();
        Self { missing, replaceable }
    }

    fn fits(&self, fleet: &Fleet) -> bool {
        let has_room = self.missing.len() <= self.replaceable.len() || fleet.count_estimated;
        has_room && self.missing.len() <= limits::BROKERS as usize
    }
}

/// A change that is half made has put replicas on brokers that so far only the cluster's block has.
fn add_declared_brokers(cluster: &mut Cluster, block: &ClusterSpec, missing: &[BrokerId]) {
    let declared_count = fleet::count(block, &cluster.fleet);
    if declared_count > limits::BROKERS {
        return;
    }
    let grows = declared_count > cluster.fleet.count();
    match (&mut cluster.spec.service, &block.service) {
        (Service::SelfManaged(own), Service::SelfManaged(declared)) => {
            for id in missing {
                if let Some(zone) = declared.brokers.get(id) {
                    own.brokers.insert(*id, zone.clone());
                }
            }
            cluster.fleet = Fleet::declared(&own.brokers);
        }
        // The services add all the new brokers at once.
        (Service::Msk(own), Service::Msk(declared)) if grows => {
            own.brokers = declared.brokers;
            cluster.fleet = fleet::after_change(&cluster.spec, &cluster.fleet);
        }
        (Service::Google(_), Service::Google(_)) if grows => {
            cluster.fleet.brokers = fleet::after_change(block, &cluster.fleet).brokers;
        }
        _ => {}
    }
}

/// Adds the brokers that a layout names and the cluster lacks, and returns whether there were any. Each replaces an
/// estimated broker. When those run out, a cluster can grow only as its block says, or if its count is an estimate.
pub fn add_missing_brokers(
    address: &Address,
    cluster: &mut Cluster,
    block: Option<&Cluster>,
    named: &BTreeSet<BrokerId>,
) -> Result<bool, Diagnostic> {
    let mut shortfall = Shortfall::of(&cluster.fleet, named);
    if cluster.fleet.is_empty() || shortfall.missing.is_empty() {
        return Ok(false);
    }
    if !shortfall.fits(&cluster.fleet)
        && let Some(block) = block
    {
        add_declared_brokers(cluster, &block.spec, &shortfall.missing);
        shortfall = Shortfall::of(&cluster.fleet, named);
    }
    let fleet = &mut cluster.fleet;
    if !shortfall.fits(fleet) {
        let known = examples(fleet.brokers.iter().map(|broker| broker.id), 12);
        let missing = examples(&shortfall.missing, 5);
        let message = format!("the layouts name the broker {missing}, and {address} has {known}");
        let help = "check --cluster; or import the cluster's brokers too, or write them in its block";
        return Err(invalid(message).help(help));
    }
    let Shortfall { missing, replaceable } = shortfall;
    for (number, &id) in missing.iter().enumerate() {
        if let Some(&index) = replaceable.get(number) {
            fleet.brokers[index].id = id;
        } else {
            let smallest_zone = fleet.zone_sizes().into_iter().min_by_key(|&(_, size)| size);
            let zone = smallest_zone.map(|(zone, _)| zone.to_owned()).unwrap_or_default();
            fleet.brokers.push(Broker { id, zone, estimated: true });
        }
    }
    fleet.brokers.order_by_key(|broker| broker.id);
    Ok(true)
}

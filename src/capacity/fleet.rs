//! Which brokers a cluster has after a change.

use std::collections::BTreeSet;

use super::services::{google, msk};
use super::sizing;
use crate::model::{Broker, BrokerId, ClusterSpec, Fleet, Service};

/// The number of brokers that [`evolve`] gives, without making them.
pub fn count(spec: &ClusterSpec, earlier: &Fleet) -> u32 {
    match &spec.service {
        Service::Google(google) => sizing::brokers(google.vcpu, earlier.count()),
        Service::Msk(msk) => msk.brokers,
        Service::SelfManaged(own) => own.brokers.len() as u32,
        Service::External(_) => 0,
    }
}

/// `earlier` is empty for a new cluster.
pub fn evolve(spec: &ClusterSpec, earlier: &Fleet) -> Fleet {
    let count = count(spec, earlier);
    match &spec.service {
        Service::Google(service) => {
            let zones = zone_names(service.zones.as_ref(), google::ZONES);
            let default_disk = sizing::default_disk(service.vcpu, count).max(earlier.disk.unwrap_or_default());
            Fleet {
                count_estimated: earlier.count_estimated,
                disk: Some(service.disk_per_broker.unwrap_or(default_disk)),
                brokers: resized(earlier, count, zones, google::FIRST_BROKER_ID),
            }
        }
        Service::Msk(service) => {
            let zones = zone_names(service.zones.as_ref(), service.zone_count());
            Fleet { brokers: resized(earlier, count, zones, msk::FIRST_BROKER_ID), ..Fleet::default() }
        }
        Service::SelfManaged(own) => Fleet::declared(&own.brokers),
        Service::External(_) => Fleet::default(),
    }
}

/// For a cluster that exists already, with whatever is `recorded` of it. With nothing, Google's count is a guess.
pub fn existing(spec: &ClusterSpec, recorded: &Fleet) -> Fleet {
    let fleet = evolve(spec, recorded);
    Fleet { count_estimated: fleet.count_estimated || (recorded.is_empty() && spec.google().is_some()), ..fleet }
}

fn zone_names(declared: Option<&BTreeSet<String>>, count: u32) -> Vec<String> {
    match declared.filter(|zones| !zones.is_empty()) {
        Some(zones) => zones.iter().cloned().collect(),
        None => ('a'..='z').take(count as usize).map(String::from).collect(),
    }
}

/// Adds to the emptiest zone, and removes the highest id of the fullest.
fn resized(earlier: &Fleet, count: u32, mut zones: Vec<String>, first_id: u32) -> Vec<Broker> {
    let mut brokers = earlier.brokers.clone();
    let present: Vec<String> = earlier.zone_sizes().into_keys().map(str::to_owned).collect();
    if brokers.iter().any(|broker| !broker.estimated) {
        zones = present;
    } else if present != zones {
        brokers.iter_mut().zip(zones.iter().cycle()).for_each(|(broker, zone)| broker.zone.clone_from(zone));
    }
    let size = |brokers: &[Broker], zone: &String| brokers.iter().filter(|broker| broker.zone == *zone).count();

    while brokers.len() < count as usize
        && let Some(zone) = zones.iter().min_by_key(|zone| size(&brokers, zone))
    {
        let id = BrokerId(brokers.last().map_or(first_id, |last| last.id.0 + 1));
        brokers.push(Broker { id, zone: zone.clone(), estimated: true });
    }
    while brokers.len() > count as usize
        && let Some(zone) = zones.iter().max_by_key(|zone| size(&brokers, zone))
        && let Some(highest) = brokers.iter().rposition(|broker| broker.zone == *zone)
    {
        brokers.remove(highest);
    }
    brokers
}

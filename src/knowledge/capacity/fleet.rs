//! Which brokers a cluster has after a change.

use std::collections::BTreeSet;

use super::resize;
use super::services::{google, msk};
use crate::model::{Broker, BrokerId, ClusterSpec, Fleet, Service};

/// The number of brokers that [`after_change`] gives, without making them.
pub fn count(spec: &ClusterSpec, earlier: &Fleet) -> u32 {
    match &spec.service {
        Service::Google(google) => resize::brokers(google.vcpu, earlier.count()),
        Service::Msk(msk) => msk.brokers,
        Service::SelfManaged(service) => service.brokers.len() as u32,
        Service::External(_) => 0,
    }
}

/// The brokers that `spec` gives a cluster that had `earlier`, which is empty for a new cluster.
pub fn after_change(spec: &ClusterSpec, earlier: &Fleet) -> Fleet {
    let count = count(spec, earlier);
    match &spec.service {
        Service::Google(service) => {
            let zones = zone_names(service.zones.as_ref(), google::ZONES);
            let default_disk = resize::default_disk(service.vcpu, count).max(earlier.disk.unwrap_or_default());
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
        Service::SelfManaged(service) => Fleet::declared(&service.brokers),
        Service::External(_) => Fleet::default(),
    }
}

/// [`after_change`] for a cluster that exists already. If no brokers are `recorded`, Google's count is an estimate.
pub fn existing(spec: &ClusterSpec, recorded: &Fleet) -> Fleet {
    let fleet = after_change(spec, recorded);
    let may_have_been_larger = recorded.is_empty() && spec.service.keeps_every_broker();
    Fleet { count_estimated: fleet.count_estimated || may_have_been_larger, ..fleet }
}

/// The declared zones, or else `a`, `b` and so on.
fn zone_names(declared: Option<&BTreeSet<String>>, count: u32) -> Vec<String> {
    match declared {
        Some(zones) if !zones.is_empty() => zones.iter().cloned().collect(),
        _ => ('a'..='z').take(count as usize).map(String::from).collect(),
    }
}

/// A new broker goes to the zone with the fewest. A removed one is the highest id in the zone with the most.
fn resized(earlier: &Fleet, count: u32, mut zones: Vec<String>, first_id: u32) -> Vec<Broker> {
    let mut brokers = earlier.brokers.clone();
    let earlier_zones: Vec<String> = earlier.zone_sizes().into_keys().map(str::to_owned).collect();
    if brokers.iter().any(|broker| !broker.estimated) {
        // Real brokers are known, so their zones are the real ones.
        zones = earlier_zones;
    } else if earlier_zones != zones {
        for (broker, zone) in brokers.iter_mut().zip(zones.iter().cycle()) {
            broker.zone.clone_from(zone);
        }
    }

    let mut sizes = zone_sizes(&brokers, &zones);
    while brokers.len() < count as usize
        && let Some((zone, size)) = sizes.iter_mut().min_by_key(|(_, size)| *size)
    {
        *size += 1;
        let id = BrokerId(brokers.last().map_or(first_id, |last| last.id.0 + 1));
        brokers.push(Broker { id, zone: (*zone).to_owned(), estimated: true });
    }
    remove_brokers(&mut brokers, count, &zones, &BTreeSet::new());
    brokers
}

/// `fleet` with only `count` brokers. Within a zone, those that are not `occupied` go first.
pub fn shrunk(fleet: &Fleet, count: u32, occupied: &BTreeSet<BrokerId>) -> Fleet {
    let zones: Vec<String> = fleet.zone_sizes().into_keys().map(str::to_owned).collect();
    let mut shrunk = fleet.clone();
    remove_brokers(&mut shrunk.brokers, count, &zones, occupied);
    shrunk
}

fn remove_brokers(brokers: &mut Vec<Broker>, count: u32, zones: &[String], occupied: &BTreeSet<BrokerId>) {
    let mut sizes = zone_sizes(brokers, zones);
    while brokers.len() > count as usize
        && let Some((zone, size)) = sizes.iter_mut().max_by_key(|(_, size)| *size)
        && let Some(highest) = brokers.iter().rposition(|broker| broker.zone == *zone)
    {
        let highest_empty = brokers.iter().rposition(|broker| broker.zone == *zone && !occupied.contains(&broker.id));
        brokers.remove(highest_empty.unwrap_or(highest));
        *size -= 1;
    }
}

fn zone_sizes<'a>(brokers: &[Broker], zones: &'a [String]) -> Vec<(&'a str, usize)> {
    zones.iter().map(|zone| (zone.as_str(), brokers.iter().filter(|broker| broker.zone == *zone).count())).collect()
}

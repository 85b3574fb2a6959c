//! Finds the listed mappings that are recorded ones whose sources another tool left open.

use foldhash::{HashMap, HashSet};

use super::listings::ListedMapping;
use crate::model::{Cluster, EsmSpec, Estate, Source, Text};
use crate::vocabulary::address::Address;

/// Each such record by the uuid of its mapping. Where several would fit, only a name decides.
pub fn pair(listed: &[ListedMapping], estate: &Estate) -> HashMap<String, Address> {
    let (mut open, settled): (Vec<_>, Vec<_>) =
        estate.esms.iter().partition(|(_, esm)| esm.spec.uuid.is_none() && has_open_source(&esm.spec, estate));
    let mut pairs = HashMap::default();
    if open.is_empty() {
        return pairs;
    }
    let uuids: HashSet<&String> = settled.iter().filter_map(|(_, esm)| esm.spec.uuid.as_ref()).collect();
    let is_settled = |mapping: &ListedMapping| {
        mapping.spec.uuid.as_ref().is_none_or(|uuid| uuids.contains(uuid))
            || settled.iter().any(|(_, esm)| esm.spec.uuid.is_none() && may_be(&esm.spec, mapping, estate))
    };
    let mut unknown: Vec<&ListedMapping> = listed.iter().filter(|mapping| !is_settled(mapping)).collect();

    for needs_name in [true, false] {
        let fits = |record: &EsmSpec, mapping: &ListedMapping| {
            may_be(record, mapping, estate) && (!needs_name || mapping.spec.source.is_named_after(&record.source))
        };
        for (address, esm) in open.clone() {
            let mut fitting = (0..unknown.len()).filter(|&position| fits(&esm.spec, unknown[position]));
            if let (Some(only), None) = (fitting.next(), fitting.next())
                && open.iter().filter(|(_, other)| fits(&other.spec, unknown[only])).count() == 1
            {
                pairs.extend(unknown.remove(only).spec.uuid.clone().map(|uuid| (uuid, address.clone())));
                open.retain(|(other, _)| *other != address);
            }
        }
    }
    pairs
}

/// All that is known of it is a template's expression.
pub fn is_open(cluster: &Cluster) -> bool {
    !cluster.spec.kind().is_ours() && matches!(cluster.spec.name, Text::Symbol(_))
}

fn cluster_of<'a>(record: &EsmSpec, estate: &'a Estate) -> Option<&'a Cluster> {
    estate.clusters.get(&record.kafka()?.cluster)
}

fn has_open_source(record: &EsmSpec, estate: &Estate) -> bool {
    !record.source.name().is_known() || cluster_of(record, estate).is_some_and(is_open)
}

fn may_be(record: &EsmSpec, mapping: &ListedMapping, estate: &Estate) -> bool {
    let may_share_cluster = match (&record.source, &mapping.cluster) {
        (Source::Kafka(_), Some(locator)) => {
            cluster_of(record, estate).is_some_and(|cluster| is_open(cluster) || cluster.spec.locator().is(locator))
        }
        (Source::Queue(_), None) => true,
        (Source::Kafka(_), None) | (Source::Queue(_), Some(_)) => false,
    };
    may_share_cluster
        && record.function.is(&mapping.spec.function)
        && record.source.may_have_name_of(&mapping.spec.source)
}

//! Whether another tool's resource is a recorded one, where either may have values that are withheld.

use std::mem::discriminant;

use crate::model::{Cluster, Estate, Pairing, Resource, Spec, Table, Text};
use crate::vocabulary::address::Address;

/// True only if what is known shows that the record at `old` and the resource at `new` are two things in the cloud.
pub fn is_another(recorded: &Estate, old: &Address, estate: &Estate, new: &Address) -> bool {
    let clusters = |old: &Address, new: &Address| recorded.clusters.get(old).zip(estate.clusters.get(new));
    if let Some((old, new)) = clusters(old, new) {
        return differ(&old.spec.name, &new.spec.name) || are_apart(old, new);
    }
    let are_on_two_clusters = |old: Option<&Address>, new: Option<&Address>| {
        old.zip(new).and_then(|(old, new)| clusters(old, new)).is_some_and(|(old, new)| are_apart(old, new))
    };
    if let Some((old, new)) = recorded.topics.get(old).zip(estate.topics.get(new)) {
        return differ(&old.spec.name, &new.spec.name) || are_on_two_clusters(old.spec.cluster(), new.spec.cluster());
    }
    let Some((old, new)) = recorded.esms.get(old).zip(estate.esms.get(new)) else { return false };
    if let Some((old, new)) = old.spec.uuid.as_ref().zip(new.spec.uuid.as_ref()) {
        return old != new;
    }
    differ(&old.spec.source.name(), &new.spec.source.name())
        || differ(&old.spec.function.name(), &new.spec.function.name())
        || are_on_two_clusters(old.spec.cluster(), new.spec.cluster())
}

fn differ(one: &Text, other: &Text) -> bool {
    one.is_known() && other.is_known() && one != other
}

/// A list of servers may well be that of a cluster with a name, so only locators of one sort can tell.
fn are_apart(one: &Cluster, other: &Cluster) -> bool {
    let (one, other) = (one.spec.locator(), other.spec.locator());
    let are_whole = one.is(&one) && other.is(&other);
    are_whole && discriminant(&one) == discriminant(&other) && !one.is(&other)
}

/// Whether the record at `old` has all the settings of the resource at `new`, as it does when a plan is applied twice.
pub fn is_as_recorded(recorded: &Estate, old: &Address, estate: &Estate, new: &Address, pairing: &Pairing) -> bool {
    fn is_in<R: Resource>(recorded: &Table<R>, old: &Address, table: &Table<R>, new: &Address, on: &Pairing) -> bool {
        let Some((old, new)) = recorded.get(old).zip(table.get(new)) else { return false };
        let mut spec = new.spec().clone();
        if let Some(cluster) = spec.cluster().and_then(|cluster| on.clusters.get(cluster)) {
            spec.set_cluster(cluster.clone());
        }
        spec.inherit(old.spec());
        spec == *old.spec()
    }
    is_in(&recorded.clusters, old, &estate.clusters, new, pairing)
        || is_in(&recorded.topics, old, &estate.topics, new, pairing)
        || is_in(&recorded.esms, old, &estate.esms, new, pairing)
}

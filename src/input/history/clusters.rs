//! What a tool's own list of changes leaves out about clusters.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::model::{Change, Estate, Kind};
use crate::vocabulary::address::Address;

/// Each resource's new address, by its old one.
type Moved = BTreeMap<Address, Address>;

pub fn complete_list(list: &mut Vec<Change>, before: &Estate, after: &Estate, moved: &Moved) {
    mark_topics_of_deleted_clusters(list, before);
    add_untouched_clusters(list, before, after, moved);
}

/// The tool may list them as unchanged, or as retained.
fn mark_topics_of_deleted_clusters(list: &mut [Change], before: &Estate) {
    let deleted = list.iter().filter(|change| change.kind == Kind::Cluster && change.destroys());
    let deleted: HashMap<Address, Address> =
        deleted.filter_map(|change| Some((change.from.clone()?, change.address.clone()))).collect();
    for change in list {
        if let Some(topic) = change.from.as_ref().and_then(|from| before.topics.get(from)) {
            change.because_of = deleted.get(&topic.spec.cluster).cloned();
        }
    }
}

/// For the clusters that the tool's resources are on, but that are not the tool's.
fn add_untouched_clusters(list: &mut Vec<Change>, before: &Estate, after: &Estate, moved: &Moved) {
    let listed: BTreeSet<Address> = list.iter().flat_map(|it| [&it.from, &it.to]).flatten().cloned().collect();
    let all: BTreeSet<&Address> = before.clusters.keys().chain(after.clusters.keys()).collect();
    for address in all.into_iter().filter(|address| !listed.contains(address)) {
        let old = before.clusters.get_key_value(address);
        let new = after.clusters.get_key_value(address);
        list.extend(Change::between(old, new, moved).map(Change::only_observed));
    }
}

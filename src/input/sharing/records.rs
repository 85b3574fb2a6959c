//! Merges two estates, so that each thing in the cloud is there once.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Basis, Directory, Estate, Fallback, Manager, Pairing, Topic};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::order::Order;

/// How much a record knows. The highest is kept, and of equal ones the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// An `external` cluster, of which there is little more than its name.
    Pointer,
    Observed,
    Claimed,
    /// The plan changes it, so nothing may take its place.
    Pinned,
}

/// Two records that each claim one thing.
pub struct Rivals {
    pub kept: Address,
    pub dropped: Address,
    /// The path of its state.
    pub dropped_from: String,
}

/// Whether the state that has the record manages the resource.
pub fn is_claimed(estate: &Estate, address: &Address) -> bool {
    if let Some(state) = estate.elsewhere(address) {
        return state.is_claimed;
    }
    let is_external = estate.clusters.get(address).is_some_and(|cluster| !cluster.spec.kind().is_ours());
    match estate.manager(address) {
        None | Some(Manager::Nobody) => false,
        Some(Manager::Configuration) => !is_external,
        Some(_) => address.role() != Role::External,
    }
}

fn standing(estate: &Estate, address: &Address, pinned: &BTreeSet<Address>) -> Standing {
    if pinned.contains(address) {
        Standing::Pinned
    } else if is_claimed(estate, address) {
        Standing::Claimed
    } else if estate.clusters.get(address).is_some_and(|cluster| !cluster.spec.kind().is_ours()) {
        Standing::Pointer
    } else {
        Standing::Observed
    }
}

/// The two have no address in common. If `keeps_rivals`, two claims on a topic or a mapping both stay, for the rules to find.
pub fn absorb(estate: &mut Estate, mut other: Estate, pinned: &BTreeSet<Address>, keeps_rivals: bool) -> Vec<Rivals> {
    let own_clusters: BTreeSet<Address> = estate.clusters.keys().cloned().collect();
    estate.clusters.append(&mut other.clusters);
    let mut rivals = Vec::new();
    let replaced = replaced_clusters(estate, &own_clusters, pinned);
    for (dropped, kept) in &replaced {
        // Nothing is created or deleted for a self-managed cluster, so each team may describe it.
        let is_made_by_service =
            estate.clusters.get(kept).is_some_and(|cluster| cluster.spec.kind().is_made_by_service());
        if is_made_by_service && is_claimed(estate, kept) && is_claimed(estate, dropped) {
            rivals.push(Rivals::of(kept, dropped, estate));
        }
        if let Some(old) = estate.clusters.remove(dropped).filter(|old| old.origin.elsewhere.is_none())
            && let Some(cluster) = estate.clusters.get_mut(kept)
        {
            cluster.lifecycle.allow.extend(old.lifecycle.allow);
        }
    }
    estate.follow_clusters(&replaced);
    other.follow_clusters(&replaced);

    let mut pairing = Pairing::default();
    pairing.pair_topics_and_esms(estate, &other, Fallback::LeaveUnpaired);
    estate.topics.append(&mut other.topics);
    estate.esms.append(&mut other.esms);
    for (new, old) in pairing.all() {
        let is_better = standing(estate, new, pinned) > standing(estate, old, pinned);
        let (kept, dropped) = if is_better { (new, old) } else { (old, new) };
        if is_claimed(estate, kept) && is_claimed(estate, dropped) {
            if keeps_rivals {
                continue;
            }
            rivals.push(Rivals::of(kept, dropped, estate));
        }
        estate.esms.remove(dropped);
        if let Some(copy) = estate.topics.remove(dropped)
            && let Some(topic) = estate.topics.get_mut(kept)
        {
            take_imported_layout(topic, copy);
        }
    }
    rivals
}

impl Rivals {
    fn of(kept: &Address, dropped: &Address, estate: &Estate) -> Self {
        let dropped_from = estate.elsewhere(dropped).map(|state| state.path.clone()).unwrap_or_default();
        Self { kept: kept.clone(), dropped: dropped.clone(), dropped_from }
    }
}

/// For each cluster that has a better record, the address of that. `earlier` win a tie.
fn replaced_clusters(
    estate: &Estate,
    earlier: &BTreeSet<Address>,
    pinned: &BTreeSet<Address>,
) -> BTreeMap<Address, Address> {
    let mut clusters: Vec<_> = estate.clusters.iter().collect();
    clusters
        .order_by_key(|(address, _)| std::cmp::Reverse((standing(estate, address, pinned), earlier.contains(address))));
    // One for each of the two estates, since each has told its own clusters apart already.
    let mut of_earlier = Directory::default();
    let mut of_later = Directory::default();
    let mut replaced = BTreeMap::new();
    for (address, cluster) in clusters {
        let (own, other) =
            if earlier.contains(address) { (&mut of_earlier, &of_later) } else { (&mut of_later, &of_earlier) };
        let locator = cluster.spec.locator();
        match other.find(&locator).or_else(|| other.find_by_msk_brokers(&locator)) {
            Some(better) if !pinned.contains(address) => drop(replaced.insert(address.clone(), better.clone())),
            _ => own.add_cluster(address, cluster),
        }
    }
    replaced
}

/// Whoever runs the cluster may have imported where a team's replicas are, and how large.
fn take_imported_layout(topic: &mut Topic, copy: Topic) {
    let is_imported = |topic: &Topic| topic.layout.iter().any(|it| it.known == Basis::Imported || it.bytes.is_some());
    let is_for_this_plan_to_place = topic.origin.elsewhere.is_none() && !topic.layout.is_empty();
    if is_imported(&copy)
        && !is_imported(topic)
        && !is_for_this_plan_to_place
        && copy.spec.shape() == topic.spec.shape()
    {
        topic.layout = copy.layout;
        topic.retention_when_sized = copy.retention_when_sized;
    }
}

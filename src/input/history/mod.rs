//! What our state adds to the change of another tool: brokers, disks, layouts, and the resources that it doesn't have.
//!
//! `roots` settles which records are the tool's, and `other_clusters` finds the clusters that its resources are on.

mod carried;
mod clusters;
mod identity;
mod other_clusters;
mod roots;
mod sides;

pub use self::clusters::complete_list;
pub use self::other_clusters::OtherClusters;
pub use self::roots::Root;
pub use self::sides::{BySide, Side};

use std::collections::BTreeMap;

use crate::knowledge::capacity::fleet;
use crate::knowledge::placement;
use crate::model::{
    Change, Changes, Cluster, Drift, Estate, Fallback, Fleet, Kind, Pairing, Pairs, Resource, Spec, Table,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

pub fn add_history(changes: &mut Changes, recorded: &Estate) -> Result<(), Diagnostic> {
    let pairing = same_resources(recorded, &changes.before);
    let mut drifts = recall(&mut changes.before.clusters, &recorded.clusters, &pairing.clusters, &pairing.moved);
    drifts.extend(recall(&mut changes.before.topics, &recorded.topics, &pairing.topics, &pairing.moved));
    drifts.extend(recall(&mut changes.before.esms, &recorded.esms, &pairing.esms, &pairing.moved));
    for change in &changes.list {
        inherit_cluster(&changes.before.clusters, &mut changes.after.clusters, change);
        inherit(&changes.before.topics, &mut changes.after.topics, change);
        inherit(&changes.before.esms, &mut changes.after.esms, change);
    }
    let mut pairing_after = same_resources(recorded, &changes.after);
    // What this root makes is not what another root has, even under the same name.
    let is_other_roots = |new: &Address, old: &Address| {
        recorded
            .manager(old)
            .is_some_and(|manager| manager.deploys_by_itself() && Some(manager) != changes.after.manager(new))
    };
    for pairs in [&mut pairing_after.clusters, &mut pairing_after.topics, &mut pairing_after.esms] {
        pairs.retain(|new, old| !is_other_roots(new, old));
    }
    carried::carry_over(changes, recorded, &pairing, &pairing_after);

    // Whatever the state doesn't know of the estate before is estimated.
    placement::check_limits(&changes.before, |_, cluster| fleet::count(&cluster.spec, &cluster.fleet))?;
    for cluster in changes.before.clusters.values_mut() {
        cluster.fleet = fleet::existing(&cluster.spec, &cluster.fleet);
    }
    placement::complete(&mut changes.before)?;
    let tool = changes.front_end.name();
    changes.diagnostics.extend(drifts.iter().flat_map(|drift| drift.notes(tool)));
    Ok(())
}

/// For a change whose earlier side is not the state, and which may so have been recorded already.
pub fn recognise_repeat(changes: &mut Changes, recorded: &Estate) {
    if changes.list.iter().any(|change| change.action.is_some()) && is_already_recorded(changes, recorded) {
        changes.already_recorded = true;
        take_recorded(&mut changes.after.clusters, &recorded.clusters);
        take_recorded(&mut changes.after.topics, &recorded.topics);
        take_recorded(&mut changes.after.esms, &recorded.esms);
        changes.diagnostics.retain(|finding| finding.code != Code::StateDrift || finding.address.is_none());
        // An empty state holds the result of any plan that only destroys, which is nothing to remark on.
        if !recorded.clusters.is_empty() || !recorded.esms.is_empty() {
            let message = "the state holds this plan's result already, so its brokers and layouts are those after it";
            changes.diagnostics.push(Diagnostic::note(Code::StateDrift, message));
        }
    }
}

/// An address is enough only where a name is withheld: otherwise it may have passed to another resource.
fn same_resources(recorded: &Estate, estate: &Estate) -> Pairing {
    let mut pairing = Pairing::new(recorded, estate, Fallback::PairByAddress);
    pairing.clusters.retain(|new, old| {
        let Some((new, old)) = estate.clusters.get(new).zip(recorded.clusters.get(old)) else { return false };
        let is_named = new.spec.name.is_known() && old.spec.name.is_known();
        !is_named || new.spec.locator().is(&old.spec.locator())
    });
    pairing.topics.retain(|new, old| {
        let Some((new, old)) = estate.topics.get(new).zip(recorded.topics.get(old)) else { return false };
        let is_named = new.spec.name.is_known() && old.spec.name.is_known();
        let is_on_same_cluster = pairing.clusters.get(&new.spec.cluster) == Some(&old.spec.cluster);
        is_on_same_cluster && (!is_named || new.spec.name == old.spec.name)
    });
    pairing
}

/// Gives each resource its recorded history, and notes where the tool's settings are not the recorded ones.
fn recall<R: Resource>(
    before: &mut Table<R>,
    recorded: &Table<R>,
    pairs: &Pairs,
    moved: &BTreeMap<Address, Address>,
) -> Vec<Drift> {
    let mut drifts = Vec::new();
    for (address, resource) in before {
        let Some(old) = pairs.get(address).and_then(|old| recorded.get(old)) else { continue };
        resource.spec_mut().inherit(old.spec());
        resource.recall_history(old);
        drifts.push(Drift::of_settings(address, old, resource, moved));
    }
    drifts
}

fn inherit<R: Resource>(before: &Table<R>, after: &mut Table<R>, change: &Change) {
    if let Some(old) = change.continues().and_then(|from| before.get(from))
        && let Some(new) = after.get_mut(&change.address)
    {
        new.spec_mut().inherit(old.spec());
    }
}

/// The defaults of one configuration say nothing of the next.
fn inherit_cluster(before: &Table<Cluster>, after: &mut Table<Cluster>, change: &Change) {
    let Some(old) = change.continues().and_then(|from| before.get(from)) else { return };
    let Some(new) = after.get_mut(&change.address) else { return };
    let read_defaults = new.spec.topic_defaults.clone();
    new.spec.inherit(&old.spec);
    if new.origin.provider.configuration != old.origin.provider.configuration {
        new.spec.topic_defaults = read_defaults;
    }
}

/// Whether the state holds the result of this plan, as it does when the same plan is applied twice.
fn is_already_recorded(changes: &Changes, recorded: &Estate) -> bool {
    // A cluster that is replaced by its like has the same settings before and after. Only its brokers tell.
    let has_brokers_of_a_new_cluster = |change: &Change| match recorded.clusters.get(&change.address) {
        Some(cluster) => cluster.fleet.count() == fleet::count(&cluster.spec, &Fleet::default()),
        None => true,
    };
    have_same_settings(&changes.after.clusters, &recorded.clusters)
        && have_same_settings(&changes.after.topics, &recorded.topics)
        && have_same_settings(&changes.after.esms, &recorded.esms)
        && changes.of(Kind::Cluster).filter(|change| change.destroys()).all(has_brokers_of_a_new_cluster)
}

fn have_same_settings<R: Resource>(after: &Table<R>, recorded: &Table<R>) -> bool {
    let is_same = |(new, old): (&R, &R)| {
        let mut spec = new.spec().clone();
        spec.inherit(old.spec());
        spec == *old.spec()
    };
    after.keys().eq(recorded.keys()) && after.values().zip(recorded.values()).all(is_same)
}

/// The tables have the same addresses. Each resource keeps only its origin.
fn take_recorded<R: Resource>(after: &mut Table<R>, recorded: &Table<R>) {
    for (new, old) in after.values_mut().zip(recorded.values()) {
        *new = R::declared(old.spec().clone(), old.lifecycle().clone(), new.origin().clone());
        new.recall_history(old);
        new.set_manager(old.manager().clone());
    }
}

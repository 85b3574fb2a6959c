//! Adds the other states' resources to both sides of a change.

use std::collections::{BTreeMap, BTreeSet};

use super::Others;
use super::records::{Rivals, absorb, is_claimed};
use crate::knowledge::placement;
use crate::model::{Action, Change, Changes, Estate, Kind, Resource, Spec, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::IntoMap;

impl Others {
    pub fn join(&self, own: &Changes) -> Result<Changes, Diagnostic> {
        let mut joint = own.clone();
        let pinned: Vec<&Change> = own.list.iter().filter(|change| is_pinned(change, own)).collect();
        let pinned_before = pinned.iter().filter_map(|change| change.from.clone()).collect();
        let pinned_after = pinned.iter().filter_map(|change| change.to.clone()).collect();
        let earlier_rivals = absorb(&mut joint.before, self.estate.clone(), &pinned_before, true);
        for rivals in absorb(&mut joint.after, self.estate.clone(), &pinned_after, true) {
            let is_old = earlier_rivals.iter().any(|earlier| earlier.dropped == rivals.dropped);
            joint.diagnostics.push(report_rival_cluster(&rivals, is_old, &joint.after));
        }
        joint.diagnostics.extend(self.findings.iter().cloned());

        drop_changes_of_replaced_records(&mut joint);
        let deleted = deleted_clusters(&joint);
        let Changes { before, after, list, .. } = &mut joint;
        let on_deleted = |cluster: Option<&Address>| deleted.get(cluster?);
        list.extend(observe(&self.estate.topics, &mut before.topics, &mut after.topics, on_deleted));
        list.extend(observe(&self.estate.esms, &mut before.esms, &mut after.esms, on_deleted));
        for (address, cluster) in &self.estate.clusters {
            let sides =
                [&*before, &*after].map(|side| side.clusters.contains_key(address).then_some((address, cluster)));
            list.extend(Change::between(sides[0], sides[1], &BTreeMap::new()).map(Change::only_observed));
        }
        joint.tidy();

        // A team's state has no brokers, and so doesn't say where its replicas are.
        placement::complete(&mut joint.before)?;
        if joint.already_recorded {
            placement::complete(&mut joint.after)?;
        }
        Ok(joint)
    }
}

/// Whether its record must stay. What the plan only observes, or only points at, gives way to a better one.
fn is_pinned(change: &Change, own: &Changes) -> bool {
    let claims = |side: &Estate, address: &Option<Address>| address.as_ref().is_some_and(|it| is_claimed(side, it));
    claims(&own.before, &change.from)
        || claims(&own.after, &change.to)
        || (change.kind != Kind::Cluster && change.action.is_some())
}

fn report_rival_cluster(Rivals { kept, dropped, dropped_from }: &Rivals, is_old: bool, after: &Estate) -> Diagnostic {
    let message = format!("another state manages this cluster too, as {dropped} ({dropped_from})");
    let finding = if is_old {
        Diagnostic::warning(Code::Duplicate, message)
    } else {
        Diagnostic::error(Code::Duplicate, message)
    };
    let help =
        "make one block an `external` one; or, if they are two clusters, write the project, region or ARN of each";
    let block = after.origin(kept).and_then(|origin| origin.block.as_ref());
    Diagnostic { existing: is_old, ..finding.help(help).about(kept).at(block) }
}

fn drop_changes_of_replaced_records(joint: &mut Changes) {
    let Changes { before, after, list, .. } = joint;
    list.retain_mut(|change| {
        let lost_before = change.from.take_if(|from| before.manager(from).is_none());
        let lost_after = change.to.take_if(|to| after.manager(to).is_none());
        if lost_before.is_some() || lost_after.is_some() {
            *change = change.clone().only_observed();
        }
        change.from.is_some() || change.to.is_some()
    });
}

/// A cluster that the plan destroys or replaces.
struct Deleted {
    /// As the plan writes it.
    address: Address,
    /// The service deletes its topics with it.
    is_made_by_service: bool,
}

/// By their addresses before the change.
fn deleted_clusters(joint: &Changes) -> BTreeMap<Address, Deleted> {
    let deleted = |change: &Change| {
        let from = change.from.as_ref().filter(|from| change.destroys() && is_claimed(&joint.before, from))?;
        let is_made_by_service = !joint.before.clusters.get(from)?.spec.kind().has_declared_brokers();
        Some((from.clone(), Deleted { address: change.address.clone(), is_made_by_service }))
    };
    joint.of(Kind::Cluster).filter_map(deleted).into_map()
}

/// A change for each of `others` that is on both sides. Each stays as it is, for as long as its cluster does.
fn observe<'a, R: Resource>(
    others: &Table<R>,
    before: &mut Table<R>,
    after: &mut Table<R>,
    on_deleted: impl Fn(Option<&Address>) -> Option<&'a Deleted>,
) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut gone = BTreeSet::new();
    for address in others.keys() {
        let Some((old, new)) = before.get(address).zip(after.get(address)) else {
            // It is only a copy of a resource that this plan makes or deletes.
            before.remove(address);
            gone.insert(address);
            continue;
        };
        let Some(cluster) = on_deleted(old.spec().cluster()) else {
            changes.extend(
                Change::between(Some((address, old)), Some((address, new)), &BTreeMap::new())
                    .map(Change::only_observed),
            );
            continue;
        };
        gone.insert(address);
        // No step may delete it, so it is only forgotten, unless a service deletes it with its cluster.
        let because_of = (R::Spec::KIND == Kind::Topic).then(|| cluster.address.clone());
        let action = if because_of.is_some() && cluster.is_made_by_service { Action::Destroy } else { Action::Forget };
        let departure = Change::between(Some((address, old)), None, &BTreeMap::new());
        changes.extend(departure.map(|change| Change { action: Some(action), because_of, observed: true, ..change }));
    }
    after.retain(|address, _| !gone.contains(address));
    changes
}

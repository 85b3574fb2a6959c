//! Fills a plan with each resource and output before and after, and with the list of changes.

use std::collections::BTreeMap;

use super::cluster_snapshot::ClusterSnapshot;
use super::moves::{ClusterReport, RestartMinutes};
use super::report::{ChangeReport, Plan, Summary};
use super::sides::Sides;
use super::snapshot::{EsmSnapshot, TopicSnapshot};
use crate::knowledge::capacity::figures::Survey;
use crate::knowledge::capacity::restart::Restart;
use crate::model::{Change, Changes, Estate, Kind};
use crate::vocabulary::address::Address;

/// `moves` has the reports of the clusters on which replicas move.
pub fn describe(
    changes: &Changes,
    before: &Survey,
    after: &Survey,
    mut moves: BTreeMap<Address, ClusterReport>,
) -> Plan {
    let mut plan = Plan::of_diagnostics([]);

    for change in &changes.list {
        let address = change.address.clone();
        match change.kind {
            Kind::Cluster => {
                let sides =
                    snapshots(change, before, after, |side, at| ClusterSnapshot::of(&side.index, &side.figures, at));
                let mut report = moves.remove(&address).unwrap_or_default();
                report.restart_minutes = restart_minutes(change, changes);
                plan.clusters.insert(address, ClusterReport { before: sides.before, after: sides.after, ..report });
            }
            Kind::Topic => {
                plan.topics
                    .insert(address, snapshots(change, before, after, |side, at| TopicSnapshot::of(&side.index, at)));
            }
            Kind::Esm => {
                let mut sides = snapshots(change, before, after, |side, at| EsmSnapshot::of(&side.index, at));
                if let Some(esm) = sides.after.as_mut().filter(|_| loses_its_topic(change, before, after)) {
                    (esm.capacity_mb_s, esm.bottleneck) = (None, None);
                }
                plan.esms.insert(address, sides);
            }
        }
    }

    for (name, value) in &changes.before.outputs {
        plan.outputs.entry(name.clone()).or_default().before = Some(value.clone());
    }
    for (name, value) in &changes.after.outputs {
        plan.outputs.entry(name.clone()).or_default().after = Some(value.clone());
    }
    plan
}

fn snapshots<T>(
    change: &Change,
    before: &Survey,
    after: &Survey,
    snapshot: fn(&Survey, &Address) -> Option<T>,
) -> Sides<T> {
    Sides {
        before: change.from.as_ref().and_then(|from| snapshot(before, from)),
        after: change.to.as_ref().and_then(|to| snapshot(after, to)),
    }
}

/// The mapping goes on naming a topic that was there before the change, and is gone after it.
fn loses_its_topic(change: &Change, before: &Survey, after: &Survey) -> bool {
    let old = change.from.as_ref().and_then(|from| before.index.estate.esms.get(from));
    let new = change.to.as_ref().and_then(|to| after.index.estate.esms.get(to));
    old.zip(new).is_some_and(|(old, new)| {
        old.spec.source == new.spec.source
            && before.index.topic_of(&old.spec).is_some()
            && after.index.topic_of(&new.spec).is_none()
    })
}

fn restart_minutes(change: &Change, changes: &Changes) -> Option<RestartMinutes> {
    let before = changes.before.clusters.get(change.continues()?)?;
    let after = changes.after.clusters.get(change.to.as_ref()?)?;
    let minutes = Restart::between(before, after)?.minutes?;
    Some(RestartMinutes { least: *minutes.start(), most: *minutes.end() })
}

/// It takes the list, since the attributes in it are a tenth of a large plan's memory.
pub fn list_changes(plan: &mut Plan, list: Vec<Change>, after: &Estate) {
    plan.changes = list.into_iter().filter_map(|change| change_report(change, after)).collect();
    plan.summary = Summary::of(&plan.changes);
}

fn change_report(change: Change, after: &Estate) -> Option<ChangeReport> {
    let action = change.action?;
    let block = change.to.as_ref().and_then(|to| after.origin(to)?.block.as_ref());
    Some(ChangeReport {
        previous_address: change.previous_address().cloned(),
        address: change.address,
        kind: change.kind,
        action,
        origin: None,
        because_of: change.because_of,
        file: block.map(|block| block.file.name.clone()),
        line: block.map(|block| block.line()),
        attributes: change.attributes,
    })
}

//! What a reviewer reads first.

use std::collections::BTreeSet;

use super::figures::{about, difference, money_change};
use crate::diagnostic::{Diagnostic, Severity};
use crate::model::{Action, Kind};
use crate::plan::{ClusterReport, Irreversible, Loss, Plan, Summary};
use crate::units::Bytes;
use crate::words::{counted, examples, joined};

/// More resources than this with one loss are one line.
const LISTED_LOSSES: usize = 5;

/// `0 to add, 3 to change, 0 to replace, 0 to destroy`, or `None` if no resource changes.
pub fn actions(plan: &Plan) -> Option<String> {
    let Summary { create, update, replace, destroy, moved, forget } = plan.summary;
    let always = [(create, "add"), (update, "change"), (replace, "replace"), (destroy, "destroy")];
    let rarely = [(moved, "move"), (forget, "forget")].into_iter().filter(|&(count, _)| count > 0);
    let counts =
        always.into_iter().chain(rarely).map(|(count, verb)| format!("{} to {verb}", crate::words::grouped(count)));
    (!plan.changes.is_empty()).then(|| joined(counts, ", "))
}

/// For a plan in which no resource changes.
pub fn no_changes(plan: &Plan) -> &'static str {
    match plan.changes_state {
        true if plan.outputs.values().any(|output| output.differ()) => "No resource changes, only outputs.",
        true => "No resource changes, but the state has yet to record what exists.",
        false => "No changes.",
    }
}

/// What the change does to brokers, partitions and pollers.
pub fn effects(plan: &Plan) -> Vec<String> {
    let total =
        |amount: &dyn Fn(&ClusterReport) -> u64| plan.clusters.values().map(amount).fold(0, u64::saturating_add);
    let (mut added, mut removed, mut count_is_estimated) = (0, 0, false);
    let actions = plan.actions();
    for (address, cluster) in &plan.clusters {
        let action = actions.get(address).map(|change| change.action);
        if action == Some(Action::Forget) || cluster.changes_hands(action) {
            continue;
        }
        let ids = cluster.sides();
        let ids = ids.map(|side| Some(side.brokers.iter().map(|broker| broker.id).collect::<BTreeSet<_>>()));
        let (before, after) = (ids.before.unwrap_or_default(), ids.after.unwrap_or_default());
        added += after.difference(&before).count() as u64;
        removed += before.difference(&after).count() as u64;
        count_is_estimated |=
            before != after && cluster.before.as_ref().is_some_and(|side| side.broker_count_estimated);
    }
    let moves_are_estimated = plan.clusters.values().any(|cluster| cluster.moves_estimated);
    let resized =
        plan.esms.values().filter(|esm| esm.both().is_some_and(|(before, after)| before.pollers() != after.pollers()));
    let counts = [
        (added, "broker", "added", count_is_estimated),
        (removed, "broker", "removed", count_is_estimated),
        (total(&|cluster| cluster.replicas_moved), "replica", "moved", moves_are_estimated),
        (total(&|cluster| cluster.leader_changes), "leader", "changed", moves_are_estimated),
        (resized.count() as u64, Kind::Esm.noun(), "resized", false),
    ];
    let stated = counts.into_iter().filter(|&(count, ..)| count > 0);
    let mut effects: Vec<_> = stated
        .map(|(count, noun, verb, is_estimate)| format!("{} {verb}", about(is_estimate, counted(count, noun))))
        .collect();
    let copied = total(&|cluster| cluster.bytes_moved.unwrap_or(0));
    effects.extend((copied > 0).then(|| format!("~{} copied", Bytes::rounded(copied))));
    effects
}

/// `~ +$2,481.00/month`, unless the cost stays.
pub fn cost_change(plan: &Plan) -> Option<String> {
    let change = difference(&plan.cost.monthly());
    (!change.is_zero()).then(|| format!("~ {}/month", money_change(change)))
}

/// `2 warnings (zone-skew, quota)`, of the findings that pass `test`.
fn tally(plan: &Plan, noun: &str, test: impl Fn(&Diagnostic) -> bool) -> Option<String> {
    let found: Vec<_> = plan.diagnostics.iter().filter(|finding| test(finding)).map(|finding| finding.code).collect();
    let codes: BTreeSet<_> = found.iter().collect();
    (!found.is_empty()).then(|| format!("{} ({})", counted(found.len(), noun), examples(codes, 4)))
}

pub fn errors(plan: &Plan) -> Option<String> {
    tally(plan, "error", Diagnostic::is_error)
}

/// Every finding but errors and ordinary notes.
pub fn cautions(plan: &Plan) -> Vec<String> {
    let warnings = tally(plan, "warning", |finding| finding.severity == Severity::Warning && !finding.existing);
    let allowed = tally(plan, "allowed finding", |finding| finding.allowed && !finding.existing);
    [warnings, allowed, tally(plan, "existing finding", |finding| finding.existing)].into_iter().flatten().collect()
}

/// One loss, or many that are alike. Never empty.
pub type Losses<'a> = &'a [Irreversible];

pub fn losses(plan: &Plan, verbose: bool) -> Vec<Losses<'_>> {
    let kinds = plan.irreversible.chunk_by(|a, b| a.kind == b.kind);
    kinds
        .flat_map(|alike| alike.chunks(if verbose || alike.len() <= LISTED_LOSSES { 1 } else { alike.len() }))
        .collect()
}

/// `120 topics`, and what they all lose.
pub fn describe_many(losses: Losses) -> (String, &'static str) {
    let (kind, loss) = match losses.first().map_or(Loss::RecordsLost, |first| first.kind) {
        Loss::ClusterDestroyed => (Kind::Cluster, "destroyed, with everything on them"),
        Loss::RecordsLost => (Kind::Topic, "all their records are lost"),
        Loss::OffsetsLost => (Kind::Esm, "their consumer offsets are lost"),
        Loss::BrokersAdded => (Kind::Cluster, "brokers are added, and are never removed"),
        Loss::DisksGrown => (Kind::Cluster, "disks grow, and never shrink"),
        Loss::PartitionsAdded => (Kind::Topic, "partitions never decrease, and keys will map to other partitions"),
    };
    (counted(losses.len(), kind.noun()), loss)
}

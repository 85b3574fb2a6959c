//! What a reviewer reads first.

use std::collections::BTreeSet;

use rust_decimal::prelude::ToPrimitive;

use crate::engine::plan::{ChangeReport, ClusterReport, ClusterSnapshot, Plan, Summary};
use crate::model::{Action, BrokerId, Kind};
use crate::output::render::figures::{about, about_money, difference};
use crate::output::render::folding::gathered;
use crate::vocabulary::diagnostic::estimates::{about_size, about_time};
use crate::vocabulary::diagnostic::{Diagnostic, Figure, Severity};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, examples, grouped, joined};

/// `0 to add, 3 to change, 0 to replace, 0 to destroy`, or `None` if no resource changes.
pub fn actions(plan: &Plan) -> Option<String> {
    if plan.changes.is_empty() {
        return None;
    }
    let Summary { create, update, replace, destroy, moved, forget } = plan.summary;
    let mut counts = vec![(create, "add"), (update, "change"), (replace, "replace"), (destroy, "destroy")];
    if moved > 0 {
        counts.push((moved, "move"));
    }
    if forget > 0 {
        counts.push((forget, "forget"));
    }
    Some(joined(counts.into_iter().map(|(count, verb)| format!("{} to {verb}", grouped(count))), ", "))
}

/// `1 topic changes, 2 ESMs are added`, or `None` if no resource changes.
pub fn in_words(plan: &Plan) -> Option<String> {
    let phrase = |alike: Vec<&ChangeReport>| {
        let (one, many) = match alike[0].action {
            Action::Create => ("is added", "are added"),
            Action::Update => ("changes", "change"),
            Action::Replace => ("is replaced", "are replaced"),
            Action::Destroy => ("is destroyed", "are destroyed"),
            Action::Move => ("is renamed", "are renamed"),
            Action::Forget => ("is forgotten", "are forgotten"),
        };
        let is_one_kind = alike.iter().all(|change| change.kind == alike[0].kind);
        let noun = if is_one_kind { alike[0].kind.noun() } else { "resource" };
        format!("{} {}", counted(alike.len(), noun), if alike.len() == 1 { one } else { many })
    };
    let mut by_action = gathered(&plan.changes, |change| change.action);
    by_action.order_by_key(|alike| alike[0].action);
    by_action.into_iter().map(phrase).reduce(|all, next| format!("{all}, {next}"))
}

pub fn changes_unread_resources(plan: &Plan) -> bool {
    plan.missing.iter().any(|missing| missing.figure == Figure::UnreadResources)
}

/// For a plan in which no resource changes.
pub fn no_changes(plan: &Plan) -> &'static str {
    if changes_unread_resources(plan) {
        "Only resources that brokerplan doesn't read change."
    } else if !plan.changes_state {
        "No changes."
    } else if plan.outputs.values().any(|output| output.differ()) {
        "No resource changes, only outputs."
    } else if plan.base.is_some() {
        "This branch changes no resource."
    } else {
        "No resource changes, but the state has yet to record what exists."
    }
}

/// What the change does to brokers, partitions and pollers.
pub fn effects(plan: &Plan) -> Vec<String> {
    let brokers = BrokerChanges::of(plan);
    let moves_are_estimated = plan.clusters.values().any(|cluster| cluster.moves_estimated);
    let resized =
        plan.esms.values().filter(|esm| esm.both().is_some_and(|(before, after)| before.pollers() != after.pollers()));
    let counts = [
        (brokers.added, "broker", "added", brokers.is_estimate),
        (brokers.removed, "broker", "removed", brokers.is_estimate),
        (sum_over_clusters(plan, |cluster| cluster.replicas_moved), "replica", "moved", moves_are_estimated),
        (sum_over_clusters(plan, |cluster| cluster.leader_changes), "leader", "changed", moves_are_estimated),
        (resized.count() as u64, Kind::Esm.noun(), "resized", false),
    ];
    let mut effects = Vec::new();
    if let Some(supposed) = &plan.supposed {
        effects.push(format!("at {}", supposed.describe("the traffic")));
    }
    for (count, noun, verb, is_estimate) in counts {
        if count > 0 {
            effects.push(format!("{} {verb}", about(is_estimate, counted(count, noun))));
        }
    }
    let copied = sum_over_clusters(plan, |cluster| cluster.bytes_moved.unwrap_or(0));
    if copied > 0 {
        effects.push(format!("{} copied", about_size(copied)));
    }
    // The script takes one cluster after another.
    let seconds: f64 = plan.clusters.values().filter_map(|cluster| cluster.move_seconds?.to_f64()).sum();
    if seconds > 0.0 {
        effects.push(format!("{} of moves", about_time(seconds)));
    }
    effects
}

fn sum_over_clusters(plan: &Plan, amount: fn(&ClusterReport) -> u64) -> u64 {
    plan.clusters.values().map(amount).fold(0, u64::saturating_add)
}

/// The brokers that come and go, over all clusters.
#[derive(Default)]
struct BrokerChanges {
    added: u64,
    removed: u64,
    is_estimate: bool,
}

impl BrokerChanges {
    fn of(plan: &Plan) -> Self {
        let actions = plan.actions();
        let mut changes = Self::default();
        for (address, cluster) in &plan.clusters {
            let action = actions.get(address).map(|change| change.action);
            if action == Some(Action::Forget) || cluster.changes_ownership(action) {
                continue;
            }
            let sides = cluster.sides();
            let before = broker_ids(sides.before);
            let after = broker_ids(sides.after);
            changes.added += after.difference(&before).count() as u64;
            changes.removed += before.difference(&after).count() as u64;
            if before != after && sides.before.is_some_and(|side| side.broker_count_estimated) {
                changes.is_estimate = true;
            }
        }
        changes
    }
}

fn broker_ids(cluster: Option<&ClusterSnapshot>) -> BTreeSet<BrokerId> {
    let Some(cluster) = cluster else { return BTreeSet::new() };
    cluster.brokers.iter().map(|broker| broker.id).collect()
}

/// `~$2,480 more a month`, unless the cost stays.
pub fn cost_change(plan: &Plan) -> Option<String> {
    let change = difference(&plan.cost.monthly());
    if change.is_zero() {
        return None;
    }
    let direction = if change.is_sign_negative() { "less" } else { "more" };
    Some(format!("{} {direction} a month", about_money(change.abs())))
}

/// `2 warnings (zone-skew, quota)`, of the findings that pass `test`.
fn tally(plan: &Plan, noun: &str, test: impl Fn(&Diagnostic) -> bool) -> Option<String> {
    let found: Vec<_> = plan.diagnostics.iter().filter(|finding| test(finding)).map(|finding| finding.name()).collect();
    if found.is_empty() {
        return None;
    }
    let codes: BTreeSet<_> = found.iter().collect();
    Some(format!("{} ({})", counted(found.len(), noun), examples(codes, 4)))
}

pub fn errors(plan: &Plan) -> Option<String> {
    tally(plan, "error", Diagnostic::is_error)
}

/// Every finding but errors and ordinary notes.
pub fn cautions(plan: &Plan) -> Vec<String> {
    let warnings = tally(plan, "warning", |finding| {
        finding.severity == Severity::Warning && !finding.existing && !finding.pending
    });
    let pending = tally(plan, "pending error", Diagnostic::is_pending_error);
    let allowed = tally(plan, "allowed finding", |finding| finding.allowed && !finding.existing);
    let existing = tally(plan, "existing finding", |finding| finding.existing);
    [warnings, pending, allowed, existing].into_iter().flatten().collect()
}

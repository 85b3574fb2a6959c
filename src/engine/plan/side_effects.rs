//! The harm that following a suggestion would do. It is found by planning the estate with the suggestion written in, so
//! no rule has to know what the others would say.

use std::collections::{BTreeMap, BTreeSet};

use super::{layout, reassignment};
use crate::engine::rules::{self, ReviewOptions};
use crate::engine::sizing::follow;
use crate::knowledge::capacity::figures::Survey;
use crate::knowledge::capacity::measured::Workloads;
use crate::knowledge::pricing::Prices;
use crate::model::{Action, Changes, Estate, PriceOverrides};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::listed;

pub type Edit<'a> = (&'a Address, &'a Suggestion);

/// The codes of the errors that some edits raise, by the cluster that they are raised on.
#[derive(Default)]
pub struct SideEffects(BTreeMap<Address, BTreeSet<Code>>);

impl SideEffects {
    /// `present` are the errors that there are without the edits.
    pub fn of(
        changes: &Changes,
        workloads: &Workloads,
        options: &ReviewOptions,
        edits: &[Edit],
        present: &[Diagnostic],
    ) -> Self {
        let mut effects = Self::default();
        if edits.is_empty() {
            return effects;
        }
        let present: BTreeSet<_> = present.iter().filter(|it| it.is_error()).map(|it| (it.code, &it.address)).collect();
        for error in errors_with(changes, workloads, options, edits) {
            if !present.contains(&(error.code, &error.address))
                && let Some(cluster) = error.address.as_ref().and_then(|address| cluster_of(&changes.after, address))
            {
                effects.0.entry(cluster.clone()).or_default().insert(error.code);
            }
        }
        effects
    }

    /// What to say of an edit at `address`. `None` if it raises nothing.
    pub fn announcement(&self, estate: &Estate, address: &Address) -> Option<Message> {
        let cluster = cluster_of(estate, address)?;
        let codes = listed(self.0.get(cluster)?.iter().map(|code| format!("`{code}`")), "and");
        Some(message!("those values raise {codes} on {cluster}, so see to that first"))
    }
}

/// The errors of the plan in which the edits are made too.
pub fn errors_with(
    changes: &Changes,
    workloads: &Workloads,
    options: &ReviewOptions,
    edits: &[Edit],
) -> Vec<Diagnostic> {
    let mut changes = Changes { already_recorded: false, ..changes.clone() };
    let edited: BTreeSet<&Address> = edits.iter().map(|&(address, _)| address).collect();
    for (address, suggestion) in edits {
        follow(&mut changes.after, address, suggestion);
    }
    for change in changes.list.iter_mut().filter(|change| edited.contains(&change.address)) {
        change.action.get_or_insert(Action::Update);
    }
    let Ok(causes) = layout::place_brokers_and_replicas(&mut changes, &workloads.after) else { return Vec::new() };
    let moves = reassignment::by_cluster(&changes, &workloads.after, &causes, None, Prices(&PriceOverrides::default()));
    let before = Survey::of(&changes.before, &workloads.before);
    let after = Survey::of(&changes.after, &workloads.after);
    let (findings, _) = rules::review(&changes, &before, &after, &moves.copying, options);
    findings.into_iter().filter(Diagnostic::is_error).collect()
}

/// Adds to the help of each new finding whose suggestion would raise an error.
pub fn announce(findings: &mut [Diagnostic], changes: &Changes, workloads: &Workloads, options: &ReviewOptions) {
    // A larger cluster could hide what more replicas do, so the two kinds are tried apart.
    let kinds: [&dyn Fn(&Address) -> bool; 2] = [&|address| changes.after.clusters.contains_key(address), &|address| {
        changes.after.topics.contains_key(address)
    }];
    for is_of_kind in kinds {
        let is_tried = |finding: &Diagnostic| edit_of(finding).is_some_and(|(address, _)| is_of_kind(address));
        let edits: Vec<Edit> = findings.iter().filter(|finding| is_tried(finding)).filter_map(edit_of).collect();
        let effects = SideEffects::of(changes, workloads, options, &edits, findings);
        for finding in findings.iter_mut().filter(|finding| is_tried(finding)) {
            let remark = finding.address.as_ref().and_then(|address| effects.announcement(&changes.after, address));
            finding.help.remarks.extend(remark);
        }
    }
}

/// An old or an allowed finding asks for no fix.
fn edit_of(finding: &Diagnostic) -> Option<Edit<'_>> {
    finding.address.as_ref().zip(finding.suggestion.as_deref()).filter(|_| !finding.existing && !finding.allowed)
}

fn cluster_of<'a>(estate: &'a Estate, address: &'a Address) -> Option<&'a Address> {
    match estate.topics.get(address) {
        Some(topic) => Some(&topic.spec.cluster),
        None => estate.clusters.contains_key(address).then_some(address),
    }
}

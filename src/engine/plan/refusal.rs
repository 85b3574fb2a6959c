//! What a reader is shown of a refused plan.
//!
//! A refused value never takes effect, so the brokers, moves and costs that would follow from it only mislead. The JSON
//! keeps them, for programs.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::caveats;
use super::report::Plan;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

impl Plan {
    /// The resources that have a value which is refused.
    pub fn refused_resources(&self) -> BTreeSet<&Address> {
        let refusals = self.diagnostics.iter().filter(|finding| refuses_a_value(finding));
        refusals.filter_map(|finding| finding.address.as_ref()).collect()
    }

    /// The plan with no figures for the resources that a refused value bears on. Their changed attributes stay.
    pub fn without_refused_effects(&self) -> Cow<'_, Self> {
        let refused = self.refused_resources();
        if refused.is_empty() || !self.was_worked_out() {
            return Cow::Borrowed(self);
        }
        let affected = affected_by(self, &refused);
        let mut shown = self.clone();
        shown.irreversible.retain(|loss| !refused.contains(&loss.address));
        shown.clusters.retain(|address, _| !affected.contains(address));
        shown.esms.retain(|address, _| !affected.contains(address));

        let mut cost_lines: Vec<String> = affected.iter().map(ToString::to_string).collect();
        for (name, group) in &self.groups {
            let mut members = group.before.iter().chain(&group.after).flat_map(|side| &side.members);
            if members.any(|member| affected.contains(member)) {
                shown.groups.remove(name);
                cost_lines.push(format!("group {name}"));
            }
        }
        for name in cost_lines {
            shown.cost.undo_change(&name);
        }

        shown.caveats.assumed.replace(&caveats::assumptions(self), caveats::assumptions(&shown));
        Cow::Owned(shown)
    }
}

/// A policy and harm are errors about a change's effects, so there the effects are the evidence.
fn refuses_a_value(finding: &Diagnostic) -> bool {
    finding.is_error() && finding.code != Code::Policy && finding.harm.is_none()
}

/// The refused resources, the clusters of the refused topics, and the mappings that read those topics.
fn affected_by<'a>(plan: &'a Plan, refused: &BTreeSet<&'a Address>) -> BTreeSet<&'a Address> {
    let mut affected = refused.clone();
    let mut topics = HashSet::default();
    for topic in refused.iter().filter_map(|&address| plan.topics.get(address)?.latest()) {
        affected.insert(&topic.cluster);
        topics.insert((&topic.cluster, &topic.name));
    }
    for (address, esm) in &plan.esms {
        let source = esm.latest().and_then(|esm| esm.cluster.as_ref().zip(esm.topic.as_ref()));
        if source.is_some_and(|source| topics.contains(&source)) {
            affected.insert(address);
        }
    }
    affected
}

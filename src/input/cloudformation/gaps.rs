//! What one side doesn't show. That is never taken for a creation or a deletion.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::deployment::{Deployment, Scope};
use super::sides::Stacks;
use super::translation::Reading;
use crate::input::history::{BySide, Side};
use crate::model::{Action, Changes, Doubt, Estate, Manager, RootName, Spec};
use crate::vocabulary::address::{Address, Role};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, examples};

/// A nested stack whose template one side lacks is as the state has it, or else as the other side does.
pub fn fill(before: Option<Reading>, mut after: Reading, of_state: Reading) -> BySide<Reading> {
    let mut before = match before {
        None => of_state,
        Some(mut before) => {
            for stack in before.unread.stacks.clone() {
                let is_in_stack = |address: &Address| stack.covers(address);
                if of_state.estate.addresses().any(is_in_stack) {
                    before.borrow(&of_state, is_in_stack);
                } else if !after.unread.stacks.contains(&stack) {
                    before.borrow(&after, is_in_stack);
                    before.assumed_unchanged.push(stack);
                }
            }
            before
        }
    };
    for stack in after.unread.stacks.clone() {
        after.borrow(&before, |address| stack.covers(address));
    }
    for reading in [&mut before, &mut after] {
        reading.own = reading.estate.addresses().cloned().collect();
    }
    BySide { before, after }
}

/// A macro, or a loop that can't be written out, may make what seems to be gone.
pub fn doubt_deletions(changes: &mut Changes, after: &Deployment) {
    let is_open = |scope: &Scope| !scope.frame.unexpanded.is_empty() || !scope.frame.template.macros().is_empty();
    let open: Vec<Manager> = after.scopes().filter(is_open).map(|scope| scope.frame.stack.manager()).collect();
    for change in changes.list.iter().filter(|change| change.action == Some(Action::Destroy)) {
        if changes.before.manager(&change.address).is_some_and(|manager| open.contains(manager)) {
            let why = "a macro or a loop may still make it".to_owned();
            changes.doubts.entry(change.address.clone()).or_insert(Doubt { why, is_of_settings: false });
        }
    }
}

/// A template has all that its stack has, so a record that neither template has is from before them both. But if they
/// have none of the records, those may be another stack's, which was recorded under the same name.
pub fn drop_outdated_records(
    recorded: &mut Cow<Estate>,
    readings: &BySide<Reading>,
    stacks: &Stacks,
) -> Vec<Diagnostic> {
    let mut by_stack: BTreeMap<RootName, (BTreeSet<Address>, bool)> = BTreeMap::new();
    for (address, manager) in recorded.managers().filter(|(address, _)| address.role() == Role::Resource) {
        let Manager::Stack { name } = manager else { continue };
        let (outdated, is_recognised) = by_stack.entry(name.clone()).or_default();
        if Side::BOTH.into_iter().any(|side| readings[side].owns(address)) {
            *is_recognised = true;
        } else {
            outdated.insert(address.clone());
        }
    }
    let mut findings = Vec::new();
    for (name, (outdated, is_recognised)) in by_stack {
        if outdated.is_empty() || !stacks.is_planned(&name) {
            continue;
        }
        let records = format!(
            "{} for the stack `{name}` that neither template has: {}",
            counted(outdated.len(), "record"),
            examples(&outdated, 3)
        );
        let Estate { clusters, topics, esms, .. } = recorded.to_mut();
        topics.retain(|address, _| !outdated.contains(address));
        esms.retain(|address, _| !outdated.contains(address));
        let is_used = |cluster: &Address| {
            topics.values().any(|it| it.spec.cluster == *cluster)
                || esms.values().any(|it| it.spec.cluster() == Some(cluster))
        };
        clusters.retain(|address, _| !outdated.contains(address) || is_used(address));
        findings.push(if is_recognised {
            Diagnostic::note(Code::StateDrift, format!("this drops {records}"))
        } else {
            Diagnostic::warning(Code::RootConflict, format!("the state has {records}; `apply` won't record over that"))
                .help(format!("if that is another stack's, name this one with `--root NAME`; if it is gone, add `--forget {name}/`"))
        });
    }
    findings
}

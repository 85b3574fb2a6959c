//! Carries what the state remembers through a plan.

use crate::model::{Action, Changes, Estate, Kind, Manager, Reader};
use crate::vocabulary::diagnostic::Diagnostic;

/// Terraform finds by itself that a mapping is gone, and then plans to create what our state still has.
pub fn recall(changes: &mut Changes, recorded: &Estate) {
    let mut past = recorded.past.clone();
    if !changes.already_recorded {
        for change in changes.of(Kind::Esm).filter(|change| change.action == Some(Action::Create)) {
            let existed = recorded.esms.get(&change.address).filter(|esm| esm.spec.uuid.is_some());
            past.vanished.extend(existed.and_then(Reader::of).map(|reader| (change.address.clone(), reader)));
        }
    }
    changes.before.past = past;
}

/// The next state knows the consent that this plan uses, and forgets the mappings that it makes anew. It keeps what
/// the plan says of its own stacks, and nothing of a stack that has no resource left.
pub fn remember(changes: &mut Changes, recorded: &Estate, findings: &[Diagnostic]) {
    let mut past = recorded.past.clone();
    let accepted = findings.iter().filter(|finding| finding.accepted.is_some());
    past.accepted.extend(accepted.filter_map(|finding| finding.harm.as_deref().cloned()));
    for change in changes.of(Kind::Esm).filter(|change| change.action == Some(Action::Create)) {
        let esm = changes.after.esms.get(&change.address);
        if let Some((vanished, _)) = esm.and_then(|esm| recorded.past.predecessor_of(&change.address, esm)) {
            past.vanished.remove(vanished);
        }
    }
    past.stacks.append(&mut changes.after.past.stacks);
    past.stacks.retain(|name, _| {
        changes.after.managers().any(|(_, it)| matches!(it, Manager::Stack { name: own } if own == name))
    });
    changes.after.past = past;
}

//! Notices when a new label has renamed a resource by accident, because its name came from the label.

use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::HashMap;

use crate::model::{Action, Changes, Kind, Origin, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::message::message;

pub fn probable_renames(changes: &Changes, moved: &BTreeMap<Address, Address>) -> Vec<Diagnostic> {
    if !changes.list.iter().any(|change| change.action == Some(Action::Destroy)) {
        return Vec::new();
    }
    // Clusters are alike if they are of one kind; topics, if they share their cluster and their number of partitions.
    let mut clusters = LookAlikes::default();
    let mut topics = LookAlikes::default();
    for change in &changes.list {
        let address = &change.address;
        if change.action == Some(Action::Destroy)
            && !change.observed
            && let Some(from) = &change.from
        {
            if let Some(old) = changes.before.clusters.get(from) {
                clusters.destroyed(old.spec.kind(), address, &old.spec.name);
            } else if let Some(old) = changes.before.topics.get(from) {
                let cluster = moved.get(&old.spec.cluster).unwrap_or(&old.spec.cluster);
                topics.destroyed((cluster, old.spec.partitions), address, &old.spec.name);
            }
        } else if change.action == Some(Action::Create) {
            if let Some(new) = changes.after.clusters.get(address) {
                clusters.created(new.spec.kind(), address, &new.origin);
            } else if let Some(new) = changes.after.topics.get(address) {
                topics.created((&new.spec.cluster, new.spec.partitions), address, &new.origin);
            }
        }
    }
    [clusters.notes(Kind::Cluster), topics.notes(Kind::Topic)].concat()
}

/// Destroyed and created resources, grouped by what makes them alike.
struct LookAlikes<'a, K>(HashMap<K, Group<'a>>);

#[derive(Default)]
struct Group<'a> {
    destroyed: Vec<(&'a Address, &'a Text)>,
    created: Vec<(&'a Address, &'a Origin)>,
}

impl<K> Default for LookAlikes<'_, K> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<'a, K: Eq + Hash> LookAlikes<'a, K> {
    fn destroyed(&mut self, likeness: K, address: &'a Address, name: &'a Text) {
        self.0.entry(likeness).or_default().destroyed.push((address, name));
    }

    fn created(&mut self, likeness: K, address: &'a Address, origin: &'a Origin) {
        // A name that is written out was meant.
        if !origin.wrote("name") {
            self.0.entry(likeness).or_default().created.push((address, origin));
        }
    }

    /// One for each group in which exactly one resource is destroyed and one is created.
    fn notes(&self, kind: Kind) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for group in self.0.values() {
            let [(old_address, old_name)] = group.destroyed[..] else { continue };
            let [(address, origin)] = group.created[..] else { continue };
            let suggestion = Suggestion { name: Some(old_name.to_string()), ..Suggestion::default() };
            let message = message!("this {} is created while {old_address} is destroyed", kind.noun());
            let mut note = Diagnostic::note(Code::ProbableRename, message)
                .help(message!("if only the label was to change, write {}", suggestion.as_message()))
                .about(address)
                .at(origin.block.as_ref());
            note.suggestion = Some(Box::new(suggestion));
            notes.push(note);
        }
        notes
    }
}

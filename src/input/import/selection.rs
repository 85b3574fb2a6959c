//! What a batch may change in the state, and whose its new resources are.

use std::collections::BTreeSet;

use super::merge::Merge;
use super::request::Selection;
use crate::model::{Estate, Manager, Resource, Spec, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

impl Merge<'_> {
    /// Puts back what `--only` leaves out.
    pub fn keep_to_selection(&mut self) {
        let only = &self.batch.only;
        if only.0.is_empty() {
            return;
        }
        let mut left_out = restore(&mut self.estate.topics, &self.recorded.topics, only);
        left_out.extend(restore(&mut self.estate.esms, &self.recorded.esms, only));
        // A mapping that is chosen may read from a cluster that is new.
        let read: BTreeSet<&Address> = self.estate.esms.values().filter_map(|esm| esm.spec.cluster()).collect();
        let is_needed = |address: &Address| read.contains(address) && !self.recorded.clusters.contains_key(address);
        let needed: Table<_> = self.estate.clusters.extract_if(.., |address, _| is_needed(address)).into_map();
        left_out.extend(restore(&mut self.estate.clusters, &self.recorded.clusters, only));
        self.estate.clusters.extend(needed);

        self.sightings.absent.retain(|address| !left_out.contains(address));
        self.sightings.unlisted.retain(|address| !left_out.contains(address));
        self.notes.retain(|note| !note.address.as_ref().is_some_and(|address| left_out.contains(address)));
    }

    /// A cluster that was recorded only on the word of its block stays that block's.
    pub fn observe_what_is_new(&mut self) {
        if !self.batch.observes {
            return;
        }
        let Estate { clusters, topics, esms, .. } = &mut self.estate;
        observe(topics, |address| !self.recorded.topics.contains_key(address));
        observe(esms, |address| !self.recorded.esms.contains_key(address));
        observe(clusters, |address| !self.recorded.clusters.contains_key(address) && !self.adopted.contains(address));
    }
}

/// Returns the addresses that are left out.
fn restore<R: Resource>(merged: &mut Table<R>, recorded: &Table<R>, only: &Selection) -> BTreeSet<Address> {
    let unchosen = merged.extract_if(.., |address, resource| !only.takes(address, resource));
    let left_out: BTreeSet<Address> = unchosen.map(|(address, _)| address).collect();
    for (address, resource) in recorded {
        if !only.takes(address, resource) {
            merged.insert(address.clone(), resource.clone());
        }
    }
    left_out
}

fn observe<R: Resource>(table: &mut Table<R>, is_new: impl Fn(&Address) -> bool) {
    for (address, resource) in table {
        if is_new(address) {
            resource.set_manager(Manager::Nobody);
        }
    }
}

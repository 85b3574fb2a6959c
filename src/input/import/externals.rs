//! Clusters that were recorded as someone else's, because only a mapping's servers pointed at them.
//!
//! Google's bootstrap address need not name its cluster. So a mapping that is imported before its cluster gets an
//! `external` one, which is dropped when the address turns out to be that of a known cluster.

use std::collections::BTreeMap;

use super::merge::{Merge, note};
use crate::model::{Directory, Estate, Locator, Service, Spec};
use crate::vocabulary::address::Address;

impl Merge<'_> {
    pub fn fold_externals(&mut self) {
        for (external, real) in duplicates(&self.estate) {
            let has_topics = self.estate.topics.values().any(|topic| topic.spec.cluster == external);
            let message = format!("its servers are the bootstrap address of {real}");
            let note = note(message).about(&external);
            if has_topics {
                self.notes.push(note.help("both stay recorded, since it has topics of its own"));
            } else if self.block_of(&external).is_some() {
                // The blocks still tell the two apart, so the next plan would replace the mappings.
                self.notes.push(note.help(format!("remove its block, point its ESMs at {real}, and import again")));
            } else {
                self.notes.push(note.help(format!("its ESMs now read from {real}, and it is no longer recorded")));
                self.fold(&external, &real);
            }
        }
    }

    fn fold(&mut self, external: &Address, real: &Address) {
        for esm in self.estate.esms.values_mut() {
            if esm.spec.cluster() == Some(external) {
                esm.spec.set_cluster(real.clone());
            }
        }
        self.estate.clusters.remove(external);
        self.directory = Directory::of(&self.estate.clusters);
    }
}

/// Each external cluster that is at the bootstrap address of another, with that other.
fn duplicates(estate: &Estate) -> BTreeMap<Address, Address> {
    let mut by_bootstrap_address = BTreeMap::new();
    for (address, cluster) in &estate.clusters {
        if let Some(server) = &cluster.imported.bootstrap_address {
            by_bootstrap_address.insert(server, address);
        }
    }
    let mut duplicates = BTreeMap::new();
    for (address, cluster) in &estate.clusters {
        if let Service::External(_) = cluster.spec.service
            && let Locator::Servers(servers) = cluster.spec.locator()
            && let Some(&real) = servers.iter().find_map(|server| by_bootstrap_address.get(server))
            && real != address
        {
            duplicates.insert(address.clone(), real.clone());
        }
    }
    duplicates
}

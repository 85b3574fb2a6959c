//! `external` blocks that point at a recorded cluster.
//!
//! Such a block doesn't adopt the cluster. It is only another name for it, so the topics and mappings that use the block
//! are planned on the recorded cluster, with its brokers and its limits.

use crate::model::{Cluster, Directory, Lifecycle, Manager, Table};
use crate::vocabulary::address::{Address, Role};

/// What is left of such a block.
pub struct Reference {
    /// The recorded address.
    pub cluster: Address,
    pub lifecycle: Lifecycle,
}

impl Reference {
    /// Adds the block's `lifecycle` to that of the cluster that it names.
    pub fn protect(&self, cluster: &mut Cluster) {
        cluster.lifecycle.prevent_destroy |= self.lifecycle.prevent_destroy;
        cluster.lifecycle.allow.extend(self.lifecycle.allow.iter().cloned());
    }
}

/// Takes those blocks out of `blocks`, and gives the recorded cluster of each.
pub fn take_references(recorded: &Table<Cluster>, blocks: &mut Table<Cluster>) -> Table<Reference> {
    let mut references = Table::new();
    if blocks.values().all(|block| block.spec.kind().is_ours()) {
        return references;
    }
    let mut described = Table::new();
    let mut declared_external = Table::new();
    for (address, cluster) in recorded {
        let is_another_tools = cluster.manager.deploys_by_itself() && address.role() != Role::External;
        if cluster.spec.kind().is_ours() || is_another_tools {
            described.insert(address.clone(), cluster.clone());
        } else if cluster.manager == Manager::Configuration {
            declared_external.insert(address.clone(), cluster.clone());
        }
    }
    let directory_of_described = Directory::of(&described);
    let directory_of_external = Directory::of(&declared_external);

    for (address, block) in blocks.iter().filter(|(_, block)| !block.spec.kind().is_ours()) {
        let locator = block.spec.locator();
        // A block with a record of its own keeps it, or else its topics would seem to change clusters, and be replaced.
        if declared_external.contains_key(address) || directory_of_external.find(&locator).is_some() {
            continue;
        }
        let found = directory_of_described.find(&locator);
        if let Some(cluster) = found.or_else(|| directory_of_described.find_by_msk_brokers(&locator)) {
            references
                .insert(address.clone(), Reference { cluster: cluster.clone(), lifecycle: block.lifecycle.clone() });
        }
    }
    blocks.retain(|address, _| !references.contains_key(address));
    references
}

//! Pairs the blocks with the recorded resources, and makes room beside the blocks for what is only observed.
//!
//! An observed resource got its address from an import. If an unrelated block takes that address, the resource gets
//! another on both sides of the plan, so that the plan shows only the block.

use std::collections::{BTreeMap, BTreeSet};

use super::externals::{self, Reference};
use super::remit::Remit;
use crate::model::{Estate, Fallback, Lifecycle, Manager, Pairing, Pairs, Resource, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{CaveatList, Code, Diagnostic};

/// Each resource's new address, by its old one.
type Moved = BTreeMap<Address, Address>;

pub struct Alignment {
    pub pairing: Pairing,
    pub notes: Vec<Diagnostic>,
    pub assumed: CaveatList,
}

/// Adds to `desired` the clusters that stay without a block. Observed topics and mappings depend on what becomes of
/// their clusters, so those are left to the comparison.
pub fn align(recorded: &mut Estate, desired: &mut Estate, remit: &Remit) -> Alignment {
    let references = externals::take_references(&recorded.clusters, &mut desired.clusters);
    let kept = clusters_without_blocks(recorded, desired, &references, remit);
    let mut moved = free_addresses(&recorded.clusters, &desired.clusters, &kept);
    recorded.move_resources(&moved);

    let mut pairing = Pairing::of_clusters(&recorded.clusters, &desired.clusters, Fallback::PairByAddress);
    for address in &kept {
        let has_block = references.values().any(|reference| reference.cluster == *address);
        keep_cluster(moved.get(address).unwrap_or(address), has_block, recorded, desired, &mut pairing);
    }
    let mut assumed = CaveatList::default();
    let mut referred_to = Moved::new();
    for (block, reference) in &references {
        let address = moved.get(&reference.cluster).unwrap_or(&reference.cluster);
        let cluster = pairing.moved.get(address).unwrap_or(address);
        if let Some(cluster) = desired.clusters.get_mut(cluster) {
            reference.protect(cluster);
        }
        if block != cluster {
            assumed.add_sentence(format!("{block} is the cluster that is recorded as {cluster}."));
        }
        referred_to.insert(block.clone(), cluster.clone());
    }
    desired.follow_clusters(&referred_to);

    pairing.pair_topics_and_esms(recorded, desired, Fallback::PairByAddress);
    let topics = not_adopted(&recorded.topics, &pairing.topics, remit);
    let esms = not_adopted(&recorded.esms, &pairing.esms, remit);
    let mut moved_users = free_addresses(&recorded.topics, &desired.topics, &topics);
    moved_users.extend(free_addresses(&recorded.esms, &desired.esms, &esms));
    recorded.move_resources(&moved_users);
    moved.extend(moved_users);
    let notes = moved.iter().map(|(old, new)| note_of_new_address(old, new)).collect();
    Alignment { pairing, notes, assumed }
}

/// Those that are observed, and those that an `external` block points at.
fn clusters_without_blocks(
    recorded: &Estate,
    desired: &Estate,
    references: &Table<Reference>,
    remit: &Remit,
) -> BTreeSet<Address> {
    let pairs = Pairing::of_clusters(&recorded.clusters, &desired.clusters, Fallback::LeaveUnpaired).clusters;
    let with_block: BTreeSet<&Address> = pairs.values().collect();
    let mut kept = not_adopted(&recorded.clusters, &pairs, remit);
    kept.extend(references.values().map(|it| &it.cluster).filter(|address| !with_block.contains(address)).cloned());
    kept
}

fn not_adopted<R: Resource>(recorded: &Table<R>, pairs: &Pairs, remit: &Remit) -> BTreeSet<Address> {
    let mut observed = BTreeSet::new();
    for (address, resource) in recorded {
        if remit.keeps(address, resource) {
            observed.insert(address.clone());
        }
    }
    for adopted in pairs.values() {
        observed.remove(adopted);
    }
    observed
}

/// `has_block` is true if an `external` block points at it.
fn keep_cluster(address: &Address, has_block: bool, recorded: &Estate, desired: &mut Estate, pairing: &mut Pairing) {
    let Some(mut cluster) = recorded.clusters.get(address).cloned() else { return };
    // Its own block has become an `external` one, so it is someone else's from now on.
    if cluster.manager == Manager::Configuration {
        cluster.manager = Manager::Nobody;
    }
    // As with any resource, a block says what its lifecycle is, and only the protection outlives the block.
    let prevent_destroy = cluster.lifecycle.prevent_destroy && !has_block;
    cluster.lifecycle = Lifecycle { prevent_destroy, ..Lifecycle::default() };
    desired.clusters.insert(address.clone(), cluster);
    pairing.keep_cluster(address);
}

/// One for each of `kept` whose own has gone to a block.
fn free_addresses<R>(recorded: &Table<R>, blocks: &Table<R>, kept: &BTreeSet<Address>) -> Moved {
    let mut moved = Moved::new();
    let mut given = BTreeSet::new();
    for old in kept.iter().filter(|address| blocks.contains_key(address)) {
        let kind = old.block_type();
        let is_taken = |it: &Address| recorded.contains_key(it) || blocks.contains_key(it) || given.contains(it);
        let new = Address::unused(kind, old.plain_label(kind).unwrap_or(old.as_str()), is_taken);
        given.insert(new.clone());
        moved.insert(old.clone(), new);
    }
    moved
}

fn note_of_new_address(old: &Address, new: &Address) -> Diagnostic {
    let message =
        format!("an observed resource had this address, and is now recorded as {new}; nothing else of it changes");
    Diagnostic::note(Code::StateDrift, message).about(old)
}

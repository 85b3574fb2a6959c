//! What a plan says about each resource, poller group and output.

mod attributes;
mod brokers;
mod cluster;
mod diff;
mod entry;
mod esm;
mod groups;
mod merging;
mod output;
mod rates;
mod row;
mod survival;
mod topic;

use std::collections::BTreeSet;

use self::entry::Entry;
use super::behind::FallingBehind;
use super::document::Card;
use crate::engine::plan::{ChangeReport, Plan};
use crate::model::Kind;
use crate::vocabulary::address::Address;
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;

pub use brokers::broker_table;
pub use diff::diff_lines;
pub use entry::edits_in_brief;

/// What is destroyed, then clusters, topics, mappings, groups and outputs. Unless `verbose`, repeats are merged.
pub fn cards(plan: &Plan, verbose: bool) -> Vec<Card> {
    let mut all = resource_entries(plan, verbose);
    for (name, sides) in &plan.groups {
        all.extend(groups::entry(plan, name, sides));
    }
    for (name, sides) in &plan.outputs {
        all.extend(output::entry(name, sides, verbose));
    }
    all.order_by_key(|entry| (!entry.is_destructive(), entry.kind));
    let shown = if verbose { all } else { merging::merge_alike(&all) };
    shown.into_iter().map(Entry::into_card).collect()
}

fn resource_entries(plan: &Plan, verbose: bool) -> Vec<Entry> {
    let changes = plan.actions();
    let refused = plan.refused_resources();
    let in_a_table: BTreeSet<&Address> = FallingBehind::of(plan).addresses().collect();
    let mut addresses: Vec<&Address> =
        plan.changes.iter().map(|change| &change.address).chain(plan.clusters.keys()).collect();
    addresses.extend(plan.esms.keys().filter(|address| !in_a_table.contains(address)));
    addresses.order_by_key(|address| address.reading_order());
    addresses.dedup();

    let mut entries = Vec::with_capacity(addresses.len());
    let mut room_for_moves = limits::LISTED_MOVES;
    for address in addresses {
        let change = changes.get(address).copied();
        let Some(mut entry) = resource_entry(plan, address, change, verbose) else { continue };
        if verbose && let Some(report) = plan.clusters.get(address) {
            entry.tables.push(cluster::move_table(&report.moves, room_for_moves));
            room_for_moves = room_for_moves.saturating_sub(report.moves.len());
        }
        attributes::use_providers_words(&mut entry.rows, address, change);
        if refused.contains(address) {
            entry.remark = if entry.remark.is_empty() { "refused".to_owned() } else { entry.remark + ": refused" };
        }
        entries.push(entry);
    }
    entries
}

fn resource_entry(plan: &Plan, address: &Address, change: Option<&ChangeReport>, verbose: bool) -> Option<Entry> {
    if let Some(change) = change.filter(|change| change.kind == Kind::Topic) {
        return Some(topic::entry(plan, change, verbose));
    }
    if let Some(report) = plan.clusters.get(address) {
        return cluster::entry(address, change, report, verbose);
    }
    if let Some(sides) = plan.esms.get(address) {
        return esm::entry(address, change, sides, verbose);
    }
    // A refused value bears on it, so the plan has no figures for it.
    change.map(|change| Entry::of_resource(change.kind, address, Some(change), &[], verbose))
}

//! Mappings that outlive what they read.
//!
//! A plan can't delete a mapping that is someone else's, so it warns when it destroys that mapping's topic or cluster.

use std::collections::{BTreeMap, HashMap};

use super::resource::Location;
use super::review::{Baseline, Review};
use crate::model::{Action, Change, EsmSpec, Kind, Manager, Origin};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::examples;

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let changes = baseline.changes;
    let destroyed = destroyed_sources(baseline);
    let mut broken: BTreeMap<&Address, (&Change, Vec<&Address>)> = BTreeMap::new();
    for change in changes.of(Kind::Esm).filter(|change| is_left_running(change)) {
        if let Some(esm) = change.from.as_ref().and_then(|from| changes.before.esms.get(from))
            && let Some(source) = destroyed_source_of(&esm.spec, &destroyed, baseline)
        {
            broken.entry(&source.address).or_insert((source, Vec::new())).1.push(&change.address);
        }
    }
    for (source, esms) in broken.values() {
        report(review, source, esms, baseline);
    }
}

fn is_left_running(esm: &Change) -> bool {
    esm.observed || esm.action == Some(Action::Forget)
}

/// The topics and clusters that are deleted, by their addresses before the change.
fn destroyed_sources<'a>(baseline: &Baseline<'a>) -> HashMap<&'a Address, &'a Change> {
    let changes = baseline.changes;
    let mut destroyed = HashMap::new();
    for change in changes.list.iter().filter(|change| change.destroys()) {
        let Some(from) = &change.from else { continue };
        // Deleting an `external` block deletes no cluster.
        let is_external = changes.before.clusters.get(from).is_some_and(|cluster| !cluster.spec.kind().is_ours());
        if !is_external || changes.before.manager(from).is_some_and(Manager::is_terraform) {
            destroyed.insert(from, change);
        }
    }
    destroyed
}

/// The cluster, if that goes, or else the topic.
fn destroyed_source_of<'a>(
    esm: &'a EsmSpec,
    destroyed: &HashMap<&Address, &'a Change>,
    baseline: &Baseline<'a>,
) -> Option<&'a Change> {
    if let Some(cluster) = destroyed.get(&esm.kafka()?.cluster) {
        return Some(cluster);
    }
    let (topic, _) = baseline.index.topic_of(esm)?;
    destroyed.get(topic).copied()
}

fn report(review: &mut Review, source: &Change, esms: &[&Address], baseline: &Baseline) {
    let no_block = Origin::default();
    let origin = source.to.as_ref().and_then(|to| baseline.changes.after.origin(to)).unwrap_or(&no_block);
    let fate = if source.to.is_some() { "replaced" } else { "destroyed" };
    let (reads, owners) = if esms.len() == 1 { ("reads", "its owner") } else { ("read", "their owners") };
    let message = message!(
        "the {} will be {fate}, but {} still {reads} it from outside this configuration",
        source.kind.noun(),
        examples(esms, 5)
    );
    review
        .warning(Location { address: &source.address, origin }, "", Code::BreaksConsumer, message)
        .help(format!("talk to {owners} first. Once a mapping is deleted, run `brokerplan refresh` to record that"));
}

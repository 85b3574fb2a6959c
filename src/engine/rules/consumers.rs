//! Mappings that outlive what they read.
//!
//! Destroying a topic or a cluster is harm while a mapping that the plan doesn't delete goes on reading it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::edits;
use super::review::{Baseline, Review};
use crate::model::{Action, Change, EsmSpec, Kind, Manager};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::examples;

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let changes = baseline.changes;
    let destroyed = destroyed_sources(baseline);
    let mut broken: BTreeMap<&Address, (&Change, Vec<&Address>)> = BTreeMap::new();
    for change in changes.of(Kind::Esm) {
        if let Some(esm) = change.from.as_ref().and_then(|from| changes.before.esms.get(from))
            && let Some(source) = destroyed_source_of(&esm.spec, &destroyed, baseline)
            && (is_someone_elses(change) || is_left_without_topic(review, change))
        {
            broken.entry(&source.address).or_insert((source, Vec::new())).1.push(&change.address);
        }
    }
    for (source, esms) in broken.values() {
        report(review, source, esms, baseline);
    }
}

/// One of our own, which names a topic that is gone.
fn is_left_without_topic(review: &Review, change: &Change) -> bool {
    let esm = change.continues().and(change.to.as_ref()).and_then(|to| review.estate.esms.get(to));
    esm.is_some_and(|esm| review.index.topic_of(&esm.spec).is_none())
}

fn is_someone_elses(esm: &Change) -> bool {
    esm.observed || esm.action == Some(Action::Forget)
}

/// The topics and clusters that are deleted, by their addresses before the change.
fn destroyed_sources<'a>(baseline: &Baseline<'a>) -> HashMap<&'a Address, &'a Change> {
    let changes = baseline.changes;
    let mut destroyed = HashMap::default();
    for change in changes.list.iter().filter(|change| change.destroys()) {
        let Some(from) = &change.from else { continue };
        // Deleting an `external` block deletes no cluster.
        let is_external = changes.before.clusters.get(from).is_some_and(|cluster| !cluster.spec.kind().is_ours());
        if !is_external || changes.before.manager(from).is_some_and(Manager::deploys_by_itself) {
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
    let fate = if source.to.is_some() { "replaced" } else { "destroyed" };
    let reads = if esms.len() == 1 { "reads" } else { "read" };
    let message = message!("the {} will be {fate}, but {} still {reads} it", source.kind.noun(), examples(esms, 5));
    let harm = format!("{}, read by {}", edits::describe(source, baseline.changes), edits::in_brief(esms));
    review
        .report_at(baseline.location_of(source), "", Diagnostic::error(Code::BreaksConsumer, message)).is_harm(harm)
        .help("have each mapping deleted or pointed elsewhere first. If that is done outside this plan, run `brokerplan refresh`");
}

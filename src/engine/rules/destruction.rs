//! Destroying or replacing a resource.
//!
//! It is an error if the resource has `prevent_destroy`. Otherwise the plan warns of what is lost: records, consumer
//! offsets, or the id that the cloud gave the resource.

use super::resource::Location;
use super::review::{Baseline, Review};
use crate::model::{Change, Changes, Esm, Kind, Origin, StartingPosition, attributes_of};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::message::{Message, assignment, attribute, message};

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let changes = baseline.changes;
    let no_block = Origin::default();
    for change in &changes.list {
        if !change.destroys() || change.from.is_none() {
            continue;
        }
        let origin = change.to.as_ref().and_then(|to| changes.after.origin(to)).unwrap_or(&no_block);
        let resource = Location { address: &change.address, origin };
        check_prevent_destroy(review, resource, change);
        check_topic_data_loss(review, resource, change);
        check_cluster_data_loss(review, resource, change, baseline);
        check_stale_id(review, resource, change, changes);
        check_lost_offsets(review, resource, change, baseline);
    }
}

fn check_prevent_destroy(review: &mut Review, resource: Location, change: &Change) {
    const SETTING: &str = "prevent_destroy";
    if !change.protected {
        return;
    }
    let (protection, help) = match Dialect::of(resource.address) {
        Dialect::Ours if change.to.is_some() => {
            (attribute(SETTING), message!("undo the change, or remove {}", attribute(SETTING)))
        }
        Dialect::Ours => (
            attribute(SETTING),
            message!(
                "keep its block, or forget it with `removed`. To destroy it, first apply the block without {}",
                attribute(SETTING)
            ),
        ),
        Dialect::Terraform(_) => (
            assignment(SETTING, true),
            message!(
                "undo the change; or first apply {} by itself, or \"ABANDON\" to leave it running",
                assignment(SETTING, false)
            ),
        ),
    };
    let message = message!("it is protected by {}, but would be {}", protection, describe_destruction(change));
    review.error(resource, setting_to_underline(change), Code::PreventDestroy, message).help(help);
}

fn check_topic_data_loss(review: &mut Review, resource: Location, change: &Change) {
    if change.kind == Kind::Topic {
        let message = message!("the topic will be {}, and all its records will be lost", describe_destruction(change));
        review.warning(resource, setting_to_underline(change), Code::DataLoss, message);
    }
}

/// Recorded topics each get their own warning, so this one is for a cluster that has none.
fn check_cluster_data_loss(review: &mut Review, resource: Location, change: &Change, baseline: &Baseline) {
    let Some(from) = &change.from else { return };
    let Some(cluster) = baseline.changes.before.clusters.get(from) else { return };
    if cluster.spec.kind().is_managed() && baseline.index.topics_on(from).is_empty() {
        let message = message!(
            "the cluster will be {}. No topic is recorded on it, but any that it has will be lost",
            describe_destruction(change)
        );
        review.warning(resource, setting_to_underline(change), Code::DataLoss, message);
    }
}

fn check_stale_id(review: &mut Review, resource: Location, change: &Change, changes: &Changes) {
    let Some(setting) = setting_with_old_id(change, changes) else { return };
    if resource.origin.wrote(setting) {
        let message = message!(
            "it will be {}, so this {} will then name nothing",
            describe_destruction(change),
            attribute(setting)
        );
        review.warning(resource, setting, Code::StaleId, message).help(message!(
            "remove {} from the block. The next import or refresh records the new one",
            attribute(setting)
        ));
    }
}

/// The setting in which a replacement still has the id that the cloud gave to the original.
fn setting_with_old_id(change: &Change, changes: &Changes) -> Option<&'static str> {
    let from = change.from.as_ref()?;
    let to = change.to.as_ref()?;
    match change.kind {
        Kind::Cluster => {
            let old = &changes.before.clusters.get(from)?.spec;
            let new = &changes.after.clusters.get(to)?.spec;
            let is_made_anew = old.kind().is_managed() && new.kind().is_managed();
            (is_made_anew && old.service.arn()? == new.service.arn()?).then_some("arn")
        }
        Kind::Esm => {
            let old = changes.before.esms.get(from)?.spec.uuid.as_ref()?;
            let new = changes.after.esms.get(to)?.spec.uuid.as_ref()?;
            (old == new).then_some("uuid")
        }
        Kind::Topic => None,
    }
}

/// A replaced Kafka mapping keeps its offsets only if the same consumer group goes on reading the same topic.
fn check_lost_offsets(review: &mut Review, resource: Location, change: &Change, baseline: &Baseline) {
    let changes = baseline.changes;
    let Some(before) = change.from.as_ref().and_then(|from| changes.before.esms.get(from)) else { return };
    let Some(after) = change.to.as_ref().and_then(|to| changes.after.esms.get(to)) else { return };
    if before.spec.kafka().is_none() || after.spec.kafka().is_none() {
        return;
    }
    let keeps_group = after.spec.consumer_group.is_some() && after.spec.consumer_group == before.spec.consumer_group;
    let (cause, help) = match new_source(before, after, change, baseline) {
        Some(source) => (
            message!("its consumer group has no offsets on the new {source}"),
            message!("let it finish the old {source} first, and choose where it should start on the new one"),
        ),
        None if keeps_group => return,
        None => (
            "its new consumer group has no offsets".into(),
            message!("keep the same {}, or copy its offsets to the new one first", attribute("consumer_group")),
        ),
    };
    let consequence = match after.spec.starting_position {
        Some(StartingPosition::Latest) => "Starting from LATEST, it will skip any backlog".into(),
        Some(StartingPosition::TrimHorizon) => "Starting from TRIM_HORIZON, it will replay the whole topic".into(),
        Some(StartingPosition::AtTimestamp) => message!("It will start again from {}", attribute("starting_timestamp")),
        None => "It will start afresh".into(),
    };
    let message = message!("the mapping will be {}, and {}. {}", describe_destruction(change), cause, consequence);
    review.warning(resource, setting_to_underline(change), Code::OffsetsLost, message).help(help);
}

/// "cluster" or "topic", if the mapping is known to read another one after the change.
fn new_source(before: &Esm, after: &Esm, change: &Change, baseline: &Baseline) -> Option<&'static str> {
    let old = before.spec.kafka()?;
    let new = after.spec.kafka()?;
    let old_cluster = baseline.changes.before.clusters.get(&old.cluster)?;
    let new_cluster = baseline.changes.after.clusters.get(&new.cluster)?;
    let names_another_cluster = change.attributes.iter().any(|attribute| attribute.name == "cluster")
        && !old_cluster.spec.locator().is(&new_cluster.spec.locator());
    let is_cluster_replaced = baseline.change(&new.cluster).is_some_and(Change::destroys);
    if names_another_cluster || is_cluster_replaced {
        return Some("cluster");
    }
    if old.topic.known()? != new.topic.known()? { Some("topic") } else { None }
}

fn setting_that_forces_replacement(change: &Change) -> Option<&str> {
    let attribute = change.attributes.iter().find(|attribute| attribute.forces_replacement)?;
    Some(&attribute.name)
}

fn setting_to_underline(change: &Change) -> &str {
    setting_that_forces_replacement(change).unwrap_or_default()
}

/// Such as "replaced because `name` changes".
fn describe_destruction(change: &Change) -> Message {
    let verb = Message::from(if change.to.is_some() { "replaced" } else { "destroyed" });
    match (&change.because_of, setting_that_forces_replacement(change)) {
        (Some(cluster), _) => message!("{} along with {cluster}", verb),
        (None, Some(setting)) if attributes_of(change.kind).innermost(setting).is_some() => {
            message!("{} because {} changes", verb, attribute(setting))
        }
        // An argument of Terraform's that we have no attribute for.
        (None, Some(path)) => message!("{} because `{path}` changes", verb),
        (None, None) => verb,
    }
}

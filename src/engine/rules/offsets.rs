//! Mappings that lose their place in a topic, and so skip records or repeat them.
//!
//! A Kafka mapping keeps its offsets only if the same consumer group goes on reading the same topic.

use foldhash::HashMap;

use super::destruction::{describe_destruction, report_destruction};
use super::edits;
use super::resource::EsmRef;
use super::review::{Baseline, Review};
use crate::model::{Action, Change, Esm, Kind, Reader, StartingPosition, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, assignment, message};

/// The mappings that are deleted with no successor, by their cluster and topic.
type Departing<'a> = HashMap<(&'a Address, &'a Text), Vec<(&'a Address, &'a Esm)>>;

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    let changes = baseline.changes;
    let earlier = |change: &Change| change.from.as_ref().and_then(|from| changes.before.esms.get(from));
    let mut departing = Departing::default();
    for change in changes.of(Kind::Esm).filter(|change| change.action == Some(Action::Destroy)) {
        if let Some((esm, source)) = earlier(change).and_then(|esm| Some((esm, esm.spec.kafka()?))) {
            departing.entry((&source.cluster, &source.topic)).or_default().push((&change.address, esm));
        }
    }
    for esm in review.esms().filter(|esm| esm.spec.kafka().is_some()) {
        let Some(change) = baseline.change(esm.address) else { continue };
        match earlier(change) {
            Some(before) if change.destroys() => check_replacement(review, esm, before, change, baseline),
            None if change.action == Some(Action::Create) => {
                match changes.before.past.predecessor_of(esm.address, &esm) {
                    Some((_, vanished)) => report_return(review, esm, vanished),
                    None => check_probable_successor(review, esm, &departing),
                }
            }
            _ => {}
        }
    }
}

fn check_replacement(review: &mut Review, esm: EsmRef, before: &Esm, change: &Change, baseline: &Baseline) {
    let (cause, help) = match new_source(before, &esm, change, baseline) {
        Some(source) => (
            message!("its consumer group has no offsets on the new {source}"),
            message!("let it finish the old {source} first, and choose where it should start on the new one"),
        ),
        None if before.spec.kafka().is_none() || keeps_group(before, &esm) => return,
        None => (
            "its new consumer group has no offsets".into(),
            message!("keep the same {}, or copy its offsets to the new one first", Attr::ConsumerGroup),
        ),
    };
    let message =
        message!("the mapping will be {}, and {}. {}", describe_destruction(change), cause, describe_start(&esm));
    let harm = format!("{}, {}", edits::describe(change, baseline.changes), start_in_brief(&esm));
    report_destruction(review, esm.into(), change, Code::OffsetsLost, message).is_harm(harm).help(help);
}

fn keeps_group(before: &Esm, after: &Esm) -> bool {
    after.spec.consumer_group.is_some() && after.spec.consumer_group == before.spec.consumer_group
}

/// "cluster" or "topic", if the mapping is known to read another one after the change.
fn new_source(before: &Esm, after: &Esm, change: &Change, baseline: &Baseline) -> Option<&'static str> {
    let old = before.spec.kafka()?;
    let new = after.spec.kafka()?;
    let old_cluster = baseline.changes.before.clusters.get(&old.cluster)?;
    let new_cluster = baseline.changes.after.clusters.get(&new.cluster)?;
    let names_another_cluster = change.attributes.iter().any(|attribute| attribute.is(Attr::Cluster))
        && !old_cluster.spec.locator().is(&new_cluster.spec.locator());
    let is_cluster_replaced = baseline.change(&new.cluster).is_some_and(Change::destroys);
    if names_another_cluster || is_cluster_replaced {
        return Some("cluster");
    }
    if old.topic.identity()? != new.topic.identity()? { Some("topic") } else { None }
}

/// For a mapping that was deleted outside any plan, and is now made anew.
fn report_return(review: &mut Review, esm: EsmRef, vanished: &Reader) {
    const SETTING: Attr = Attr::StartingPosition;
    let group = esm.spec.consumer_group.as_ref().and_then(Text::known);
    let from_a_time = message!("start it at the time when it stopped, with {}", assignment(SETTING, "AT_TIMESTAMP"));
    if group.is_some() && group == vanished.consumer_group.as_deref() {
        let message = message!(
            "the mapping was found gone, and its group's offsets expire 7 days after it stopped. If they have: {}",
            describe_start(&esm)
        );
        if esm.spec.starting_position != Some(StartingPosition::AtTimestamp) {
            review.warning(esm, SETTING, Code::OffsetsLost, message).help(from_a_time);
        }
    } else if esm.spec.starting_position != Some(StartingPosition::AtTimestamp) {
        let message =
            message!("the mapping was found gone, and the new one has none of its offsets. {}", describe_start(&esm));
        let harm = format!("create the mapping of {} anew, {}", vanished.function, start_in_brief(&esm));
        review.harm(esm, SETTING, Code::OffsetsLost, message, harm).help(from_a_time);
    }
}

/// One mapping of a topic goes while another comes. That it is the same consumer under new names is only a guess, unless
/// its manager has no other way to rename it.
fn check_probable_successor(review: &mut Review, esm: EsmRef, departing: &Departing) {
    let Some(source) = esm.resource.spec.kafka() else { return };
    let Some(candidates) = departing.get(&(&source.cluster, &source.topic)) else { return };
    let Some(&(old_address, old)) = candidates.first() else { return };
    if candidates.iter().any(|(_, old)| keeps_group(old, &esm)) {
        return;
    }
    let message = message!(
        "it is created while {old_address} of the same topic is destroyed, and has none of that one's offsets. {}",
        describe_start(&esm)
    );
    let group = old.spec.consumer_group.as_ref().and_then(Text::known).or(old.spec.uuid.as_deref());
    if !esm.manager.can_rename() && esm.manager == old.manager {
        let harm = format!("take over from {old_address}, {}", start_in_brief(&esm));
        let group = match group {
            Some(group) => message!("{}", assignment(Attr::ConsumerGroup, group)),
            None => message!("{} set to the old mapping's UUID, which names its group", Attr::ConsumerGroup),
        };
        let finding = review.harm(esm, Attr::Function, Code::OffsetsLost, message, harm);
        finding.other = Some(old_address.clone());
        finding
            .help(format!("keep the address {old_address}"))
            .help(message!("remove it in one deployment, and add this one in the next with {}", group));
        return;
    }
    let finding = review.warning(esm, Attr::Function, Code::OffsetsLost, message);
    match group {
        Some(group) => {
            finding.help(message!("if it takes over that work, set {}", assignment(Attr::ConsumerGroup, group)))
        }
        None => finding.help("if it takes over that work, change the label and the function in two changes"),
    };
}

fn describe_start(esm: &Esm) -> Message {
    match esm.spec.starting_position {
        Some(StartingPosition::Latest) => "Starting from LATEST, it will skip any backlog".into(),
        Some(StartingPosition::TrimHorizon) => "Starting from TRIM_HORIZON, it will replay the whole topic".into(),
        Some(StartingPosition::AtTimestamp) => message!("It will start again from {}", Attr::StartingTimestamp),
        None => "It will start afresh".into(),
    }
}

fn start_in_brief(esm: &Esm) -> String {
    match (esm.spec.starting_position, &esm.spec.starting_timestamp) {
        (Some(StartingPosition::AtTimestamp), Some(time)) => format!("starting at {time}"),
        (Some(position), _) => format!("starting from {position}"),
        (None, _) => "starting afresh".to_owned(),
    }
}

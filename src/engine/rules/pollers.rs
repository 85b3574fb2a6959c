//! A mapping's pollers, and the topic that they read.
//!
//! A poller count outside Lambda's range is an error. Asking for more pollers than there are partitions is a warning,
//! and so is reading a topic that the configuration seems to have misspelt or dropped.

use std::ops::RangeInclusive;

use super::resource::EsmRef;
use super::review::Review;
use super::wording::describe_range;
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::capacity::services::lambda;
use crate::model::{KafkaSource, Provisioned};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Speller, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{grouped, quoted};

pub fn check(review: &mut Review) {
    let speller = Speller::default();
    let mut partitions_unknown = Vec::new();
    for esm in review.esms() {
        if let Some(provisioned) = &esm.spec.provisioned {
            let poller = lambda::poller(&esm.spec.source);
            check_poller_range(review, esm, Attr::MinPollers, provisioned.min_pollers, &poller.minimum);
            check_poller_range(review, esm, Attr::MaxPollers, provisioned.max_pollers, &poller.maximum);
            check_minimum_is_within_maximum(review, esm, provisioned);
            check_pollers_against_partitions(review, esm, provisioned);
        }
        let Some(source) = esm.spec.kafka() else { continue };
        if review.index.topic_of(&esm.spec).is_none() {
            check_undeclared_topic(review, esm, source, &speller);
            if esm.spec.provisioned.is_some() {
                partitions_unknown.push(esm.address);
            }
        }
        note_network_change(review, esm);
    }
    review.not_checked("Pollers against partitions, where the topic isn't declared", partitions_unknown);
}

fn check_poller_range(review: &mut Review, esm: EsmRef, setting: Attr, value: u32, range: &RangeInclusive<u32>) {
    if range.contains(&value) {
        return;
    }
    let source = lambda::poller(&esm.spec.source).source;
    let message =
        message!("{} is {}, but for {source} Lambda takes only {}", setting, grouped(value), describe_range(range));
    let nearest = value.clamp(*range.start(), *range.end());
    review
        .error(esm, setting, Code::PollersRange, message)
        .magnitude(value.abs_diff(nearest))
        .service_limit()
        .suggest(suggest_accepted_pollers(esm));
}

/// The nearest minimum and maximum that Lambda accepts, where they differ from what is asked.
fn suggest_accepted_pollers(esm: EsmRef) -> Option<Suggestion> {
    let asked = esm.spec.provisioned.as_ref()?;
    let poller = lambda::poller(&esm.spec.source);
    let maximum = asked.max_pollers.clamp(*poller.maximum.start(), *poller.maximum.end());
    let minimum = asked.min_pollers.clamp(*poller.minimum.start(), *poller.minimum.end()).min(maximum);
    let if_changed = |accepted: u32, asked: u32| if accepted == asked { None } else { Some(accepted) };
    Some(Suggestion {
        min_pollers: if_changed(minimum, asked.min_pollers),
        max_pollers: if_changed(maximum, asked.max_pollers),
        ..Suggestion::default()
    })
}

fn check_minimum_is_within_maximum(review: &mut Review, esm: EsmRef, provisioned: &Provisioned) {
    let &Provisioned { min_pollers, max_pollers, .. } = provisioned;
    if min_pollers <= max_pollers || esm.origin.withholds(Attr::MaxPollers) {
        return;
    }
    let message = message!(
        "Lambda will refuse a minimum of {} pollers, which is above the maximum of {}",
        grouped(min_pollers),
        grouped(max_pollers)
    );
    review
        .error(esm, Attr::MinPollers, Code::PollersRange, message)
        .key("above the maximum")
        .magnitude(min_pollers - max_pollers)
        .help(message!("raise {}", Attr::MaxPollers))
        .suggest(suggest_accepted_pollers(esm));
}

fn check_pollers_against_partitions(review: &mut Review, esm: EsmRef, provisioned: &Provisioned) {
    let reader = EsmCapacity::new(review.index, esm.address, &esm.spec);
    let partitions = match reader.partitions {
        None | Some(0) => return,
        Some(partitions) => partitions,
    };
    // A default maximum gets no warning. The state doesn't tell a default from a written value, so before the change
    // every maximum counts as written.
    let maximum_is_written = review.baseline.is_none() || esm.origin.wrote(Attr::MaxPollers);
    let (setting, asked) = if provisioned.min_pollers > partitions {
        (Attr::MinPollers, provisioned.min_pollers)
    } else if provisioned.max_pollers > partitions && maximum_is_written {
        (Attr::MaxPollers, provisioned.max_pollers)
    } else {
        return;
    };

    let poller = reader.poller();
    let usable = provisioned.max_pollers.min(partitions).clamp(*poller.maximum.start(), *poller.maximum.end());
    let mut suggestion = Suggestion { max_pollers: Some(usable), ..Suggestion::default() };
    if provisioned.min_pollers > usable {
        suggestion.min_pollers = Some(usable.min(*poller.minimum.end()));
    }
    let message = message!(
        "{} is {}, but Lambda uses at most one poller for each partition, and the topic has {}",
        setting,
        grouped(asked),
        grouped(partitions)
    );
    review
        .warning(esm, setting, Code::PollersCapped, message)
        .magnitude(asked - partitions)
        .help("give the topic more partitions")
        .suggest(suggestion);
}

/// Topics may be managed elsewhere, so this warns only if the topic used to be declared, or others on its cluster are.
fn check_undeclared_topic(review: &mut Review, esm: EsmRef, source: &KafkaSource, speller: &Speller) {
    let Some(name) = source.topic.known() else { return };
    // There is no block to correct. If its topic is destroyed, that gets `breaks-consumer`.
    if review.is_observed(esm.address) {
        return;
    }
    let declared = review.index.topics_on(&source.cluster);
    let message = if used_to_read_a_declared_topic(review, esm) {
        message!("it still reads {}, which is no longer a declared topic of {}", quoted(name), source.cluster)
    } else if !declared.is_empty() && review.index.knows_every_name_on(&source.cluster) {
        message!(
            "{} is not a declared topic of {}. Unless it exists, the mapping will read nothing",
            quoted(name),
            source.cluster
        )
    } else {
        return;
    };
    let help = speller.did_you_mean(name, declared.iter().filter_map(|(_, topic)| topic.spec.name.known()));
    let help =
        help.unwrap_or_else(|| "declare the topic, or allow `unknown-topic` if it is managed elsewhere".to_owned());
    review.warning(esm, Attr::Topic, Code::UnknownTopic, message).help(help).key(name);
}

fn used_to_read_a_declared_topic(review: &Review, esm: EsmRef) -> bool {
    let Some(baseline) = review.baseline else { return false };
    let Some(earlier) = review.earlier_esm(esm.address) else { return false };
    baseline.index.topic_of(&earlier.spec).is_some()
}

fn note_network_change(review: &mut Review, esm: EsmRef) {
    let Some(earlier) = review.earlier_esm(esm.address) else { return };
    let message = match (&earlier.spec.provisioned, &esm.spec.provisioned) {
        (None, Some(_)) => {
            "in provisioned mode it will no longer need PrivateLink endpoints for Lambda and STS, or their permissions"
        }
        (Some(_), None) => {
            "in on-demand mode it will need PrivateLink endpoints for Lambda and STS again, or a NAT gateway"
        }
        (None, None) | (Some(_), Some(_)) => return,
    };
    review.report(esm, Attr::Provisioned, Diagnostic::note(Code::NetworkChange, message));
}

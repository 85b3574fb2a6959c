//! A mapping's pollers, and the topic that they read.

use super::review::{Review, Subject, span};
use crate::capacity::pollers::Reader;
use crate::diagnostic::{Code, Diagnostic, Speller, Suggestion};
use crate::model::{EsmSpec, KafkaSource, Provisioned, withheld};
use crate::words::{counted, grouped, quoted};

pub fn check(review: &mut Review) {
    let (speller, mut undeclared) = (Speller::default(), Vec::new());
    for (address, esm) in &review.estate.esms {
        let (reader, subject) = (Reader::new(review.index, &esm.spec), Subject::from((address, esm)));
        if let Some(provisioned) = &esm.spec.provisioned {
            check_range(review, subject, reader, provisioned);
            check_cap(review, subject, reader, provisioned);
        }
        let Some(source) = esm.spec.kafka() else { continue };
        if review.index.topic_of(&esm.spec).is_none() {
            check_topic(review, subject, source, &speller);
            undeclared.extend(esm.spec.provisioned.is_some().then_some(address));
        }
        if let Some(earlier) = review.earlier_esm(address) {
            note_network(review, subject, &earlier.spec, &esm.spec);
        }
    }
    review.not_checked("Pollers against partitions, where the topic isn't declared", undeclared);
}

fn check_range(review: &mut Review, subject: Subject, reader: Reader, provisioned: &Provisioned) {
    let (poller, &Provisioned { min_pollers, max_pollers, .. }) = (reader.poller(), provisioned);
    for (setting, value, range) in
        [("min_pollers", min_pollers, &poller.minimum), ("max_pollers", max_pollers, &poller.maximum)]
    {
        if !range.contains(&value) {
            let message =
                format!("`{setting}` is {}, and for {} must be {}", grouped(value), poller.source, span(range));
            let excess = value.abs_diff(value.clamp(*range.start(), *range.end()));
            review.error(subject, setting, Code::PollersRange, message).excess(excess).limit();
        }
    }
    if min_pollers > max_pollers && !subject.origin.withholds("max_pollers") {
        let message =
            format!("`min_pollers` is {}, above the maximum of {}", grouped(min_pollers), grouped(max_pollers));
        review
            .error(subject, "min_pollers", Code::PollersRange, message)
            .detail("above the maximum")
            .excess(min_pollers - max_pollers);
    }
}

fn check_cap(review: &mut Review, subject: Subject, reader: Reader, provisioned: &Provisioned) {
    let Some(partitions) = reader.partitions.filter(|&partitions| partitions > 0) else { return };
    // The state doesn't say whether a maximum was written, so in the past it counts as if it were.
    let wrote_maximum = review.past.is_none() || subject.origin.wrote("max_pollers");
    let (setting, asked) = match (provisioned.min_pollers, provisioned.max_pollers) {
        (minimum, _) if minimum > partitions => ("min_pollers", minimum),
        (_, maximum) if maximum > partitions && wrote_maximum => ("max_pollers", maximum),
        _ => return,
    };
    let poller = reader.poller();
    let maximum = provisioned.max_pollers.min(partitions).clamp(*poller.maximum.start(), *poller.maximum.end());
    let minimum = (provisioned.min_pollers > maximum).then(|| maximum.min(*poller.minimum.end()));
    let message = format!(
        "`{setting}` is {asked}, but Lambda uses one poller for each of the topic's {}",
        counted(partitions, "partition")
    );
    review
        .warning(subject, setting, Code::PollersCapped, message)
        .excess(asked - partitions)
        .help("or give the topic more partitions")
        .suggest(Suggestion { min_pollers: minimum, max_pollers: Some(maximum), ..Suggestion::default() });
}

fn check_topic(review: &mut Review, subject: Subject, source: &KafkaSource, speller: &Speller) {
    let declared = review.index.topics_on(&source.cluster);
    let was_declared = || Some(review.past?.index.topic_of(&review.earlier_esm(subject.address)?.spec)?.0);
    let message = match withheld::known(&source.topic).map(quoted) {
        Some(name) if was_declared().is_some() => {
            format!("it still reads {name}, which is no longer a declared topic of {}", source.cluster)
        }
        Some(name) if !declared.is_empty() && review.index.knows_every_name_on(&source.cluster) => {
            format!("{name} is not a declared topic of {}", source.cluster)
        }
        _ => return,
    };
    let help = speller.did_you_mean(&source.topic, declared.iter().map(|(_, topic)| topic.spec.name.as_str()));
    review
        .report(subject, "topic", Diagnostic::warning(Code::UnknownTopic, message).help_if(help))
        .detail(&source.topic);
}

fn note_network(review: &mut Review, subject: Subject, before: &EsmSpec, after: &EsmSpec) {
    let message = match (&before.provisioned, &after.provisioned) {
        (None, Some(_)) => {
            "provisioned mode needs no PrivateLink endpoints for Lambda and STS, so they and their permissions can go"
        }
        (Some(_), None) => "on-demand mode needs PrivateLink endpoints for Lambda and STS again, or a NAT gateway",
        _ => return,
    };
    review.report(subject, "provisioned", Diagnostic::note(Code::NetworkChange, message));
}

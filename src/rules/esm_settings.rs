//! Each setting of a mapping, and which go with which source.

use super::review::{Review, Subject};
use super::topics;
use crate::capacity::services::lambda;
use crate::diagnostic::Code;
use crate::model::{Arn, ConsumptionMode, EsmSpec, KafkaSource, Source, StartingPosition, withheld};
use crate::units::Duration;
use crate::words::{joined, quoted};

pub fn check(review: &mut Review) {
    for (address, esm) in &review.estate.esms {
        let (spec, subject) = (&esm.spec, Subject::from((address, esm)));
        check_ranges(review, subject, spec);
        check_names(review, subject, spec);
        match &spec.source {
            Source::Kafka(source) => check_kafka(review, subject, spec, source),
            Source::Queue(source) => check_queue(review, subject, spec, &source.queue),
        }
    }
}

fn check_ranges(review: &mut Review, subject: Subject, spec: &EsmSpec) {
    review.check_range(subject, "batch_size", Some(spec.batch_size), &lambda::BATCH_SIZE);
    review.check_range(subject, "batching_window", spec.batching_window, &(Duration::default()..=lambda::MAX_WINDOW));
    review.check_range(subject, "max_retries", spec.max_retries, &lambda::RETRIES);
    review.check_range(subject, "max_record_age", spec.max_record_age, &lambda::RECORD_AGE);
    for (setting, duration) in [("batching_window", spec.batching_window), ("max_record_age", spec.max_record_age)] {
        if let Some(duration) = duration.filter(|duration| duration.whole_seconds().is_none()) {
            review.invalid(subject, setting, format!("`{setting}` is {duration}, and Lambda takes only whole seconds"));
        }
    }
    if spec.filters.len() > lambda::QUOTA_FILTERS {
        let message = format!("there are {} filters, over the quota of {}", spec.filters.len(), lambda::QUOTA_FILTERS);
        review.warning(subject, "filters", Code::Quota, message).excess(spec.filters.len() as f64);
    }
}

fn check_names(review: &mut Review, subject: Subject, spec: &EsmSpec) {
    let names = [
        ("function", Some(spec.function.name()), 170, "_-.:$"),
        ("group", spec.group(), lambda::GROUP_NAME_LENGTH, "_-"),
        ("consumer_group", spec.consumer_group.as_deref(), lambda::CONSUMER_GROUP_LENGTH, "_-/*:+=.@ "),
    ];
    for (setting, name, longest, punctuation) in names {
        let fits = |name: &str| {
            (1..=longest).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
        };
        if let Some(name) = name.and_then(withheld::known).filter(|name| !fits(name)) {
            review
                .invalid(subject, setting, format!("Lambda doesn't take {} for `{setting}`", quoted(name)))
                .help(format!("use 1 to {longest} letters, digits and characters from \"{punctuation}\""));
        }
    }
    for filter in
        spec.filters.iter().filter(|filter| withheld::known(filter.as_str()).is_some() && !filter.is_well_formed())
    {
        review.invalid(subject, "filters", format!("the filter {} is not a JSON object", quoted(filter.as_str())));
    }
    match (spec.failure_topic(), spec.on_failure.as_deref().and_then(withheld::known)) {
        (Some(topic), _) => topics::check_name(review, subject, "on_failure", topic),
        (None, Some(other)) if Arn::parse(other).is_none() => {
            review.invalid(subject, "on_failure", format!("{} is neither an ARN nor kafka://TOPIC", quoted(other)));
        }
        _ => {}
    }
}

/// The settings that Kafka takes only in provisioned mode.
fn provisioned_only(spec: &EsmSpec) -> [(&'static str, bool); 6] {
    [
        ("max_retries", spec.max_retries.is_some()),
        ("max_record_age", spec.max_record_age.is_some()),
        ("bisect_on_error", spec.bisect_on_error),
        ("report_batch_item_failures", spec.report_batch_item_failures),
        ("on_failure", spec.failure_topic().is_some()),
        ("schema_registry", spec.schema_registry.is_some()),
    ]
}

fn refuse_any<'s>(
    review: &mut Review,
    subject: Subject,
    settings: impl IntoIterator<Item = (&'s str, bool)>,
    with: &str,
) {
    for (setting, _) in settings.into_iter().filter(|&(_, is_set)| is_set) {
        review.invalid(subject, setting, format!("`{setting}` doesn't go with {with}"));
    }
}

fn check_kafka(review: &mut Review, subject: Subject, spec: &EsmSpec, source: &KafkaSource) {
    if review.index.topic_of(spec).is_none() {
        topics::check_name(review, subject, "topic", &source.topic);
    }
    refuse_any(review, subject, [("maximum_concurrency", spec.maximum_concurrency.is_some())], "a Kafka source");
    if spec.consumption_mode == ConsumptionMode::Queue {
        let ordered = [
            ("starting_position", spec.starting_position.is_some()),
            ("batching_window", spec.batching_window.is_some()),
        ];
        refuse_any(review, subject, ordered, "`consumption_mode = \"queue\"`");
        if review.index.cluster_of(spec).is_some_and(|cluster| cluster.spec.is_on_msk()) {
            review.invalid(
                subject,
                "consumption_mode",
                "`consumption_mode = \"queue\"` is only for self-managed sources, not MSK",
            );
        }
    }
    match (spec.starting_position == Some(StartingPosition::AtTimestamp), spec.starting_timestamp) {
        (true, None) if !subject.origin.withholds("starting_timestamp") => {
            review.invalid(subject, "starting_position", "AT_TIMESTAMP needs `starting_timestamp`");
        }
        (false, Some(_)) => drop(review.invalid(
            subject,
            "starting_timestamp",
            "`starting_timestamp` needs `starting_position = \"AT_TIMESTAMP\"`",
        )),
        _ => {}
    }
    if spec.failure_topic().and_then(withheld::known) == Some(&source.topic) {
        review
            .error(
                subject,
                "on_failure",
                Code::FailureLoop,
                "failed records would go back to the topic that they came from",
            )
            .help("send them to another topic");
    }
    let wanting: Vec<&str> =
        provisioned_only(spec).into_iter().filter_map(|(setting, is_set)| is_set.then_some(setting)).collect();
    if let ([first, ..], None) = (&wanting[..], &spec.provisioned) {
        let message =
            format!("only provisioned mode has {}", joined(wanting.iter().map(|setting| format!("`{setting}`")), ", "));
        review
            .error(subject, first, Code::NeedsProvisioned, &message)
            .detail(message)
            .help("add a `provisioned {}` block");
    }
}

fn check_queue(review: &mut Review, subject: Subject, spec: &EsmSpec, queue: &str) {
    if withheld::known(queue).is_some_and(|queue| Arn::parse(queue).is_none_or(|arn| arn.service != "sqs")) {
        review
            .invalid(subject, "queue", format!("{} is not a queue's ARN", quoted(queue)))
            .help("write arn:aws:sqs:REGION:ACCOUNT:NAME");
    }
    let kafka_only = [
        ("starting_position", spec.starting_position.is_some()),
        ("starting_timestamp", spec.starting_timestamp.is_some()),
        ("consumer_group", spec.consumer_group.is_some()),
        ("consumption_mode", spec.consumption_mode != ConsumptionMode::Stream),
        ("source_access", !spec.source_access.is_empty()),
        ("group", spec.group().is_some()),
    ];
    let never = provisioned_only(spec).into_iter().filter(|(setting, _)| *setting != "report_batch_item_failures");
    refuse_any(review, subject, kafka_only.into_iter().chain(never), "an SQS queue");

    review.check_range(subject, "maximum_concurrency", spec.maximum_concurrency, &lambda::SQS_CONCURRENCY);
    let (is_large, is_provisioned) = (spec.batch_size > lambda::SQS_PLAIN_BATCH, spec.provisioned.is_some());
    refuse_any(
        review,
        subject,
        [("maximum_concurrency", spec.maximum_concurrency.is_some() && is_provisioned)],
        "provisioned mode",
    );
    if queue.ends_with(".fifo") && !is_provisioned && (is_large || spec.batching_window.is_some()) {
        let message =
            format!("a FIFO queue takes a batch over {} or a window only in provisioned mode", lambda::SQS_PLAIN_BATCH);
        review.invalid(subject, if is_large { "batch_size" } else { "batching_window" }, message).limit();
    } else if is_large && spec.batching_window.is_none() && !subject.origin.withholds("batching_window") {
        let message =
            format!("a batch of over {} from SQS needs a `batching_window` of at least 1s", lambda::SQS_PLAIN_BATCH);
        review.invalid(subject, "batch_size", message).limit();
    }
}

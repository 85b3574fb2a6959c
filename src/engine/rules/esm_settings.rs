//! The settings of a mapping, whatever its source.
//!
//! A value that Lambda refuses is an error. Going over the default quota of filters is a warning, because AWS raises it.

use super::resource::EsmRef;
use super::review::Review;
use super::topics::check_topic_name;
use crate::knowledge::capacity::services::lambda::{self, NameFormat};
use crate::model::{Arn, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::{grouped, quoted};
use crate::vocabulary::units::Duration;

pub fn check(review: &mut Review) {
    for esm in review.esms() {
        let spec = &esm.spec;
        review.check_range(esm, Attr::BatchSize, Some(spec.batch_size), &lambda::BATCH_SIZE);
        review.check_range(esm, Attr::BatchingWindow, spec.batching_window, &lambda::BATCHING_WINDOW);
        review.check_range(esm, Attr::MaxRetries, spec.max_retries, &lambda::RETRIES);
        review.check_range(esm, Attr::MaxRecordAge, spec.max_record_age, &lambda::RECORD_AGE);
        check_whole_seconds(review, esm, Attr::BatchingWindow, spec.batching_window);
        check_whole_seconds(review, esm, Attr::MaxRecordAge, spec.max_record_age);
        check_filter_quota(review, esm);
        check_name(review, esm, Attr::Function, Some(&spec.function.name()), &lambda::FUNCTION_NAME);
        check_name(review, esm, Attr::Group, spec.group(), &lambda::GROUP_NAME);
        check_name(review, esm, Attr::ConsumerGroup, spec.consumer_group.as_ref(), &lambda::CONSUMER_GROUP_NAME);
        check_filters(review, esm);
        check_failure_destination(review, esm);
    }
}

fn check_whole_seconds(review: &mut Review, esm: EsmRef, setting: Attr, duration: Option<Duration>) {
    let Some(duration) = duration else { return };
    if duration.whole_seconds().is_none() {
        review.invalid(esm, setting, message!("{} is {}, but Lambda takes only whole seconds", setting, duration));
    }
}

fn check_filter_quota(review: &mut Review, esm: EsmRef) {
    let count = esm.spec.filters.len();
    if count > lambda::MAX_FILTERS {
        let message =
            message!("Lambda will refuse {count} filters, since its quota rises only to {}", lambda::MAX_FILTERS);
        review.invalid(esm, Attr::Filters, message).help("merge some of the patterns").service_limit();
    } else if count > lambda::QUOTA_FILTERS {
        let message = message!("it has {count} filters, over Lambda's default quota of {}", lambda::QUOTA_FILTERS);
        review
            .warning(esm, Attr::Filters, Code::Quota, message)
            .help("merge some of the patterns, or have AWS raise the quota and then allow `quota`")
            .magnitude(count as f64);
    }
}

fn check_name(review: &mut Review, esm: EsmRef, setting: Attr, name: Option<&Text>, format: &NameFormat) {
    let Some(name) = name.and_then(Text::known) else { return };
    let &NameFormat { max_length, punctuation } = format;
    let is_valid = (1..=max_length).contains(&name.len())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character));
    if !is_valid {
        review
            .invalid(esm, setting, message!("Lambda will refuse {} for {}", quoted(name), setting))
            .help(format!("use up to {max_length} letters, digits and characters from \"{punctuation}\""));
    }
}

fn check_filters(review: &mut Review, esm: EsmRef) {
    for filter in &esm.spec.filters {
        let Some(pattern) = filter.pattern().known() else { continue };
        let length = pattern.chars().count();
        if filter.is_malformed() {
            let message = message!("Lambda will refuse the filter {}, which is not a JSON object", quoted(pattern));
            review.invalid(esm, Attr::Filters, message).help("build the pattern with jsonencode()");
        } else if length > lambda::MAX_FILTER_LENGTH {
            let message = message!(
                "Lambda will refuse a filter of {} characters, since it takes at most {}",
                grouped(length),
                grouped(lambda::MAX_FILTER_LENGTH)
            );
            review
                .invalid(esm, Attr::Filters, message)
                .help("split it into several filters, since a record passes if it matches any of them")
                .service_limit();
        }
    }
}

fn check_failure_destination(review: &mut Review, esm: EsmRef) {
    const HELP: &str = "give the ARN of a standard SQS queue, a standard SNS topic or an S3 bucket, or kafka://TOPIC";
    if let Some(topic) = esm.spec.failure_topic() {
        check_topic_name(review, esm.into(), Attr::OnFailure, topic);
        return;
    }
    let Some(destination) = esm.spec.on_failure.as_ref().and_then(Text::known) else { return };
    match Arn::parse(destination) {
        Some(arn) if lambda::DESTINATION_SERVICES.contains(&arn.service) => {
            if arn.service != "s3" && arn.resource.ends_with(".fifo") {
                let message = message!(
                    "Lambda is likely to refuse to send failed records to {}, which is FIFO",
                    quoted(arn.resource)
                );
                review.warning(esm, Attr::OnFailure, Code::InvalidValue, message).help(HELP).key(destination);
            }
        }
        _ => {
            let message = message!("Lambda will refuse to send failed records to {}", quoted(destination));
            review.invalid(esm, Attr::OnFailure, message).help(HELP);
        }
    }
}

/// Reports a setting that Lambda refuses in some `circumstance`, such as "in queue mode".
pub fn report_incompatible(review: &mut Review, esm: EsmRef, setting: Attr, circumstance: impl Into<Message>) {
    review.invalid(esm, setting, message!("Lambda will refuse {} {}", setting, circumstance.into())).help("remove it");
}

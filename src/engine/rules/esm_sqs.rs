//! The settings of a mapping that reads an SQS queue. Each combination that Lambda refuses is an error.

use super::esm_settings::report_incompatible;
use super::resource::EsmRef;
use super::review::Review;
use super::wording::in_seconds;
use crate::knowledge::capacity::services::lambda::{
    ADVISED_TIMEOUTS_OF_VISIBILITY, MAX_VISIBILITY_TIMEOUT, SQS_CONCURRENCY, SQS_MAX_BATCH_WITHOUT_WINDOW,
    SQS_RETENTION,
};
use crate::model::{Arn, ConsumptionMode, Source, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{Part, message};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::Duration;

pub fn check(review: &mut Review) {
    let mut with_one_timeout = Vec::new();
    for esm in review.esms() {
        let Source::Queue(source) = &esm.spec.source else { continue };
        check_queue_arn(review, esm, &source.queue);
        check_no_kafka_settings(review, esm);
        check_maximum_concurrency(review, esm);
        check_batching(review, esm);
        check_no_destination(review, esm);
        check_visibility_timeout(review, esm);
        review.check_range(esm, Attr::MessageRetention, esm.spec.message_retention, &SQS_RETENTION);
        // Another tool's mappings have no attribute to which the other could be added.
        let has_one_timeout = esm.spec.function_timeout.is_some() != esm.spec.visibility_timeout.is_some();
        if has_one_timeout && !esm.manager.deploys_by_itself() {
            with_one_timeout.push(esm.address);
        }
    }
    review.not_checked(
        message!("The visibility timeout, without both {} and {}", Attr::FunctionTimeout, Attr::VisibilityTimeout),
        with_one_timeout,
    );
}

fn check_queue_arn(review: &mut Review, esm: EsmRef, queue: &Text) {
    let Some(queue) = queue.known() else { return };
    let is_queue_arn = Arn::parse(queue).is_some_and(|arn| arn.service == "sqs");
    if !is_queue_arn {
        review
            .invalid(esm, Attr::Queue, message!("Lambda will refuse {}, which is not a queue's ARN", quoted(queue)))
            .help("write it as arn:aws:sqs:REGION:ACCOUNT:NAME");
    }
}

fn check_no_kafka_settings(review: &mut Review, esm: EsmRef) {
    let spec = &esm.spec;
    let kafka_only = [
        (Attr::StartingPosition, spec.starting_position.is_some()),
        (Attr::StartingTimestamp, spec.starting_timestamp.is_some()),
        (Attr::ConsumerGroup, spec.consumer_group.is_some()),
        (Attr::ConsumptionMode, spec.consumption_mode != ConsumptionMode::Stream),
        (Attr::SourceAccess, !spec.source_access.is_empty()),
        (Attr::Group, spec.group().is_some()),
        (Attr::MaxRetries, spec.max_retries.is_some()),
        (Attr::MaxRecordAge, spec.max_record_age.is_some()),
        (Attr::BisectOnError, spec.bisect_on_error),
        (Attr::OnFailure, spec.failure_topic().is_some()),
        (Attr::SchemaRegistry, spec.schema_registry.is_some()),
    ];
    for (setting, is_set) in kafka_only {
        if is_set {
            report_incompatible(review, esm, setting, "on a mapping that reads an SQS queue");
        }
    }
}

fn check_maximum_concurrency(review: &mut Review, esm: EsmRef) {
    review.check_range(esm, Attr::MaximumConcurrency, esm.spec.maximum_concurrency, &SQS_CONCURRENCY);
    if esm.spec.maximum_concurrency.is_some() && esm.spec.provisioned.is_some() {
        report_incompatible(
            review,
            esm,
            Attr::MaximumConcurrency,
            message!("in provisioned mode, where {} limits the concurrency", Attr::MaxPollers),
        );
    }
}

fn check_batching(review: &mut Review, esm: EsmRef) {
    let limit = SQS_MAX_BATCH_WITHOUT_WINDOW;
    let is_large = esm.spec.batch_size > limit;
    let has_window = esm.spec.batching_window.is_some();
    let is_fifo = esm.origin.provider.new_queue.as_ref().map_or(esm.spec.source.is_fifo_queue(), |queue| queue.is_fifo);
    let is_on_demand_fifo = is_fifo && esm.spec.provisioned.is_none();
    let size = Attr::BatchSize;
    let window = Attr::BatchingWindow;
    if is_on_demand_fifo && (is_large || has_window) {
        let setting = if is_large { Attr::BatchSize } else { Attr::BatchingWindow };
        let message = message!(
            "on a FIFO queue, Lambda accepts a batch of over {limit} or a batching window only in provisioned mode"
        );
        let help = message!(
            "keep {} to {limit} with no {}, or add a {} block",
            size,
            window,
            Part::EmptyBlock(Attr::Provisioned)
        );
        review.invalid(esm, setting, message).help(help).service_limit();
    } else if is_large && !has_window && !esm.origin.withholds(Attr::BatchingWindow) {
        let message = message!("Lambda accepts a batch of over {limit} from SQS only with a batching window");
        let help = message!("set a {} of at least 1 second, or keep {} to {limit}", window, size);
        review.invalid(esm, Attr::BatchSize, message).help(help).service_limit();
    }
}

/// Lambda lists the sources that take a destination, and SQS is not among them.
fn check_no_destination(review: &mut Review, esm: EsmRef) {
    if esm.spec.on_failure.is_some() && esm.spec.failure_topic().is_none() {
        let message = message!("Lambda is likely to refuse {} on a mapping that reads an SQS queue", Attr::OnFailure);
        review
            .warning(esm, Attr::OnFailure, Code::InvalidValue, message)
            .help("remove it, and give the queue a dead-letter queue instead");
    }
}

fn check_visibility_timeout(review: &mut Review, esm: EsmRef) {
    let Some(function) = esm.spec.function_timeout else { return };
    let Some(visibility) = esm.spec.visibility_timeout else { return };
    if visibility >= function {
        return;
    }
    let message = message!(
        "Lambda will refuse this mapping: the queue's visibility timeout of {} is under the function's timeout of {}, \
         so a message could be delivered again while it is still being processed",
        in_seconds(visibility),
        in_seconds(function)
    );
    let window = esm.spec.batching_window.unwrap_or_default();
    let advised = Duration::from_micros(function.in_micros() * ADVISED_TIMEOUTS_OF_VISIBILITY + window.in_micros());
    let help = format!(
        "give the queue a visibility timeout of at least {}, or shorten the function's timeout. AWS advises {}: \
         {ADVISED_TIMEOUTS_OF_VISIBILITY} times the function's timeout, plus any batching window",
        in_seconds(function),
        in_seconds(advised.min(MAX_VISIBILITY_TIMEOUT.max(function)))
    );
    review
        .error(esm, Attr::VisibilityTimeout, Code::VisibilityTimeout, message)
        .magnitude(function.in_seconds() - visibility.in_seconds())
        .help(help);
}

//! What becomes of a record that reaches its function and fails there, or that is too large to reach it.
//!
//! By default Lambda retries a Kafka batch until it expires, and SQS has a redrive policy of its own.

use crate::engine::rules::resource::EsmRef;
use crate::engine::rules::review::Review;
use crate::model::{EffectiveConfigs, MAX_MESSAGE_BYTES};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::grouped;

/// An event has at most 6 MiB, and a record's value is in base64 there.
const LARGEST_RECORD_BYTES: u64 = (6 << 20) / 4 * 3;

pub fn check(review: &mut Review, esm: EsmRef) {
    if esm.spec.kafka().is_some() {
        check_failures_go_somewhere(review, esm);
        check_records_fit(review, esm);
    }
}

fn check_failures_go_somewhere(review: &mut Review, esm: EsmRef) {
    if esm.spec.on_failure.is_some() || esm.origin.withholds(Attr::OnFailure) {
        return;
    }
    let limits = [
        (Attr::MaxRetries, esm.spec.max_retries.map(f64::from)),
        (Attr::MaxRecordAge, esm.spec.max_record_age.map(|age| age.in_seconds())),
    ];
    for (setting, limit) in limits {
        let Some(limit) = limit else { continue };
        let message = message!("a record that passes {} will be dropped without a trace", setting);
        review
            .warning(esm, setting, Code::RecordsAtRisk, message)
            .magnitude(-limit)
            .help(message!("set {}, so that it is kept", Attr::OnFailure));
    }
}

fn check_records_fit(review: &mut Review, esm: EsmRef) {
    const TOO_LARGE: &str = "Lambda can't pass a function a record of over about 4.5 MB";

    let topic = review.index.topic_of(&esm.resource.spec);
    let of_topic = topic.and_then(|(address, topic)| review.index.larger_record_size(address, &topic.spec.traffic));
    let size = review.index.larger_record_size(esm.address, &esm.spec.traffic).max(of_topic);
    if let Some(size) = size.filter(|size| size.get() > LARGEST_RECORD_BYTES) {
        let message = message!("{TOO_LARGE}, and this mapping's have {size}");
        review
            .harm(esm, Attr::Topic, Code::FlowStops, message, "read records that are too large for Lambda".to_owned())
            .help("put the data in S3, and only its key in the record");
        return;
    }
    let Some(((_, topic), cluster)) = topic.zip(review.index.cluster_of(&esm.spec)) else { return };
    let configs = EffectiveConfigs { topic: &topic.spec, cluster: &cluster.spec };
    if configs.is_chosen(MAX_MESSAGE_BYTES)
        && let Some(limit) = configs.integer(MAX_MESSAGE_BYTES).filter(|&limit| limit > LARGEST_RECORD_BYTES as i64)
    {
        let message = message!(
            "{TOO_LARGE}, and its topic's {MAX_MESSAGE_BYTES} lets in up to {}. Such a record goes unprocessed",
            grouped(limit)
        );
        review.warning(esm, Attr::Topic, Code::RecordsAtRisk, message).magnitude(limit as f64).help(format!(
            "keep {MAX_MESSAGE_BYTES} to {}, or be sure that only batches are that large",
            grouped(LARGEST_RECORD_BYTES)
        ));
    }
}

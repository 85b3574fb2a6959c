//! Whether the brokers take a record. A minimum of replicas that can't be met is in `availability`.

use super::stream::Stream;
use crate::engine::rules::review::Review;
use crate::model::{MAX_MESSAGE_BYTES, Traffic};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::grouped;

/// The `batch.size` of Kafka's own producer.
const USUAL_BATCH_BYTES: i64 = 16_384;
const TIMESTAMP_LIMITS: [&str; 3] =
    ["message.timestamp.before.max.ms", "message.timestamp.after.max.ms", "message.timestamp.difference.max.ms"];

pub fn check(review: &mut Review, stream: Stream) {
    check_size_limit(review, stream);
    check_timestamp_limits(review, stream);
}

fn check_size_limit(review: &mut Review, stream: Stream) {
    let lowered = stream.lowered(MAX_MESSAGE_BYTES);
    let Some(limit) = stream.configs.integer(MAX_MESSAGE_BYTES) else { return };
    if lowered.is_none() && !stream.configs.is_chosen(MAX_MESSAGE_BYTES) {
        return;
    }
    let written_size = stream.topic.origin.wrote(Attr::RecordSize).then_some(Traffic::DEFAULT_RECORD_SIZE);
    let size = review.index.larger_record_size(stream.topic.address, &stream.topic.spec.traffic).or(written_size);
    let edit = match lowered {
        Some((old, new)) => format!("{MAX_MESSAGE_BYTES} {old} -> {new}"),
        None => format!("{MAX_MESSAGE_BYTES} = {limit}"),
    };
    if let Some(size) = size.filter(|size| i128::from(size.get()) > limit.into()) {
        let message =
            message!("the brokers will refuse its records of {size}, since {MAX_MESSAGE_BYTES} is {}", grouped(limit));
        review
            .harm(stream.topic, Attr::Configs, Code::FlowStops, message, edit)
            .key(MAX_MESSAGE_BYTES)
            .magnitude(-limit as f64)
            .help(format!("set {MAX_MESSAGE_BYTES} well above that, since it limits a whole batch"));
    } else if lowered.is_some() || limit < USUAL_BATCH_BYTES {
        let message = message!(
            "the brokers will refuse any batch over {} bytes, however small its records, since {MAX_MESSAGE_BYTES} limits whole batches",
            grouped(limit)
        );
        review
            .warning(stream.topic, Attr::Configs, Code::RecordsAtRisk, message)
            .key(MAX_MESSAGE_BYTES)
            .magnitude(-limit as f64)
            .help("keep the limit higher, unless every producer's batches are known to be smaller");
    }
}

fn check_timestamp_limits(review: &mut Review, stream: Stream) {
    for key in TIMESTAMP_LIMITS {
        if let Some((_, limit)) = stream.lowered(key)
            && stream.configs.get("message.timestamp.type").is_some_and(|config| config.value == "CreateTime")
        {
            let message = message!(
                "the brokers will refuse a record whose time is over {} ms off theirs, by the lower {key}",
                grouped(limit)
            );
            review
                .warning(stream.topic, Attr::Configs, Code::RecordsAtRisk, message)
                .key(key)
                .help("keep the limit, if producers ever replay or delay records");
        }
    }
}

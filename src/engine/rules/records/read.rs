//! Whether a mapping reads at all. One that reads too slowly for the retention is in `esm_throughput`.

use crate::engine::rules::resource::EsmRef;
use crate::engine::rules::review::Review;
use crate::knowledge::capacity::retention::RetentionPolicy;
use crate::knowledge::capacity::services::lambda::SQS_DEFAULT_RETENTION;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::about_time;
use crate::vocabulary::message::message;

pub fn check(review: &mut Review, esm: EsmRef) {
    const SETTING: Attr = Attr::ReservedConcurrency;
    let earlier = review.earlier_esm(esm.address);
    if esm.spec.enabled && esm.spec.reserved_concurrency == Some(0) {
        let message = message!("its function's {} is 0, so Lambda will process no record at all", SETTING);
        let edit = match earlier.and_then(|earlier| earlier.spec.reserved_concurrency) {
            Some(old @ 1..) => format!("{} {old} -> 0", SETTING.name()),
            _ => format!("{} = 0", SETTING.name()),
        };
        review
            .harm(esm, SETTING, Code::FlowStops, message, edit)
            .help("reserve some concurrency, or none at all; to pause, disable the mapping");
    } else if !esm.spec.enabled && earlier.is_some_and(|earlier| earlier.spec.enabled) {
        let mut message = message!("the mapping will stop reading");
        if let Some(seconds) = seconds_kept(review, esm) {
            message.push(message!(", and what it leaves unread is deleted after {}", about_time(seconds)));
        }
        if esm.spec.kafka().is_some() {
            message.push(". Its group's offsets may expire after 7 days");
        }
        review.warning(esm, Attr::Enabled, Code::RecordsAtRisk, message).help("enable it again before then");
    }
}

/// `None` if there is no limit of time, or it isn't known.
fn seconds_kept(review: &Review, esm: EsmRef) -> Option<f64> {
    if esm.spec.kafka().is_none() {
        return Some(esm.spec.message_retention.unwrap_or(SQS_DEFAULT_RETENTION).in_seconds());
    }
    let (_, topic) = review.index.topic_of(&esm.spec)?;
    let policy = RetentionPolicy::of(&topic.spec, &review.index.cluster_of(&esm.spec)?.spec)?;
    Some(policy.deletes_beyond().millis? as f64 / 1_000.0)
}

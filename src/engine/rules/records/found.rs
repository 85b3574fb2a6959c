//! Whether a key's records stay on one partition, where their readers look for them.

use super::stream::Stream;
use crate::engine::rules::review::Review;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::model::TopicRole;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::message;

pub fn check(review: &mut Review, stream: Stream) {
    let Some((old, new)) = stream.added_partitions() else { return };
    // Its owner has more to say of that.
    let has_fixed_count = matches!(
        stream.topic.spec.likely_role(),
        TopicRole::StreamsChangelog
            | TopicRole::StreamsRepartition
            | TopicRole::ConnectConfigs
            | TopicRole::SchemaRegistry
    );
    if has_fixed_count || RetentionPolicy::under(stream.configs).is_none_or(|policy| policy.cleanup == Cleanup::Delete)
    {
        return;
    }
    let message = message!(
        "going from {old} to {new} partitions sends most keys elsewhere. The topic is compacted, so each key's old value stays \
         for ever where it was, beside the new one"
    );
    review
        .warning(stream.topic, Attr::Partitions, Code::RecordsAtRisk, message)
        .help("keep the partitions, or copy the records to a new topic that has more");
}

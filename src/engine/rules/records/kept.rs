//! Whether a record that was written stays. A topic that is destroyed is in `destruction`.

use super::stream::Stream;
use crate::engine::consequences;
use crate::engine::rules::review::Review;
use crate::knowledge::capacity::disk::GROWTH_DAYS;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::{
    CLEANUP_POLICY, EffectiveConfig, SEGMENT_BYTES, SetBy, TopicRole, UNCLEAN_ELECTION, default_config,
};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::rough;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{grouped, joined};
use crate::vocabulary::units::{Bytes, Day, Duration};

/// A segment takes two of the 65,530 memory maps that Linux gives a process by default.
const MOST_SEGMENTS_ON_A_BROKER: f64 = 32_765.0;
/// How long a compacted topic keeps what compaction would remove, and who needs that.
const COMPACTION_DELAYS: [(&str, &str); 2] =
    [("min.compaction.lag.ms", "a key's earlier values"), ("delete.retention.ms", "that a key was deleted")];

pub fn check_topic(review: &mut Review, stream: Stream) {
    check_deletion(review, stream);
    check_compaction_delays(review, stream);
    check_unclean_election(review, stream);
    check_segment_count(review, stream);
}

fn check_deletion(review: &mut Review, stream: Stream) {
    let Some(baseline) = review.baseline else { return };
    let Some(change) = baseline.change(stream.topic.address) else { return };
    let Some(deletion) = consequences::deletion(change, baseline.index, review.index) else { return };
    let edit = joined(retention_edits(deletion.old, deletion.new), ", ");
    let is_inherited = stream.earlier.is_some_and(|earlier| earlier.topic.configs == stream.topic.spec.configs);
    let cause =
        if is_inherited { message!("its cluster's defaults make the topic") } else { message!("the topic will") };
    let message = message!("{} keep less ({edit}), so {}", cause, consequences::describe_deletion(deletion));
    review
        .harm(stream.topic, Attr::Configs, Code::DataLoss, message, edit)
        .help(message!("keep the earlier values in the topic's {}", Attr::Configs));
}

/// `retention.ms 7d -> 1d`, for each setting that differs.
fn retention_edits(old: RetentionPolicy, new: RetentionPolicy) -> Vec<String> {
    let settings = |policy: RetentionPolicy| {
        let unlimited = || "unlimited".to_owned();
        let time = |millis: u64| Duration::from_micros(millis.saturating_mul(1_000)).to_string();
        [
            (CLEANUP_POLICY, policy.cleanup.to_string()),
            ("retention.ms", policy.total.millis.map_or_else(unlimited, time)),
            (
                "retention.bytes",
                policy.total.bytes.map_or_else(unlimited, |bytes| Bytes::saturating(bytes).to_string()),
            ),
            ("remote.storage.enable", policy.local.is_some().to_string()),
        ]
    };
    let pairs = settings(old).into_iter().zip(settings(new)).filter(|(old, new)| old != new);
    pairs.map(|((key, old), (_, new))| format!("{key} {old} -> {new}")).collect()
}

fn check_compaction_delays(review: &mut Review, stream: Stream) {
    for (key, what) in COMPACTION_DELAYS {
        if let Some((_, millis)) = stream.lowered(key)
            && RetentionPolicy::under(stream.configs).is_some_and(|policy| policy.cleanup != Cleanup::Delete)
        {
            let message = message!(
                "by the lower {key}, a reader that is over {} ms behind may never see {what}",
                grouped(millis)
            );
            review
                .warning(stream.topic, Attr::Configs, Code::RecordsAtRisk, message)
                .key(key)
                .help(format!("keep {key} above the longest that a reader may lag"));
        }
    }
}

fn check_unclean_election(review: &mut Review, stream: Stream) {
    let is_turned_on =
        |config: EffectiveConfig| config.origin != SetBy::Service && config.value.eq_ignore_ascii_case("true");
    // Express refuses it, which is finding enough.
    let is_refused = stream.configs.cluster.service.is_express();
    if is_refused || !stream.configs.get(UNCLEAN_ELECTION).is_some_and(is_turned_on) {
        return;
    }
    let is_the_services_way = default_config(&stream.configs.cluster.service, UNCLEAN_ELECTION) == Some("true");
    let was_off = stream.earlier.is_some_and(|earlier| earlier.is_on(UNCLEAN_ELECTION) == Some(false));
    if was_off || !is_the_services_way {
        let message = message!(
            "with {UNCLEAN_ELECTION}, a replica that is behind may become leader, and the records that it lacks are then lost"
        );
        review
            .warning(stream.topic, Attr::Configs, Code::RecordsAtRisk, message)
            .key(UNCLEAN_ELECTION)
            .help("turn it off, unless being available matters more than those records");
    }
}

fn check_segment_count(review: &mut Review, stream: Stream) {
    if !stream.configs.is_chosen("segment.ms") && !stream.configs.is_chosen(SEGMENT_BYTES) {
        return;
    }
    let Some(segments) = segments_on_a_broker(stream).filter(|&count| count > MOST_SEGMENTS_ON_A_BROKER) else {
        return;
    };
    let message = message!(
        "its segments are so small that a broker will keep ~{} of them. Past ~{} it runs out of memory maps, and stops",
        rough(segments),
        rough(MOST_SEGMENTS_ON_A_BROKER)
    );
    review
        .warning(stream.topic, Attr::Configs, Code::RecordsAtRisk, message)
        .key("segments")
        .magnitude(segments)
        .help("raise segment.ms or segment.bytes");
}

/// For a topic that is written to all the time. Compaction merges small segments, and Streams purges its own.
fn segments_on_a_broker(stream: Stream) -> Option<f64> {
    let policy = RetentionPolicy::under(stream.configs).filter(|policy| policy.cleanup == Cleanup::Delete)?;
    let shape =
        stream.topic.spec.shape().filter(|_| stream.topic.spec.likely_role() != TopicRole::StreamsRepartition)?;
    let on_disk = policy.local.unwrap_or(policy.total);
    let rate = stream
        .traffic
        .map(|traffic| mean_produce(traffic).get() as f64 / f64::from(shape.partitions.max(1)))
        .filter(|&rate| rate > 0.0);

    let seconds_for = |bytes: Option<u64>| bytes.zip(rate).map_or(f64::INFINITY, |(bytes, rate)| bytes as f64 / rate);
    let by_time = on_disk.millis.map_or(GROWTH_DAYS as f64 * Day::SECONDS, |millis| millis as f64 / 1_000.0);
    let seconds_kept = by_time.min(seconds_for(on_disk.bytes));
    let seconds_per_segment = (policy.segment.millis?.max(1) as f64 / 1_000.0).min(seconds_for(policy.segment.bytes));
    let replicas = (shape.replicas() as f64 / f64::from(stream.brokers.max(shape.factor).max(1))).ceil();
    Some(replicas * seconds_kept / seconds_per_segment)
}

/// A queue is judged through the mappings that read it.
pub fn check_queues(review: &mut Review) {
    for esm in review.esms() {
        let old = review.earlier_esm(esm.address).and_then(|earlier| earlier.spec.message_retention);
        if let Some((old, new)) = old.zip(esm.spec.message_retention).filter(|(old, new)| new < old) {
            const SETTING: Attr = Attr::MessageRetention;
            let message = message!(
                "its queue's {} falls from {} to {}, which deletes the older messages that are waiting",
                SETTING,
                old,
                new
            );
            review
                .harm(esm, SETTING, Code::DataLoss, message, format!("{} {old} -> {new}", SETTING.name()))
                .help("keep the retention, or let the queue run empty first");
        }
    }
}

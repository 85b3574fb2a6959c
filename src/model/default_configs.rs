//! The values that topic configs have when neither the topic nor its brokers set them.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::cluster::{Host, Service};

const NO_LIMIT: &str = "9223372036854775807";
pub const CLEANUP_POLICY: &str = "cleanup.policy";
pub const SEGMENT_BYTES: &str = "segment.bytes";
pub const MIN_ISR: &str = "min.insync.replicas";
pub const MAX_MESSAGE_BYTES: &str = "max.message.bytes";
pub const UNCLEAN_ELECTION: &str = "unclean.leader.election.enable";

/// As of Kafka 3.9.
const KAFKA: [(&str, &str); 34] = [
    ("cleanup.policy", "delete"),
    ("compression.gzip.level", "-1"),
    ("compression.lz4.level", "9"),
    ("compression.type", "producer"),
    ("compression.zstd.level", "3"),
    ("delete.retention.ms", "86400000"),
    ("file.delete.delay.ms", "60000"),
    ("flush.messages", NO_LIMIT),
    ("flush.ms", NO_LIMIT),
    ("index.interval.bytes", "4096"),
    ("local.retention.bytes", "-2"),
    ("local.retention.ms", "-2"),
    ("max.compaction.lag.ms", NO_LIMIT),
    (MAX_MESSAGE_BYTES, "1048588"),
    ("message.downconversion.enable", "true"),
    ("message.format.version", "3.0-IV1"),
    ("message.timestamp.after.max.ms", NO_LIMIT),
    ("message.timestamp.before.max.ms", NO_LIMIT),
    ("message.timestamp.difference.max.ms", NO_LIMIT),
    ("message.timestamp.type", "CreateTime"),
    ("min.cleanable.dirty.ratio", "0.5"),
    ("min.compaction.lag.ms", "0"),
    (MIN_ISR, "1"),
    ("preallocate", "false"),
    ("remote.log.copy.disable", "false"),
    ("remote.log.delete.on.disable", "false"),
    ("remote.storage.enable", "false"),
    ("retention.bytes", "-1"),
    ("retention.ms", "604800000"),
    ("segment.bytes", "1073741824"),
    ("segment.index.bytes", "10485760"),
    ("segment.jitter.ms", "0"),
    ("segment.ms", "604800000"),
    (UNCLEAN_ELECTION, "false"),
];

pub fn keys<'a>() -> impl Iterator<Item = &'a str> {
    KAFKA.iter().map(|&(key, _)| key)
}

pub fn of_kafka(key: &str) -> Option<&'static str> {
    static BY_KEY: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| KAFKA.into_iter().collect());
    BY_KEY.get(key).copied()
}

/// What a topic has on a cluster that nobody has configured. `None` if that isn't known.
pub fn of_service(service: &Service, key: &str) -> Option<&'static str> {
    let is_tiered = matches!(service, Service::Msk(msk) if msk.tiered_storage == Some(true));
    match (key, service) {
        (MIN_ISR, Service::Msk(msk)) => Some(if msk.zone_count() < 3 { "1" } else { "2" }),
        (MIN_ISR, _) => match service.host() {
            Host::Google => Some("2"),
            // It depends on the number of zones.
            Host::Msk => None,
            Host::Elsewhere => of_kafka(key),
        },
        (UNCLEAN_ELECTION, Service::Msk(msk)) if !msk.is_express() && !is_tiered => Some("true"),
        (SEGMENT_BYTES, _) if is_tiered => Some("134217728"),
        ("retention.bytes", _) if service.is_serverless() => Some("268435456000"),
        (MAX_MESSAGE_BYTES, _) if service.is_serverless() => Some("8388608"),
        (MAX_MESSAGE_BYTES, _) if service.host() == Host::Google => Some("10485760"),
        _ => of_kafka(key),
    }
}

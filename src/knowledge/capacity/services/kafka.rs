//! Apache Kafka itself.

pub const MAX_TOPIC_NAME_LENGTH: usize = 249;
/// Kafka names none, so self-managed brokers get the one that AWS advises.
pub const DISK_THRESHOLD_PERCENT: u32 = 85;
/// From this version on, a `min.insync.replicas` above the replication factor counts as the factor.
pub const CAPS_MIN_ISR_SINCE: [u32; 2] = [3, 7];
/// The least `segment.bytes` from Kafka 4 on.
pub const KAFKA_4_MIN_SEGMENT_BYTES: i64 = 1 << 20;
/// The topic configs that Kafka 4 no longer has.
pub const REMOVED_IN_KAFKA_4: [&str; 3] =
    ["message.downconversion.enable", "message.format.version", "message.timestamp.difference.max.ms"];
/// KRaft's own log. No topic can have its name.
pub const METADATA_TOPIC: &str = "__cluster_metadata";
/// Kafka creates it when the first consumer group appears.
pub const OFFSETS_TOPIC: &str = "__consumer_offsets";

/// The values that a topic config takes.
#[derive(Clone, Copy)]
pub enum ValidValues {
    Any,
    Boolean,
    Fraction,
    /// From a minimum to a maximum, both included.
    Integer(i64, i64),
    /// From 1 to 9, or −1 for gzip's default.
    GzipLevel,
    /// A release of Kafka, such as `2.8` or `3.0-IV1`.
    FormatVersion,
    /// `*`, or a list of `PARTITION:BROKER`.
    Replicas,
    OneOf(&'static [&'static str]),
    /// A list, separated by commas. It may be empty.
    SomeOf(&'static [&'static str]),
}

const INT: i64 = i32::MAX as i64;
const LONG: i64 = i64::MAX;

pub const TOPIC_CONFIGS: [(&str, ValidValues); 36] = [
    ("cleanup.policy", ValidValues::SomeOf(&["compact", "delete"])),
    ("compression.gzip.level", ValidValues::GzipLevel),
    ("compression.lz4.level", ValidValues::Integer(1, 17)),
    ("compression.type", ValidValues::OneOf(&["uncompressed", "zstd", "lz4", "snappy", "gzip", "producer"])),
    ("compression.zstd.level", ValidValues::Integer(-131_072, 22)),
    ("delete.retention.ms", ValidValues::Integer(0, LONG)),
    ("file.delete.delay.ms", ValidValues::Integer(0, LONG)),
    ("flush.messages", ValidValues::Integer(1, LONG)),
    ("flush.ms", ValidValues::Integer(0, LONG)),
    ("follower.replication.throttled.replicas", ValidValues::Replicas),
    ("index.interval.bytes", ValidValues::Integer(0, INT)),
    ("leader.replication.throttled.replicas", ValidValues::Replicas),
    ("local.retention.bytes", ValidValues::Integer(-2, LONG)),
    ("local.retention.ms", ValidValues::Integer(-2, LONG)),
    ("max.compaction.lag.ms", ValidValues::Integer(1, LONG)),
    ("max.message.bytes", ValidValues::Integer(0, INT)),
    ("message.downconversion.enable", ValidValues::Boolean),
    ("message.format.version", ValidValues::FormatVersion),
    ("message.timestamp.after.max.ms", ValidValues::Integer(0, LONG)),
    ("message.timestamp.before.max.ms", ValidValues::Integer(0, LONG)),
    ("message.timestamp.difference.max.ms", ValidValues::Integer(0, LONG)),
    ("message.timestamp.type", ValidValues::OneOf(&["CreateTime", "LogAppendTime"])),
    ("min.cleanable.dirty.ratio", ValidValues::Fraction),
    ("min.compaction.lag.ms", ValidValues::Integer(0, LONG)),
    ("min.insync.replicas", ValidValues::Integer(1, INT)),
    ("preallocate", ValidValues::Boolean),
    ("remote.log.copy.disable", ValidValues::Boolean),
    ("remote.log.delete.on.disable", ValidValues::Boolean),
    ("remote.storage.enable", ValidValues::Boolean),
    ("retention.bytes", ValidValues::Integer(i64::MIN, LONG)),
    ("retention.ms", ValidValues::Integer(-1, LONG)),
    ("segment.bytes", ValidValues::Integer(14, INT)),
    ("segment.index.bytes", ValidValues::Integer(4, INT)),
    ("segment.jitter.ms", ValidValues::Integer(0, LONG)),
    ("segment.ms", ValidValues::Integer(1, LONG)),
    ("unclean.leader.election.enable", ValidValues::Boolean),
];

/// Configs of brokers, each with the topic config that overrides it. Others differ only by a leading `log.`.
const BROKER_CONFIGS: [(&str, &str); 16] = [
    ("log.cleaner.delete.retention.ms", "delete.retention.ms"),
    ("log.cleaner.max.compaction.lag.ms", "max.compaction.lag.ms"),
    ("log.cleaner.min.cleanable.ratio", "min.cleanable.dirty.ratio"),
    ("log.cleaner.min.compaction.lag.ms", "min.compaction.lag.ms"),
    ("log.flush.interval.messages", "flush.messages"),
    ("log.flush.interval.ms", "flush.ms"),
    ("log.index.size.max.bytes", "segment.index.bytes"),
    ("log.retention.hours", "retention.ms"),
    ("log.retention.minutes", "retention.ms"),
    ("log.roll.hours", "segment.ms"),
    ("log.roll.jitter.hours", "segment.jitter.ms"),
    ("log.roll.jitter.ms", "segment.jitter.ms"),
    ("log.roll.ms", "segment.ms"),
    ("log.segment.delete.delay.ms", "file.delete.delay.ms"),
    ("message.max.bytes", "max.message.bytes"),
    ("remote.log.storage.system.enable", "remote.storage.enable"),
];

/// The configs that have one name on brokers and on topics.
const SHARED_CONFIGS: [&str; 6] = [
    "compression.gzip.level",
    "compression.lz4.level",
    "compression.type",
    "compression.zstd.level",
    "min.insync.replicas",
    "unclean.leader.election.enable",
];

/// `None` if Apache Kafka has no such topic config.
pub fn values_of(key: &str) -> Option<ValidValues> {
    TOPIC_CONFIGS.iter().find(|(known, _)| *known == key).map(|&(_, valid)| valid)
}

/// The topic config that overrides a config of brokers.
pub fn topic_config_for(broker_key: &str) -> Option<&'static str> {
    if let Some((_, renamed)) = BROKER_CONFIGS.into_iter().find(|(of_brokers, _)| *of_brokers == broker_key) {
        return Some(renamed);
    }
    match broker_key.strip_prefix("log.") {
        Some(unprefixed) => TOPIC_CONFIGS.into_iter().map(|(known, _)| known).find(|known| *known == unprefixed),
        None => SHARED_CONFIGS.into_iter().find(|shared| *shared == broker_key),
    }
}

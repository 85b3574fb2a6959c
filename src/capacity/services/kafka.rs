//! Apache Kafka itself.

pub const MAX_TOPIC_NAME_LENGTH: usize = 249;
pub const DEFAULT_RETENTION_MS: i64 = 604_800_000;
/// The least `segment.bytes` from Kafka 4 on.
pub const KAFKA_4_SEGMENT_BYTES: i64 = 1 << 20;

/// The values that a topic config takes.
#[derive(Clone, Copy)]
pub enum Values {
    Any,
    Boolean,
    Fraction,
    Integer(i64, i64),
    OneOf(&'static [&'static str]),
    SomeOf(&'static [&'static str]),
}

const INT: i64 = i32::MAX as i64;
const LONG: i64 = i64::MAX;

pub const TOPIC_CONFIGS: [(&str, Values); 36] = [
    ("cleanup.policy", Values::SomeOf(&["compact", "delete"])),
    ("compression.gzip.level", Values::Integer(-1, 9)),
    ("compression.lz4.level", Values::Integer(1, 17)),
    ("compression.type", Values::OneOf(&["uncompressed", "zstd", "lz4", "snappy", "gzip", "producer"])),
    ("compression.zstd.level", Values::Integer(-131_072, 22)),
    ("delete.retention.ms", Values::Integer(0, LONG)),
    ("file.delete.delay.ms", Values::Integer(0, LONG)),
    ("flush.messages", Values::Integer(1, LONG)),
    ("flush.ms", Values::Integer(0, LONG)),
    ("follower.replication.throttled.replicas", Values::Any),
    ("index.interval.bytes", Values::Integer(0, INT)),
    ("leader.replication.throttled.replicas", Values::Any),
    ("local.retention.bytes", Values::Integer(-2, LONG)),
    ("local.retention.ms", Values::Integer(-2, LONG)),
    ("max.compaction.lag.ms", Values::Integer(1, LONG)),
    ("max.message.bytes", Values::Integer(0, INT)),
    ("message.downconversion.enable", Values::Boolean),
    ("message.format.version", Values::Any),
    ("message.timestamp.after.max.ms", Values::Integer(0, LONG)),
    ("message.timestamp.before.max.ms", Values::Integer(0, LONG)),
    ("message.timestamp.difference.max.ms", Values::Integer(0, LONG)),
    ("message.timestamp.type", Values::OneOf(&["CreateTime", "LogAppendTime"])),
    ("min.cleanable.dirty.ratio", Values::Fraction),
    ("min.compaction.lag.ms", Values::Integer(0, LONG)),
    ("min.insync.replicas", Values::Integer(1, INT)),
    ("preallocate", Values::Boolean),
    ("remote.log.copy.disable", Values::Boolean),
    ("remote.log.delete.on.disable", Values::Boolean),
    ("remote.storage.enable", Values::Boolean),
    ("retention.bytes", Values::Integer(i64::MIN, LONG)),
    ("retention.ms", Values::Integer(-1, LONG)),
    ("segment.bytes", Values::Integer(14, INT)),
    ("segment.index.bytes", Values::Integer(4, INT)),
    ("segment.jitter.ms", Values::Integer(0, LONG)),
    ("segment.ms", Values::Integer(1, LONG)),
    ("unclean.leader.election.enable", Values::Boolean),
];

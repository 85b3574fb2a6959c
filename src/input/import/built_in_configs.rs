//! The values that topic configs have when neither the topic nor its brokers set them.

use crate::model::{MIN_ISR, Service, is_same_config_value};

const NO_LIMIT: &str = "9223372036854775807";
const UNCLEAN_ELECTION: &str = "unclean.leader.election.enable";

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
    ("max.message.bytes", "1048588"),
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

pub fn kafkas_default(key: &str) -> Option<&'static str> {
    KAFKA.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
}

/// Whether a topic has this value on a cluster of `service` that nobody has configured.
pub fn is_built_in(service: &Service, key: &str, value: &str) -> bool {
    let default = match (key, service) {
        (MIN_ISR, _) => service.default_min_isr().map(|minimum| minimum.to_string()),
        (UNCLEAN_ELECTION, Service::Msk(msk)) => {
            let is_allowed = !msk.is_express() && msk.tiered_storage != Some(true);
            Some(is_allowed.to_string())
        }
        _ => kafkas_default(key).map(str::to_owned),
    };
    is_same_config_value(&default.unwrap_or_default(), value)
}

/// Brokers may set these under another name, such as `log.retention.hours`, and then Kafka reports them as built in.
pub fn may_be_set_unseen(key: &str) -> bool {
    matches!(key, "retention.ms" | "segment.ms" | "segment.jitter.ms" | "flush.ms")
}

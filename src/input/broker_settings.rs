//! The brokers' settings in an MSK configuration.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::knowledge::capacity::services::kafka;
use crate::vocabulary::order::{IntoMap, Order};

#[derive(Default)]
pub struct BrokerSettings<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> BrokerSettings<'a> {
    /// From Java's properties, in which the last of a key counts.
    pub fn parse(properties: &'a str) -> Self {
        let lines = properties.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
        let entries = lines.filter_map(|line| line.split_once(['=', ':', ' ', '\t']));
        Self(entries.map(|(key, value)| (key, value.trim_start_matches(['=', ':', ' ', '\t']))).into_map())
    }

    /// Under the names that they have on a topic.
    pub fn topic_defaults(&self) -> BTreeMap<String, String> {
        let mut defaults: Vec<_> = self.0.iter().filter_map(|(key, value)| TopicDefault::new(key, value)).collect();
        // Kafka takes the finest unit that is set, so that comes last.
        defaults.order_by_key(|default| Reverse(default.millis_per_unit));
        defaults.into_iter().map(|default| (default.key.to_owned(), default.value)).into_map()
    }

    pub fn default_replication_factor(&self) -> Option<u32> {
        self.0.get("default.replication.factor")?.parse().ok()
    }
}

/// A setting of the brokers that a topic can override.
struct TopicDefault {
    key: &'static str,
    value: String,
    millis_per_unit: i64,
}

impl TopicDefault {
    fn new(broker_key: &str, value: &str) -> Option<Self> {
        // That one turns tiering on for the cluster, and for no topic.
        let key = kafka::topic_config_for(broker_key).filter(|key| *key != "remote.storage.enable")?;
        let millis_per_unit = match broker_key.rsplit('.').next() {
            Some("hours") => 3_600_000,
            Some("minutes") => 60_000,
            _ => 1,
        };
        let value = match value.parse::<i64>() {
            // Any negative retention means for ever.
            Ok(..0) if key == "retention.ms" => "-1".to_owned(),
            Ok(number) => number.checked_mul(millis_per_unit)?.to_string(),
            Err(_) => value.to_owned(),
        };
        Some(Self { key, value, millis_per_unit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defaults(properties: &str) -> Vec<String> {
        BrokerSettings::parse(properties).topic_defaults().iter().map(|(key, value)| format!("{key}={value}")).collect()
    }

    #[test]
    fn retention_is_in_the_finest_unit_that_is_set() {
        assert_eq!(defaults("log.retention.hours = 2"), ["retention.ms=7200000"]);
        assert_eq!(defaults("log.retention.hours=-1"), ["retention.ms=-1"]);
        assert_eq!(defaults("log.retention.minutes: 1\r\nlog.retention.hours=2"), ["retention.ms=60000"]);
        assert_eq!(defaults("log.retention.ms 5\nlog.retention.minutes=1"), ["retention.ms=5"]);
    }

    #[test]
    fn a_default_gets_the_name_that_it_has_on_a_topic() {
        let properties =
            "log.roll.hours=1\nmessage.max.bytes=9\nlog.cleaner.delete.retention.ms=7\ncompression.type=lz4";
        let expected = ["compression.type=lz4", "delete.retention.ms=7", "max.message.bytes=9", "segment.ms=3600000"];
        assert_eq!(defaults(properties), expected);
        assert_eq!(defaults("log.retention.ms=-5\nretention.bytes=1"), ["retention.ms=-1"]);
    }

    #[test]
    fn comments_and_other_keys_are_no_defaults() {
        let properties = "# min.insync.replicas=3\nnum.io.threads=8\n  min.insync.replicas=1\nmin.insync.replicas=2\n";
        assert_eq!(defaults(properties), ["min.insync.replicas=2"]);
    }
}

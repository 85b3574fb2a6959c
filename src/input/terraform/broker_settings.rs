//! The brokers' settings in the `aws_msk_configuration` of a cluster.

use std::collections::BTreeMap;

use super::instance::Type;
use super::reader::Reader;
use crate::model::Withheld;
use crate::vocabulary::order::IntoMap;

const SETTING: &str = "topic_defaults";

/// The brokers' keys that are defaults of a topic's, where the checks read that.
const TOPIC_KEYS: [(&str, &str); 7] = [
    ("log.cleanup.policy", "cleanup.policy"),
    ("log.local.retention.bytes", "local.retention.bytes"),
    ("log.local.retention.ms", "local.retention.ms"),
    ("log.retention.bytes", "retention.bytes"),
    ("log.retention.ms", "retention.ms"),
    ("log.segment.bytes", "segment.bytes"),
    ("min.insync.replicas", "min.insync.replicas"),
];

/// Kafka takes the finest unit that is set.
const RETENTION_UNITS: [(&str, i64); 2] = [("log.retention.minutes", 60_000), ("log.retention.hours", 3_600_000)];

#[derive(Default)]
pub struct BrokerSettings<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> BrokerSettings<'a> {
    /// `None` if the cluster has no configuration, or the plan doesn't hold the revision that it uses.
    pub fn of(reader: &mut Reader<'_, 'a>) -> Option<Self> {
        let configurations = reader.named_at("configuration_info.arn", Type::MskConfiguration);
        let (&configuration, others) = configurations.split_first()?;
        let values = configuration.values(reader.side)?;
        let is_ambiguous = !others.is_empty() && reader.values.is_unknown("configuration_info.arn");
        let revision = reader.values.at("configuration_info.revision");
        let is_first_of_new = values.is_unknown("arn") && revision.integer("") == Some(1);
        if is_ambiguous || (revision != values.at("latest_revision") && !is_first_of_new) {
            return None;
        }
        reader.locate_on(SETTING, configuration);
        let path = reader.path(SETTING);
        if let Some(reason @ (Withheld::Unknown | Withheld::Sensitive)) = values.why_withheld(path) {
            reader.origin.withheld.push((SETTING, reason));
        }
        Some(Self::parse(values.known(path)?))
    }

    /// From Java's properties, in which the last of a key counts.
    fn parse(properties: &'a str) -> Self {
        let lines = properties.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']));
        let entries = lines.filter_map(|line| line.split_once(['=', ':', ' ', '\t']));
        Self(entries.map(|(key, value)| (key, value.trim_start_matches(['=', ':', ' ', '\t']))).into_map())
    }

    pub fn topic_defaults(&self) -> BTreeMap<String, String> {
        let mut defaults = BTreeMap::new();
        if let Some(millis) = RETENTION_UNITS.iter().find_map(|&(key, unit)| self.retention_millis(key, unit)) {
            defaults.insert("retention.ms".to_owned(), millis.to_string());
        }
        for (broker_key, topic_key) in TOPIC_KEYS {
            if let Some(&value) = self.0.get(broker_key) {
                defaults.insert(topic_key.to_owned(), value.to_owned());
            }
        }
        defaults
    }

    /// Any negative number means for ever.
    fn retention_millis(&self, key: &str, unit: i64) -> Option<i64> {
        Some(self.0.get(key)?.parse::<i64>().ok()?.checked_mul(unit)?.max(-1))
    }

    pub fn default_replication_factor(&self) -> Option<u32> {
        self.0.get("default.replication.factor")?.parse().ok()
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
    fn comments_and_other_keys_are_no_defaults() {
        let properties = "# min.insync.replicas=3\nnum.io.threads=8\n  min.insync.replicas=1\nmin.insync.replicas=2\n";
        assert_eq!(defaults(properties), ["min.insync.replicas=2"]);
    }
}

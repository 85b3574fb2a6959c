//! The brokers' settings in the `aws_msk_configuration` of a cluster.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::instance::{Instance, Side, Type};
use super::reader::Reader;
use super::value::Value;
use crate::knowledge::capacity::services::kafka;
use crate::model::{Action, ConfigurationRevision, Text, Withheld};
use crate::vocabulary::order::{IntoMap, Order};

const SETTING: &str = "topic_defaults";
const BLOCK: &str = "configuration_info";
pub const ARN: &str = "configuration_info.arn";
pub const REVISION: &str = "configuration_info.revision";
const LATEST: &str = "latest_revision";
const PROPERTIES: &str = "server_properties";

#[derive(Default)]
pub struct BrokerSettings<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> BrokerSettings<'a> {
    /// `None` if the plan doesn't hold the revision that the cluster uses, or it has no configuration on either side.
    pub fn of(reader: &mut Reader<'_, 'a>) -> Option<Self> {
        if reader.values.at(BLOCK).is_unset() {
            let mut sides = Side::BOTH.into_iter().filter_map(|side| reader.instance.values(side));
            return sides.any(|values| !values.at(BLOCK).is_unset()).then(Self::default);
        }
        let configuration = configuration_of(reader);
        let takes_new_revision = configuration.is_some_and(|it| takes_new_revision(reader, it));
        reader.origin.provider.configuration = Some(ConfigurationRevision {
            arn: reader.values.required_text(ARN),
            revision: if takes_new_revision { Text::UNKNOWN } else { reader.values.required_text(REVISION) },
        });

        let configuration = configuration?;
        let values = if takes_new_revision {
            configuration.values(Side::After)
        } else {
            existing_revision(reader, configuration)
        }?;
        reader.locate_on(SETTING, configuration);
        if let Some(reason @ (Withheld::Unknown | Withheld::Sensitive)) = values.why_withheld(PROPERTIES) {
            reader.origin.withheld.push((SETTING, reason));
        }
        match values.at(PROPERTIES) {
            Value::String(properties) => Some(Self::parse(properties)),
            _ => None,
        }
    }

    /// From Java's properties, in which the last of a key counts.
    fn parse(properties: &'a str) -> Self {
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

/// The one configuration that a cluster names. A data source may be behind the resource, so that comes first.
fn configuration_of<'a>(reader: &Reader<'_, 'a>) -> Option<&'a Instance> {
    let candidates = reader.named_at(ARN, Type::MskConfiguration);
    if candidates.len() > 1 && reader.values.is_unknown(ARN) {
        return None;
    }
    candidates.into_iter().max_by_key(|configuration| configuration.is_managed)
}

/// The change makes a revision of the configuration, and the cluster goes on to that.
fn takes_new_revision(reader: &Reader, configuration: &Instance) -> bool {
    let [before, after] = Side::BOTH.map(|side| configuration.values(side));
    let (Side::After, Some(after)) = (reader.side, after) else { return false };
    let next = match (configuration.action, before) {
        (Some(Action::Create | Action::Replace), _) => Some(1),
        (_, Some(before)) if after.is_unknown(LATEST) || before.at(PROPERTIES) != after.at(PROPERTIES) => {
            before.integer(LATEST).map(|latest| latest.saturating_add(1))
        }
        _ => return false,
    };
    // Terraform may not see that the revision will change, and then moves the cluster only in its next run.
    let follows_latest = reader.follow(REVISION).mentions.iter().any(|mention| mention.attribute == LATEST);
    follows_latest || reader.values.is_unknown(REVISION) || reader.values.integer(REVISION) == next
}

/// A plan holds only the properties of the latest revision.
fn existing_revision<'a>(reader: &Reader, configuration: &'a Instance) -> Option<&'a Value> {
    let mut sides = Side::BOTH.into_iter().filter_map(|side| configuration.values(side));
    sides.find(|values| values.at(LATEST) == reader.values.at(REVISION))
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

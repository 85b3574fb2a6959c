//! What a topic may be like when a step on it begins.

use std::fmt::{self, Display};

use super::value::{Expected, Value};
use crate::engine::steps::step::ConfigEdit;
use crate::engine::steps::target::Target;
use crate::model::{CLEANUP_POLICY, MAX_MESSAGE_BYTES, MIN_ISR, Text, Topic, kafkas_default};

/// Kafka refuses 10,000 new partitions in one request.
pub const PARTITIONS_AT_ONCE: u32 = 5_000;

const RETENTION: [&str; 2] = ["retention.ms", "retention.bytes"];
/// The configs that lose or refuse records when they fall. Below 0 there is no limit.
const LIMITS: [&str; 5] =
    ["retention.ms", "retention.bytes", "delete.retention.ms", "min.compaction.lag.ms", MAX_MESSAGE_BYTES];

#[derive(Clone, PartialEq)]
pub enum TopicSetting {
    Id,
    Partitions,
    Factor,
    /// The replicas of one partition.
    Partition(usize),
    /// The names of its own configs.
    ConfigNames,
    /// Whether it is the topic's own or the brokers'.
    InForce(String),
    Own(String),
    /// What the topic gets once it has no value of its own.
    BrokersDefault(String),
}

impl Display for TopicSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id => f.write_str("id"),
            Self::Partitions => f.write_str("partitions"),
            Self::Factor => f.write_str("replication_factor"),
            Self::Partition(number) => write!(f, "partition {number}"),
            Self::ConfigNames => f.write_str("configs"),
            Self::InForce(key) | Self::BrokersDefault(key) => f.write_str(key),
            Self::Own(key) => write!(f, "its own {key}"),
        }
    }
}

type Rows = Vec<Expected<TopicSetting>>;

pub fn created(topic: &Topic, is_placed: bool) -> Rows {
    let spec = &topic.spec;
    let total = spec.partitions.unwrap_or(1);
    let mut rows =
        vec![Expected::change(TopicSetting::Partitions, Value::Absent, Value::of(total)).or(stages(0, total))];
    rows.extend(Expected::creation(TopicSetting::Factor, Value::or_unknown(spec.replication_factor)));
    let configs = spec.configs.entries();
    rows.extend(Expected::creation(TopicSetting::ConfigNames, Value::list(configs.keys())));
    for (key, value) in configs {
        rows.extend(Expected::creation(TopicSetting::InForce(key.clone()), Value::of_text(value)));
    }
    if is_placed {
        rows.extend(placed(topic, 0, &Value::Absent));
    }
    rows
}

pub fn grown(topic: &Topic, existing: u32, is_placed: bool) -> Rows {
    let total = topic.spec.partitions.unwrap_or(existing);
    let before = Value::or_unknown(Some(existing).filter(|&count| count > 0));
    let count = Expected::change(TopicSetting::Partitions, before, Value::of(total));
    let mut rows = vec![count.or(stages(existing, total)).if_unknown([Value::up_to(total)])];
    if is_placed {
        rows.extend(placed(topic, existing, &Value::Unset));
    }
    rows
}

/// The counts of partitions at which the script may have been stopped.
fn stages(existing: u32, total: u32) -> impl Iterator<Item = Value> {
    (existing..total).step_by(PARTITIONS_AT_ONCE as usize).skip(1).map(Value::of)
}

fn placed<'a>(topic: &'a Topic, first: u32, before: &'a Value) -> impl Iterator<Item = Expected<TopicSetting>> {
    topic.layout.iter().enumerate().skip(first as usize).map(|(number, partition)| {
        let row = Expected::change(TopicSetting::Partition(number), before.clone(), Value::list(&partition.replicas));
        row.or((number >= PARTITIONS_AT_ONCE as usize).then_some(Value::Unset))
    })
}

pub fn deleted(on: Target, topic: &Topic, successor: Option<&Topic>) -> Rows {
    if let Some(id) = on.id_of(topic) {
        return vec![Expected::deletion_by_id(TopicSetting::Id, id)];
    }
    let row = |setting, of: fn(&Topic) -> Option<u32>| {
        Expected::deletion(setting, Value::or_unknown(of(topic)), successor.map(|new| Value::or_unknown(of(new))))
    };
    vec![
        row(TopicSetting::Partitions, |it| it.spec.partitions),
        row(TopicSetting::Factor, |it| it.spec.replication_factor),
    ]
}

pub fn configured<'k>(edit: ConfigEdit, keys: impl IntoIterator<Item = &'k str>) -> Rows {
    let keys: Vec<&str> = keys.into_iter().collect();
    let mut rows: Rows = keys.iter().flat_map(|key| edit.rows(key)).collect();
    // A policy that starts to delete does so by the retention in force, although the step doesn't set that.
    if keys.contains(&CLEANUP_POLICY)
        && edit.policy(edit.new).contains("delete")
        && !edit.policy(edit.old).contains("delete")
    {
        for key in RETENTION.into_iter().filter(|key| !keys.contains(key)) {
            let Some(limit) = edit.limit(edit.new, key) else { continue };
            let row = Expected::change(TopicSetting::InForce(key.to_owned()), limit.value(), limit.value());
            rows.push(row.or(limit.or_looser()).or(edit.on.is_on_google().then_some(Value::Unset)));
        }
    }
    rows
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    At(i64),
    Unlimited,
}

impl Limit {
    fn new(config: i64) -> Self {
        if config < 0 { Self::Unlimited } else { Self::At(config) }
    }

    fn value(self) -> Value {
        match self {
            Self::At(limit) => Value::of(limit),
            Self::Unlimited => Value::of(-1),
        }
    }

    fn or_tighter(self) -> Value {
        match self {
            Self::At(limit) => Value::up_to(limit),
            Self::Unlimited => Value::Any,
        }
    }

    fn or_looser(self) -> Vec<Value> {
        let unlimited = Value::Range { least: None, most: Some(-1) };
        match self {
            Self::At(limit) => vec![Value::Range { least: Some(limit), most: None }, unlimited],
            Self::Unlimited => vec![unlimited],
        }
    }
}

impl<'a> ConfigEdit<'a> {
    fn rows(self, key: &str) -> Rows {
        let own = |topic: &Topic| topic.spec.configs.entries().get(key).map(Value::of_text);
        let default = self.known_default(key).map(Value::of);
        let passing = self.lowers_min_isr_to.filter(|_| key == MIN_ISR).map(Value::of);
        let row = |setting: fn(String) -> TopicSetting, before: &Value, after: &Value| {
            let row = Expected::change(setting(key.to_owned()), before.clone(), after.clone());
            row.or(passing.clone()).if_unknown(self.harmless_to_change_from(key))
        };
        // gcloud shows only a topic's own configs, and Google's defaults are the same everywhere.
        let has_own_defaults = !self.on.is_on_google();
        match (own(self.old), own(self.new)) {
            (Some(before), Some(after)) => vec![row(TopicSetting::InForce, &before, &after)],
            (Some(before), None) => {
                let fallback = if has_own_defaults { self.fallback(key) } else { None };
                [row(TopicSetting::Own, &before, &Value::Unset)].into_iter().chain(fallback).collect()
            }
            (None, after) => {
                let own = row(TopicSetting::Own, &Value::Unset, after.as_ref().unwrap_or(&Value::Unset));
                let mut rows = vec![own.or(default.clone())];
                if has_own_defaults && let Some(after) = after {
                    rows.push(row(TopicSetting::InForce, &default.unwrap_or(Value::Unknown), &after));
                    rows.retain(|row| !row.also.contains(&Value::Any));
                }
                rows
            }
        }
    }

    /// The values from which the step takes no more than the plan showed.
    fn harmless_to_change_from(self, key: &str) -> Vec<Value> {
        if key == CLEANUP_POLICY {
            return vec![Value::of(self.policy(self.old)), Value::of("compact,delete")];
        }
        match self.limit(self.old, key).max(self.limit(self.new, key)) {
            Some(limit) => vec![limit.or_tighter()],
            None => vec![Value::Any],
        }
    }

    /// A topic that gives up its own value must get one that keeps as much as the plan assumed, or as it had.
    fn fallback(self, key: &str) -> Option<Expected<TopicSetting>> {
        let (assumed, also) = if key == CLEANUP_POLICY {
            (Value::of(self.policy(self.new)), vec![Value::of(self.policy(self.old))])
        } else {
            let assumed = self.limit(self.new, key).filter(|_| RETENTION.contains(&key))?;
            (assumed.value(), self.limit(self.old, key).unwrap_or(assumed).min(assumed).or_looser())
        };
        let row = Expected::change(TopicSetting::BrokersDefault(key.to_owned()), assumed.clone(), assumed);
        Some(row.or(also).or([Value::Unset, Value::Absent]))
    }

    fn known_default(self, key: &str) -> Option<&'a str> {
        self.on.cluster.spec.topic_defaults.as_ref()?.get(key).map(String::as_str)
    }

    fn assumed(self, topic: &'a Topic, key: &str) -> Option<&'a str> {
        topic.spec.configs.entries().get(key).and_then(Text::known).or(self.known_default(key))
    }

    fn policy(self, topic: &'a Topic) -> &'a str {
        self.assumed(topic, CLEANUP_POLICY).unwrap_or("delete")
    }

    /// As the plan took it to be. `None` for a config that is no limit.
    fn limit(self, topic: &'a Topic, key: &str) -> Option<Limit> {
        let built_in = kafkas_default(key).filter(|_| LIMITS.contains(&key))?;
        let number = |value: &str| value.trim().parse().ok();
        self.assumed(topic, key).and_then(number).or_else(|| number(built_in)).map(Limit::new)
    }
}

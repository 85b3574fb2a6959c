//! The settings of a Lambda event source mapping.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cluster::keep;
use super::settings::is_default;
use super::{Data, Function, Kind, Spec, Traffic};
use crate::address::Address;
use crate::units::{Duration, Timestamp};
use crate::words::words;

words! {
    pub enum StartingPosition {
        Latest = "LATEST",
        TrimHorizon = "TRIM_HORIZON",
        AtTimestamp = "AT_TIMESTAMP",
    }
}

words! {
    /// In a stream each partition has one poller; in a queue pollers share partitions.
    #[derive(Default)]
    pub enum ConsumptionMode {
        #[default]
        Stream = "stream",
        Queue = "queue",
    }
}

words! {
    pub enum RecordFormat {
        Json = "JSON",
        Source = "SOURCE",
    }
}

words! {
    /// The part of a record that is checked against its schema.
    pub enum Validated {
        Key = "KEY",
        Value = "VALUE",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EsmSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub uuid: Option<String>,
    pub function: Function,
    #[serde(flatten)]
    pub source: Source,
    pub enabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub starting_position: Option<StartingPosition>,
    #[serde(skip_serializing_if = "is_default")]
    pub starting_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub consumer_group: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub consumption_mode: ConsumptionMode,
    pub batch_size: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub batching_window: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub filters: Vec<Filter>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_failure: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_retries: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_record_age: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bisect_on_error: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub report_batch_item_failures: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub maximum_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_access: BTreeSet<SourceAccess>,
    #[serde(skip_serializing_if = "is_default")]
    pub schema_registry: Option<SchemaRegistry>,
    /// Absent when on-demand.
    #[serde(skip_serializing_if = "is_default")]
    pub provisioned: Option<Provisioned>,
    /// The function's mean duration.
    #[serde(skip_serializing_if = "is_default")]
    pub duration: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub reserved_concurrency: Option<u32>,
    /// For a source that has no `topic` block to declare it in.
    #[serde(skip_serializing_if = "is_default")]
    pub traffic: Option<Traffic>,
}

// It is flattened into `EsmSpec`, so its variants see only the fields that are left over. Their schemas see them all.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a mapping has an unknown field, or neither a queue nor a cluster and topic")]
pub enum Source {
    Kafka(KafkaSource),
    Queue(QueueSource),
}

impl Source {
    /// Of the topic or the queue.
    pub fn name(&self) -> &str {
        match self {
            Self::Kafka(kafka) => &kafka.topic,
            Self::Queue(queue) => queue.queue.rsplit(':').next().unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(!deny_unknown_fields)]
pub struct KafkaSource {
    pub cluster: Address,
    pub topic: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(!deny_unknown_fields)]
pub struct QueueSource {
    pub queue: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Provisioned {
    pub min_pollers: u32,
    pub max_pollers: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<String>,
}

impl Provisioned {
    pub const DEFAULT_MAX_POLLERS: u32 = 200;

    /// With AWS's defaults for what is left out. An empty name is no group.
    pub fn new(source: &Source, min: Option<u32>, max: Option<u32>, group: Option<String>) -> Self {
        Self {
            min_pollers: min.unwrap_or(if matches!(source, Source::Queue(_)) { 2 } else { 1 }),
            max_pollers: max.unwrap_or(Self::DEFAULT_MAX_POLLERS),
            group: group.filter(|name| !name.is_empty()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceAccess {
    #[serde(rename = "type")]
    pub kind: String,
    pub uri: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SchemaRegistry {
    pub uri: String,
    #[serde(skip_serializing_if = "is_default")]
    pub format: Option<RecordFormat>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub validate: BTreeSet<Validated>,
}

/// An event pattern, in one spelling so that spacing and the order of keys are no change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Filter(String);

impl Filter {
    pub fn new(pattern: &str) -> Self {
        Self(pattern.parse::<Data>().map_or_else(|_| pattern.to_owned(), |parsed| parsed.to_string()))
    }

    pub fn is_well_formed(&self) -> bool {
        self.0.parse::<Data>().is_ok_and(|pattern| pattern.is_object())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl EsmSpec {
    /// With AWS's defaults.
    pub fn new(function: Function, source: Source) -> Self {
        Self {
            uuid: None,
            function,
            batch_size: if matches!(source, Source::Queue(_)) { 10 } else { 100 },
            source,
            enabled: true,
            starting_position: None,
            starting_timestamp: None,
            consumer_group: None,
            consumption_mode: ConsumptionMode::Stream,
            batching_window: None,
            filters: Vec::new(),
            on_failure: None,
            max_retries: None,
            max_record_age: None,
            bisect_on_error: false,
            report_batch_item_failures: false,
            maximum_concurrency: None,
            vpc: None,
            source_access: BTreeSet::new(),
            schema_registry: None,
            provisioned: None,
            duration: None,
            reserved_concurrency: None,
            traffic: None,
        }
    }

    /// Writing a source's default window is the same as leaving it out.
    pub fn set_batching_window(&mut self, window: Option<Duration>) {
        let default_micros = if self.kafka().is_some() { 500_000 } else { 0 };
        self.batching_window = window.filter(|window| window.in_micros() != default_micros);
    }

    /// A record passes if any filter matches, so their order is no change.
    pub fn set_filters(&mut self, filters: impl IntoIterator<Item = Filter>) {
        self.filters = filters.into_iter().collect();
        self.filters.sort();
    }

    pub fn kafka(&self) -> Option<&KafkaSource> {
        if let Source::Kafka(kafka) = &self.source { Some(kafka) } else { None }
    }

    pub fn group(&self) -> Option<&str> {
        self.provisioned.as_ref()?.group.as_deref()
    }

    /// The subnets through which it reaches a self-managed source.
    pub fn subnets(&self) -> impl Iterator<Item = &str> {
        let subnets = self.source_access.iter().filter(|access| access.kind == "VPC_SUBNET");
        subnets.map(|access| access.uri.trim_start_matches("subnet:"))
    }

    /// The topic that failed records are sent to.
    pub fn failure_topic(&self) -> Option<&str> {
        self.on_failure.as_ref()?.strip_prefix("kafka://")
    }
}

impl Spec for EsmSpec {
    const KIND: Kind = Kind::Esm;

    fn cluster(&self) -> Option<&Address> {
        self.kafka().map(|kafka| &kafka.cluster)
    }

    fn set_cluster(&mut self, cluster: Address) {
        if let Source::Kafka(kafka) = &mut self.source {
            kafka.cluster = cluster;
        }
    }

    fn inherit(&mut self, recorded: &Self) {
        if self.function.is(&recorded.function) {
            self.function = recorded.function.clone();
        }
        keep(&mut self.uuid, &recorded.uuid);
        keep(&mut self.vpc, &recorded.vpc);
        if self.kafka().is_some() {
            keep(&mut self.consumer_group, &recorded.consumer_group);
        }
    }
}

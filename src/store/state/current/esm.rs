//! The record of an event source mapping.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::{Lifecycle, Ownership, Traffic};
use super::text::Text;
use crate::model::{
    self, ConsumptionMode, Data, Filter, Function, KafkaSource, Origin, QueueSource, RecordFormat, Source,
    StartingPosition, Validated, is_default,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Duration, Timestamp};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Esm {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ownership: Ownership,
    settings: EsmSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    /// Imported settings that brokerplan doesn't model, as Lambda's API has them.
    #[serde(default, skip_serializing_if = "is_default")]
    other_settings: BTreeMap<String, Data>,
}

impl From<model::Esm> for Esm {
    fn from(value: model::Esm) -> Self {
        let model::Esm { spec, lifecycle, other_settings, manager, origin: _ } = value;
        Self { ownership: manager.into(), settings: spec.into(), lifecycle: lifecycle.into(), other_settings }
    }
}

impl TryFrom<Esm> for model::Esm {
    type Error = &'static str;

    fn try_from(record: Esm) -> Result<Self, Self::Error> {
        Ok(Self {
            spec: record.settings.try_into()?,
            lifecycle: record.lifecycle.into(),
            other_settings: record.other_settings,
            manager: record.ownership.into(),
            origin: Origin::default(),
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EsmSettings {
    #[serde(skip_serializing_if = "is_default")]
    uuid: Option<String>,
    function: Text,
    /// With `topic`, where it has no `queue`.
    #[serde(skip_serializing_if = "is_default")]
    cluster: Option<Address>,
    #[serde(skip_serializing_if = "is_default")]
    topic: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    queue: Option<Text>,
    enabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    starting_position: Option<StartingPosition>,
    #[serde(skip_serializing_if = "is_default")]
    starting_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    consumer_group: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    consumption_mode: ConsumptionMode,
    batch_size: u32,
    #[serde(skip_serializing_if = "is_default")]
    batching_window: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    filters: Vec<Text>,
    #[serde(skip_serializing_if = "is_default")]
    on_failure: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    max_retries: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    max_record_age: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    bisect_on_error: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    report_batch_item_failures: bool,
    #[serde(skip_serializing_if = "is_default")]
    maximum_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    source_access: Vec<SourceAccess>,
    #[serde(skip_serializing_if = "is_default")]
    schema_registry: Option<SchemaRegistry>,
    /// Absent when on-demand.
    #[serde(skip_serializing_if = "is_default")]
    provisioned: Option<Provisioned>,
    /// The function's mean duration.
    #[serde(skip_serializing_if = "is_default")]
    duration: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    reserved_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    function_timeout: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    visibility_timeout: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    message_retention: Option<Duration>,
    /// For a source that has no `topic` block to declare it in.
    #[serde(skip_serializing_if = "is_default")]
    traffic: Option<Traffic>,
    #[serde(skip_serializing_if = "is_default")]
    owner: Option<String>,
}

impl From<model::EsmSpec> for EsmSettings {
    fn from(value: model::EsmSpec) -> Self {
        let model::EsmSpec {
            uuid,
            function,
            source,
            enabled,
            starting_position,
            starting_timestamp,
            consumer_group,
            consumption_mode,
            batch_size,
            batching_window,
            filters,
            on_failure,
            max_retries,
            max_record_age,
            bisect_on_error,
            report_batch_item_failures,
            maximum_concurrency,
            vpc,
            source_access,
            schema_registry,
            provisioned,
            duration,
            reserved_concurrency,
            function_timeout,
            visibility_timeout,
            message_retention,
            traffic,
            owner,
        } = value;
        let (cluster, topic, queue) = match source {
            Source::Kafka(kafka) => (Some(kafka.cluster), Some(kafka.topic.into()), None),
            Source::Queue(source) => (None, None, Some(source.queue.into())),
        };
        Self {
            uuid,
            function: function.0.into(),
            cluster,
            topic,
            queue,
            enabled,
            starting_position,
            starting_timestamp,
            consumer_group: consumer_group.map(Into::into),
            consumption_mode,
            batch_size,
            batching_window,
            filters: filters.iter().map(|filter| filter.shown().clone().into()).collect(),
            on_failure: on_failure.map(Into::into),
            max_retries,
            max_record_age,
            bisect_on_error,
            report_batch_item_failures,
            maximum_concurrency,
            vpc,
            source_access: source_access.into_iter().map(Into::into).collect(),
            schema_registry: schema_registry.map(Into::into),
            provisioned: provisioned.map(Into::into),
            duration,
            reserved_concurrency,
            function_timeout,
            visibility_timeout,
            message_retention,
            traffic: traffic.map(Into::into),
            owner,
        }
    }
}

impl TryFrom<EsmSettings> for model::EsmSpec {
    type Error = &'static str;

    fn try_from(record: EsmSettings) -> Result<Self, Self::Error> {
        let source = match (record.cluster, record.topic, record.queue) {
            (Some(cluster), Some(topic), None) => Source::Kafka(KafkaSource { cluster, topic: topic.into() }),
            (None, None, Some(queue)) => Source::Queue(QueueSource { queue: queue.into() }),
            _ => return Err("must have either a queue, or a cluster and a topic"),
        };
        Ok(Self {
            uuid: record.uuid,
            function: Function(record.function.into()),
            source,
            enabled: record.enabled,
            starting_position: record.starting_position,
            starting_timestamp: record.starting_timestamp,
            consumer_group: record.consumer_group.map(Into::into),
            consumption_mode: record.consumption_mode,
            batch_size: record.batch_size,
            batching_window: record.batching_window,
            filters: Filter::sorted(record.filters.into_iter().map(Filter::new)),
            on_failure: record.on_failure.map(Into::into),
            max_retries: record.max_retries,
            max_record_age: record.max_record_age,
            bisect_on_error: record.bisect_on_error,
            report_batch_item_failures: record.report_batch_item_failures,
            maximum_concurrency: record.maximum_concurrency,
            vpc: record.vpc,
            source_access: record.source_access.into_iter().map(Into::into).collect(),
            schema_registry: record.schema_registry.map(Into::into),
            provisioned: record.provisioned.map(Into::into),
            duration: record.duration,
            reserved_concurrency: record.reserved_concurrency,
            function_timeout: record.function_timeout,
            visibility_timeout: record.visibility_timeout,
            message_retention: record.message_retention,
            traffic: record.traffic.map(Into::into),
            owner: record.owner,
        })
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SourceAccess {
    #[serde(rename = "type")]
    kind: Text,
    #[serde(skip_serializing_if = "is_default")]
    uri: Option<Text>,
}

impl From<model::SourceAccess> for SourceAccess {
    fn from(value: model::SourceAccess) -> Self {
        let model::SourceAccess { kind, uri } = value;
        Self { kind: kind.into(), uri: uri.map(Into::into) }
    }
}

impl From<SourceAccess> for model::SourceAccess {
    fn from(record: SourceAccess) -> Self {
        Self { kind: record.kind.into(), uri: record.uri.map(Into::into) }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SchemaRegistry {
    uri: Text,
    #[serde(skip_serializing_if = "is_default")]
    format: Option<RecordFormat>,
    #[serde(default, skip_serializing_if = "is_default")]
    validate: BTreeSet<Validated>,
    #[serde(skip_serializing_if = "is_default")]
    access: Option<Vec<SourceAccess>>,
}

impl From<model::SchemaRegistry> for SchemaRegistry {
    fn from(value: model::SchemaRegistry) -> Self {
        let model::SchemaRegistry { uri, format, validate, access } = value;
        Self { uri: uri.into(), format, validate, access: access.map(|all| all.into_iter().map(Into::into).collect()) }
    }
}

impl From<SchemaRegistry> for model::SchemaRegistry {
    fn from(record: SchemaRegistry) -> Self {
        Self {
            uri: record.uri.into(),
            format: record.format,
            validate: record.validate,
            access: record.access.map(|all| all.into_iter().map(Into::into).collect()),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Provisioned {
    min_pollers: u32,
    max_pollers: u32,
    #[serde(skip_serializing_if = "is_default")]
    group: Option<Text>,
}

impl From<model::Provisioned> for Provisioned {
    fn from(value: model::Provisioned) -> Self {
        let model::Provisioned { min_pollers, max_pollers, group } = value;
        Self { min_pollers, max_pollers, group: group.map(Into::into) }
    }
}

impl From<Provisioned> for model::Provisioned {
    fn from(record: Provisioned) -> Self {
        Self { min_pollers: record.min_pollers, max_pollers: record.max_pollers, group: record.group.map(Into::into) }
    }
}

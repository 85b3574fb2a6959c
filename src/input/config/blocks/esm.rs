//! The `esm` block.

use std::collections::BTreeSet;

use serde_json::json;

use super::Fields;
use super::setting::{ClusterReference, Invalid, Limit, Setting, address_of};
use super::topic::traffic;
use crate::language::Value;
use crate::model::{
    ConsumptionMode, Data, EsmSpec, Filter, Function, KafkaSource, Kind, Provisioned, QueueSource, SchemaRegistry,
    Source, SourceAccess, Text,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Duration;

pub fn esm(fields: &mut Fields) -> Option<EsmSpec> {
    let function = fields.required("function");
    let written_source = source(fields);
    // Without a source there is no mapping, but its other attributes are still checked.
    let source = written_source.as_ref().unwrap_or(&Source::Queue(QueueSource { queue: Text::UNKNOWN }));
    let consumption_mode = fields.or_default("consumption_mode");
    Some(EsmSpec {
        uuid: fields.optional("uuid"),
        enabled: fields.optional("enabled").unwrap_or(true),
        starting_position: fields.optional("starting_position"),
        starting_timestamp: fields.optional("starting_timestamp"),
        consumer_group: fields.optional("consumer_group"),
        consumption_mode,
        batch_size: fields.optional("batch_size").unwrap_or(source.default_batch_size()),
        on_failure: fields.optional("on_failure"),
        max_retries: max_retries(fields, consumption_mode),
        max_record_age: limit(fields, "max_record_age"),
        bisect_on_error: fields.or_default("bisect_on_error"),
        report_batch_item_failures: fields.or_default("report_batch_item_failures"),
        maximum_concurrency: fields.optional("maximum_concurrency"),
        vpc: fields.optional("vpc"),
        source_access: fields.blocks("source_access", source_access).into_iter().collect(),
        schema_registry: fields.block("schema_registry", schema_registry),
        provisioned: fields.block("provisioned", |fields| provisioned(fields, source)),
        duration: positive_duration(fields, "duration"),
        reserved_concurrency: limit(fields, "reserved_concurrency"),
        function_timeout: positive_duration(fields, "function_timeout"),
        visibility_timeout: fields.optional("visibility_timeout"),
        message_retention: fields.optional("message_retention"),
        traffic: fields.block("traffic", traffic),
        batching_window: source.batching_window(fields.optional("batching_window")),
        filters: Filter::sorted(fields.or_default::<Vec<Filter>>("filters")),
        owner: fields.optional("owner"),
        function: Function(function?),
        source: written_source?,
    })
}

/// `None` if it is left out, or is −1.
fn limit<T: Setting>(fields: &mut Fields, name: &'static str) -> Option<T> {
    fields.optional::<Limit<T>>(name)?.0
}

fn max_retries(fields: &mut Fields, mode: ConsumptionMode) -> Option<u32> {
    let Limit(retries) = fields.optional("max_retries")?;
    if retries.is_none() && mode == ConsumptionMode::Queue {
        let message =
            "Lambda can't retry without end in queue mode. Give a number of retries, or leave it out for none";
        fields.refuse("max_retries", message);
    }
    retries
}

fn positive_duration(fields: &mut Fields, name: &'static str) -> Option<Duration> {
    let duration: Duration = fields.optional(name)?;
    if duration.is_zero() {
        fields.refuse(name, format!("`{name}` must be more than zero"));
    }
    Some(duration)
}

fn source(fields: &mut Fields) -> Option<Source> {
    let cluster = fields.optional::<ClusterReference>("cluster").map(|reference| reference.0);
    let topic = fields.optional::<TopicReference>("topic");
    let queue = fields.optional::<Text>("queue");
    match (topic, queue) {
        (Some(topic), None) => return kafka_source(fields, topic, cluster).map(Source::Kafka),
        (None, Some(queue)) if cluster.is_none() => return Some(Source::Queue(QueueSource { queue })),
        (_, Some(_)) => fields.refuse("queue", "a mapping reads a queue or a topic, not both"),
        (None, None) if fields.has_failed("queue") => {}
        (None, None) => fields.missing("topic", "one of `topic` and `queue` is required"),
    }
    None
}

fn kafka_source(fields: &mut Fields, topic: TopicReference, written_cluster: Option<Address>) -> Option<KafkaSource> {
    match (topic.cluster, written_cluster) {
        (Some(own), Some(written)) if own != written => {
            fields.refuse("cluster", format!("the topic is on {own}, not on {written}"));
            None
        }
        (Some(cluster), _) | (None, Some(cluster)) => Some(KafkaSource { cluster, topic: topic.name.into() }),
        (None, None) => {
            fields.missing("cluster", "a topic that is given by name needs `cluster`");
            None
        }
    }
}

fn provisioned(fields: &mut Fields, source: &Source) -> Option<Provisioned> {
    let minimum = fields.optional("min_pollers");
    let maximum = fields.optional("max_pollers");
    Some(Provisioned::new(source, minimum, maximum, fields.optional("group")))
}

fn source_access(fields: &mut Fields) -> Option<SourceAccess> {
    let kind = fields.required::<String>("type").map(|kind| kind.to_ascii_uppercase().replace('-', "_"));
    let uri = fields.optional("uri");
    let uses_role = kind.as_deref().is_some_and(|kind| SourceAccess::TYPES_WITHOUT_URI.contains(&kind));
    if uri.is_none() && !uses_role {
        fields.missing("uri", "`uri` is required, except for IAM_AUTH and IAM_OAUTHBEARER_AUTH");
        return None;
    }
    Some(SourceAccess { kind: kind?.into(), uri })
}

fn schema_registry(fields: &mut Fields) -> Option<SchemaRegistry> {
    let uri = fields.required("uri");
    let access: BTreeSet<SourceAccess> = fields.blocks("access", source_access).into_iter().collect();
    Some(SchemaRegistry {
        format: fields.optional("format"),
        validate: fields.or_default("validate"),
        access: if access.is_empty() { None } else { Some(access) },
        uri: uri?,
    })
}

/// A `topic` block, which knows its cluster, or only a name.
struct TopicReference {
    name: String,
    cluster: Option<Address>,
}

impl Setting for TopicReference {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        let is_block = address_of(value, Kind::Topic).is_some();
        let (name, cluster) = match value.get("name").zip(value.get("cluster")) {
            Some((name, cluster)) if is_block => (name, address_of(cluster, Kind::Cluster)),
            _ => (value, None),
        };
        let invalid = |_| {
            Invalid::expected("exactly one topic", value)
                .help("refer to its block, as `topic.orders`, or give its name")
        };
        Ok(Self { name: name.to_text().map_err(invalid)?.to_string(), cluster })
    }

    fn schema() -> Data {
        json!({ "description": "A reference, such as topic.orders, or a topic's name" })
    }

    fn cost(value: &Value) -> u64 {
        value.get("name").unwrap_or(value).size().elements
    }
}

impl Setting for Filter {
    fn from_value(value: &Value) -> Result<Self, Invalid> {
        match value {
            Value::String(pattern) => Ok(Self::new(&**pattern)),
            Value::Mapping(_) => Ok(Self::new(value.to_json())),
            _ => Err(Invalid::expected("a pattern, as an object or as JSON", value)),
        }
    }

    fn schema() -> Data {
        json!({ "type": ["string", "object"] })
    }
}

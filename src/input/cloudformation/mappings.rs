//! `AWS::Lambda::EventSourceMapping`, for Kafka and SQS, with what it takes from its function and its queue.

use std::collections::BTreeSet;

use super::cluster_finder::ClusterFinder;
use super::mapping_source;
use super::neighbours::{Neighbour, Neighbours};
use super::reader::{Reader, whole_number};
use super::references::without_arn;
use super::schema::{QUEUE, SOURCE_ARN};
use super::value::Value;
use crate::knowledge::capacity::services::lambda::SQS_DEFAULT_RETENTION;
use crate::model::{
    ConsumptionMode, Esm, EsmSpec, Filter, Function, Provisioned, Resource, SchemaRegistry, Source, SourceAccess,
    StartingPosition, Text,
};
use crate::vocabulary::dialect::ITEM_FAILURES;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::naming::fingerprint;
use crate::vocabulary::units::Duration;

/// What AWS gives a function and a queue that don't say, in seconds.
const DEFAULT_TIMEOUT: u32 = 3;
const DEFAULT_VISIBILITY_TIMEOUT: u32 = 30;

/// With its queue, if the templates have that. `None` for a mapping of any other source.
pub fn mapping<'a>(
    reader: &mut Reader,
    finder: &mut ClusterFinder,
    neighbours: &Neighbours<'a>,
) -> Option<(EsmSpec, Option<Neighbour<'a>>)> {
    let source = mapping_source::source(reader, finder, neighbours)?;
    let target = reader.value("function").cloned().unwrap_or_else(|| Value::symbol(&reader.address));
    let name = without_arn(&target);
    let invoked = neighbours.function(&name.written(), reader.scope);
    // A function of the stack's own is in the stack's place, so its name says all.
    let function =
        Function(if target.known().is_some() && invoked.is_none() { target.to_text() } else { name.to_text() });
    let arn = reader.properties.get(SOURCE_ARN).map(Value::written);
    let queue = arn.and_then(|arn| neighbours.find(QUEUE, &arn, reader.scope));
    let current_version = invoked.filter(|&(_, is_current)| is_current).map(|(function, _)| function);
    let positions: Vec<_> = StartingPosition::ALL.iter().map(|&position| (position.as_str(), position)).collect();
    let spec = EsmSpec {
        enabled: reader.flag("enabled").unwrap_or(true),
        starting_position: reader.word("starting_position", &positions),
        starting_timestamp: reader.parsed("starting_timestamp", "seconds since 1970", |it| it.known()?.parse().ok()),
        consumer_group: reader.text("consumer_group"),
        consumption_mode: reader
            .word("consumption_mode", &[("Stream", ConsumptionMode::Stream), ("Queue", ConsumptionMode::Queue)])
            .unwrap_or_default(),
        batch_size: reader.count("batch_size").unwrap_or(source.default_batch_size()),
        batching_window: batching_window(reader, &source),
        filters: filters(reader),
        on_failure: reader.text("on_failure"),
        max_retries: reader.limit("max_retries"),
        max_record_age: reader.limit("max_record_age").map(Duration::seconds),
        bisect_on_error: reader.flag("bisect_on_error").unwrap_or(false),
        report_batch_item_failures: reports_item_failures(reader),
        maximum_concurrency: reader.count("maximum_concurrency"),
        source_access: access(&reader.items("source_access")),
        schema_registry: schema_registry(reader),
        provisioned: provisioned(reader, &source),
        reserved_concurrency: number_of(reader, "reserved_concurrency", invoked.map(|(function, _)| function), None),
        function_timeout: number_of(reader, "function_timeout", current_version, Some(DEFAULT_TIMEOUT))
            .map(Duration::seconds),
        visibility_timeout: number_of(reader, "visibility_timeout", queue, Some(DEFAULT_VISIBILITY_TIMEOUT))
            .map(Duration::seconds),
        message_retention: number_of(
            reader,
            "message_retention",
            queue,
            Some(SQS_DEFAULT_RETENTION.in_seconds() as u32),
        )
        .map(Duration::seconds),
        ..EsmSpec::new(function, source)
    };
    let mut esm = Esm::new(spec);
    esm.seal_secrets();
    if has_filter_key(reader) {
        esm.spec.seal_filters();
    }
    Some((esm.spec, queue))
}

/// A number that is written on the function or the queue.
fn number_of(
    reader: &mut Reader,
    setting: &'static str,
    owner: Option<Neighbour>,
    default: Option<u32>,
) -> Option<u32> {
    let value = owner?.property(reader.path(setting));
    reader.locate_elsewhere(setting, &value);
    if value.is_set() { reader.parsed_in(setting, &value, "a whole number, from 0", whole_number) } else { default }
}

fn batching_window(reader: &mut Reader, source: &Source) -> Option<Duration> {
    let seconds = reader.count("batching_window")?;
    reader.origin.record("batching_window", None, None);
    source.batching_window(Some(seconds).filter(|&seconds| seconds > 0).map(Duration::seconds))
}

/// With a key, Lambda encrypts the filters.
fn has_filter_key(reader: &Reader) -> bool {
    reader.properties.get("KmsKeyArn").is_some_and(|key| key.known() != Some(""))
}

fn filters(reader: &mut Reader) -> Vec<Filter> {
    let listed = reader.items("FilterCriteria.Filters");
    let patterns = listed.iter().filter_map(|filter| filter.get("Pattern")).map(|pattern| match pattern.symbolic() {
        Some(text) if has_filter_key(reader) => Value::symbol(format!("secret {}", fingerprint(text))).to_text(),
        _ => pattern.to_text(),
    });
    Filter::sorted(patterns.map(Filter::new))
}

fn reports_item_failures(reader: &mut Reader) -> bool {
    const SETTING: &str = "report_batch_item_failures";
    let types = reader.value(SETTING).map_or(&[][..], Value::items);
    if let Some(unknown) = types.iter().find(|it| it.has_symbol()).cloned() {
        reader.withhold(SETTING, &unknown);
    }
    !reader.each(SETTING, None, |kind| (kind == ITEM_FAILURES).then_some(())).is_empty()
}

fn access(listed: &[Value]) -> BTreeSet<SourceAccess> {
    let access = |it: &Value| SourceAccess {
        kind: it.get("Type").map_or(Text::UNKNOWN, Value::to_text),
        uri: it.get("URI").map(Value::to_text),
    };
    listed.iter().map(access).collect()
}

fn schema_registry(reader: &mut Reader) -> Option<SchemaRegistry> {
    let block = reader.value("schema_registry")?.clone();
    if block.symbolic().is_some() {
        reader.withhold("schema_registry", &block);
        return None;
    }
    Some(SchemaRegistry {
        uri: reader.text("uri").unwrap_or(Text::UNKNOWN),
        format: reader.parsed("format", "JSON or SOURCE", |it| Keyword::parse(it.known()?)),
        validate: reader.each("validate", Some("Attribute"), Keyword::parse).into_iter().collect(),
        access: Some(access(&reader.items("access"))).filter(|all| !all.is_empty()),
    })
}

fn provisioned(reader: &mut Reader, source: &Source) -> Option<Provisioned> {
    let block = reader.value("provisioned")?.clone();
    // An empty block turns the mode off. One that isn't known is taken to be whatever the rest of the mapping needs.
    let is_empty = block.symbolic().is_none() && !block.fields().any(|(_, value)| value.is_set());
    if block.symbolic().is_some() && matches!(source, Source::Queue(_)) && reader.value("maximum_concurrency").is_some()
    {
        reader.withhold("provisioned", &block);
        return None;
    }
    if is_empty {
        return None;
    }
    let (minimum, maximum) = (reader.count("min_pollers"), reader.count("max_pollers"));
    if maximum.is_some() {
        reader.origin.record("max_pollers", None, None);
    }
    let group = if block.symbolic().is_some() { None } else { reader.text("group") };
    let mut provisioned = Provisioned::new(source, minimum, maximum, group);
    if reader.origin.withholds("max_pollers") {
        // The least that it can be, which breaks no limit.
        provisioned.max_pollers = provisioned.min_pollers;
    }
    Some(provisioned)
}

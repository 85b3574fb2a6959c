//! `aws_lambda_event_source_mapping`, for Kafka and SQS.

use std::collections::BTreeSet;

use super::cluster_finder::ClusterFinder;
use super::instance::Side;
use super::reader::Reader;
use super::value::Value;
use super::{mapping_source, neighbours, networks};
use crate::model::{Esm, EsmSpec, Filter, Provisioned, Resource, SchemaRegistry, Source, SourceAccess, Text};
use crate::vocabulary::dialect::ITEM_FAILURES;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::units::Duration;

/// The resources whose ARNs Lambda sends failed records to.
const DESTINATIONS: [&str; 3] = ["aws_sqs_queue", "aws_sns_topic", "aws_s3_bucket"];

/// `None` for a mapping of any other source.
pub fn mapping(reader: &mut Reader, finder: &mut ClusterFinder) -> Option<EsmSpec> {
    let source = mapping_source::source(reader, finder)?;
    let source_access = access(reader.value("source_access"));
    let invoked = neighbours::function(reader);
    let current_version = if invoked.is_current_version { &invoked.candidates[..] } else { &[] };
    let queues = if matches!(source, Source::Queue(_)) { neighbours::queues(reader) } else { Vec::new() };
    let response_types =
        reader.each_parsed("report_batch_item_failures", "", |kind| (kind == ITEM_FAILURES).then_some(()));
    reader.note_if_withheld("consumption_mode");
    reader.note_if_withheld("report_batch_item_failures");
    let spec = EsmSpec {
        uuid: reader.known("uuid").map(str::to_owned),
        enabled: reader.flag("enabled").unwrap_or(true),
        consumer_group: reader.computed_text("consumer_group"),
        consumption_mode: reader.parsed("consumption_mode", Keyword::parse).unwrap_or_default(),
        batch_size: reader.positive("batch_size").unwrap_or(source.default_batch_size()),
        filters: Filter::sorted(reader.value("filters").texts("filter", "pattern").into_iter().map(Filter::new)),
        on_failure: on_failure(reader),
        max_retries: max_retries(reader),
        max_record_age: reader.positive("max_record_age").map(Duration::seconds),
        bisect_on_error: reader.flag("bisect_on_error").unwrap_or(false),
        report_batch_item_failures: !response_types.is_empty(),
        maximum_concurrency: reader.positive("maximum_concurrency"),
        vpc: networks::mapping_vpc(reader, &source_access),
        source_access,
        schema_registry: schema_registry(reader),
        provisioned: provisioned(reader, &source),
        starting_position: start(reader, "starting_position", Keyword::parse),
        starting_timestamp: start(reader, "starting_timestamp", |moment| moment.parse().ok()),
        batching_window: source.batching_window(reader.positive("batching_window").map(Duration::seconds)),
        source,
        duration: None,
        reserved_concurrency: neighbours::number(reader, "reserved_concurrency", &invoked.candidates),
        function_timeout: neighbours::number(reader, "function_timeout", current_version)
            .filter(|&seconds| seconds > 0)
            .map(Duration::seconds),
        visibility_timeout: neighbours::number(reader, "visibility_timeout", &queues).map(Duration::seconds),
        message_retention: neighbours::number(reader, "message_retention", &queues).map(Duration::seconds),
        function: invoked.function,
        traffic: None,
        owner: reader.owner(),
    };
    let mut esm = Esm::new(spec);
    esm.seal_secrets();
    if has_filter_key(reader) {
        esm.spec.seal_filters();
    }
    Some(esm.spec)
}

/// With a key, Lambda encrypts the filters. One side's key covers both, since they may have the same patterns.
fn has_filter_key(reader: &Reader) -> bool {
    let mut keys = Side::BOTH.into_iter().filter_map(|side| reader.instance.values(side)?.text("kms_key_arn"));
    keys.any(|key| key.known() != Some(""))
}

/// The provider never computes where to start, so an unknown value was written.
fn start<T>(reader: &mut Reader, setting: &'static str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
    if let Some(reason) = reader.value(setting).why_withheld("") {
        reader.origin.withheld.push((setting, reason));
    }
    reader.parsed(setting, parse)
}

fn access(blocks: &Value) -> BTreeSet<SourceAccess> {
    let access = |block: &Value| SourceAccess { kind: block.required_text("type"), uri: block.text("uri") };
    blocks.items("").iter().map(access).collect()
}

fn on_failure(reader: &mut Reader) -> Option<Text> {
    let destination = reader.text("on_failure")?;
    let found = reader.follow(reader.path("on_failure"));
    if !found.mentions.is_empty() && found.mentions.iter().all(|it| DESTINATIONS.contains(&it.resource_type)) {
        reader.note_followed("on_failure");
    }
    Some(destination)
}

/// Terraform records an unset number as 0, so 0 counts only where it was written.
fn max_retries(reader: &mut Reader) -> Option<u32> {
    if let Some(retries) = reader.positive("max_retries") {
        return Some(retries);
    }
    let path = reader.path("max_retries");
    let is_zero = |values: &Value| values.integer(path) == Some(0);
    let was_zero = reader.instance.values(Side::Before).is_some_and(is_zero);
    let expression = reader.expression(path);
    let is_written = expression["constant_value"] == 0 || (!was_zero && expression.get("references").is_some());
    if is_written && is_zero(reader.values) { Some(0) } else { None }
}

fn schema_registry(reader: &mut Reader) -> Option<SchemaRegistry> {
    if reader.value("schema_registry").why_withheld("").is_some() {
        reader.note_if_withheld("schema_registry");
        return None;
    }
    Some(SchemaRegistry {
        uri: reader.computed_text("uri")?,
        format: reader.parsed("format", Keyword::parse),
        validate: reader.each_parsed("validate", "attribute", Keyword::parse).into_iter().collect(),
        access: Some(access(reader.value("access"))).filter(|all| !all.is_empty()),
    })
}

fn provisioned(reader: &mut Reader, source: &Source) -> Option<Provisioned> {
    if reader.value("provisioned").items("").is_empty() {
        return None;
    }
    let minimum = reader.positive("min_pollers");
    let maximum = reader.positive("max_pollers");
    // The provider fills in the default, which then looks as if it were written.
    let is_filled_in =
        maximum == Some(Provisioned::DEFAULT_MAX_POLLERS) && reader.expression(reader.path("max_pollers")).is_null();
    if maximum.is_some() && !is_filled_in {
        reader.origin.record("max_pollers", None, None);
    }
    let mut provisioned = Provisioned::new(source, minimum, maximum, reader.computed_text("group"));
    if reader.origin.withholds("max_pollers") {
        // The least that it can be, which breaks no limit.
        provisioned.max_pollers = provisioned.min_pollers;
    }
    Some(provisioned)
}

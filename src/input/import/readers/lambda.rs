//! `aws lambda list-event-source-mappings` and `get-event-source-mapping`.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::json;

use super::unmodelled::Unmodelled;
use super::{Position, Read};
use crate::input::import::account_region::AccountRegion;
use crate::input::import::listings::{ListedMapping, Listings};
use crate::model::{
    Arn, ConsumptionMode, Data, EsmSpec, Filter, Function, KafkaSource, Locator, OtherSettings, Provisioned,
    QueueSource, SchemaRegistry, Source, SourceAccess, StartingPosition, Text,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::Duration;

const MODELLED: [&str; 19] = [
    "FunctionArn",
    "EventSourceArn",
    "SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS",
    "Topics",
    "StartingPosition",
    "StartingPositionTimestamp",
    "BatchSize",
    "MaximumBatchingWindowInSeconds",
    "MaximumRetryAttempts",
    "MaximumRecordAgeInSeconds",
    "BisectBatchOnFunctionError",
    "FunctionResponseTypes",
    "FilterCriteria.Filters.Pattern",
    "DestinationConfig.OnFailure.Destination",
    "ScalingConfig.MaximumConcurrency",
    "SourceAccessConfigurations",
    "ProvisionedPollerConfig.MinimumPollers",
    "ProvisionedPollerConfig.MaximumPollers",
    "ProvisionedPollerConfig.PollerGroupName",
];

const KAFKA_CONFIGS: [&str; 2] = ["AmazonManagedKafkaEventSourceConfig", "SelfManagedKafkaEventSourceConfig"];

const MODELLED_IN_KAFKA_CONFIG: [&str; 6] = [
    "ConsumerGroupId",
    "ConsumptionMode",
    "SchemaRegistryConfig.SchemaRegistryURI",
    "SchemaRegistryConfig.EventRecordFormat",
    "SchemaRegistryConfig.SchemaValidationConfigs",
    "SchemaRegistryConfig.AccessConfigs",
];

/// What Lambda reports about a mapping, and nobody sets.
const STATUS: [&str; 8] = [
    "UUID",
    "EventSourceMappingArn",
    "FilterCriteriaError",
    "LastModified",
    "LastProcessingResult",
    "ResponseMetadata",
    "State",
    "StateTransitionReason",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Mapping {
    #[serde(rename = "UUID")]
    uuid: String,
    function_arn: Option<String>,
    event_source_arn: String,
    self_managed_event_source: Data,
    topics: Vec<String>,
    state: String,
    last_processing_result: Option<String>,
    starting_position: String,
    starting_position_timestamp: Data,
    batch_size: Option<u32>,
    maximum_batching_window_in_seconds: Option<u32>,
    maximum_retry_attempts: Option<i32>,
    maximum_record_age_in_seconds: i32,
    bisect_batch_on_function_error: bool,
    function_response_types: Vec<String>,
    filter_criteria: Data,
    /// Why the filters couldn't be decrypted.
    filter_criteria_error: Data,
    /// Filters that are encrypted are left out of a list.
    #[serde(rename = "KMSKeyArn")]
    kms_key: Option<String>,
    destination_config: Data,
    scaling_config: Data,
    source_access_configurations: Vec<Data>,
    #[serde(rename = "AmazonManagedKafkaEventSourceConfig", alias = "SelfManagedKafkaEventSourceConfig")]
    kafka: Data,
    provisioned_poller_config: Data,
}

fn text(data: &Data) -> Option<Text> {
    data.as_str().filter(|text| !text.is_empty()).map(Text::from)
}

fn positive(data: &Data) -> Option<u32> {
    i32::try_from(data.as_u64()?).ok().map(i32::unsigned_abs).filter(|&number| number > 0)
}

fn items(data: &Data) -> impl Iterator<Item = &Data> {
    data.as_array().into_iter().flatten()
}

pub fn mapping(mapping: Mapping, description: Data, position: Position, listings: &mut Listings) -> Read {
    let Some(function_arn) = &mapping.function_arn else {
        return Err(format!("has a mapping, {}, with no FunctionArn", quoted(&mapping.uuid)));
    };
    let function = Function(function_arn.as_str().into());
    if position == Position::InList {
        listings.mapping_places.extend(function.arn().map(AccountRegion::of_arn));
    }
    let source = if mapping.state == "Deleting" { None } else { source(&mapping) };
    let Some((source, cluster)) = source else {
        listings.skipped_mappings.push(function.name().to_string());
        return Ok(());
    };
    if mapping.topics.len() > 1 {
        let count = mapping.topics.len();
        return Err(format!(
            "has a mapping, {}, with {count} topics, but Lambda takes exactly one",
            quoted(&mapping.uuid)
        ));
    }
    let starting_position = StartingPosition::parse(&mapping.starting_position);
    if starting_position.is_none() && !mapping.starting_position.is_empty() {
        return Err(format!("has an unknown StartingPosition, {}", quoted(&mapping.starting_position)));
    }
    let mode = consumption_mode(&mapping.kafka["ConsumptionMode"])?;
    let is_encrypted = mapping.kms_key.as_ref().is_some_and(|key| !key.is_empty());
    let is_withheld = (is_encrypted && position == Position::InList) || !mapping.filter_criteria_error.is_null();
    let may_lack_filters = is_withheld && items(&mapping.filter_criteria["Filters"]).next().is_none();
    let problem = mapping.last_processing_result.clone().filter(|result| is_problem(result));
    listings.mappings.push(ListedMapping {
        spec: EsmSpec {
            consumption_mode: mode.unwrap_or_default(),
            ..settings(mapping, function, source, starting_position)
        },
        cluster,
        other_settings: other_settings(description),
        states_consumption_mode: mode.is_some(),
        may_lack_filters,
        problem,
    });
    Ok(())
}

fn is_problem(result: &str) -> bool {
    result.trim_start().to_ascii_uppercase().starts_with("PROBLEM")
}

fn consumption_mode(mode: &Data) -> Result<Option<ConsumptionMode>, String> {
    let Some(mode) = mode.as_str() else { return Ok(None) };
    match ConsumptionMode::parse(&mode.to_ascii_lowercase()) {
        Some(mode) => Ok(Some(mode)),
        None => Err(format!("has an unknown ConsumptionMode, {}", quoted(mode))),
    }
}

/// Named and shaped as `aws lambda create-event-source-mapping` takes them.
fn other_settings(description: Data) -> OtherSettings {
    let mut rest = Unmodelled(description);
    rest.remove(&MODELLED);
    rest.remove(&STATUS);
    for config in KAFKA_CONFIGS {
        for field in MODELLED_IN_KAFKA_CONFIG {
            rest.remove(&[&format!("{config}.{field}")]);
        }
    }
    rest.remove_if_default("ParallelizationFactor", &[json!(1)]);
    rest.remove_if_default("TumblingWindowInSeconds", &[json!(0)]);
    rest.into_settings()
}

fn source(mapping: &Mapping) -> Option<(Source, Option<Locator>)> {
    if Arn::parse(&mapping.event_source_arn).is_some_and(|arn| arn.service == "sqs") {
        return Some((Source::Queue(QueueSource { queue: mapping.event_source_arn.as_str().into() }), None));
    }
    let cluster = kafka_cluster(mapping)?;
    let topic = mapping.topics.first()?.as_str().into();
    Some((Source::Kafka(KafkaSource { cluster: Address::new(""), topic }), Some(cluster)))
}

/// An MSK cluster is known by its ARN, and any other by its bootstrap servers.
fn kafka_cluster(mapping: &Mapping) -> Option<Locator> {
    if let Some(locator) = Locator::from_arn(&mapping.event_source_arn) {
        return Some(locator);
    }
    let endpoints = &mapping.self_managed_event_source["Endpoints"];
    let listed = items(&endpoints["KAFKA_BOOTSTRAP_SERVERS"]).filter_map(text);
    let servers: BTreeSet<String> = listed.map(|server| server.to_string()).collect();
    if servers.is_empty() {
        return None;
    }
    Some(Locator::from_servers(&servers))
}

fn settings(
    mapping: Mapping,
    function: Function,
    source: Source,
    starting_position: Option<StartingPosition>,
) -> EsmSpec {
    let started = &mapping.starting_position_timestamp;
    let patterns = items(&mapping.filter_criteria["Filters"]).filter_map(|filter| filter["Pattern"].as_str());
    EsmSpec {
        function,
        starting_position,
        enabled: !matches!(mapping.state.as_str(), "Disabled" | "Disabling"),
        starting_timestamp: started.as_str().map_or_else(|| started.to_string(), str::to_owned).parse().ok(),
        consumer_group: text(&mapping.kafka["ConsumerGroupId"]),
        consumption_mode: ConsumptionMode::default(),
        batch_size: mapping.batch_size.unwrap_or(source.default_batch_size()),
        batching_window: source.batching_window(mapping.maximum_batching_window_in_seconds.map(Duration::seconds)),
        filters: Filter::sorted(patterns.map(Filter::new)),
        on_failure: text(&mapping.destination_config["OnFailure"]["Destination"]),
        max_retries: mapping.maximum_retry_attempts.and_then(|retries| retries.try_into().ok()),
        max_record_age: u32::try_from(mapping.maximum_record_age_in_seconds)
            .ok()
            .filter(|&age| age > 0)
            .map(Duration::seconds),
        bisect_on_error: mapping.bisect_batch_on_function_error,
        report_batch_item_failures: mapping
            .function_response_types
            .iter()
            .any(|kind| kind == "ReportBatchItemFailures"),
        maximum_concurrency: positive(&mapping.scaling_config["MaximumConcurrency"]),
        source_access: mapping.source_access_configurations.iter().filter_map(source_access).collect(),
        schema_registry: schema_registry(&mapping.kafka["SchemaRegistryConfig"]),
        provisioned: provisioned(&mapping.provisioned_poller_config, &source),
        uuid: Some(mapping.uuid),
        source,
        vpc: None,
        duration: None,
        reserved_concurrency: None,
        function_timeout: None,
        visibility_timeout: None,
        message_retention: None,
        traffic: None,
        owner: None,
    }
}

fn source_access(config: &Data) -> Option<SourceAccess> {
    Some(SourceAccess { kind: text(&config["Type"])?, uri: text(&config["URI"]) })
}

fn schema_registry(config: &Data) -> Option<SchemaRegistry> {
    let validations = items(&config["SchemaValidationConfigs"]);
    Some(SchemaRegistry {
        uri: text(&config["SchemaRegistryURI"])?,
        format: config["EventRecordFormat"].as_str().and_then(Keyword::parse),
        validate: validations.filter_map(|validation| Keyword::parse(validation["Attribute"].as_str()?)).collect(),
        access: Some(items(&config["AccessConfigs"]).filter_map(source_access).collect::<BTreeSet<_>>())
            .filter(|all| !all.is_empty()),
    })
}

/// `None` for an on-demand mapping, which has neither a minimum nor a maximum.
fn provisioned(config: &Data, source: &Source) -> Option<Provisioned> {
    let minimum = positive(&config["MinimumPollers"]);
    let maximum = positive(&config["MaximumPollers"]);
    if minimum.is_none() && maximum.is_none() {
        return None;
    }
    Some(Provisioned::new(source, minimum, maximum, text(&config["PollerGroupName"])))
}

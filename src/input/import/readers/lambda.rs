//! `aws lambda list-event-source-mappings` and `get-event-source-mapping`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::unmodelled::Unmodelled;
use super::{Position, Read, Whole, flag, known, known_if_given};
use crate::input::import::account_region::AccountRegion;
use crate::input::import::listings::{ListedMapping, Listings};
use crate::model::{
    Arn, Data, EsmSpec, Filter, Function, KafkaSource, Locator, OtherSettings, Provisioned, QueueSource,
    SchemaRegistry, Source, SourceAccess, Text,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::dialect::ITEM_FAILURES;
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

const RUNNING: [&str; 4] = ["Creating", "Enabling", "Enabled", "Updating"];
const STOPPED: [&str; 2] = ["Disabling", "Disabled"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Mapping {
    #[serde(rename = "UUID")]
    uuid: String,
    function_arn: Option<String>,
    event_source_arn: String,
    self_managed_event_source: Option<Options>,
    topics: Vec<String>,
    state: String,
    last_processing_result: Option<String>,
    starting_position: Option<String>,
    starting_position_timestamp: Option<Data>,
    batch_size: Option<u32>,
    maximum_batching_window_in_seconds: Option<u32>,
    maximum_retry_attempts: Option<i32>,
    maximum_record_age_in_seconds: Option<i32>,
    bisect_batch_on_function_error: bool,
    function_response_types: Vec<String>,
    filter_criteria: Option<Options>,
    /// Why the filters couldn't be decrypted.
    filter_criteria_error: Option<IgnoredAny>,
    /// Filters that are encrypted are left out of a list.
    #[serde(rename = "KMSKeyArn")]
    kms_key: Option<String>,
    destination_config: Option<Options>,
    scaling_config: Option<Options>,
    source_access_configurations: Vec<Access>,
    #[serde(rename = "AmazonManagedKafkaEventSourceConfig", alias = "SelfManagedKafkaEventSourceConfig")]
    kafka: Option<Options>,
    provisioned_poller_config: Option<Options>,
}

/// The fields of the small objects that a mapping nests.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Options {
    endpoints: BTreeMap<String, BTreeSet<String>>,
    filters: Vec<Pattern>,
    on_failure: Option<Box<Options>>,
    destination: Option<String>,
    maximum_concurrency: Option<Whole>,
    consumer_group_id: Option<String>,
    consumption_mode: Option<String>,
    schema_registry_config: Option<Registry>,
    minimum_pollers: Option<Whole>,
    maximum_pollers: Option<Whole>,
    poller_group_name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Pattern {
    pattern: String,
}

#[derive(Deserialize, PartialEq)]
struct Access {
    #[serde(rename = "Type")]
    kind: String,
    #[serde(rename = "URI")]
    uri: Option<String>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "PascalCase")]
struct Registry {
    #[serde(rename = "SchemaRegistryURI")]
    uri: Option<String>,
    event_record_format: Option<String>,
    schema_validation_configs: Vec<Validation>,
    access_configs: Vec<Access>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "PascalCase")]
struct Validation {
    attribute: String,
}

fn text(text: Option<String>) -> Option<Text> {
    text.filter(|text| !text.is_empty()).map(Text::from)
}

/// For a number of which 0 means that it is unset.
fn positive(number: Option<Whole>) -> Result<Option<u32>, String> {
    number.filter(|number| number.0 > 0).map(Whole::count).transpose()
}

/// For a number of which −1 means that there is no limit.
fn limit(field: &str, number: Option<i32>) -> Result<Option<u32>, String> {
    let limit = number.filter(|&number| number != -1).map(u32::try_from).transpose();
    limit.map_err(|_| format!("has a {field} below -1"))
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
    let is_encrypted = mapping.kms_key.as_ref().is_some_and(|key| !key.is_empty());
    let is_withheld = (is_encrypted && position == Position::InList) || mapping.filter_criteria_error.is_some();
    let states_consumption_mode = mapping.kafka.as_ref().is_some_and(|kafka| kafka.consumption_mode.is_some());
    let problem = mapping.last_processing_result.clone().filter(|result| is_problem(result));
    let spec = settings(mapping, function, source)?;
    listings.mappings.push(ListedMapping {
        may_lack_filters: is_withheld && spec.filters.is_empty(),
        spec,
        cluster,
        other_settings: other_settings(description),
        states_consumption_mode,
        problem,
    });
    Ok(())
}

fn is_problem(result: &str) -> bool {
    result.trim_start().to_ascii_uppercase().starts_with("PROBLEM")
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
    let servers = mapping.self_managed_event_source.as_ref()?.endpoints.get("KAFKA_BOOTSTRAP_SERVERS")?;
    if servers.is_empty() { None } else { Some(Locator::from_servers(servers)) }
}

fn settings(mapping: Mapping, function: Function, source: Source) -> Result<EsmSpec, String> {
    let kafka = mapping.kafka.unwrap_or_default();
    let mode = known_if_given("ConsumptionMode", kafka.consumption_mode.as_deref(), Keyword::parse)?;
    let started =
        mapping.starting_position_timestamp.map(|at| at.as_str().map_or_else(|| at.to_string(), str::to_owned));
    let filters = mapping.filter_criteria.unwrap_or_default().filters;
    let mut report_batch_item_failures = false;
    for kind in &mapping.function_response_types {
        report_batch_item_failures |= flag("FunctionResponseType", Some(kind), &[ITEM_FAILURES], &[])?.is_some();
    }
    Ok(EsmSpec {
        uuid: Some(mapping.uuid),
        enabled: flag("State", Some(&mapping.state), &RUNNING, &STOPPED)?.unwrap_or(true),
        starting_position: known_if_given("StartingPosition", mapping.starting_position.as_deref(), Keyword::parse)?,
        starting_timestamp: known_if_given("StartingPositionTimestamp", started.as_deref(), |at| at.parse().ok())?,
        consumer_group: text(kafka.consumer_group_id),
        consumption_mode: mode.unwrap_or_default(),
        batch_size: mapping.batch_size.unwrap_or(source.default_batch_size()),
        batching_window: source.batching_window(mapping.maximum_batching_window_in_seconds.map(Duration::seconds)),
        filters: Filter::sorted(filters.into_iter().map(|filter| Filter::new(filter.pattern))),
        on_failure: text(mapping.destination_config.and_then(|config| config.on_failure?.destination)),
        max_retries: limit("MaximumRetryAttempts", mapping.maximum_retry_attempts)?,
        max_record_age: limit("MaximumRecordAgeInSeconds", mapping.maximum_record_age_in_seconds)?
            .filter(|&age| age > 0)
            .map(Duration::seconds),
        bisect_on_error: mapping.bisect_batch_on_function_error,
        report_batch_item_failures,
        maximum_concurrency: positive(mapping.scaling_config.and_then(|config| config.maximum_concurrency))?,
        source_access: source_access(mapping.source_access_configurations),
        schema_registry: schema_registry(kafka.schema_registry_config.unwrap_or_default())?,
        provisioned: provisioned(mapping.provisioned_poller_config.unwrap_or_default(), &source)?,
        ..EsmSpec::new(function, source)
    })
}

fn source_access(configs: Vec<Access>) -> BTreeSet<SourceAccess> {
    configs.into_iter().map(|Access { kind, uri }| SourceAccess { kind: kind.into(), uri: text(uri) }).collect()
}

fn schema_registry(config: Registry) -> Result<Option<SchemaRegistry>, String> {
    if config == Registry::default() {
        return Ok(None);
    }
    let validations = config.schema_validation_configs.iter();
    Ok(Some(SchemaRegistry {
        uri: text(config.uri).ok_or("has a SchemaRegistryConfig without SchemaRegistryURI")?,
        format: known_if_given("EventRecordFormat", config.event_record_format.as_deref(), Keyword::parse)?,
        validate: validations.map(|it| known("Attribute", &it.attribute, Keyword::parse)).collect::<Result<_, _>>()?,
        access: Some(source_access(config.access_configs)).filter(|all| !all.is_empty()),
    }))
}

/// `None` for an on-demand mapping, which has neither a minimum nor a maximum.
fn provisioned(config: Options, source: &Source) -> Result<Option<Provisioned>, String> {
    let minimum = positive(config.minimum_pollers)?;
    let maximum = positive(config.maximum_pollers)?;
    if minimum.is_none() && maximum.is_none() {
        return Ok(None);
    }
    Ok(Some(Provisioned::new(source, minimum, maximum, text(config.poller_group_name))))
}

//! A mapping's settings, as Lambda's API takes and gives them.

use std::collections::BTreeSet;

use serde_json::json;

use super::aws::{Request, listed, object};
use crate::engine::steps::conditions::EsmSetting;
use crate::model::{ConsumptionMode, Data, EsmSpec, SchemaRegistry, SourceAccess};
use crate::vocabulary::dialect::ITEM_FAILURES;
use crate::vocabulary::units::Duration;

pub const SERVERS: &str = "SelfManagedEventSource.Endpoints.KAFKA_BOOTSTRAP_SERVERS";
/// Lambda takes it for "no limit".
const UNSET: i64 = -1;

fn kafka_config_field(is_on_msk: bool) -> &'static str {
    if is_on_msk { "AmazonManagedKafkaEventSourceConfig" } else { "SelfManagedKafkaEventSourceConfig" }
}

/// The settings that only a new mapping takes. The schema registry shares their field.
pub fn with_fixed_settings(request: Request, spec: &EsmSpec, is_on_msk: bool) -> Request {
    let config = object([
        ("ConsumerGroupId", spec.consumer_group.as_ref().map(|group| json!(group))),
        ("ConsumptionMode", (spec.consumption_mode == ConsumptionMode::Queue).then(|| json!("Queue"))),
        ("SchemaRegistryConfig", spec.schema_registry.as_ref().map(schema_registry)),
    ]);
    request
        .with_some("StartingPosition", spec.starting_position.map(|position| position.to_string()))
        .with_some("StartingPositionTimestamp", spec.starting_timestamp.map(|moment| moment.to_string()))
        .with_some(kafka_config_field(is_on_msk), Some(config).filter(|config| *config != json!({})))
}

/// JMESPath for the setting, in the form in which the conditions have it.
pub fn query(setting: EsmSetting) -> String {
    const CONFIG: &str = "(AmazonManagedKafkaEventSourceConfig || SelfManagedKafkaEventSourceConfig)";
    let of_registry = |field: &str| format!("{CONFIG}.SchemaRegistryConfig.{field}");
    match setting {
        EsmSetting::Uuid => "UUID".into(),
        EsmSetting::Function => "FunctionArn".into(),
        EsmSetting::Enabled => "State=='Enabled'".into(),
        EsmSetting::StartingPosition => "StartingPosition".into(),
        EsmSetting::StartingTimestamp => "StartingPositionTimestamp".into(),
        EsmSetting::ConsumerGroup => format!("{CONFIG}.ConsumerGroupId"),
        EsmSetting::IsQueueMode => format!("{CONFIG}.ConsumptionMode=='Queue'"),
        EsmSetting::Servers => listed(SERVERS),
        EsmSetting::BatchSize => "BatchSize".into(),
        EsmSetting::BatchingWindow => "MaximumBatchingWindowInSeconds".into(),
        EsmSetting::OnFailure => "DestinationConfig.OnFailure.Destination".into(),
        EsmSetting::MaxRetries => "MaximumRetryAttempts".into(),
        EsmSetting::MaxRecordAge => "MaximumRecordAgeInSeconds".into(),
        EsmSetting::BisectOnError => "BisectBatchOnFunctionError==`true`".into(),
        EsmSetting::ReportsItemFailures => "FunctionResponseTypes[0]=='ReportBatchItemFailures'".into(),
        EsmSetting::MaximumConcurrency => "ScalingConfig.MaximumConcurrency".into(),
        EsmSetting::SourceAccess => listed("SourceAccessConfigurations[].*[]"),
        EsmSetting::MinPollers => "ProvisionedPollerConfig.MinimumPollers".into(),
        EsmSetting::MaxPollers => "ProvisionedPollerConfig.MaximumPollers".into(),
        EsmSetting::PollerGroup => "ProvisionedPollerConfig.PollerGroupName".into(),
        EsmSetting::RegistryUri => of_registry("SchemaRegistryURI"),
        EsmSetting::RegistryFormat => of_registry("EventRecordFormat"),
        EsmSetting::RegistryValidate => listed(&of_registry("SchemaValidationConfigs[].Attribute")),
        EsmSetting::RegistryAccess => listed(&of_registry("AccessConfigs[].*[]")),
        EsmSetting::FilterCount => "length(FilterCriteria.Filters || `[]`)".into(),
        EsmSetting::Filters => listed("FilterCriteria.Filters[].Pattern"),
    }
}

/// Lambda replaces a registry whole, so all of it is sent.
pub fn with_schema_registry(request: Request, spec: &EsmSpec, is_on_msk: bool) -> Request {
    let registry = spec.schema_registry.as_ref().map_or(json!({}), schema_registry);
    request.with(kafka_config_field(is_on_msk), json!({ "SchemaRegistryConfig": registry }))
}

fn schema_registry(registry: &SchemaRegistry) -> Data {
    let SchemaRegistry { uri, format, validate, access } = registry;
    let validated: Vec<Data> = validate.iter().map(|part| json!({ "Attribute": part })).collect();
    object([
        ("SchemaRegistryURI", Some(json!(uri))),
        ("EventRecordFormat", format.map(|format| json!(format))),
        ("SchemaValidationConfigs", (!validated.is_empty()).then(|| validated.into())),
        ("AccessConfigs", access.as_ref().map(access_list)),
    ])
}

fn access_list(all: &BTreeSet<SourceAccess>) -> Data {
    let entry =
        |it: &SourceAccess| object([("Type", Some(json!(it.kind))), ("URI", it.uri.as_ref().map(|uri| json!(uri)))]);
    all.iter().map(entry).collect()
}

/// Adds each updatable setting in which `after` differs from `before`.
pub fn with_changed_settings(mut request: Request, before: &EsmSpec, after: &EsmSpec) -> Request {
    for ((field, old), (_, mut new)) in updatable_settings(before).into_iter().zip(updatable_settings(after)) {
        if old == new {
            continue;
        }
        // Left out, the group would stay.
        if old.get("PollerGroupName").is_some() && after.provisioned.is_some() && after.group().is_none() {
            new["PollerGroupName"] = json!("");
        }
        request = request.with(field, if new.is_null() { json!(0) } else { new });
    }
    request
}

/// Each by its name in the API. One that is unset has the value that unsets it.
fn updatable_settings(spec: &EsmSpec) -> [(&'static str, Data); 12] {
    let EsmSpec {
        enabled,
        batch_size,
        batching_window,
        filters,
        on_failure,
        max_record_age,
        bisect_on_error,
        report_batch_item_failures,
        maximum_concurrency,
        source_access,
        provisioned,
        // These are sent by the other functions here, or say which mapping it is.
        uuid: _,
        function: _,
        source: _,
        starting_position: _,
        starting_timestamp: _,
        consumer_group: _,
        consumption_mode: _,
        max_retries: _,
        schema_registry: _,
        // Lambda is never told of these.
        vpc: _,
        duration: _,
        reserved_concurrency: _,
        function_timeout: _,
        visibility_timeout: _,
        message_retention: _,
        traffic: _,
        owner: _,
    } = spec;
    let seconds = |duration: &Option<Duration>| duration.and_then(Duration::whole_seconds);
    let patterns: Vec<Data> = filters.iter().map(|filter| json!({ "Pattern": filter })).collect();
    let pollers = provisioned.as_ref().map_or(json!({}), |pollers| {
        object([
            ("MinimumPollers", Some(json!(pollers.min_pollers))),
            ("MaximumPollers", Some(json!(pollers.max_pollers))),
            ("PollerGroupName", pollers.group.as_ref().map(|group| json!(group))),
        ])
    });
    [
        ("Enabled", json!(enabled)),
        ("BatchSize", json!(batch_size)),
        // Null stands for the source's default, which only a new mapping gets. An update sends 0 for it.
        ("MaximumBatchingWindowInSeconds", json!(seconds(batching_window))),
        ("FilterCriteria", object([("Filters", (!patterns.is_empty()).then(|| patterns.into()))])),
        (
            "DestinationConfig",
            json!({ "OnFailure": object([("Destination", on_failure.as_ref().map(|to| json!(to)))]) }),
        ),
        ("MaximumRetryAttempts", spec.retries().map_or(json!(UNSET), Data::from)),
        ("MaximumRecordAgeInSeconds", seconds(max_record_age).map_or(json!(UNSET), Data::from)),
        ("BisectBatchOnFunctionError", json!(bisect_on_error)),
        ("FunctionResponseTypes", if *report_batch_item_failures { json!([ITEM_FAILURES]) } else { json!([]) }),
        ("ScalingConfig", object([("MaximumConcurrency", maximum_concurrency.map(Data::from))])),
        ("SourceAccessConfigurations", access_list(source_access)),
        ("ProvisionedPollerConfig", pollers),
    ]
}

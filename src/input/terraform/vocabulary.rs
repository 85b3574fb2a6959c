//! What the providers call each of our attributes, and the units that they write it in.
//!
//! This is the only list of their names. Reading a plan, finding a line, a plan's rows and every message all use it.

use super::instance::Type;
use super::value::Value;
use crate::model::Data;
use crate::vocabulary::units::{Bytes, Duration, Rate};

/// One of our attributes, as an argument of one type of resource.
pub struct Term {
    /// As in a plan's JSON, such as `provisioned.max_pollers`.
    pub ours: &'static str,
    /// Through nested blocks. There are several where the provider has several places for it, the usual one first.
    pub paths: &'static [&'static str],
    unit: Unit,
    /// The resource that has the argument, if that is another one.
    pub written_on: Option<Type>,
    /// What must be written beside it, for it to take effect.
    pub together_with: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Unit {
    SameAsOurs,
    Gib,
    Bytes,
    MbPerSecond,
    Seconds,
    /// Our words, each with the provider's. It can't say any other.
    Words(&'static [(&'static str, &'static str)]),
    ListOfOne,
    /// Our flag is true if the provider's list has this word.
    Listed(&'static str),
}

const fn term(ours: &'static str, paths: &'static [&'static str]) -> Term {
    Term { ours, paths, unit: Unit::SameAsOurs, written_on: None, together_with: None }
}

/// The provider has one block for MSK and one for other clusters, with the same arguments.
macro_rules! in_kafka_block {
    ($path:literal) => {
        &[
            concat!("amazon_managed_kafka_event_source_config.", $path),
            concat!("self_managed_kafka_event_source_config.", $path),
        ]
    };
}

const DELETION_POLICY: Term =
    term("prevent_destroy", &["deletion_policy"]).unit(Unit::Words(&[("true", "PREVENT"), ("false", "DELETE")]));

const GOOGLE_CLUSTER: &[Term] = &[
    term("name", &["cluster_id"]),
    term("project", &["project"]),
    term("location", &["location"]),
    term("vcpu", &["capacity_config.vcpu_count"]),
    term("memory", &["capacity_config.memory_bytes"]).unit(Unit::Bytes),
    term("disk_per_broker", &["broker_capacity_config.disk_size_gib"]).unit(Unit::Gib),
    term("allow_broker_downscale", &["update_options.allow_broker_downscale_on_cluster_upscale"]),
    term("subnets", &["gcp_config.access_config.network_configs"]),
    term("kms_key", &["gcp_config.kms_key"]),
    term("labels", &["labels"]),
    term("rebalance", &["rebalance_config.mode"])
        .unit(Unit::Words(&[("auto", "AUTO_REBALANCE_ON_SCALE_UP"), ("none", "NO_REBALANCE")])),
    DELETION_POLICY,
];

const GOOGLE_TOPIC: &[Term] = &[
    term("name", &["topic_id"]),
    term("cluster", &["cluster"]),
    term("partitions", &["partition_count"]),
    term("replication_factor", &["replication_factor"]),
    term("configs", &["configs"]),
    DELETION_POLICY,
];

const MSK_CLUSTER: &[Term] = &[
    term("name", &["cluster_name"]),
    term("arn", &["arn"]),
    term("region", &["region"]),
    term("kafka_version", &["kafka_version"]),
    term("brokers", &["number_of_broker_nodes"]),
    term("instance_type", &["broker_node_group_info.instance_type"]),
    term("subnets", &["broker_node_group_info.client_subnets"]),
    term("security_groups", &["broker_node_group_info.security_groups"]),
    term(
        "disk_per_broker",
        &["broker_node_group_info.storage_info.ebs_storage_info.volume_size", "broker_node_group_info.ebs_volume_size"],
    )
    .unit(Unit::Gib),
    term(
        "provisioned_throughput",
        &["broker_node_group_info.storage_info.ebs_storage_info.provisioned_throughput.volume_throughput"],
    )
    .unit(Unit::MbPerSecond)
    .together_with("enabled = true"),
    term("tiered_storage", &["storage_mode"]).unit(Unit::Words(&[("true", "TIERED"), ("false", "LOCAL")])),
    term("rebalance", &["rebalancing.status"]).unit(Unit::Words(&[("auto", "ACTIVE"), ("none", "PAUSED")])),
    term("topic_defaults", &["server_properties"]).written_on(Type::MskConfiguration),
];

const MSK_SERVERLESS: &[Term] = &[term("name", &["cluster_name"]), term("arn", &["arn"])];

const MSK_TOPIC: &[Term] = &[
    term("name", &["name"]),
    term("cluster", &["cluster_arn"]),
    term("partitions", &["partition_count"]),
    term("replication_factor", &["replication_factor"]),
    term("configs", &["configs"]),
];

const KAFKA_TOPIC: &[Term] = &[
    term("name", &["name"]),
    term("partitions", &["partitions"]),
    term("replication_factor", &["replication_factor"]),
    term("configs", &["config"]),
];

const MAPPING: &[Term] = &[
    term("function", &["function_name"]),
    term("uuid", &["uuid"]),
    term("enabled", &["enabled"]),
    term("cluster", &["event_source_arn", "self_managed_event_source.endpoints"]),
    term("topic", &["topics"]).unit(Unit::ListOfOne),
    term("queue", &["event_source_arn"]),
    term("starting_position", &["starting_position"]),
    term("starting_timestamp", &["starting_position_timestamp"]),
    term("consumer_group", in_kafka_block!("consumer_group_id")),
    term("consumption_mode", in_kafka_block!("consumption_mode")),
    term("batch_size", &["batch_size"]),
    term("batching_window", &["maximum_batching_window_in_seconds"]).unit(Unit::Seconds),
    term("filters", &["filter_criteria"]),
    term("on_failure", &["destination_config.on_failure.destination_arn"]),
    term("max_retries", &["maximum_retry_attempts"]),
    term("max_record_age", &["maximum_record_age_in_seconds"]).unit(Unit::Seconds),
    term("bisect_on_error", &["bisect_batch_on_function_error"]),
    term("report_batch_item_failures", &["function_response_types"]).unit(Unit::Listed("ReportBatchItemFailures")),
    term("maximum_concurrency", &["scaling_config.maximum_concurrency"]),
    term("source_access", &["source_access_configuration"]),
    term("schema_registry", in_kafka_block!("schema_registry_config")),
    term("schema_registry.uri", in_kafka_block!("schema_registry_config.schema_registry_uri")),
    term("schema_registry.format", in_kafka_block!("schema_registry_config.event_record_format")),
    term("schema_registry.validate", in_kafka_block!("schema_registry_config.schema_validation_config")),
    term("schema_registry.access", in_kafka_block!("schema_registry_config.access_config")),
    term("provisioned", &["provisioned_poller_config"]),
    term("provisioned.min_pollers", &["provisioned_poller_config.minimum_pollers"]),
    term("provisioned.max_pollers", &["provisioned_poller_config.maximum_pollers"]),
    term("provisioned.group", &["provisioned_poller_config.poller_group_name"]),
    term("function_timeout", &["timeout"]).unit(Unit::Seconds).written_on(Type::Function),
    term("reserved_concurrency", &["reserved_concurrent_executions"]).written_on(Type::Function),
    term("visibility_timeout", &["visibility_timeout_seconds"]).unit(Unit::Seconds).written_on(Type::Queue),
];

impl Type {
    pub fn terms(self) -> &'static [Term] {
        match self {
            Self::GoogleCluster => GOOGLE_CLUSTER,
            Self::GoogleTopic => GOOGLE_TOPIC,
            Self::MskCluster => MSK_CLUSTER,
            Self::MskServerless => MSK_SERVERLESS,
            Self::MskTopic => MSK_TOPIC,
            Self::KafkaTopic => KAFKA_TOPIC,
            Self::Mapping => MAPPING,
            _ => &[],
        }
    }

    /// By our name, with or without its block, or else by the provider's.
    pub fn term(self, name: &str) -> Option<&'static Term> {
        let terms = self.terms();
        let by_ours = terms.iter().find(|term| term.ours == name || term.setting() == name);
        by_ours.or_else(|| terms.iter().find(|term| term.name() == name))
    }
}

impl Term {
    const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    const fn written_on(self, resource: Type) -> Self {
        Self { written_on: Some(resource), ..self }
    }

    const fn together_with(self, assignment: &'static str) -> Self {
        Self { together_with: Some(assignment), ..self }
    }

    /// Our name without its block, which is how rules name it.
    pub fn setting(&self) -> &'static str {
        last_name(self.ours)
    }

    pub fn usual_path(&self) -> &'static str {
        self.paths.first().copied().unwrap_or(self.ours)
    }

    /// The path at which `values` have it, if they do.
    pub fn path_in(&self, values: &Value) -> Option<&'static str> {
        self.paths.iter().copied().find(|path| values.at(path).is_given())
    }

    /// The provider's name for it, in a sentence.
    pub fn name(&self) -> &'static str {
        short_name(self.usual_path())
    }

    /// The provider has words of its own for the values.
    pub fn has_own_words(&self) -> bool {
        matches!(self.unit, Unit::Words(_))
    }

    /// One of our values as the provider writes it, if it can. A placeholder stays as it is.
    pub fn convert(&self, ours: &Data) -> Option<Data> {
        let text = ours.as_str().map_or_else(|| ours.to_string(), str::to_owned);
        let converted = match self.unit {
            _ if ours.is_null() => None,
            Unit::SameAsOurs => None,
            Unit::Gib => text.parse().ok().map(|size: Bytes| size.whole_gib().into()),
            Unit::Bytes => text.parse().ok().map(|size: Bytes| size.get().into()),
            Unit::MbPerSecond => text.parse().ok().map(|rate: Rate| rate.get().div_ceil(Rate::mb(1).get()).into()),
            Unit::Seconds => text.parse().ok().map(|time: Duration| time.in_micros().div_ceil(1_000_000).into()),
            Unit::Words(words) => return words.iter().find(|(word, _)| *word == text).map(|&(_, it)| it.into()),
            Unit::ListOfOne => Some(vec![ours.clone()].into()),
            Unit::Listed(word) => ours.as_bool().map(|is_listed| Data::from_iter(is_listed.then_some(word))),
        };
        Some(converted.unwrap_or_else(|| ours.clone()))
    }
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The argument's own name, with its block where the name alone says too little.
pub fn short_name(path: &str) -> &str {
    match last_name(path) {
        "mode" | "status" => path,
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Kind, attributes_of};
    use crate::vocabulary::keyword::Keyword;

    /// They have no argument: they are worked out, or belong to clusters that Terraform doesn't create.
    const NOT_ARGUMENTS: [&str; 4] = ["zones", "vpc", "bootstrap_servers", "resource_name"];

    #[test]
    fn every_attribute_that_a_cloud_is_told_of_has_a_term() {
        for &kind in Kind::ALL {
            for attribute in attributes_of(kind).0 {
                let mut types = Type::ALL.iter().filter(|it| it.planned_as() == Some(kind));
                let has_term = types.any(|it| it.term(attribute.name).is_some());
                assert!(
                    has_term || attribute.is_local || NOT_ARGUMENTS.contains(&attribute.name),
                    "{}",
                    attribute.name
                );
            }
        }
    }

    #[test]
    fn every_term_is_for_an_attribute() {
        for resource in Type::ALL {
            let Some(attributes) = resource.planned_as().map(attributes_of) else { continue };
            for term in resource.terms() {
                let attribute = attributes.innermost(term.ours).or(attributes.inside("lifecycle").named(term.ours));
                assert!(attribute.is_some(), "{resource} has {}", term.ours);
            }
        }
    }
}

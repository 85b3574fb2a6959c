//! What Terraform's providers call each of our attributes, and the units that they write it in.
//!
//! This is the only list of their names. Reading a plan, finding a line, a plan's rows and every message all use it.

use super::term::{ITEM_FAILURES, Term, Unit, term};
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::{Keyword, keywords};

keywords! {
    /// The types that are planned, and those that are only referred to.
    pub enum Type {
        GoogleCluster = "google_managed_kafka_cluster",
        GoogleTopic = "google_managed_kafka_topic",
        MskCluster = "aws_msk_cluster",
        MskServerless = "aws_msk_serverless_cluster",
        MskTopic = "aws_msk_topic",
        KafkaTopic = "kafka_topic",
        ConfluentTopic = "confluent_kafka_topic",
        AivenTopic = "aiven_kafka_topic",
        Mapping = "aws_lambda_event_source_mapping",
        Function = "aws_lambda_function",
        Alias = "aws_lambda_alias",
        Queue = "aws_sqs_queue",
        Subnet = "aws_subnet",
        MskConfiguration = "aws_msk_configuration",
        MskBrokers = "aws_msk_bootstrap_brokers",
        Parameter = "aws_ssm_parameter",
        RemoteState = "terraform_remote_state",
        ConfluentCluster = "confluent_kafka_cluster",
        AivenCluster = "aiven_kafka",
        GoogleSubnet = "google_compute_subnetwork",
        GoogleKey = "google_kms_crypto_key",
        GoogleKeyRing = "google_kms_key_ring",
    }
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
    term("configuration", &["configuration_info"]),
    term("topic_defaults", &["server_properties"]).written_on("aws_msk_configuration"),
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

const CONFLUENT_TOPIC: &[Term] = &[
    term("name", &["topic_name"]),
    term("cluster", &["kafka_cluster.id"]),
    term("partitions", &["partitions_count"]),
    term("configs", &["config"]),
];

const AIVEN_TOPIC: &[Term] = &[
    term("name", &["topic_name"]),
    term("cluster", &["service_name", "project"]),
    term("partitions", &["partitions"]),
    term("replication_factor", &["replication"]),
    term("configs", &["config"]),
    term("prevent_destroy", &["termination_protection"]),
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
    term("report_batch_item_failures", &["function_response_types"]).unit(Unit::Listed(ITEM_FAILURES)),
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
    term("function_timeout", &["timeout"]).unit(Unit::Seconds).written_on("aws_lambda_function"),
    term("reserved_concurrency", &["reserved_concurrent_executions"]).written_on("aws_lambda_function"),
    term("visibility_timeout", &["visibility_timeout_seconds"]).unit(Unit::Seconds).written_on("aws_sqs_queue"),
    term("message_retention", &["message_retention_seconds"]).unit(Unit::Seconds).written_on("aws_sqs_queue"),
];

impl Type {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.as_str() == name)
    }

    /// `None` for an address that is not Terraform's, or is of any other type.
    pub fn at(address: &Address) -> Option<Self> {
        Self::named(address.block_type())
    }

    pub fn terms(self) -> &'static [Term] {
        match self {
            Self::GoogleCluster => GOOGLE_CLUSTER,
            Self::GoogleTopic => GOOGLE_TOPIC,
            Self::MskCluster => MSK_CLUSTER,
            Self::MskServerless => MSK_SERVERLESS,
            Self::MskTopic => MSK_TOPIC,
            Self::KafkaTopic => KAFKA_TOPIC,
            Self::ConfluentTopic => CONFLUENT_TOPIC,
            Self::AivenTopic => AIVEN_TOPIC,
            Self::Mapping => MAPPING,
            _ => &[],
        }
    }

    /// By our name, with or without its block, or else by the provider's.
    pub fn term(self, name: &str) -> Option<&'static Term> {
        let terms = self.terms();
        let by_ours = terms.iter().find(|term| term.is_for(name));
        by_ours.or_else(|| terms.iter().find(|term| term.name() == name))
    }

    /// A finding may also name an attribute of the cluster that its resource is on, or of what is on its cluster.
    pub(super) fn term_nearby(self, name: &str) -> Option<&'static Term> {
        let related: &[Self] = match self {
            Self::GoogleCluster => &[Self::GoogleTopic, Self::Mapping],
            Self::MskCluster | Self::MskServerless => &[Self::MskTopic, Self::Mapping],
            Self::GoogleTopic => &[Self::GoogleCluster, Self::Mapping],
            Self::MskTopic | Self::KafkaTopic => &[Self::MskCluster, Self::Mapping],
            Self::ConfluentTopic | Self::AivenTopic => &[Self::Mapping],
            _ => &[Self::MskTopic],
        };
        [self].iter().chain(related).flat_map(|resource| resource.terms()).find(|term| term.is_for(name))
    }
}

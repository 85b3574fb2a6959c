//! What CloudFormation and SAM call each of our attributes, and the units that they write it in.

use super::term::{ITEM_FAILURES, Term, Unit, term};
pub use crate::vocabulary::template_type::TemplateType as Type;

/// A mapping has one block for MSK and one for other clusters, with the same properties.
macro_rules! in_kafka_block {
    ($path:literal) => {
        &[concat!("AmazonManagedKafkaEventSourceConfig.", $path), concat!("SelfManagedKafkaEventSourceConfig.", $path)]
    };
}

const CLUSTER: &[Term] = &[
    term("name", &["ClusterName"]),
    term("kafka_version", &["KafkaVersion"]),
    term("brokers", &["NumberOfBrokerNodes"]),
    term("instance_type", &["BrokerNodeGroupInfo.InstanceType"]),
    term("subnets", &["BrokerNodeGroupInfo.ClientSubnets"]),
    term("security_groups", &["BrokerNodeGroupInfo.SecurityGroups"]),
    term("disk_per_broker", &["BrokerNodeGroupInfo.StorageInfo.EBSStorageInfo.VolumeSize"]).unit(Unit::Gib),
    term(
        "provisioned_throughput",
        &["BrokerNodeGroupInfo.StorageInfo.EBSStorageInfo.ProvisionedThroughput.VolumeThroughput"],
    )
    .unit(Unit::MbPerSecond)
    .together_with("Enabled: true"),
    term("tiered_storage", &["StorageMode"]).unit(Unit::Words(&[("true", "TIERED"), ("false", "LOCAL")])),
    term("rebalance", &["Rebalancing.Status"]).unit(Unit::Words(&[("auto", "ACTIVE"), ("none", "PAUSED")])),
    term("configuration", &["ConfigurationInfo"]),
    term("topic_defaults", &["ServerProperties"]).written_on("AWS::MSK::Configuration"),
];

const SERVERLESS_CLUSTER: &[Term] = &[term("name", &["ClusterName"])];

const TOPIC: &[Term] = &[
    term("name", &["TopicName"]),
    term("cluster", &["ClusterArn"]),
    term("partitions", &["PartitionCount"]),
    term("replication_factor", &["ReplicationFactor"]),
    term("configs", &["Configs"]),
];

const MAPPING: &[Term] = &[
    term("function", &["FunctionName"]),
    term("enabled", &["Enabled"]),
    term("cluster", &["EventSourceArn", "SelfManagedEventSource.Endpoints.KafkaBootstrapServers"]),
    term("topic", &["Topics"]).unit(Unit::ListOfOne),
    term("queue", &["EventSourceArn"]),
    term("starting_position", &["StartingPosition"]),
    term("starting_timestamp", &["StartingPositionTimestamp"]),
    term("consumer_group", in_kafka_block!("ConsumerGroupId")),
    term("consumption_mode", &["SelfManagedKafkaEventSourceConfig.ConsumptionMode"])
        .unit(Unit::Words(&[("stream", "Stream"), ("queue", "Queue")])),
    term("batch_size", &["BatchSize"]),
    term("batching_window", &["MaximumBatchingWindowInSeconds"]).unit(Unit::Seconds),
    term("filters", &["FilterCriteria"]),
    term("on_failure", &["DestinationConfig.OnFailure.Destination"]),
    term("max_retries", &["MaximumRetryAttempts"]),
    term("max_record_age", &["MaximumRecordAgeInSeconds"]).unit(Unit::Seconds),
    term("bisect_on_error", &["BisectBatchOnFunctionError"]),
    term("report_batch_item_failures", &["FunctionResponseTypes"]).unit(Unit::Listed(ITEM_FAILURES)),
    term("maximum_concurrency", &["ScalingConfig.MaximumConcurrency"]),
    term("source_access", &["SourceAccessConfigurations"]),
    term("schema_registry", in_kafka_block!("SchemaRegistryConfig")),
    term("schema_registry.uri", in_kafka_block!("SchemaRegistryConfig.SchemaRegistryURI")),
    term("schema_registry.format", in_kafka_block!("SchemaRegistryConfig.EventRecordFormat")),
    term("schema_registry.validate", in_kafka_block!("SchemaRegistryConfig.SchemaValidationConfigs")),
    term("schema_registry.access", in_kafka_block!("SchemaRegistryConfig.AccessConfigs")),
    term("provisioned", &["ProvisionedPollerConfig"]),
    term("provisioned.min_pollers", &["ProvisionedPollerConfig.MinimumPollers"]),
    term("provisioned.max_pollers", &["ProvisionedPollerConfig.MaximumPollers"]),
    term("provisioned.group", &["ProvisionedPollerConfig.PollerGroupName"]),
    term("function_timeout", &["Timeout"]).unit(Unit::Seconds).written_on("AWS::Lambda::Function"),
    term("reserved_concurrency", &["ReservedConcurrentExecutions"]).written_on("AWS::Lambda::Function"),
    term("visibility_timeout", &["VisibilityTimeout"]).unit(Unit::Seconds).written_on("AWS::SQS::Queue"),
    term("message_retention", &["MessageRetentionPeriod"]).unit(Unit::Seconds).written_on("AWS::SQS::Queue"),
];

/// Where an event differs from a mapping.
const EVENT: &[Term] = &[
    term("cluster", &["Stream", "KafkaBootstrapServers"]),
    term("queue", &["Queue"]),
    term("consumer_group", &["ConsumerGroupId"]),
];

impl Type {
    /// As CloudFormation gets them, which for an event is after SAM's transform.
    pub fn terms(self) -> &'static [Term] {
        match self {
            Self::Cluster => CLUSTER,
            Self::ServerlessCluster => SERVERLESS_CLUSTER,
            Self::Topic => TOPIC,
            Self::Mapping | Self::Event => MAPPING,
        }
    }

    /// As the user writes it. `name` is ours, with or without its block.
    pub fn term(self, name: &str) -> Option<&'static Term> {
        let own = if self == Self::Event { EVENT } else { &[] };
        own.iter().chain(self.terms()).find(|term| term.is_for(name))
    }

    /// A finding may also name an attribute of the cluster that its resource is on, or of what is on its cluster.
    pub(super) fn term_nearby(self, name: &str) -> Option<&'static Term> {
        let related: &[Self] = match self {
            Self::Cluster | Self::ServerlessCluster => &[Self::Topic, Self::Mapping],
            Self::Topic => &[Self::Cluster, Self::Mapping],
            Self::Mapping | Self::Event => &[Self::Topic],
        };
        [self].iter().chain(related).find_map(|resource| resource.term(name))
    }
}

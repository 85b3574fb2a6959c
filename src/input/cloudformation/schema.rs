//! The types of resource that are read, their properties, and what an update does with each.

use crate::vocabulary::dialect::cloudformation::Type;

pub const CLUSTER: &str = "AWS::MSK::Cluster";
pub const SERVERLESS_CLUSTER: &str = "AWS::MSK::ServerlessCluster";
pub const TOPIC: &str = "AWS::MSK::Topic";
pub const MAPPING: &str = "AWS::Lambda::EventSourceMapping";
pub const FUNCTION: &str = "AWS::Lambda::Function";
pub const ALIAS: &str = "AWS::Lambda::Alias";
pub const VERSION: &str = "AWS::Lambda::Version";
pub const QUEUE: &str = "AWS::SQS::Queue";
pub const CONFIGURATION: &str = "AWS::MSK::Configuration";

/// They are not planned, but what is planned refers to them.
pub const NEIGHBOURS: [&str; 5] = [FUNCTION, ALIAS, VERSION, QUEUE, CONFIGURATION];

pub const SOURCE_ARN: &str = "EventSourceArn";
pub const SERVERS: &str = "SelfManagedEventSource.Endpoints.KafkaBootstrapServers";
pub const CONFIGURATION_ARN: &str = "ConfigurationInfo.Arn";
pub const REVISION: &str = "ConfigurationInfo.Revision";

pub fn planned_as(kind: &str) -> Option<Type> {
    match kind {
        CLUSTER => Some(Type::Cluster),
        SERVERLESS_CLUSTER => Some(Type::ServerlessCluster),
        TOPIC => Some(Type::Topic),
        MAPPING => Some(Type::Mapping),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    Update,
    Replace,
    /// The stack takes the edit, and the service has no way to make it.
    Ignore,
    /// No plan looks at it.
    PassOver,
}

pub struct Properties {
    pub required: &'static [&'static str],
    /// Every property. Nothing is known of what is inside one.
    pub all: &'static [(&'static str, OnChange)],
}

pub fn properties(kind: Type) -> Properties {
    let (required, all): (&[&str], _) = match kind {
        Type::Cluster => (
            &[
                "ClusterName",
                "KafkaVersion",
                "NumberOfBrokerNodes",
                "BrokerNodeGroupInfo.InstanceType",
                "BrokerNodeGroupInfo.ClientSubnets",
            ],
            OF_CLUSTER,
        ),
        Type::ServerlessCluster => (&["ClusterName", "VpcConfigs", "ClientAuthentication"], OF_SERVERLESS_CLUSTER),
        Type::Topic => (&["ClusterArn", "TopicName", "PartitionCount", "ReplicationFactor"], OF_TOPIC),
        Type::Mapping | Type::Event => (&["FunctionName"], OF_MAPPING),
    };
    Properties { required, all }
}

use OnChange::{Ignore, PassOver, Replace, Update};

const OF_CLUSTER: &[(&str, OnChange)] = &[
    ("BrokerNodeGroupInfo.BrokerAZDistribution", Replace),
    ("BrokerNodeGroupInfo.ClientSubnets", Replace),
    ("BrokerNodeGroupInfo.ConnectivityInfo", Update),
    ("BrokerNodeGroupInfo.InstanceType", Update),
    ("BrokerNodeGroupInfo.SecurityGroups", Replace),
    ("BrokerNodeGroupInfo.StorageInfo.EBSStorageInfo.ProvisionedThroughput", Update),
    ("BrokerNodeGroupInfo.StorageInfo.EBSStorageInfo.VolumeSize", Update),
    ("BrokerNodeGroupInfo.TopicReassignment", Update),
    ("ClientAuthentication", Update),
    ("ClusterName", Replace),
    (CONFIGURATION_ARN, Update),
    (REVISION, Update),
    ("CurrentVersion", PassOver),
    ("EncryptionInfo.EncryptionAtRest", Replace),
    ("EncryptionInfo.EncryptionInTransit.ClientBroker", Update),
    ("EncryptionInfo.EncryptionInTransit.InCluster", Replace),
    ("EnhancedMonitoring", Update),
    ("KafkaVersion", Update),
    ("LoggingInfo", Update),
    ("NumberOfBrokerNodes", Update),
    ("OpenMonitoring", Update),
    ("Rebalancing.Status", Update),
    ("StorageMode", Update),
    ("Tags", PassOver),
    ("ZookeeperAccess", Update),
];

const OF_SERVERLESS_CLUSTER: &[(&str, OnChange)] =
    &[("ClientAuthentication", Replace), ("ClusterName", Replace), ("Tags", Replace), ("VpcConfigs", Replace)];

const OF_TOPIC: &[(&str, OnChange)] = &[
    ("ClusterArn", Replace),
    ("Configs", Update),
    ("PartitionCount", Update),
    ("ReplicationFactor", Replace),
    ("TopicName", Replace),
];

const OF_MAPPING: &[(&str, OnChange)] = &[
    ("AmazonManagedKafkaEventSourceConfig.ConsumerGroupId", Ignore),
    ("AmazonManagedKafkaEventSourceConfig.SchemaRegistryConfig", Update),
    ("BatchSize", Update),
    ("BisectBatchOnFunctionError", Update),
    ("DestinationConfig.OnFailure.Destination", Update),
    // Only SAM has it, for the function's role.
    ("DestinationConfig.OnFailure.Type", PassOver),
    ("DocumentDBEventSourceConfig", Update),
    ("Enabled", Update),
    (SOURCE_ARN, Replace),
    ("FilterCriteria.Filters", Update),
    ("FunctionName", Update),
    ("FunctionResponseTypes", Update),
    ("KmsKeyArn", Update),
    ("LoggingConfig", Update),
    ("MaximumBatchingWindowInSeconds", Update),
    ("MaximumRecordAgeInSeconds", Update),
    ("MaximumRetryAttempts", Update),
    ("MetricsConfig", Update),
    ("ParallelizationFactor", Update),
    ("ProvisionedPollerConfig.MaximumPollers", Update),
    ("ProvisionedPollerConfig.MinimumPollers", Update),
    ("ProvisionedPollerConfig.PollerGroupName", Update),
    ("Queues", Update),
    ("ScalingConfig.MaximumConcurrency", Update),
    (SERVERS, Replace),
    ("SelfManagedKafkaEventSourceConfig.ConsumerGroupId", Ignore),
    ("SelfManagedKafkaEventSourceConfig.ConsumptionMode", Ignore),
    ("SelfManagedKafkaEventSourceConfig.SchemaRegistryConfig", Update),
    ("SourceAccessConfigurations", Update),
    ("StartingPosition", Replace),
    ("StartingPositionTimestamp", Replace),
    ("Tags", PassOver),
    ("Topics", Ignore),
    ("TumblingWindowInSeconds", Update),
];

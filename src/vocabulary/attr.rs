//! The attributes that findings, advice and messages name, so that a misspelt one doesn't compile.

macro_rules! attrs {
    ($($variant:ident = $name:literal),+ $(,)?) => {
        /// One of our attributes. In a message it is spelled as the reader's dialect has it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Attr {
            $($variant),+
        }

        impl Attr {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// As in the configuration.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }
    };
}

attrs! {
    AllowBrokerDownscale = "allow_broker_downscale",
    Arn = "arn",
    Assignment = "assignment",
    BalanceBy = "balance_by",
    BatchSize = "batch_size",
    BatchingWindow = "batching_window",
    BisectOnError = "bisect_on_error",
    Brokers = "brokers",
    Cluster = "cluster",
    Configs = "configs",
    Configuration = "configuration",
    ConsumerGroup = "consumer_group",
    ConsumptionMode = "consumption_mode",
    DiskPerBroker = "disk_per_broker",
    Duration = "duration",
    Enabled = "enabled",
    Filters = "filters",
    Function = "function",
    FunctionTimeout = "function_timeout",
    Group = "group",
    HotPartitions = "hot_partitions",
    InstanceType = "instance_type",
    KafkaVersion = "kafka_version",
    KmsKey = "kms_key",
    Labels = "labels",
    Location = "location",
    MaxPollers = "max_pollers",
    MaxRecordAge = "max_record_age",
    MaxRetries = "max_retries",
    MaximumConcurrency = "maximum_concurrency",
    Memory = "memory",
    MessageRetention = "message_retention",
    MinPollers = "min_pollers",
    Name = "name",
    OnFailure = "on_failure",
    Owner = "owner",
    Partitions = "partitions",
    PreventDestroy = "prevent_destroy",
    Project = "project",
    Provisioned = "provisioned",
    ProvisionedThroughput = "provisioned_throughput",
    Produce = "produce",
    Queue = "queue",
    Rebalance = "rebalance",
    RecordSize = "record_size",
    Region = "region",
    ReplicationFactor = "replication_factor",
    ReportBatchItemFailures = "report_batch_item_failures",
    ReservedConcurrency = "reserved_concurrency",
    ResourceName = "resource_name",
    Role = "role",
    SchemaRegistry = "schema_registry",
    SecurityGroups = "security_groups",
    SourceAccess = "source_access",
    StartingPosition = "starting_position",
    StartingTimestamp = "starting_timestamp",
    Subnets = "subnets",
    Throttle = "throttle",
    ThroughputPerBroker = "throughput_per_broker",
    TieredStorage = "tiered_storage",
    Topic = "topic",
    TopicDefaults = "topic_defaults",
    Traffic = "traffic",
    Uuid = "uuid",
    Vcpu = "vcpu",
    VisibilityTimeout = "visibility_timeout",
    Zones = "zones",
}

impl Attr {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|attr| attr.name() == name)
    }
}

impl AsRef<str> for Attr {
    fn as_ref(&self) -> &str {
        self.name()
    }
}

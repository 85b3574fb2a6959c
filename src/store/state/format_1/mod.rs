//! The state as release 0.1.0 wrote it. These types are frozen: never change them.
//!
//! They are still written, but only to work out the digest by which a saved plan of that release names its state.
//! Units and keywords are shared with the model, since their spellings are part of the configuration language.

mod migration;

pub(super) use migration::implied_manager;

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::by_address::each_once;
use crate::model::{
    BalanceBy, Basis, BrokerId, ConsumptionMode, Data, Rebalance, RecordFormat, Replicas, StartingPosition, Validated,
    is_default,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::units::{Bytes, Duration, Rate, Timestamp};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    format_version: u32,
    #[serde(deserialize_with = "each_once")]
    clusters: BTreeMap<Address, Cluster>,
    #[serde(deserialize_with = "each_once")]
    topics: BTreeMap<Address, Topic>,
    #[serde(deserialize_with = "each_once")]
    esms: BTreeMap<Address, Esm>,
    outputs: BTreeMap<String, Data>,
}

impl State {
    pub fn empty() -> Self {
        Self {
            format_version: 1,
            clusters: BTreeMap::new(),
            topics: BTreeMap::new(),
            esms: BTreeMap::new(),
            outputs: BTreeMap::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cluster {
    settings: ClusterSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    #[serde(default, skip_serializing_if = "is_default")]
    fleet: Fleet,
}

#[derive(Serialize, Deserialize)]
struct ClusterSettings {
    name: String,
    #[serde(flatten)]
    service: Service,
    rebalance: Rebalance,
    balance_by: BalanceBy,
    rebalance_tolerance: Decimal,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Service {
    Google(Google),
    Msk(Msk),
    SelfManaged(SelfManaged),
    External(External),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Google {
    #[serde(skip_serializing_if = "is_default")]
    project: Option<String>,
    location: String,
    vcpu: u32,
    memory: Bytes,
    #[serde(skip_serializing_if = "is_default")]
    disk_per_broker: Option<Bytes>,
    #[serde(default, skip_serializing_if = "is_default")]
    allow_broker_downscale: bool,
    #[serde(skip_serializing_if = "is_default")]
    zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    subnets: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    kms_key: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    labels: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Msk {
    #[serde(skip_serializing_if = "is_default")]
    arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    region: Option<String>,
    instance_type: String,
    brokers: u32,
    #[serde(skip_serializing_if = "is_default")]
    disk_per_broker: Option<Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    kafka_version: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    subnets: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    security_groups: Option<BTreeSet<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SelfManaged {
    bootstrap_servers: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    brokers: BTreeMap<BrokerId, String>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct External {
    #[serde(skip_serializing_if = "is_default")]
    arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    resource_name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    bootstrap_servers: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fleet {
    #[serde(default, skip_serializing_if = "is_default")]
    count_estimated: bool,
    #[serde(skip_serializing_if = "is_default")]
    disk: Option<Bytes>,
    brokers: Vec<Broker>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Broker {
    id: BrokerId,
    zone: String,
    #[serde(default, skip_serializing_if = "is_default")]
    estimated: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lifecycle {
    #[serde(default, skip_serializing_if = "is_default")]
    prevent_destroy: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    allow: BTreeSet<Code>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Topic {
    settings: TopicSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    layout: Vec<Partition>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicSettings {
    name: String,
    cluster: Address,
    #[serde(skip_serializing_if = "is_default")]
    partitions: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    replication_factor: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    configs: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    assignment: BTreeMap<u32, Replicas>,
    #[serde(skip_serializing_if = "is_default")]
    traffic: Option<Traffic>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Partition {
    replicas: Replicas,
    known: Basis,
    #[serde(skip_serializing_if = "is_default")]
    bytes: Option<u64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Traffic {
    produce: Rate,
    consume: Rate,
    record_size: Bytes,
    #[serde(default, skip_serializing_if = "is_default")]
    hot_partitions: BTreeMap<u32, Decimal>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Esm {
    settings: EsmSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EsmSettings {
    #[serde(skip_serializing_if = "is_default")]
    uuid: Option<String>,
    function: String,
    #[serde(skip_serializing_if = "is_default")]
    cluster: Option<Address>,
    #[serde(skip_serializing_if = "is_default")]
    topic: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    queue: Option<String>,
    enabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    starting_position: Option<StartingPosition>,
    #[serde(skip_serializing_if = "is_default")]
    starting_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    consumer_group: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    consumption_mode: ConsumptionMode,
    batch_size: u32,
    #[serde(skip_serializing_if = "is_default")]
    batching_window: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    filters: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    on_failure: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    max_retries: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    max_record_age: Option<Duration>,
    #[serde(default, skip_serializing_if = "is_default")]
    bisect_on_error: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    report_batch_item_failures: bool,
    #[serde(skip_serializing_if = "is_default")]
    maximum_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    source_access: BTreeSet<SourceAccess>,
    #[serde(skip_serializing_if = "is_default")]
    schema_registry: Option<SchemaRegistry>,
    #[serde(skip_serializing_if = "is_default")]
    provisioned: Option<Provisioned>,
    #[serde(skip_serializing_if = "is_default")]
    duration: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    reserved_concurrency: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    traffic: Option<Traffic>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SourceAccess {
    #[serde(rename = "type")]
    kind: String,
    uri: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SchemaRegistry {
    uri: String,
    #[serde(skip_serializing_if = "is_default")]
    format: Option<RecordFormat>,
    #[serde(default, skip_serializing_if = "is_default")]
    validate: BTreeSet<Validated>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Provisioned {
    min_pollers: u32,
    max_pollers: u32,
    #[serde(skip_serializing_if = "is_default")]
    group: Option<String>,
}

//! The record of a cluster.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::{Lifecycle, Ownership};
use super::imported::Imported;
use super::text::{Text, TextMap, TextSet};
use crate::model::{self, BalanceBy, BrokerId, Origin, Rebalance, is_default};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::{Bytes, Rate};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cluster {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ownership: Ownership,
    settings: ClusterSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    /// Absent where the settings list the brokers.
    #[serde(default, skip_serializing_if = "is_default")]
    fleet: Fleet,
    #[serde(default, skip_serializing_if = "is_default")]
    imported: Imported,
}

impl From<model::Cluster> for Cluster {
    fn from(value: model::Cluster) -> Self {
        let model::Cluster { spec, lifecycle, fleet, imported, manager, origin: _ } = value;
        let fleet = if spec.kind().has_declared_brokers() { Fleet::default() } else { fleet.into() };
        Self {
            ownership: manager.into(),
            settings: spec.into(),
            lifecycle: lifecycle.into(),
            fleet,
            imported: imported.into(),
        }
    }
}

impl Cluster {
    pub fn into_model(self, address: &Address) -> model::Cluster {
        let fleet = match &self.settings.service {
            Service::SelfManaged(own) => model::Fleet::declared(&own.brokers),
            Service::Google(_) | Service::Msk(_) | Service::External(_) => self.fleet.into(),
        };
        model::Cluster {
            spec: self.settings.into(),
            lifecycle: self.lifecycle.into(),
            fleet,
            imported: self.imported.into_model(address),
            manager: self.ownership.into(),
            origin: Origin::default(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
struct ClusterSettings {
    name: Text,
    #[serde(flatten)]
    service: Service,
    rebalance: Rebalance,
    balance_by: BalanceBy,
    /// In percent.
    rebalance_tolerance: Decimal,
    #[serde(skip_serializing_if = "is_default")]
    throttle: Option<Rate>,
    /// The brokers' values for the configs that a topic doesn't set.
    #[serde(skip_serializing_if = "is_default")]
    topic_defaults: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "is_default")]
    owner: Option<String>,
}

impl From<model::ClusterSpec> for ClusterSettings {
    fn from(value: model::ClusterSpec) -> Self {
        let model::ClusterSpec {
            name,
            service,
            rebalance,
            balance_by,
            rebalance_tolerance,
            throttle,
            topic_defaults,
            owner,
        } = value;
        Self {
            name: name.into(),
            service: service.into(),
            rebalance,
            balance_by,
            rebalance_tolerance,
            throttle,
            topic_defaults,
            owner,
        }
    }
}

impl From<ClusterSettings> for model::ClusterSpec {
    fn from(record: ClusterSettings) -> Self {
        Self {
            name: record.name.into(),
            service: record.service.into(),
            rebalance: record.rebalance,
            balance_by: record.balance_by,
            rebalance_tolerance: record.rebalance_tolerance,
            throttle: record.throttle,
            topic_defaults: record.topic_defaults,
            owner: record.owner,
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Service {
    Google(Google),
    Msk(Msk),
    SelfManaged(SelfManaged),
    External(External),
}

impl From<model::Service> for Service {
    fn from(value: model::Service) -> Self {
        match value {
            model::Service::Google(google) => Self::Google(google.into()),
            model::Service::Msk(msk) => Self::Msk(msk.into()),
            model::Service::SelfManaged(own) => Self::SelfManaged(own.into()),
            model::Service::External(external) => Self::External(external.into()),
        }
    }
}

impl From<Service> for model::Service {
    fn from(record: Service) -> Self {
        match record {
            Service::Google(google) => Self::Google(google.into()),
            Service::Msk(msk) => Self::Msk(msk.into()),
            Service::SelfManaged(own) => Self::SelfManaged(own.into()),
            Service::External(external) => Self::External(external.into()),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Google {
    #[serde(skip_serializing_if = "is_default")]
    project: Option<String>,
    location: Text,
    vcpu: u32,
    memory: Bytes,
    #[serde(skip_serializing_if = "is_default")]
    disk_per_broker: Option<Bytes>,
    #[serde(default, skip_serializing_if = "is_default")]
    allow_broker_downscale: bool,
    #[serde(skip_serializing_if = "is_default")]
    zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    subnets: Option<TextSet>,
    #[serde(skip_serializing_if = "is_default")]
    kms_key: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    labels: TextMap,
}

impl From<model::Google> for Google {
    fn from(value: model::Google) -> Self {
        let model::Google {
            project,
            location,
            vcpu,
            memory,
            disk_per_broker,
            allow_broker_downscale,
            zones,
            subnets,
            kms_key,
            labels,
        } = value;
        Self {
            project,
            location: location.into(),
            vcpu,
            memory,
            disk_per_broker,
            allow_broker_downscale,
            zones,
            subnets: subnets.map(Into::into),
            kms_key: kms_key.map(Into::into),
            labels: labels.into(),
        }
    }
}

impl From<Google> for model::Google {
    fn from(record: Google) -> Self {
        Self {
            project: record.project,
            location: record.location.into(),
            vcpu: record.vcpu,
            memory: record.memory,
            disk_per_broker: record.disk_per_broker,
            allow_broker_downscale: record.allow_broker_downscale,
            zones: record.zones,
            subnets: record.subnets.map(Into::into),
            kms_key: record.kms_key.map(Into::into),
            labels: record.labels.into(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Msk {
    #[serde(skip_serializing_if = "is_default")]
    arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    region: Option<String>,
    instance_type: Text,
    brokers: u32,
    #[serde(skip_serializing_if = "is_default")]
    disk_per_broker: Option<Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    provisioned_throughput: Option<Rate>,
    #[serde(skip_serializing_if = "is_default")]
    tiered_storage: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    kafka_version: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    subnets: Option<TextSet>,
    #[serde(skip_serializing_if = "is_default")]
    security_groups: Option<TextSet>,
}

impl From<model::Msk> for Msk {
    fn from(value: model::Msk) -> Self {
        let model::Msk {
            arn,
            region,
            instance_type,
            brokers,
            disk_per_broker,
            kafka_version,
            zones,
            vpc,
            subnets,
            security_groups,
            provisioned_throughput,
            tiered_storage,
        } = value;
        Self {
            arn,
            region,
            instance_type: instance_type.into(),
            brokers,
            disk_per_broker,
            kafka_version: kafka_version.map(Into::into),
            zones,
            vpc,
            subnets: subnets.map(Into::into),
            security_groups: security_groups.map(Into::into),
            provisioned_throughput,
            tiered_storage,
        }
    }
}

impl From<Msk> for model::Msk {
    fn from(record: Msk) -> Self {
        Self {
            arn: record.arn,
            region: record.region,
            instance_type: record.instance_type.into(),
            brokers: record.brokers,
            disk_per_broker: record.disk_per_broker,
            kafka_version: record.kafka_version.map(Into::into),
            zones: record.zones,
            vpc: record.vpc,
            subnets: record.subnets.map(Into::into),
            security_groups: record.security_groups.map(Into::into),
            provisioned_throughput: record.provisioned_throughput,
            tiered_storage: record.tiered_storage,
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SelfManaged {
    bootstrap_servers: BTreeSet<String>,
    /// The zone of each broker.
    #[serde(default, skip_serializing_if = "is_default")]
    brokers: BTreeMap<BrokerId, String>,
    #[serde(skip_serializing_if = "is_default")]
    disk_per_broker: Option<Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    throughput_per_broker: Option<Rate>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
}

impl From<model::SelfManaged> for SelfManaged {
    fn from(value: model::SelfManaged) -> Self {
        let model::SelfManaged { bootstrap_servers, brokers, vpc, disk_per_broker, throughput_per_broker } = value;
        Self { bootstrap_servers, brokers, vpc, disk_per_broker, throughput_per_broker }
    }
}

impl From<SelfManaged> for model::SelfManaged {
    fn from(record: SelfManaged) -> Self {
        Self {
            bootstrap_servers: record.bootstrap_servers,
            brokers: record.brokers,
            vpc: record.vpc,
            disk_per_broker: record.disk_per_broker,
            throughput_per_broker: record.throughput_per_broker,
        }
    }
}

/// A cluster that is owned elsewhere.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct External {
    #[serde(skip_serializing_if = "is_default")]
    arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    resource_name: Option<GoogleName>,
    #[serde(default, skip_serializing_if = "is_default")]
    bootstrap_servers: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    vpc: Option<String>,
    /// It is on MSK Serverless.
    #[serde(skip_serializing_if = "is_default")]
    serverless: Option<bool>,
}

impl From<model::External> for External {
    fn from(value: model::External) -> Self {
        let model::External { arn, resource_name, bootstrap_servers, vpc, serverless } = value;
        Self { arn, resource_name: resource_name.map(Into::into), bootstrap_servers, vpc, serverless }
    }
}

impl From<External> for model::External {
    fn from(record: External) -> Self {
        Self {
            arn: record.arn,
            resource_name: record.resource_name.map(Into::into),
            bootstrap_servers: record.bootstrap_servers,
            vpc: record.vpc,
            serverless: record.serverless,
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GoogleName {
    #[serde(skip_serializing_if = "is_default")]
    project: Option<String>,
    location: Text,
    name: Text,
}

impl From<model::GoogleName> for GoogleName {
    fn from(value: model::GoogleName) -> Self {
        let model::GoogleName { project, location, name } = value;
        Self { project, location: location.into(), name: name.into() }
    }
}

impl From<GoogleName> for model::GoogleName {
    fn from(record: GoogleName) -> Self {
        Self { project: record.project, location: record.location.into(), name: record.name.into() }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fleet {
    /// There may be more brokers than these: the cluster's history is not known.
    #[serde(default, skip_serializing_if = "is_default")]
    count_estimated: bool,
    /// The size that a Google broker's disk has grown to.
    #[serde(skip_serializing_if = "is_default")]
    disk: Option<Bytes>,
    /// In order of id. Empty where placement is not planned.
    brokers: Vec<Broker>,
}

impl From<model::Fleet> for Fleet {
    fn from(value: model::Fleet) -> Self {
        let model::Fleet { count_estimated, disk, brokers } = value;
        Self { count_estimated, disk, brokers: brokers.into_iter().map(Into::into).collect() }
    }
}

impl From<Fleet> for model::Fleet {
    fn from(record: Fleet) -> Self {
        Self {
            count_estimated: record.count_estimated,
            disk: record.disk,
            brokers: record.brokers.into_iter().map(Into::into).collect(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Broker {
    id: BrokerId,
    zone: String,
    /// Its id and zone were neither imported nor declared.
    #[serde(default, skip_serializing_if = "is_default")]
    estimated: bool,
}

impl From<model::Broker> for Broker {
    fn from(value: model::Broker) -> Self {
        let model::Broker { id, zone, estimated } = value;
        Self { id, zone, estimated }
    }
}

impl From<Broker> for model::Broker {
    fn from(record: Broker) -> Self {
        Self { id: record.id, zone: record.zone, estimated: record.estimated }
    }
}

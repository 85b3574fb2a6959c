//! `gcloud managed-kafka clusters describe` and `list`, and `topics describe` and `list`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::unmodelled::Unmodelled;
use super::{Position, Read, Whole, known_if_given, parse};
use crate::input::import::listings::{ListedCluster, ListedTopic, Listings, Tool};
use crate::model::{
    BalanceBy, Broker, ClusterSpec, Data, Google, GoogleName, Locator, OtherSettings, Rebalance, Service, Text,
};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::Bytes;

const KAFKA_PORT: &str = "9092";
const DEFAULT_KAFKA_VERSION: &str = "3.7.x";

const MODELLED: [&str; 9] = [
    "name",
    "labels",
    "capacityConfig.vcpuCount",
    "capacityConfig.memoryBytes",
    "brokerCapacityConfig.diskSizeGib",
    "gcpConfig.accessConfig.networkConfigs.subnet",
    "gcpConfig.kmsKey",
    "rebalanceConfig.mode",
    "updateOptions.allowBrokerDownscaleOnClusterUpscale",
];

/// What Google reports about a cluster, and nobody sets.
const STATUS: [&str; 11] = [
    "bootstrapAddress",
    "bootstrapAddressMTLS",
    "brokerDetails",
    "brokersPerZone",
    "createTime",
    "effectiveCapacityConfig",
    "publicClusterDetails",
    "satisfiesPzi",
    "satisfiesPzs",
    "state",
    "updateTime",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cluster {
    name: String,
    capacity_config: Capacity,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Capacity {
    vcpu_count: Whole,
    memory_bytes: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Details {
    bootstrap_address: String,
    labels: BTreeMap<String, String>,
    gcp_config: Options,
    rebalance_config: Options,
    update_options: Options,
    broker_capacity_config: Options,
    /// These two come only with `--full`.
    effective_capacity_config: Options,
    broker_details: Vec<BrokerDetails>,
}

/// The fields of the small objects that a cluster nests. Google leaves out any that is unset.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    access_config: Access,
    kms_key: Option<String>,
    mode: String,
    allow_broker_downscale_on_cluster_upscale: bool,
    disk_size_gib: Option<Whole>,
    broker_count: Option<Whole>,
    broker_disk_size_gib: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Access {
    network_configs: Vec<Network>,
}

#[derive(Deserialize)]
struct Network {
    subnet: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BrokerDetails {
    /// Left out where it is 0.
    #[serde(default)]
    node_id: Whole,
    rack: String,
}

fn resource_name(text: &str) -> Result<(GoogleName, Option<&str>), String> {
    GoogleName::parse(text)
        .ok_or_else(|| format!("has the name {}, which is not projects/P/locations/L/clusters/C", quoted(text)))
}

fn broker(details: BrokerDetails) -> Result<Broker, String> {
    let id = details.node_id.broker()?;
    Ok(Broker { id, zone: details.rack, estimated: false })
}

/// The API gives a host, to which some versions of gcloud add the port.
fn with_port(address: &str) -> Result<Option<String>, String> {
    if address.is_empty() {
        return Ok(None);
    }
    let (host, port) = address.split_once(':').unwrap_or((address, KAFKA_PORT));
    let is_host = !host.is_empty() && host.chars().all(|it| it.is_ascii_alphanumeric() || ".-_".contains(it));
    if !is_host || port.parse::<u16>().is_err() {
        return Err(format!("has the bootstrapAddress {}, which is not HOST or HOST:PORT", quoted(address)));
    }
    Ok(Some(format!("{host}:{port}")))
}

fn other_settings(description: Data) -> OtherSettings {
    let mut rest = Unmodelled(description);
    rest.remove(&MODELLED);
    rest.remove(&STATUS);
    rest.remove_if_default("kafkaVersion", &[DEFAULT_KAFKA_VERSION.into()]);
    rest.into_settings()
}

pub fn cluster(description: &RawValue, listings: &mut Listings) -> Read {
    const WHAT: &str = "description of a cluster";
    let Cluster { name, capacity_config } = parse(description, WHAT)?;
    let details: Details = parse(description, WHAT)?;
    let rebalance = known_if_given("mode", Some(&details.rebalance_config.mode), Rebalance::from_google)?;
    let GoogleName { project, location, name } = resource_name(&name)?.0;
    let subnets: BTreeSet<Text> =
        details.gcp_config.access_config.network_configs.into_iter().map(|network| network.subnet.into()).collect();
    let mut labels = details.labels;
    // Google's own labels can't be written by hand.
    labels.retain(|key, _| !key.starts_with("goog-"));
    let service = Google {
        project,
        location,
        vcpu: capacity_config.vcpu_count.count()?,
        memory: Bytes::new(capacity_config.memory_bytes.0).ok_or("has more memory than any cluster")?,
        disk_per_broker: details.broker_capacity_config.disk_size_gib.map(Whole::gib).transpose()?,
        allow_broker_downscale: details.update_options.allow_broker_downscale_on_cluster_upscale,
        zones: None,
        subnets: if subnets.is_empty() { None } else { Some(subnets) },
        kms_key: details.gcp_config.kms_key.filter(|key| !key.is_empty()).map(Text::from),
        labels: labels.into(),
    };
    listings.clusters.push(ListedCluster {
        spec: ClusterSpec {
            name,
            service: Service::Google(service),
            rebalance: rebalance.unwrap_or(Rebalance::None),
            balance_by: BalanceBy::Count,
            rebalance_tolerance: ClusterSpec::DEFAULT_REBALANCE_TOLERANCE,
            throttle: None,
            topic_defaults: None,
            owner: None,
        },
        brokers: details.broker_details.into_iter().map(broker).collect::<Result<_, String>>()?,
        count: details.effective_capacity_config.broker_count.map(Whole::count).transpose()?,
        disk: details.effective_capacity_config.broker_disk_size_gib.map(Whole::gib).transpose()?,
        bootstrap_address: with_port(&details.bootstrap_address)?,
        other_settings: other_settings(parse(description, WHAT)?),
    });
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    name: String,
    partition_count: Whole,
    replication_factor: Whole,
    #[serde(default)]
    configs: BTreeMap<String, String>,
}

pub fn topic(topic: Topic, position: Position, listings: &mut Listings) -> Read {
    let (cluster, name) = resource_name(&topic.name)?;
    let name = name.ok_or_else(|| format!("has the name {}, which is not a topic's", quoted(&topic.name)))?;
    listings.topics.push(ListedTopic {
        cluster: Some(Locator::Google(cluster)),
        partitions: Some(topic.partition_count.count()?),
        factor: Some(topic.replication_factor.count()?),
        configs: Some(topic.configs),
        is_from_listing: position == Position::InList,
        ..ListedTopic::new(Tool::Gcloud, name)
    });
    Ok(())
}

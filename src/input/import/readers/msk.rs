//! `aws kafka describe-cluster` and `list-clusters`, in both versions, and `list-nodes`.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;

use super::unmodelled::Unmodelled;
use super::{Read, Whole, flag, parse};
use crate::input::import::listings::{ListedCluster, ListedNode, Listings};
use crate::model::{Arn, ClusterSpec, Data, External, Locator, Msk, OtherSettings, Rebalance, Service, TAGS, Text};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::Rate;

const MODELLED: [&str; 10] = [
    "ClusterName",
    "NumberOfBrokerNodes",
    "StorageMode",
    "Rebalancing.Status",
    "KafkaVersion",
    "InstanceType",
    "ClientSubnets",
    "SecurityGroups",
    "StorageInfo.EbsStorageInfo.VolumeSize",
    "StorageInfo.EbsStorageInfo.ProvisionedThroughput",
];

/// What MSK reports about a cluster, and nobody sets. The zones follow from the subnets.
const STATUS: [&str; 11] = [
    "ActiveOperationArn",
    "ClusterArn",
    "ClusterType",
    "CreationTime",
    "CurrentVersion",
    "CustomerActionStatus",
    "State",
    "StateInfo",
    "ZoneIds",
    "ZookeeperConnectString",
    "ZookeeperConnectStringTls",
];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Cluster<'a> {
    cluster_arn: String,
    /// Version 1 has its fields at the top.
    #[serde(borrow)]
    provisioned: Option<&'a RawValue>,
    serverless: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Provisioned {
    broker_node_group_info: NodeGroup,
    number_of_broker_nodes: Whole,
    current_broker_software_info: Option<Options>,
    rebalancing: Option<Options>,
    storage_mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct NodeGroup {
    instance_type: String,
    client_subnets: Option<Vec<String>>,
    /// In the order of the subnets.
    zone_ids: Option<Vec<String>>,
    security_groups: Option<BTreeSet<String>>,
    storage_info: Option<Storage>,
}

/// The fields of the small objects that a cluster nests.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Options {
    kafka_version: Option<String>,
    status: Option<String>,
    enabled: Option<bool>,
    volume_throughput: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Storage {
    ebs_storage_info: Option<Volume>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Volume {
    volume_size: Option<Whole>,
    provisioned_throughput: Option<Options>,
}

pub fn cluster(cluster: Cluster, whole: &RawValue, listings: &mut Listings) -> Read {
    let locator = Locator::from_arn(&cluster.cluster_arn)
        .ok_or_else(|| format!("has {}, which is not a cluster's ARN", quoted(&cluster.cluster_arn)))?;
    let spec = if cluster.serverless.is_some() {
        ClusterSpec::new(
            locator.name(),
            Service::External(External { serverless: Some(true), ..External::at(&locator) }),
        )
    } else {
        let settings: Provisioned = parse(cluster.provisioned.unwrap_or(whole), "description of a cluster")?;
        if let NodeGroup { client_subnets: Some(subnets), zone_ids: Some(zones), .. } = &settings.broker_node_group_info
            && subnets.len() == zones.len()
        {
            listings.subnet_zones.extend(subnets.iter().cloned().zip(zones.iter().cloned()));
        }
        provisioned(locator.name(), &cluster.cluster_arn, settings)?
    };
    listings.clusters.push(ListedCluster {
        spec,
        brokers: Vec::new(),
        count: None,
        disk: None,
        bootstrap_address: None,
        other_settings: other_settings(parse(whole, "description of a cluster")?),
    });
    Ok(())
}

/// Named and shaped as `aws kafka create-cluster` takes them, except that those of the node group are at the top.
fn other_settings(description: Data) -> OtherSettings {
    let mut rest = Unmodelled(description);
    for group in ["Provisioned", "Serverless", "BrokerNodeGroupInfo", "CurrentBrokerSoftwareInfo"] {
        rest.flatten(group);
    }
    rest.remove(&MODELLED);
    rest.remove(&STATUS);
    rest.remove_if_default("BrokerAZDistribution", &[json!("DEFAULT")]);
    rest.remove_if_default("EnhancedMonitoring", &[json!("DEFAULT")]);
    rest.remove_if_default("ConnectivityInfo", &[json!("DISABLED"), json!("IPV4")]);
    rest.remove_if_default("OpenMonitoring", &[]);
    rest.remove_if_default("LoggingInfo", &[json!("")]);
    // AWS's own tags can't be set.
    if let Some(Data::Object(tags)) = rest.0.get_mut(TAGS) {
        tags.retain(|key, _| !key.starts_with("aws:"));
    }

    let mut settings = rest.into_settings();
    let (arn, revision) = (settings.remove("ConfigurationArn"), settings.remove("ConfigurationRevision"));
    if arn.is_some() || revision.is_some() {
        settings.insert("ConfigurationInfo".to_owned(), json!({ "Arn": arn, "Revision": revision }));
    }
    settings
}

/// MSK may go on reporting the figure after it is turned off. Its MiB/s are taken as MB/s, which errs on the safe side.
fn provisioned_throughput(throughput: Option<Options>) -> Result<Option<Rate>, String> {
    let Some(Options { enabled: Some(true), volume_throughput, .. }) = throughput else { return Ok(None) };
    let figure = volume_throughput.ok_or("has ProvisionedThroughput without VolumeThroughput")?;
    Ok(Some(Rate::mb(figure.count()?.into())))
}

/// The zones are left unset: AWS gives their ids, users write their names, and a difference would force replacement.
fn provisioned(name: Text, arn: &str, cluster: Provisioned) -> Result<ClusterSpec, String> {
    let nodes = cluster.broker_node_group_info;
    let volume = nodes.storage_info.and_then(|storage| storage.ebs_storage_info).unwrap_or_default();
    let is_tiered = flag("StorageMode", cluster.storage_mode.as_deref(), &["TIERED"], &["LOCAL"])?;
    let status = cluster.rebalancing.and_then(|rebalancing| rebalancing.status);
    let mut service = Msk {
        arn: Some(arn.to_owned()),
        region: Arn::parse(arn).map(|arn| arn.region.to_owned()),
        instance_type: nodes.instance_type.into(),
        brokers: cluster.number_of_broker_nodes.count()?,
        disk_per_broker: volume.volume_size.map(Whole::gib).transpose()?,
        kafka_version: cluster.current_broker_software_info.and_then(|software| software.kafka_version).map(Text::from),
        provisioned_throughput: provisioned_throughput(volume.provisioned_throughput)?,
        tiered_storage: None,
        zones: None,
        vpc: None,
        subnets: nodes.client_subnets.map(texts),
        security_groups: nodes.security_groups.map(texts),
    };
    // Express brokers have no storage to choose.
    if !service.is_express() {
        service.tiered_storage = is_tiered;
    }
    let mut spec = ClusterSpec::new(name, Service::Msk(service));
    if flag("Status of Rebalancing", status.as_deref(), &["PAUSED"], &["ACTIVE"])? == Some(true) {
        spec.rebalance = Rebalance::Manual;
    }
    Ok(spec)
}

fn texts(ids: impl IntoIterator<Item = String>) -> BTreeSet<Text> {
    ids.into_iter().map(Text::from).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Node {
    #[serde(rename = "NodeARN")]
    arn: Option<String>,
    /// Absent for a controller.
    broker_node_info: Option<Broker>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Broker {
    broker_id: Whole,
    client_subnet: String,
    endpoints: Option<Vec<String>>,
}

pub fn node(node: Node, listings: &mut Listings) -> Read {
    let Some(broker) = node.broker_node_info else { return Ok(()) };
    let cluster = node.arn.as_deref().and_then(|arn| cluster_of(arn, ":broker/"));
    let hosts = broker.endpoints.unwrap_or_default();
    listings.nodes.push(ListedNode { cluster, id: broker.broker_id.broker()?, subnet: broker.client_subnet, hosts });
    Ok(())
}

/// Turns `…:KIND/NAME/UUID/PART` into `…:cluster/NAME/UUID`, where `kind` is `:topic/` or `:broker/`.
pub fn cluster_of(arn: &str, kind: &str) -> Option<Locator> {
    let (before, after) = arn.rsplit_once('/')?.0.split_once(kind)?;
    Locator::from_arn(&format!("{before}:cluster/{after}"))
}

//! `aws kafka`

use serde_json::json;

use super::aws::{self, Request, literal, object};
use super::connection::select_msk;
use super::look::Look;
use super::writer::{Lines, Writer};
use crate::engine::steps::conditions::MskSetting;
use crate::engine::steps::{MskUpdate, Target};
use crate::knowledge::capacity::services::msk::provisioned_figure;
use crate::model::{Cluster, Data, Msk, OtherSettings, Rebalance, Service, TAGS};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::joined;
use crate::vocabulary::units::Rate;

const NODES: &str = "Provisioned.BrokerNodeGroupInfo";
const VOLUME: &str = "Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo";

/// The imported settings that `create-cluster` takes as they are.
const KEPT: [&str; 6] = [
    "ClientAuthentication",
    "ConfigurationInfo",
    "EncryptionInfo",
    "EnhancedMonitoring",
    "LoggingInfo",
    "OpenMonitoring",
];
/// Those that it takes inside `BrokerNodeGroupInfo`.
const KEPT_WITH_NODES: [&str; 2] = ["BrokerAZDistribution", "ConnectivityInfo"];

/// The imported settings that `new` can't be created with.
pub fn unkeepable<'a>(settings: &'a OtherSettings, old: &Cluster, new: &Msk) -> Vec<&'a String> {
    let changes_region = old.spec.service.aws_region().zip(new.region()).is_some_and(|(old, new)| old != new);
    let is_unkeepable = |name: &str, value: &Data| {
        let written = value.to_string();
        let is_taken = KEPT.contains(&name) || KEPT_WITH_NODES.contains(&name);
        // MSK turns public access and private connectivity on only once a cluster exists.
        let needs_a_cluster =
            name == "ConnectivityInfo" && (written.contains("SERVICE_PROVIDED_EIPS") || written.contains(":true"));
        !is_taken || needs_a_cluster || (changes_region && written.contains("\"arn:"))
    };
    settings.iter().filter(|(name, value)| *name != TAGS && is_unkeepable(name, value)).map(|(name, _)| name).collect()
}

/// An ARN shows that the cluster was made elsewhere, with settings that were never recorded.
pub fn never_described(address: &Address, old: &Cluster) -> Option<Diagnostic> {
    let Service::Msk(Msk { arn: Some(arn), .. }) = &old.spec.service else { return None };
    let message = "its authentication, key and configuration are not recorded, so its replacement would lose them";
    let help = format!("run `aws kafka describe-cluster-v2 --cluster-arn {arn} | brokerplan import -`, and plan again");
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(address).help(help))
}

pub fn create_cluster(writer: &mut Writer, target: Target, settings: &Msk, is_successor: bool) {
    let spec = &target.cluster.spec;
    let no_others = OtherSettings::new();
    let others = target.cluster.imported.other_settings.as_ref().unwrap_or(&no_others);
    let version = match &settings.kafka_version {
        Some(version) => Word::from(version),
        None => {
            let what = format!("the Kafka version of {}", target.address);
            Word::variable(&writer.require_variable("KAFKA_VERSION", target.address, &what))
        }
    };
    let is_paused = settings.is_express() && spec.rebalance != Rebalance::Auto;
    let mut request = Request::new(Command::new("create_msk_cluster"))
        .with("ClusterName", json!(spec.name))
        .with_word("KafkaVersion", version)
        .with("NumberOfBrokerNodes", settings.brokers)
        .with_some("Rebalancing", is_paused.then(|| rebalancing(false)))
        .with_some("StorageMode", (settings.tiered_storage == Some(true)).then_some("TIERED"));
    let nodes = nodes(settings, others);
    request = match settings.subnets {
        Some(_) => request.with("BrokerNodeGroupInfo", nodes),
        None => request.with_word("BrokerNodeGroupInfo", with_subnets_from_environment(writer, target, &nodes)),
    };
    for name in KEPT {
        request = request.with_some(name, others.get(name).cloned());
    }
    request.require_secrets(writer);
    if is_successor {
        writer.require(request.check_tool_knows("kafka create-cluster"));
        let checks = check_what_it_needs(writer, target, settings, others);
        writer.check(checks);
    }
    writer.step.add(request.command);
}

fn check_what_it_needs(writer: &mut Writer, target: Target, settings: &Msk, others: &OtherSettings) -> Lines {
    let mut lines = Lines::default();
    lines.add(aws::select_region(writer, target.aws_region().as_deref()));
    if let Some(version) = &settings.kafka_version {
        lines.add(Command::new("check_msk_offers").arg(version));
    }
    for subnet in settings.subnets.iter().flatten() {
        lines
            .add(aws::check_exists(&format!("the subnet {subnet}"), "ec2 describe-subnets").flag("subnet-ids", subnet));
    }
    for group in settings.security_groups.iter().flatten() {
        let what = format!("the security group {group}");
        lines.add(aws::check_exists(&what, "ec2 describe-security-groups").flag("group-ids", group));
    }
    if let Some(arn) = others.get("ConfigurationInfo").and_then(|configuration| configuration["Arn"].as_str()) {
        lines.add(
            aws::check_exists(&format!("the configuration {arn}"), "kafka describe-configuration").flag("arn", arn),
        );
    }
    lines
}

/// Keeps the tags of the cluster at `$arn` for the step that makes its successor.
pub fn bequeath(heir: usize) -> String {
    format!("bequeath {heir} tags kafka describe-cluster-v2 \"--cluster-arn=$arn\" --query=ClusterInfo.Tags")
}

fn query(setting: MskSetting) -> String {
    match setting {
        MskSetting::InstanceType => format!("{NODES}.InstanceType"),
        MskSetting::Brokers => "Provisioned.NumberOfBrokerNodes".to_owned(),
        MskSetting::Disk => format!("{VOLUME}.VolumeSize"),
        MskSetting::Throughput => {
            format!("{VOLUME}.ProvisionedThroughput | (Enabled && VolumeThroughput || `null`)")
        }
        MskSetting::TieredStorage => "Provisioned.StorageMode=='TIERED'".to_owned(),
        MskSetting::KafkaVersion => "Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion".to_owned(),
        MskSetting::Rebalancing => "Provisioned.Rebalancing.Status=='ACTIVE'".to_owned(),
        MskSetting::Subnets => aws::listed(&format!("{NODES}.ClientSubnets")),
        MskSetting::SecurityGroups => aws::listed(&format!("{NODES}.SecurityGroups")),
        MskSetting::Arn => "ClusterArn".to_owned(),
    }
}

pub fn look_at_cluster(writer: &mut Writer, target: Target, settings: &[MskSetting]) -> Look {
    let read = Command::new("read_msk")
        .arg(format!("[State, ClusterArn, {}]", joined(settings.iter().copied().map(query), ", ")));
    Look {
        select: select_msk(writer, target),
        wait: Some("wait_for_msk"),
        read: Look::reading(read, target.address, settings),
    }
}

fn nodes(settings: &Msk, others: &OtherSettings) -> Data {
    let volume = object([
        ("VolumeSize", settings.disk_per_broker.map(|disk| json!(disk.whole_gib()))),
        ("ProvisionedThroughput", settings.provisioned_throughput.map(throughput)),
    ]);
    let mut nodes = json!({ "InstanceType": settings.instance_type });
    if let Some(subnets) = &settings.subnets {
        nodes["ClientSubnets"] = json!(subnets);
    }
    if let Some(groups) = &settings.security_groups {
        nodes["SecurityGroups"] = json!(groups);
    }
    if volume != json!({}) {
        nodes["StorageInfo"] = json!({ "EbsStorageInfo": volume });
    }
    for name in KEPT_WITH_NODES {
        if let Some(value) = others.get(name) {
            nodes[name] = value.clone();
        }
    }
    nodes
}

fn with_subnets_from_environment(writer: &mut Writer, target: Target, nodes: &Data) -> Word {
    let what = format!("the subnets of {}, with commas between", target.address);
    let variable = writer.require_variable("SUBNETS", target.address, &what);
    let quoted_items = Word::code(format!(r#""${{{variable}//,/\",\"}}""#));
    Word::from(r#"{"ClientSubnets":[""#).then(quoted_items).then(nodes.to_string().replacen('{', r#""],"#, 1))
}

fn rebalancing(is_active: bool) -> Data {
    json!({ "Status": if is_active { "ACTIVE" } else { "PAUSED" } })
}

fn throughput(rate: Rate) -> Data {
    json!({ "Enabled": true, "VolumeThroughput": provisioned_figure(rate) })
}

pub fn update_cluster(writer: &mut Writer, update: MskUpdate) {
    let (is_done, verb, field, value) = match update {
        MskUpdate::Rebalancing { is_active } => {
            let value = rebalancing(is_active);
            (format!("Provisioned.Rebalancing==`{value}`"), "update-rebalancing", "Rebalancing", value)
        }
        MskUpdate::KafkaVersion(version) => (
            format!("Provisioned.CurrentBrokerSoftwareInfo.KafkaVersion=={}", literal(version)),
            "update-cluster-kafka-version",
            "TargetKafkaVersion",
            json!(version),
        ),
        MskUpdate::InstanceType(name) => (
            format!("{NODES}.InstanceType=={}", literal(name)),
            "update-broker-type",
            "TargetInstanceType",
            json!(name),
        ),
        MskUpdate::Disk(size) => (
            format!("{VOLUME}.VolumeSize==`{}`", size.whole_gib()),
            "update-broker-storage",
            "TargetBrokerEBSVolumeInfo",
            json!([{ "KafkaBrokerNodeId": "All", "VolumeSizeGB": size.whole_gib() }]),
        ),
        MskUpdate::ProvisionedThroughput(rate) => (
            format!("{VOLUME}.ProvisionedThroughput==`{}`", throughput(rate)),
            "update-storage",
            "ProvisionedThroughput",
            throughput(rate),
        ),
        MskUpdate::TieredStorage => {
            ("Provisioned.StorageMode=='TIERED'".to_owned(), "update-storage", "StorageMode", json!("TIERED"))
        }
        MskUpdate::AddBrokers { total } => (
            format!("Provisioned.NumberOfBrokerNodes==`{total}`"),
            "update-broker-count",
            "TargetNumberOfBrokerNodes",
            json!(total),
        ),
        // A later step may have removed more already.
        MskUpdate::RemoveBrokers { total } => (
            format!("Provisioned.NumberOfBrokerNodes<=`{total}`"),
            "update-broker-count",
            "TargetNumberOfBrokerNodes",
            json!(total),
        ),
    };
    writer.step.add(Request::new(Command::new("update_msk").arg(is_done).arg(verb)).with(field, value).command);
}

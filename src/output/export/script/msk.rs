//! `aws kafka`

use serde_json::json;

use super::aws::{self, Request, literal, object};
use super::connection::{aws_region, fixed_settings_are, select_msk};
use super::writer::{Lines, Writer, printable};
use crate::engine::steps::{MskUpdate, Target};
use crate::model::{Arn, Cluster, Data, Msk, OtherSettings, Rebalance, Service};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::units::Rate;

const NODES: &str = "Provisioned.BrokerNodeGroupInfo";
const VOLUME: &str = "Provisioned.BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo";

/// The imported settings that `create-cluster` takes as they are.
const KEPT: [&str; 7] = [
    "ClientAuthentication",
    "ConfigurationInfo",
    "EncryptionInfo",
    "EnhancedMonitoring",
    "LoggingInfo",
    "OpenMonitoring",
    "Tags",
];
/// Those that it takes inside `BrokerNodeGroupInfo`.
const KEPT_WITH_NODES: [&str; 2] = ["BrokerAZDistribution", "ConnectivityInfo"];

/// The imported settings that `new` can't be created with.
pub fn unkeepable<'a>(settings: &'a OtherSettings, old: &Cluster, new: &Msk) -> Vec<&'a String> {
    let changes_region = aws_region(old).zip(new.region()).is_some_and(|(old, new)| old != new);
    let is_unkeepable = |name: &str, value: &Data| {
        let written = value.to_string();
        let is_taken = KEPT.contains(&name) || KEPT_WITH_NODES.contains(&name);
        // MSK turns public access and private connectivity on only once a cluster exists.
        let needs_a_cluster =
            name == "ConnectivityInfo" && (written.contains("SERVICE_PROVIDED_EIPS") || written.contains(":true"));
        !is_taken || needs_a_cluster || (changes_region && written.contains("\"arn:"))
    };
    settings.iter().filter(|(name, value)| is_unkeepable(name, value)).map(|(name, _)| name).collect()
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
    let condition = format!(
        "{} && {NODES}.InstanceType=={} && Provisioned.NumberOfBrokerNodes==`{}`",
        fixed_settings_are(settings),
        literal(&settings.instance_type),
        settings.brokers
    );
    let version = match &settings.kafka_version {
        Some(version) => Word::from(version),
        None => {
            let what = format!("the Kafka version of {}", target.address);
            Word::variable(&writer.require_variable("KAFKA_VERSION", target.address, &what))
        }
    };
    let is_paused = settings.is_express() && spec.rebalance != Rebalance::Auto;
    let mut request = Request::new(Command::new("create_msk_cluster").arg(condition))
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
    }
    let select = select_msk(writer, target);
    writer.check(&select);
    writer.step.add(select);
    writer.step.add(request.command);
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
    json!({ "Enabled": true, "VolumeThroughput": whole_mb(rate) })
}

fn whole_mb(rate: Rate) -> u64 {
    rate.get().div_ceil(Rate::mb(1).get())
}

pub fn update_cluster(writer: &mut Writer, target: Target, update: MskUpdate) {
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
    let select = select_msk(writer, target);
    let mut check = Lines::default();
    check.add(&select);
    check.add(Command::new("need_msk_cluster").arg(target.address));
    if let Some((condition, problem)) = precondition(update) {
        let problem = format!("{} {problem}. Import it, and plan again", target.address);
        check.add(Command::new("require_msk").arg(condition).arg(printable(&problem)));
    }
    writer.check(check);
    writer.step.add(select);
    writer.step.add(Request::new(Command::new("update_msk").arg(is_done).arg(verb)).with(field, value).command);
}

/// What must hold for the update to go the way that the plan showed, and what is wrong if it doesn't.
fn precondition(update: MskUpdate) -> Option<(String, String)> {
    match update {
        MskUpdate::Disk(size) => {
            let gib = size.whole_gib();
            Some((
                format!("{VOLUME}.VolumeSize<=`{gib}`"),
                format!("has disks of over {gib} GiB, and they never shrink"),
            ))
        }
        MskUpdate::AddBrokers { total } => {
            Some((format!("Provisioned.NumberOfBrokerNodes<=`{total}`"), format!("has more than {total} brokers")))
        }
        _ => None,
    }
}

pub fn delete_cluster(writer: &mut Writer, target: Target) {
    aws::check_account(writer, target.cluster.spec.service.arn().and_then(Arn::parse));
    let select = select_msk(writer, target);
    writer.check(&select);
    writer.step.add(select);
    writer.step.add("delete_msk_cluster");
}

//! `gcloud managed-kafka`

use std::collections::BTreeMap;

use super::connection::select_google;
use super::look::Look;
use super::writer::Writer;
use crate::engine::steps::conditions::GoogleSetting;
use crate::engine::steps::{Life, Target};
use crate::model::{Data, Google, OtherSettings, Rebalance, Service, Text, TopicSpec};
use crate::output::export::shell::{Command, Word};
use crate::vocabulary::phrases::joined;
use crate::vocabulary::units::Bytes;

const TLS: &str = "tlsConfig";
const TLS_FIELDS: [&str; 2] = ["trustConfig", "sslPrincipalMappingRules"];

/// The imported settings that `clusters create` can't be given.
pub fn unkeepable(settings: &OtherSettings) -> Vec<&String> {
    let mut names: Vec<&String> = settings.keys().filter(|name| *name != TLS).collect();
    if let Some(Data::Object(tls)) = settings.get(TLS) {
        names.extend(tls.keys().filter(|field| !TLS_FIELDS.contains(&field.as_str())));
    }
    names
}

/// `a=1,b=2`, or with another separator if a value holds a comma. See `gcloud topic escaping`.
fn dictionary(entries: &BTreeMap<String, String>) -> String {
    let pairs: Vec<String> = entries.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let is_used = |separator: &str| pairs.iter().any(|pair| pair.contains(separator));
    let looks_escaped = pairs.first().is_some_and(|first| first.starts_with('^'));
    if !is_used(",") && !looks_escaped {
        return pairs.join(",");
    }
    let mut separator = ";".to_owned();
    while is_used(&separator) {
        separator.push(';');
    }
    format!("^{separator}^{}", pairs.join(&separator))
}

/// A bare number is bytes here, unlike for a disk.
fn memory(bytes: Bytes) -> String {
    if bytes == Bytes::gib(bytes.whole_gib()) { gib(bytes) } else { bytes.get().to_string() }
}

fn gib(bytes: Bytes) -> String {
    format!("{}GiB", bytes.whole_gib())
}

fn field(setting: GoogleSetting) -> &'static str {
    match setting {
        GoogleSetting::Vcpu => "capacityConfig.vcpuCount",
        GoogleSetting::Memory => "capacityConfig.memoryBytes",
        GoogleSetting::Disk => "brokerCapacityConfig.diskSizeGib",
        GoogleSetting::Subnets => "gcpConfig.accessConfig.networkConfigs[].subnet",
        GoogleSetting::Labels => "labels",
        GoogleSetting::Rebalance => "rebalanceConfig.mode",
        GoogleSetting::Key => "gcpConfig.kmsKey",
        GoogleSetting::Address => "bootstrapAddress",
    }
}

/// A cluster has no id, and the time of its creation serves as one.
pub fn look_at_cluster(writer: &mut Writer, target: Target, settings: &[GoogleSetting]) -> Look {
    let read = Command::new("read_google_cluster")
        .arg(format!("state,createTime,{}", joined(settings.iter().copied().map(field), ",")));
    Look {
        select: select_google(writer, target),
        wait: Some("wait_for_google"),
        read: Look::reading(read, target.address, settings),
    }
}

pub fn look_at_topic(writer: &mut Writer, on: Target, topic: &TopicSpec) -> Look {
    let select = select_google(writer, on);
    if !on.is_created_by_script() && !matches!(on.life, Life::Ends { .. }) {
        writer.check(format!("{select}\nneed_google_cluster"));
    }
    Look { select, wait: None, read: Command::new("read_google_topic").arg(&topic.name).to_string() }
}

pub fn create_cluster(writer: &mut Writer, target: Target, settings: &Google, is_successor: bool) {
    let subnets = match &settings.subnets {
        Some(subnets) => Word::from(joined(subnets, ",")),
        None => {
            let what = format!("the subnets of {}, with commas between", target.address);
            Word::variable(&writer.require_variable("SUBNETS", target.address, &what))
        }
    };
    let key = settings.kms_key.as_ref().map(Text::to_string);
    let labels = settings.labels.shown();
    let mut command = Command::new("create_google_cluster")
        .flag("cpu", settings.vcpu)
        .flag("memory", memory(settings.memory))
        .optional("broker-disk", settings.disk_per_broker.map(gib))
        .flag("subnets", subnets)
        .optional("labels", (!labels.is_empty()).then(|| dictionary(&labels)))
        .optional("encryption-key", key);
    if let Some(tls) = target.cluster.imported.other_settings.as_ref().and_then(|others| others.get(TLS)) {
        let authorities = tls["trustConfig"]["casConfigs"].as_array().into_iter().flatten();
        let pools = joined(authorities.filter_map(|authority| authority["caPool"].as_str()), ",");
        command = command
            .optional("mtls-ca-pools", Some(pools).filter(|pools| !pools.is_empty()))
            .optional("ssl-principal-mapping-rules", tls["sslPrincipalMappingRules"].as_str());
    }
    if is_successor {
        writer.require(Command::new("check_gcloud_knows").args(command.flag_names()));
    }
    writer.step.add(command.toggle("auto-rebalance", target.cluster.spec.rebalance == Rebalance::Auto));
}

pub fn update_cluster(writer: &mut Writer, target: Target, attributes: &[&str]) {
    let Service::Google(settings) = &target.cluster.spec.service else { return };
    let changes = |name| attributes.contains(&name);
    let is_resized = changes("vcpu") || changes("memory");
    let mut command = Command::new("update_google_cluster");
    if is_resized {
        command = command
            .flag("cpu", settings.vcpu)
            .flag("memory", memory(settings.memory))
            .switch_if(settings.allow_broker_downscale, "allow-broker-downscale-on-cluster-upscale");
    }
    if changes("disk_per_broker") {
        command = command.optional("broker-disk", settings.disk_per_broker.map(gib));
    }
    if changes("subnets") {
        command = command.optional("subnets", settings.subnets.as_ref().map(|subnets| joined(subnets, ",")));
    }
    if changes("labels") {
        command = command.flag("labels", dictionary(&settings.labels.shown()));
    }
    if is_resized || changes("rebalance") {
        command = command.toggle("auto-rebalance", target.cluster.spec.rebalance == Rebalance::Auto);
    }
    writer.step.add(command);
}

/// The argument by which the library tells a cluster that goes from its successor, if that has the same name.
pub fn key_of_successor(target: Target) -> Option<String> {
    let Life::Ends { namesake: Some(successor) } = target.life else { return None };
    let Service::Google(settings) = &successor.spec.service else { return None };
    Some(settings.kms_key.as_ref().map(Text::to_string).unwrap_or_default())
}

/// `gcloud managed-kafka topics VERB`
pub fn on_topic(verb: &str, topic: &TopicSpec) -> Command {
    Command::new(&format!("run in_google topics {verb}"))
        .arg(Word::variable("cluster").then(format!("/topics/{}", topic.name)))
}

pub fn create_topic(writer: &mut Writer, topic: &TopicSpec) {
    let configs = topic.configs.shown();
    let command = on_topic("create", topic)
        .flag("partitions", topic.partitions.unwrap_or(1))
        .flag("replication-factor", topic.replication_factor.unwrap_or(TopicSpec::DEFAULT_REPLICATION_FACTOR))
        .optional("configs", (!configs.is_empty()).then(|| dictionary(&configs)));
    writer.step.add(format!("[[ -n $facts ]] || {command}"));
}

pub fn add_partitions(writer: &mut Writer, topic: &TopicSpec) {
    writer.step.add(format!(
        "[[ $standing == after ]] || {}",
        on_topic("update", topic).optional("partitions", topic.partitions)
    ));
}

/// `gcloud` merges these into the topic's configs.
pub fn set_configs(writer: &mut Writer, topic: &TopicSpec, configs: &BTreeMap<String, String>) {
    if !configs.is_empty() {
        writer.step.add(on_topic("update", topic).flag("configs", dictionary(configs)));
    }
}

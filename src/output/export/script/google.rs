//! `gcloud managed-kafka`

use std::collections::BTreeMap;

use super::connection::select_google;
use super::kafka::shape_pattern;
use super::writer::Writer;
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

/// Selects the cluster for the step. The opening checks make sure that it exists, unless the script creates or deletes it.
fn select(writer: &mut Writer, target: Target) {
    let select = select_google(writer, target);
    let is_there_throughout = !target.is_created_by_script() && !matches!(target.life, Life::Ends { .. });
    writer.check(format!(
        "{select}\n{}",
        if is_there_throughout { "need_google_cluster" } else { "read_google_cluster state" }
    ));
    writer.step.add(select);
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
    let size_and_key = format!("{}/{}/{}", settings.vcpu, settings.memory.get(), key.as_deref().unwrap_or_default());
    let mut command = Command::new("create_google_cluster")
        .arg(size_and_key)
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
    select(writer, target);
    writer.step.add(command.toggle("auto-rebalance", Some(target.cluster.spec.rebalance == Rebalance::Auto)));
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
        command = command.toggle("auto-rebalance", Some(target.cluster.spec.rebalance == Rebalance::Auto));
    }
    select(writer, target);
    writer.step.add(command);
}

/// The argument by which the library tells a cluster that goes from its successor, if that has the same name.
pub fn key_of_successor(target: Target) -> Option<String> {
    let Life::Ends { namesake: Some(successor) } = target.life else { return None };
    let Service::Google(settings) = &successor.spec.service else { return None };
    Some(settings.kms_key.as_ref().map(Text::to_string).unwrap_or_default())
}

pub fn delete_cluster(writer: &mut Writer, target: Target) {
    select(writer, target);
    writer.step.add(Command::new("delete_google_cluster").args(key_of_successor(target)));
}

pub fn create_topic(writer: &mut Writer, on: Target, topic: &TopicSpec) {
    let configs = topic.configs.shown();
    select(writer, on);
    let command = Command::new("create_google_topic")
        .arg(&topic.name)
        .arg(topic.partitions.unwrap_or(1))
        .arg(topic.replication_factor.unwrap_or(TopicSpec::DEFAULT_REPLICATION_FACTOR));
    writer.step.add(command.optional("configs", (!configs.is_empty()).then(|| dictionary(&configs))));
}

pub fn add_partitions(writer: &mut Writer, on: Target, topic: &TopicSpec) {
    select(writer, on);
    writer.step.add(Command::new("add_google_partitions").arg(&topic.name).args(topic.partitions));
}

/// `gcloud` merges these into the topic's configs.
pub fn set_configs(writer: &mut Writer, on: Target, topic: &TopicSpec, configs: &BTreeMap<String, String>) {
    if configs.is_empty() {
        return;
    }
    select(writer, on);
    let resource = Word::variable("cluster").then(format!("/topics/{}", topic.name));
    writer.step.add(Command::new("run in_google topics update").arg(resource).flag("configs", dictionary(configs)));
}

pub fn delete_topic(writer: &mut Writer, on: Target, topic: &TopicSpec, successor: Option<&TopicSpec>) {
    let call =
        |function| Command::new(function).arg(&topic.name).arg(shape_pattern(topic)).args(successor.map(shape_pattern));
    select(writer, on);
    let select = select_google(writer, on);
    writer.check(format!("{select}\n{} || true", call("is_old_google_topic")));
    writer.step.add(call("delete_google_topic"));
}

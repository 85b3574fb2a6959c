//! Kafka's own tools: topics, and the moves of partitions.

use std::collections::BTreeMap;

use super::connection::connect;
use super::writer::Writer;
use crate::engine::steps::conditions::PARTITIONS_AT_ONCE;
use crate::engine::steps::{ConfigChanges, Target};
use crate::model::{Partition, Topic, TopicSpec};
use crate::output::export::reassignment::Reassignment;
use crate::output::export::shell::Command;
use crate::vocabulary::phrases::joined;

/// Connects the step to the cluster. The opening checks make sure that the `tools` are there.
pub fn begin(writer: &mut Writer, on: Target, tools: &[&str]) {
    for tool in tools {
        writer.require(format!("need_kafka_tools {tool}"));
    }
    let connect = connect(writer, on);
    if !writer.step.has(&connect) {
        writer.step.add(connect);
    }
}

/// As `kafka-configs.sh` takes them, where brackets keep a list together.
fn config_list(configs: &BTreeMap<String, String>) -> String {
    let entry = |(key, value): (&String, &String)| {
        if value.contains(',') || value.is_empty() { format!("{key}=[{value}]") } else { format!("{key}={value}") }
    };
    joined(configs.iter().map(entry), ",")
}

/// The first `count` partitions, for `--replica-assignment`. The tool ignores those that exist already, but wants all
/// to be as wide as the new ones.
fn assignment(layout: &[Partition], count: u32) -> String {
    let layout = layout.get(..count as usize).unwrap_or(layout);
    let Some(newest) = layout.last() else { return String::new() };
    let row = |partition: &Partition| {
        let fits = partition.replicas.len() == newest.replicas.len();
        joined(if fits { &partition.replicas } else { &newest.replicas }, ":")
    };
    joined(layout.iter().map(row), ",")
}

pub fn create_topic(writer: &mut Writer, topic: &Topic, is_placed: bool) {
    let spec = &topic.spec;
    let count = spec.partitions.unwrap_or(1).min(PARTITIONS_AT_ONCE);
    let mut command = Command::new("create_topic").arg(&spec.name);
    command = if is_placed {
        command.flag("replica-assignment", assignment(&topic.layout, count))
    } else {
        command.flag("partitions", count).optional("replication-factor", spec.replication_factor)
    };
    for (key, value) in spec.configs.shown() {
        command = command.flag("config", format!("{key}={value}"));
    }
    writer.step.add(command);
    add_partitions(writer, topic, count, is_placed);
}

pub fn add_partitions(writer: &mut Writer, topic: &Topic, mut existing: u32, is_placed: bool) {
    let total = topic.spec.partitions.unwrap_or(existing);
    while existing < total {
        existing = total.min(existing.saturating_add(PARTITIONS_AT_ONCE));
        let assignment = if is_placed { assignment(&topic.layout, existing) } else { String::new() };
        writer.step.add(Command::new("add_partitions").arg(&topic.spec.name).arg(existing).arg(assignment));
    }
}

pub fn set_configs(writer: &mut Writer, topic: &TopicSpec, changes: &ConfigChanges) {
    writer.step.add(Command::new("set_configs").arg(&topic.name).arg(config_list(&changes.set)).args(&changes.removed));
}

/// For a topic that `gcloud` has looked at.
pub fn begin_on_google(writer: &mut Writer, on: Target, topic: &TopicSpec) {
    if on.is_on_google() {
        begin(writer, on, &["topics"]);
        writer.step.add(Command::new("describe_topics").arg(&topic.name));
    }
}

pub fn remove_configs(writer: &mut Writer, on: Target, topic: &TopicSpec, keys: &[String]) {
    if !keys.is_empty() {
        begin(writer, on, &["configs"]);
        writer.step.add(Command::new("set_configs").arg(&topic.name).arg("").args(keys));
    }
}

pub fn load_moves(reassignment: &Reassignment) -> Command {
    Command::new("load_moves").arg(&reassignment.folder).arg(reassignment.moves.len())
}

pub fn lower_min_isr(writer: &mut Writer, reassignment: &Reassignment, topic: &TopicSpec, to: u32) {
    begin(writer, reassignment.on, &["topics", "configs"]);
    writer.step.add(load_moves(reassignment));
    writer.step.add(Command::new("lower_min_isr").arg(&topic.name).arg(to));
}

pub fn reassign(writer: &mut Writer, reassignment: &Reassignment) {
    begin(writer, reassignment.on, &["topics", "configs", "reassign-partitions", "leader-election"]);
    writer.step.add("begin_moves");
    for batch in reassignment.batches() {
        writer.step.add(Command::new("move_batch").arg(batch.name));
    }
    writer.step.add("end_moves");

    let connect = connect(writer, reassignment.on);
    writer.closing.add(format!("{connect}\n{}\nconfirm_moves_have_arrived", load_moves(reassignment)));
}

//! Kafka's own tools: topics, and the moves of partitions.

use std::collections::{BTreeMap, BTreeSet};

use super::connection::connect;
use super::opening::{KafkaChecks, check_guessed_zones, load_moves};
use super::writer::Writer;
use crate::engine::steps::{ConfigChanges, Target};
use crate::model::{BrokerId, Partition, Topic, TopicSpec};
use crate::output::export::shell::Command;
use crate::vocabulary::phrases::joined;

/// Kafka refuses 10,000 new partitions in one request.
const PARTITIONS_AT_ONCE: u32 = 5_000;

/// Connects the step to the cluster. The opening checks make sure that the `tools` are there.
fn begin(writer: &mut Writer, on: Target, tools: &[&str]) {
    for tool in tools {
        writer.require(format!("need_kafka_tools {tool}"));
    }
    let connect = connect(writer, on);
    writer.step.add(connect);
}

/// `PARTITIONS/FACTOR`, with `*` for what isn't known.
pub fn shape_pattern(topic: &TopicSpec) -> String {
    let known = |count: Option<u32>| count.map_or("*".to_owned(), |count| count.to_string());
    format!("{}/{}", known(topic.partitions), known(topic.replication_factor))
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

/// For a step that puts replicas on `brokers`. Those that the script has added may not be up yet.
fn need_brokers<'a>(writer: &mut Writer, checks: &mut KafkaChecks<'a>, on: Target<'a>, brokers: BTreeSet<BrokerId>) {
    let are_new =
        on.is_created_by_script() || (on.cluster.spec.kind().is_managed() && !on.arriving_brokers().is_empty());
    if are_new {
        writer.require("need_kafka_tools broker-api-versions");
        writer.step.add(Command::new("wait_for_brokers").args(&brokers));
        if let Some(check) = check_guessed_zones(on) {
            writer.step.add(check);
        }
    }
    checks.expect_up(on, brokers);
}

fn brokers_of(layout: &[Partition], first: u32) -> BTreeSet<BrokerId> {
    layout.iter().skip(first as usize).flat_map(|partition| &partition.replicas).copied().collect()
}

pub fn create_topic<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    on: Target<'a>,
    topic: &Topic,
    is_placed: bool,
) {
    let spec = &topic.spec;
    begin(writer, on, &["topics", "configs"]);
    if is_placed {
        need_brokers(writer, checks, on, brokers_of(&topic.layout, 0));
    }
    let count = spec.partitions.unwrap_or(1).min(PARTITIONS_AT_ONCE);
    let configs = spec.configs.shown();
    let mut command = Command::new("create_topic")
        .arg(&spec.name)
        .arg(count)
        .arg(joined(spec.replication_factor, ""))
        .arg(if is_placed { assignment(&topic.layout, count) } else { String::new() })
        .arg(config_list(&configs));
    for (key, value) in configs {
        command = command.flag("config", format!("{key}={value}"));
    }
    writer.step.add(command);
    grow(writer, topic, count, is_placed);
}

pub fn add_partitions<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    on: Target<'a>,
    topic: &Topic,
    existing: u32,
    is_placed: bool,
) {
    begin(writer, on, &["topics"]);
    if is_placed {
        need_brokers(writer, checks, on, brokers_of(&topic.layout, existing));
    }
    grow(writer, topic, existing, is_placed);
}

fn grow(writer: &mut Writer, topic: &Topic, mut existing: u32, is_placed: bool) {
    let total = topic.spec.partitions.unwrap_or(existing);
    while existing < total {
        let count = total.min(existing.saturating_add(PARTITIONS_AT_ONCE));
        let assignment = if is_placed { assignment(&topic.layout, count) } else { String::new() };
        writer.step.add(Command::new("add_partitions").arg(&topic.spec.name).arg(existing).arg(count).arg(assignment));
        existing = count;
    }
}

pub fn set_configs(
    writer: &mut Writer,
    on: Target,
    topic: &TopicSpec,
    changes: &ConfigChanges,
    raises_min_isr: Option<u32>,
) {
    begin(writer, on, &["topics", "configs"]);
    if let Some(minimum) = raises_min_isr {
        writer.step.add(Command::new("check_in_sync").arg(&topic.name).arg(minimum));
    }
    writer.step.add(Command::new("set_configs").arg(&topic.name).arg(config_list(&changes.set)).args(&changes.removed));
}

pub fn remove_configs(writer: &mut Writer, on: Target, topic: &TopicSpec, keys: &[String]) {
    if !keys.is_empty() {
        begin(writer, on, &["configs"]);
        writer.step.add(Command::new("set_configs").arg(&topic.name).arg("").args(keys));
    }
}

pub fn lower_min_isr<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    on: Target<'a>,
    topic: &TopicSpec,
    to: u32,
) {
    let Some(reassignment) = checks.reassignment(on) else { return };
    checks.of(on).lowered.push(topic.name.to_string());
    begin(writer, on, &["topics", "configs"]);
    writer.step.add(load_moves(reassignment));
    writer.step.add(Command::new("lower_min_isr").arg(&topic.name).arg(to));
}

pub fn delete_topic<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    on: Target<'a>,
    topic: &Topic,
    successor: Option<&Topic>,
) {
    let call = |function| {
        let identity = Command::new(function).arg(&topic.spec.name).arg(topic.id.as_deref().unwrap_or("-"));
        identity.arg(shape_pattern(&topic.spec)).args(successor.map(|new| shape_pattern(&new.spec)))
    };
    let expected = checks.of(on);
    expected.deleted.push(topic.spec.name.to_string());
    expected.old_topics.add(format!("{} || true", call("is_old_topic")));
    begin(writer, on, &["topics"]);
    writer.step.add(call("delete_topic"));
}

pub fn reassign<'a>(writer: &mut Writer, checks: &mut KafkaChecks<'a>, on: Target<'a>) {
    let Some(reassignment) = checks.reassignment(on) else { return };
    begin(writer, on, &["topics", "configs", "reassign-partitions", "leader-election", "broker-api-versions"]);
    need_brokers(writer, checks, on, reassignment.moves.iter().flat_map(|planned| &planned.to).copied().collect());
    // Hours may have passed since the opening checks.
    writer.step.add(format!("{}\ndescribe_topics\n{}", load_moves(reassignment), checks.of(on).check_moves()));
    writer.step.add(Command::new("begin_moves").arg(&reassignment.folder).arg(reassignment.throttle.get()));
    for batch in reassignment.batches() {
        writer.step.add(Command::new("move_batch").arg(batch.name));
    }
    writer.step.add("end_moves");

    let connect = connect(writer, on);
    writer.closing.add(format!("{connect}\n{}\nconfirm_moves_have_arrived", load_moves(reassignment)));
}

pub fn confirm_empty<'a>(writer: &mut Writer, checks: &mut KafkaChecks<'a>, on: Target<'a>, brokers: &[BrokerId]) {
    checks.of(on).departing = brokers.to_vec();
    begin(writer, on, &["topics"]);
    writer.step.add(Command::new("confirm_brokers_are_empty").arg(joined(brokers, ",")));
}

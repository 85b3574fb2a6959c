//! Compares a step's resource with its conditions: once in the opening checks, and again just before the step acts.

use std::fmt::Display;

use super::look::{Look, label};
use super::opening::KafkaChecks;
use super::succession::Succession;
use super::writer::{Lines, Writer, printable, when};
use super::{google, kafka, lambda, msk};
use crate::engine::steps::conditions::{Expected, TopicSetting, Values, inherits_filters};
use crate::engine::steps::{Operation, Step, Target};
use crate::model::Topic;
use crate::output::export::shell::Command;

/// Writes the rows, the opening check, and the step's own look. For a deletion, gives the condition under which it may act.
pub fn write<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    succession: &Succession,
    step: &Step,
    values: Values<'a>,
) -> Option<Command> {
    let (subject, on, look) = match values {
        Values::Google(target, rows) => {
            let settings = add_rows(writer, step.address, rows);
            (label(step.address), None, google::look_at_cluster(writer, target, &settings))
        }
        Values::Msk(target, rows) => {
            let settings = add_rows(writer, step.address, rows);
            (label(step.address), None, msk::look_at_cluster(writer, target, &settings))
        }
        Values::Esm(mapping, rows) => {
            let settings = add_rows(writer, step.address, rows);
            (label(step.address), mapping.on, lambda::look(writer, step, mapping, &settings))
        }
        Values::Topic(on, topic, mut rows) if on.is_on_google() => {
            // gcloud doesn't show where a partition is.
            rows.retain(|row| !matches!(row.setting, TopicSetting::Partition(_)));
            add_rows(writer, &topic.spec.name, rows);
            (label(&topic.spec.name), Some(on), google::look_at_topic(writer, on, &topic.spec))
        }
        Values::Topic(on, topic, rows) => {
            look_through_kafka(writer, checks, succession, step, on, topic, &rows);
            return judge(writer, step, &label(&topic.spec.name));
        }
    };
    // There is nothing yet on a cluster that the script creates.
    if !on.is_some_and(Target::is_created_by_script) {
        check_first(writer, succession, step, &subject, &look);
    } else {
        check_bequest(writer, succession, step, "facts=\n");
    }
    writer.step.add(&look.select);
    if let Some(wait) = look.wait {
        writer.step.add(wait);
    }
    writer.step.add(&look.read);
    judge(writer, step, &subject)
}

fn add_rows<S: Display>(writer: &mut Writer, subject: impl Display, rows: Vec<Expected<S>>) -> Vec<S> {
    for row in &rows {
        writer.expect(&subject, row);
    }
    rows.into_iter().map(|row| row.setting).collect()
}

fn judge(writer: &mut Writer, step: &Step, subject: &str) -> Option<Command> {
    let number = writer.step_number();
    if step.deletes() {
        return Some(Command::new("may_delete").arg(number).arg(subject));
    }
    writer.step.add(format!("compare {number}"));
    None
}

fn check_first(writer: &mut Writer, succession: &Succession, step: &Step, subject: &str, look: &Look) {
    let number = writer.step_number();
    let mut body = Lines::default();
    body.add(format!("{}\n{}", look.select, look.read));
    if step.deletes() {
        body.add(Command::new("check_deletion").arg(number).arg(subject));
    } else {
        body.add(format!("compare {number}"));
    }
    if let Some(heir) = succession.heir_of(number) {
        let mut bequest = Lines::default();
        match step.operation {
            Operation::DeleteEsm { esm, successor: Some((successor, _)), .. } => {
                bequest.add(lambda::bequeath(heir, esm, successor))
            }
            _ => bequest.add(msk::bequeath(heir)),
        }
        body.add(when(format!("is_doomed {number} && is_pending {heir}"), &bequest));
    }
    // What has its name may be what an earlier step deletes.
    let unless_doomed = succession.blocker_of(number).map(|blocker| format!(" && ! is_doomed {blocker}"));
    writer.check(when(format!("is_pending {number}{}", unless_doomed.unwrap_or_default()), &body));
    check_bequest(writer, succession, step, "");
}

/// A successor without its filters would take records that it was never meant to see.
fn check_bequest(writer: &mut Writer, succession: &Succession, step: &Step, first: &str) {
    let number = writer.step_number();
    if let Operation::CreateEsm { esm, replaces: Some(old), .. } = step.operation
        && inherits_filters(old, esm)
        && let Some(predecessor) = succession.predecessor_of(number)
    {
        let what = printable(&format!("the filters of {}", step.address));
        let need = Command::new("need_bequest").arg(number).arg(what);
        writer.check(format!("{first}! is_pending {number} || is_doomed {predecessor} || {need}"));
    }
}

/// Each call starts a JVM, so the opening checks read all of a cluster's topics at once, and a step only what it compares.
fn look_through_kafka<'a>(
    writer: &mut Writer,
    checks: &mut KafkaChecks<'a>,
    succession: &Succession,
    step: &Step,
    on: Target<'a>,
    topic: &Topic,
    rows: &[Expected<TopicSetting>],
) {
    let name = &topic.spec.name;
    let (mut needs_shape, mut needs_configs, mut needs_defaults) = (false, false, false);
    for row in rows {
        match row.setting {
            TopicSetting::Id | TopicSetting::Partitions | TopicSetting::Factor | TopicSetting::Partition(_) => {
                needs_shape = true;
            }
            TopicSetting::ConfigNames | TopicSetting::InForce(_) | TopicSetting::Own(_) => needs_configs = true,
            TopicSetting::BrokersDefault(_) => {
                needs_defaults = true;
                writer.expect("the brokers", row);
                continue;
            }
        }
        writer.expect(name, row);
    }

    let number = writer.step_number();
    let opening = checks.of(on);
    opening.needs_configs |= needs_configs;
    opening.needs_defaults |= needs_defaults;
    if step.deletes() {
        opening.deletions.add(Command::new("check_deletion").arg(number).arg(label(name)));
        opening.deleted.push(name.to_string());
    } else if let Some(blocker) = succession.blocker_of(number) {
        opening.deletions.add(format!("is_doomed {blocker} || compare {number}"));
    } else {
        opening.compared.push(number);
    }

    kafka::begin(writer, on, if needs_configs { &["topics", "configs"] } else { &["topics"] });
    let add_configs = Command::new("add_config_facts").arg(name);
    if needs_shape {
        writer.step.add(Command::new("read_topic_facts").arg(name));
        if needs_configs {
            writer.step.add(format!("[[ -z $facts ]] || {add_configs}"));
        }
    } else {
        writer.step.add(format!("facts=\n{add_configs}"));
    }
    if needs_defaults {
        writer.step.add("add_default_facts");
    }
}

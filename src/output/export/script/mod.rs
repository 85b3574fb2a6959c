//! `apply.sh`: the plan's steps as bash.
//!
//! Each step's conditions become rows of one table, and checks that run at the opening and again before the step. The
//! bash functions under `library` compare, act and wait. The files here only write the calls: one file for each tool.

mod aws;
mod comparison;
mod connection;
mod google;
mod kafka;
mod lambda;
mod library;
mod look;
mod mapping_settings;
mod msk;
mod obstacles;
mod opening;
mod succession;
mod writer;

use self::opening::KafkaChecks;
use self::succession::Succession;
use self::writer::Writer;
use super::reassignment::Reassignment;
use super::shell::Command;
use crate::engine::plan::Planned;
use crate::engine::steps::conditions::Conditions;
use crate::engine::steps::{Operation, Step};
use crate::model::Service;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::joined;

/// `None` if there is nothing for a script to do.
pub fn text(
    planned: &Planned,
    steps: &[Step],
    reassignments: &[Reassignment],
) -> Result<Option<String>, Vec<Diagnostic>> {
    let obstacles = obstacles::obstacles(planned, steps);
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    if steps.iter().all(|step| matches!(step.operation, Operation::Manual(_))) {
        return Ok(None);
    }
    let mut writer = Writer::new(planned, steps.len());
    let mut checks = KafkaChecks::new(steps, reassignments);
    let succession = Succession::new(steps);
    for step in steps {
        writer.begin_step(step);
        aws::check_account(&mut writer, step.deletes_in());
        let Conditions { values, needs } = step.operation.conditions();
        let may_delete =
            values.and_then(|values| comparison::write(&mut writer, &mut checks, &succession, step, values));
        for (on, need) in needs {
            checks.add(&mut writer, on, need);
        }
        let act = |writer: &mut Writer| act(writer, &checks, &succession, step);
        match may_delete {
            Some(condition) => writer.only_if(condition, act),
            None => act(&mut writer),
        }
        writer.end_step(step);
    }
    checks.write(&mut writer);
    Ok(Some(writer.finish(steps, reassignments.iter().flat_map(Reassignment::files))))
}

/// The commands that make the change, on the resource that the step has just looked at.
///
/// Google's topics go through `gcloud`, except where only Kafka's tools can do it: placing partitions, and removing one
/// config of several.
fn act(writer: &mut Writer, checks: &KafkaChecks, succession: &Succession, step: &Step) {
    let number = writer.step_number();
    if succession.predecessor_of(number).is_some() {
        writer.step.add("note_if_nothing_is_bequeathed");
    }
    match step.operation {
        Operation::CreateCluster { target, replaces } => {
            let is_successor = replaces.is_some() || succession.blocker_of(number).is_some();
            match &target.cluster.spec.service {
                Service::Google(settings) => google::create_cluster(writer, target, settings, is_successor),
                Service::Msk(settings) => msk::create_cluster(writer, target, settings, is_successor),
                Service::SelfManaged(_) | Service::External(_) => {}
            }
        }
        Operation::UpdateGoogle { target, ref attributes } => google::update_cluster(writer, target, attributes),
        Operation::UpdateMsk { update, .. } => msk::update_cluster(writer, update),
        Operation::DeleteCluster { target } if target.is_on_google() => writer.step.add("delete_google_cluster"),
        Operation::DeleteCluster { .. } => writer.step.add("delete_msk_cluster"),
        Operation::CreateTopic { on, topic, is_placed: false } if on.is_on_google() => {
            google::create_topic(writer, &topic.spec);
        }
        Operation::CreateTopic { on, topic, is_placed } => {
            kafka::begin_on_google(writer, on, &topic.spec);
            kafka::create_topic(writer, topic, is_placed);
        }
        Operation::AddPartitions { on, topic, is_placed: false, .. } if on.is_on_google() => {
            google::add_partitions(writer, &topic.spec);
        }
        Operation::AddPartitions { on, topic, existing, is_placed } => {
            kafka::begin_on_google(writer, on, &topic.spec);
            kafka::add_partitions(writer, topic, existing, is_placed);
        }
        Operation::SetConfigs { edit, ref changes, .. } if edit.on.is_on_google() => {
            google::set_configs(writer, &edit.new.spec, &changes.set);
            kafka::remove_configs(writer, edit.on, &edit.new.spec, &changes.removed);
        }
        Operation::SetConfigs { edit, ref changes, .. } => kafka::set_configs(writer, &edit.new.spec, changes),
        Operation::LowerMinIsr { edit, to } => {
            if let Some(reassignment) = checks.reassignment(edit.on) {
                kafka::lower_min_isr(writer, reassignment, &edit.new.spec, to);
            }
        }
        Operation::DeleteTopic { on, topic, .. } if on.is_on_google() => {
            writer.step.add(google::on_topic("delete", &topic.spec));
        }
        Operation::DeleteTopic { topic, .. } => writer.step.add(Command::new("delete_topic").arg(&topic.spec.name)),
        Operation::Reassign { on, .. } => {
            if let Some(reassignment) = checks.reassignment(on) {
                kafka::reassign(writer, reassignment);
            }
        }
        Operation::ConfirmEmpty { ref brokers, .. } => {
            writer.step.add(Command::new("confirm_brokers_are_empty").arg(joined(brokers, ",")));
        }
        Operation::CreateEsm { on, esm, replaces } => lambda::create(writer, on, esm, replaces),
        Operation::UpdateEsm { on, before, after } => lambda::update(writer, on, &before.spec, &after.spec),
        Operation::DeleteEsm { .. } => writer.step.add("delete_mapping"),
        Operation::Manual(_) => {}
    }
}

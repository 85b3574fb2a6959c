//! `apply.sh`: the plan's steps as bash.
//!
//! The logic is in the bash functions under `library`, each of which looks, acts and looks again, so that it is safe
//! to repeat. The files here only write the calls: one file for each tool.

mod aws;
mod connection;
mod google;
mod kafka;
mod lambda;
mod library;
mod mapping_settings;
mod msk;
mod opening;
mod writer;

use self::opening::KafkaChecks;
use self::writer::Writer;
use super::reassignment::Reassignment;
use crate::engine::plan::Planned;
use crate::engine::steps::{ManualWork, Operation, Step, Target};
use crate::model::{Locator, Service};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Severity};
use crate::vocabulary::phrases::joined;

/// `None` if there is nothing for a script to do.
pub fn text(
    planned: &Planned,
    steps: &[Step],
    reassignments: &[Reassignment],
) -> Result<Option<String>, Vec<Diagnostic>> {
    let obstacles = obstacles(planned, steps);
    if !obstacles.is_empty() {
        return Err(obstacles);
    }
    if steps.iter().all(|step| matches!(step.operation, Operation::Manual(_))) {
        return Ok(None);
    }
    let mut writer = Writer::new(planned, steps.len());
    let mut checks = KafkaChecks::new(reassignments);
    for step in steps {
        writer.begin_step(step);
        write_step(&mut writer, &mut checks, step);
        writer.end_step(step);
    }
    checks.write(&mut writer);
    Ok(Some(writer.finish(steps, reassignments.iter().flat_map(Reassignment::files))))
}

/// Why no script can carry the plan out.
fn obstacles(planned: &Planned, steps: &[Step]) -> Vec<Diagnostic> {
    // Its commands would name the resource that it has just deleted.
    let stale_ids = planned.plan.diagnostics.iter().filter(|finding| finding.code == Code::StaleId);
    let mut obstacles: Vec<Diagnostic> =
        stale_ids.map(|stale| Diagnostic { severity: Severity::Error, allowed: false, ..stale.clone() }).collect();
    if let Some(step) = steps.iter().find(|step| step.lacks_a_value) {
        let message = "the plan has values that Terraform doesn't give, so no script can carry it out";
        let error = Diagnostic::error(Code::InvalidInput, message).about(step.address);
        obstacles.push(error.help("let Terraform apply its own plan"));
    }
    obstacles.extend(steps.iter().filter_map(settings_that_would_be_lost));
    obstacles.extend(steps.iter().filter_map(upgrade_to_express));
    obstacles
}

fn upgrade_to_express(step: &Step) -> Option<Diagnostic> {
    if !matches!(step.operation, Operation::Manual(ManualWork::UpgradeToExpress)) {
        return None;
    }
    let message = "going from Standard to Express brokers is a staged upgrade in place, which no script carries out";
    let help = "run that upgrade in MSK yourself, then `brokerplan refresh`, and export the rest of the plan again";
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(step.address).help(help))
}

fn settings_that_would_be_lost(step: &Step) -> Option<Diagnostic> {
    let lost = match &step.operation {
        Operation::CreateCluster { target, replaces: Some(old) } => {
            let Some(settings) = &old.imported.other_settings else { return msk::never_described(step.address, old) };
            match &target.cluster.spec.service {
                _ if old.spec.kind() != target.cluster.spec.kind() => settings.keys().collect(),
                Service::Msk(new) => msk::unkeepable(settings, old, new),
                Service::Google(_) => google::unkeepable(settings),
                Service::SelfManaged(_) | Service::External(_) => Vec::new(),
            }
        }
        Operation::CreateEsm { esm, .. } => lambda::unkeepable(&esm.other_settings),
        _ => Vec::new(),
    };
    if lost.is_empty() {
        return None;
    }
    let message = format!("its replacement would lose these imported settings: {}", joined(lost, ", "));
    let help = "make the new resource yourself and import it; or remove those settings, and import again";
    Some(Diagnostic::error(Code::UnsupportedChange, message).about(step.address).help(help))
}

fn is_on_google(target: Target) -> bool {
    matches!(target.cluster.spec.locator(), Locator::Google(_))
}

/// Google's topics go through `gcloud`, except where only Kafka's tools can do it: placing partitions, and removing one
/// config of several.
fn write_step<'a>(writer: &mut Writer, checks: &mut KafkaChecks<'a>, step: &'a Step) {
    match step.operation {
        Operation::CreateCluster { target, replaces } => match &target.cluster.spec.service {
            Service::Google(settings) => google::create_cluster(writer, target, settings, replaces.is_some()),
            Service::Msk(settings) => msk::create_cluster(writer, target, settings, replaces.is_some()),
            Service::SelfManaged(_) | Service::External(_) => {}
        },
        Operation::UpdateGoogle { target, ref attributes } => google::update_cluster(writer, target, attributes),
        Operation::UpdateMsk { target, update } => msk::update_cluster(writer, target, update),
        Operation::DeleteCluster { target } if is_on_google(target) => google::delete_cluster(writer, target),
        Operation::DeleteCluster { target } => msk::delete_cluster(writer, target),
        Operation::CreateTopic { on, topic, is_placed: false, .. } if is_on_google(on) => {
            google::create_topic(writer, on, &topic.spec);
        }
        Operation::CreateTopic { on, topic, is_placed, takes_a_freed_name } => {
            if !takes_a_freed_name {
                checks.expect_new(on, &topic.spec);
            }
            kafka::create_topic(writer, checks, on, topic, is_placed);
        }
        Operation::AddPartitions { on, topic, is_placed: false, .. } if is_on_google(on) => {
            google::add_partitions(writer, on, &topic.spec);
        }
        Operation::AddPartitions { on, topic, existing, is_placed } => {
            checks.expect_existing(on, &topic.spec);
            kafka::add_partitions(writer, checks, on, topic, existing, is_placed);
        }
        Operation::SetConfigs { on, topic, ref changes, .. } if is_on_google(on) => {
            google::set_configs(writer, on, &topic.spec, &changes.set);
            kafka::remove_configs(writer, on, &topic.spec, &changes.removed);
        }
        Operation::SetConfigs { on, topic, ref changes, raises_min_isr } => {
            checks.expect_existing(on, &topic.spec);
            kafka::set_configs(writer, on, &topic.spec, changes, raises_min_isr);
        }
        Operation::LowerMinIsr { on, topic, to } => kafka::lower_min_isr(writer, checks, on, &topic.spec, to),
        Operation::DeleteTopic { on, topic, successor } if is_on_google(on) => {
            google::delete_topic(writer, on, &topic.spec, successor.map(|new| &new.spec));
        }
        Operation::DeleteTopic { on, topic, successor } => kafka::delete_topic(writer, checks, on, topic, successor),
        Operation::Reassign { on, .. } => kafka::reassign(writer, checks, on),
        Operation::ConfirmEmpty { on, ref brokers } => kafka::confirm_empty(writer, checks, on, brokers),
        Operation::CreateEsm { on, esm, is_successor } => lambda::create(writer, on, esm, is_successor),
        Operation::UpdateEsm { on, before, after } => lambda::update(writer, on, &before.spec, &after.spec),
        Operation::DeleteEsm { on, esm, successor } => {
            lambda::delete(writer, on, &esm.spec, successor.map(|(new, on)| (&new.spec, on)));
        }
        Operation::Manual(ManualWork::StartBrokers { on, ref brokers }) => {
            checks.expect_up(on, brokers.iter().copied())
        }
        Operation::Manual(ManualWork::StopBrokers | ManualWork::UpgradeToExpress | ManualWork::UnmadeChange) => {}
    }
    if let Operation::SetConfigs { on, topic, ref changes, .. } = step.operation {
        checks.note_changed_configs(on, &topic.spec, changes, step);
    }
}

//! The parts of a plan that are carried out or recorded apart from the rest.

use foldhash::HashSet;

use super::step::{ManualWork, MskUpdate, Operation, Phase, Step};
use super::steps;
use crate::engine::plan::{Planned, StepKind};
use crate::model::{MIN_ISR, TextMap};
use crate::vocabulary::address::Address;

/// The moves, and what they need: brokers that are up, a service that keeps still, and minimums that let writes go on.
pub fn only_moves(steps: Vec<Step<'_>>) -> Vec<Step<'_>> {
    let mut moving = HashSet::default();
    for step in &steps {
        if let Operation::Reassign { on, moves } = &step.operation {
            moving.extend(moves.iter().map(|&planned| (on.address, &*planned.topic)));
        }
    }
    let clusters: HashSet<&Address> = moving.iter().map(|&(cluster, _)| cluster).collect();
    let mut needed = Vec::new();
    for mut step in steps {
        let is_needed = match &mut step.operation {
            Operation::Reassign { .. } | Operation::LowerMinIsr { .. } => true,
            Operation::UpdateMsk { target: on, update: MskUpdate::Rebalancing { is_active: false } }
            | Operation::Manual(ManualWork::StartBrokers { on, .. }) => clusters.contains(on.address),
            Operation::SetConfigs { edit, changes, .. } => {
                changes.retain(|key| key == MIN_ISR);
                if step.phase < Phase::Moves {
                    step.summary = format!("Change {MIN_ISR} of {}", edit.new.spec.name);
                    step.is_irreversible = false;
                }
                let is_moving =
                    edit.new.spec.name.known().is_some_and(|name| moving.contains(&(edit.on.address, name)));
                is_moving && !changes.is_empty()
            }
            _ => false,
        };
        if is_needed {
            needed.push(step);
        }
    }
    needed
}

/// Takes the changes of factor that no script makes out of the next state, with the minimums that wait for them. Later
/// plans then show them until they are made. Gives those topics.
pub fn keep_unmade_factors(planned: &mut Planned) -> Vec<Address> {
    if planned.plan.steps.iter().all(|step| step.kind != StepKind::Manual) {
        return Vec::new();
    }
    let mut unmade = Vec::new();
    for step in steps(planned) {
        if let Operation::Manual(ManualWork::ChangeFactor { old, holds_min_isr_back }) = step.operation {
            unmade.push((step.address.clone(), old.clone(), holds_min_isr_back));
        }
    }
    let mut kept = Vec::new();
    for (address, old, holds_min_isr_back) in unmade {
        // Terraform makes its own changes.
        let Some(topic) = planned.after.topics.get_mut(&address).filter(|it| !it.manager.deploys_by_itself()) else {
            continue;
        };
        topic.spec.replication_factor = old.spec.replication_factor;
        topic.spec.assignment.clone_from(&old.spec.assignment);
        topic.layout = if topic.spec.partitions == old.spec.partitions { old.layout } else { Default::default() };
        if holds_min_isr_back && let TextMap::Listed(configs) = &mut topic.spec.configs {
            configs.remove(MIN_ISR);
            configs
                .extend(old.spec.configs.entries().get(MIN_ISR).map(|minimum| (MIN_ISR.to_owned(), minimum.clone())));
        }
        kept.push(address);
    }
    kept
}

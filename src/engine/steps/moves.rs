//! The steps that move partitions and empty brokers.

use std::collections::BTreeMap;

use super::clusters::brokers;
use super::step::{Operation, Phase, Step};
use super::target::Targets;
use crate::engine::plan::{Move, Planned};
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::counted;

/// The topics that the script moves, by cluster and name.
pub type MovingTopics<'a> = BTreeMap<(&'a Address, &'a str), MovingTopic>;

#[derive(Clone, Copy, Default)]
pub struct MovingTopic {
    /// The fewest replicas that a partition has while it is copied. `None` if the moves copy nothing.
    pub fewest_replicas: Option<u32>,
}

pub fn add_steps<'a>(steps: &mut Vec<Step<'a>>, planned: &'a Planned, targets: &Targets<'a>) -> MovingTopics<'a> {
    let mut moving = MovingTopics::new();
    for (address, report) in &planned.plan.clusters {
        let Some(on) = targets.after(address) else { continue };
        let moves: Vec<&Move> = report.moves.iter().filter(|planned| !planned.automatic).collect();
        for same_topic in moves.chunk_by(|a, b| a.topic == b.topic) {
            let topic = moving.entry((on.address, &same_topic[0].topic)).or_default();
            let copied = same_topic.iter().filter(|it| it.to.iter().any(|broker| !it.from.contains(broker)));
            topic.fewest_replicas = copied.map(|it| it.from.len() as u32).chain(topic.fewest_replicas).min();
        }
        if !moves.is_empty() {
            let summary = format!("Move {} on {address}", counted(moves.len(), "partition"));
            steps.push(Step::new(address, Phase::Moves, summary, Operation::Reassign { on, moves }));
        }
        if on.is_drained_by_script() {
            let departing = on.departing_brokers();
            let summary = format!("Confirm that nothing is left on {} of {address}", brokers(&departing));
            steps.push(Step::new(
                address,
                Phase::ConfirmDrains,
                summary,
                Operation::ConfirmEmpty { on, brokers: departing },
            ));
        }
    }
    moving
}

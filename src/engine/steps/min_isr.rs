//! When `min.insync.replicas` changes, so that writes with `acks=all` never stop.
//!
//! It falls before replicas go, and rises only once the new ones are in sync. A partition with fewer replicas than its
//! minimum takes writes only while all of them are in sync, which a move breaks. So the minimum is lowered for the move.

use super::moves::MovingTopic;
use super::step::{ConfigChanges, ConfigEdit, Operation, Phase, Step};
use super::target::{Life, Target};
use crate::model::{EffectiveConfigs, MIN_ISR, Topic};
use crate::vocabulary::address::Address;

/// A topic that exists before the change and after it.
#[derive(Clone, Copy)]
pub struct MinIsr<'a> {
    on: Target<'a>,
    old: &'a Topic,
    topic: &'a Topic,
    before: Option<u32>,
    after: Option<u32>,
}

impl<'a> MinIsr<'a> {
    pub fn new(on: Target<'a>, old: &'a Topic, new: &'a Topic) -> Self {
        // `topic_defaults` only describes the brokers, so what it says now also held before.
        let of = |topic: &Topic| EffectiveConfigs { topic: &topic.spec, cluster: &on.cluster.spec }.min_isr();
        Self { on, old, topic: new, before: of(old), after: of(new) }
    }

    /// A minimum that isn't known may be higher.
    pub fn may_rise(self) -> bool {
        self.after.is_none() || self.after > self.before
    }

    /// The new minimum, if it rises.
    pub fn rises_to(self) -> Option<u32> {
        if self.may_rise() { self.after } else { None }
    }

    /// `is_postponed` says that the topic's own change of the minimum waits until after the moves.
    pub fn edit(self, moving: MovingTopic, is_postponed: bool) -> ConfigEdit<'a> {
        let during_moves = if is_postponed { self.before } else { self.after };
        let lowers_min_isr_to = moving.fewest_replicas.filter(|&fewest| Some(fewest) < during_moves);
        ConfigEdit { on: self.on, old: self.old, new: self.topic, lowers_min_isr_to }
    }

    pub fn add_steps(self, steps: &mut Vec<Step<'a>>, address: &'a Address, moving: MovingTopic, is_postponed: bool) {
        let Self { on, topic, .. } = self;
        if !matches!(on.life, Life::Continues { .. }) {
            return;
        }
        let name = &topic.spec.name;
        let edit = self.edit(moving, is_postponed);
        if let Some(to) = edit.lowers_min_isr_to {
            let summary = format!("Lower {MIN_ISR} of {name} to {to}, so that it takes writes while it moves");
            steps.push(Step::new(address, Phase::BeforeMoves, summary, Operation::LowerMinIsr { edit, to }));
        }
        if edit.lowers_min_isr_to.is_none() && !is_postponed {
            return;
        }
        let mut changes = ConfigChanges::default();
        let value = match topic.spec.configs.known(MIN_ISR) {
            Some(own) => {
                changes.set.insert(MIN_ISR.to_owned(), own.to_owned());
                own
            }
            None => {
                changes.removed.push(MIN_ISR.to_owned());
                "the brokers' default"
            }
        };
        let summary = format!("Set {MIN_ISR} of {name} to {value}, once its replicas are in sync");
        let operation = Operation::SetConfigs { edit, changes, raises_min_isr: self.after };
        steps.push(Step::new(address, Phase::AfterMoves, summary, operation));
    }
}

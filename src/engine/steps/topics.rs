//! The steps for topics.

use foldhash::{HashMap, HashSet};

use super::min_isr::MinIsr;
use super::moves::MovingTopics;
use super::step::{ConfigChanges, ManualWork, Operation, Phase, Step};
use super::target::{Life, Target, Targets};
use super::transition::{Transition, transitions};
use crate::engine::consequences::Loss;
use crate::engine::plan::Planned;
use crate::model::{Basis, Index, Kind, MIN_ISR, Spec, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::examples;

/// The topics that are deleted first, to free their names: by the cluster's address before the change, and by name.
pub type Cleared<'a> = HashSet<(&'a Address, &'a str)>;

/// Kafka can't tell `.` from `_` in a name, so a topic blocks every name with the same key.
type NameKey<'a> = (&'a Address, String);

fn name_key<'a>(on: Target<'a>, topic: &Topic) -> NameKey<'a> {
    (on.address, topic.spec.name.to_string().replace('.', "_"))
}

pub fn add_steps<'a>(
    steps: &mut Vec<Step<'a>>,
    planned: &'a Planned,
    targets: &Targets<'a>,
    moving: &MovingTopics<'a>,
) -> Cleared<'a> {
    let changed = transitions(&planned.plan, Kind::Topic, &planned.before.topics, &planned.after.topics);
    let mut writer = TopicSteps { steps, targets, moving, cleared: Cleared::default(), updated: HashSet::default() };
    writer.delete(&changed);
    for transition in &changed {
        if let Some(topic) = transition.created() {
            writer.create(transition, topic);
        } else if let Some((old, new)) = transition.updated() {
            writer.update(transition, old, new);
        }
    }
    writer.protect_other_moving_topics(planned);
    writer.cleared
}

struct TopicSteps<'s, 'a> {
    steps: &'s mut Vec<Step<'a>>,
    targets: &'s Targets<'a>,
    moving: &'s MovingTopics<'a>,
    cleared: Cleared<'a>,
    /// The topics whose minimum in sync has been seen to.
    updated: HashSet<&'a Address>,
}

impl<'a> TopicSteps<'_, 'a> {
    fn delete(&mut self, changed: &[Transition<'a, Topic>]) {
        let mut created: HashMap<NameKey, &Topic> = HashMap::default();
        if changed.iter().any(|transition| transition.deleted().is_some()) {
            for topic in changed.iter().filter_map(Transition::created) {
                created.extend(self.targets.after(&topic.spec.cluster).map(|on| (name_key(on, topic), topic)));
            }
        }
        for transition in changed {
            let Some(topic) = transition.deleted() else { continue };
            let Some(on) = self.targets.before(&topic.spec.cluster) else { continue };
            let goes_with_its_cluster =
                transition.change.because_of.is_some() && on.cluster.spec.kind().is_made_by_service();
            if goes_with_its_cluster {
                continue;
            }
            let blocked = if matches!(on.life, Life::Ends { .. }) { None } else { created.get(&name_key(on, topic)) };
            let mut phase = Phase::DeleteTopics;
            if blocked.is_some() {
                phase = Phase::ClearTopics;
                self.cleared.extend(topic.spec.name.known().map(|name| (&topic.spec.cluster, name)));
            }
            let successor = blocked.copied().filter(|new| new.spec.name == topic.spec.name);
            let summary = format!("Delete the topic {}, with all its records", topic.spec.name);
            let step = Step::new(transition.address(), phase, summary, Operation::DeleteTopic { on, topic, successor });
            self.steps.push(
                step.irreversible_if(transition.causes(Loss::RecordsLost))
                    .lacking_a_value_if(has_withheld_identity(on, topic)),
            );
        }
    }

    fn create(&mut self, transition: &Transition<'a, Topic>, topic: &'a Topic) {
        let Some(on) = self.targets.after(&topic.spec.cluster) else { return };
        let operation = Operation::CreateTopic { on, topic, is_placed: is_placed(on, topic, 0) };
        let summary = format!("Create the topic {} on {}", topic.spec.name, on.address);
        let lacks_a_value =
            topic.spec.has_withheld_text() || transition.sets_a_withheld_value() || on.has_withheld_identity();
        self.steps
            .push(Step::new(transition.address(), Phase::Topics, summary, operation).lacking_a_value_if(lacks_a_value));
    }

    fn update(&mut self, transition: &Transition<'a, Topic>, old: &'a Topic, topic: &'a Topic) {
        let Some(on) = self.targets.after(&topic.spec.cluster) else { return };
        let address = transition.address();
        let first = self.steps.len();
        let mut untaken = transition.untaken();
        untaken.take("configs");
        let mut changes = config_changes(old, topic);
        let changes_factor = untaken.take("replication_factor");
        let is_moved = topic.spec.name.known().is_some_and(|name| self.moving.contains_key(&(on.address, name)));
        if changes_factor && !is_moved {
            let gains_replicas = topic.spec.replication_factor > old.spec.replication_factor;
            let holds_min_isr_back =
                gains_replicas && changes.touches(MIN_ISR) && MinIsr::new(on, old, topic).may_rise();
            changes.retain(|key| !holds_min_isr_back || key != MIN_ISR);
            let summary = format!(
                "Reassign {} yourself to change its replication factor, and then refresh: the brokers of {} are not known, so no moves were planned{}",
                topic.spec.name,
                on.address,
                if holds_min_isr_back { ". Its new min.insync.replicas waits for that" } else { "" }
            );
            let work = ManualWork::ChangeFactor { old, holds_min_isr_back };
            self.steps.push(Step::new(address, Phase::LeftToTheUser, summary, Operation::Manual(work)));
        }
        self.set_configs(transition, on, (old, topic), changes);
        if untaken.take("partitions") {
            let existing = old.spec.partitions.unwrap_or(0);
            // Kafka gives a new partition as many replicas as the others have.
            let phase = if changes_factor { Phase::AfterMoves } else { Phase::Topics };
            let total = topic.spec.partitions.unwrap_or(existing);
            let summary = format!("Grow {} to {total} partitions", topic.spec.name);
            let operation = Operation::AddPartitions { on, topic, existing, is_placed: is_placed(on, topic, existing) };
            self.steps.push(
                Step::new(address, phase, summary, operation).irreversible_if(transition.causes(Loss::PartitionsAdded)),
            );
        }
        self.steps.extend(untaken.reasons(address).map(|summary| Step::unmade_change(address, summary)));
        for step in &mut self.steps[first..] {
            step.lacks_a_value = transition.sets_a_withheld_value() || has_withheld_identity(on, topic);
        }
    }

    fn set_configs(
        &mut self,
        transition: &Transition<'a, Topic>,
        on: Target<'a>,
        (old, topic): (&'a Topic, &'a Topic),
        mut changes: ConfigChanges,
    ) {
        let address = transition.address();
        let min_isr = MinIsr::new(on, old, topic);
        let moving = topic.spec.name.known().and_then(|name| self.moving.get(&(on.address, name)));
        let changes_min_isr = changes.touches(MIN_ISR);
        let is_postponed = changes_min_isr && min_isr.may_rise() && moving.is_some();
        if is_postponed {
            changes.retain(|key| key != MIN_ISR);
        }
        if !changes.is_empty() {
            let keys = examples(changes.keys(), 3);
            let edit = min_isr.edit(moving.copied().unwrap_or_default(), is_postponed);
            let summary = format!("Change {keys} of {}", topic.spec.name);
            let raises_min_isr = if changes_min_isr && !is_postponed { min_isr.rises_to() } else { None };
            let step =
                Step::new(address, Phase::Topics, summary, Operation::SetConfigs { edit, changes, raises_min_isr });
            self.steps.push(step.irreversible_if(transition.causes(Loss::RecordsDeleted)));
        }
        if let Some(&moving) = moving {
            min_isr.add_steps(self.steps, address, moving, is_postponed);
            self.updated.insert(address);
        }
    }

    /// For the topics that move although none of their settings changes. Kafka's internal topics are among them.
    fn protect_other_moving_topics(&mut self, planned: &'a Planned) {
        if self.moving.is_empty() {
            return;
        }
        let index = Index::new(&planned.after);
        for cluster in planned.after.clusters.keys() {
            let Some(on) = self.targets.after(cluster) else { continue };
            for &(address, topic) in index.all_topics_on(cluster) {
                if !self.updated.contains(address)
                    && let Some(&moving) = topic.spec.name.known().and_then(|name| self.moving.get(&(cluster, name)))
                {
                    MinIsr::new(on, topic, topic).add_steps(self.steps, address, moving, false);
                }
            }
        }
    }
}

fn has_withheld_identity(on: Target, topic: &Topic) -> bool {
    !topic.spec.name.is_known() || on.has_withheld_identity()
}

/// Whether the partitions from number `first` on must go where the plan put them. Left to itself, Kafka would also use
/// the brokers that are about to go.
fn is_placed(on: Target, topic: &Topic, first: u32) -> bool {
    let new = topic.layout.get(first as usize..).unwrap_or_default();
    !new.is_empty() && (new.iter().any(|partition| partition.known != Basis::Estimated) || on.is_drained_by_script())
}

fn config_changes(old: &Topic, new: &Topic) -> ConfigChanges {
    let earlier = old.spec.configs.entries();
    let wanted = new.spec.configs.entries();
    let changed = wanted.iter().filter(|&(key, value)| earlier.get(key) != Some(value));
    ConfigChanges {
        set: changed.map(|(key, value)| (key.clone(), value.to_string())).into_map(),
        removed: earlier.keys().filter(|key| !wanted.contains_key(*key)).cloned().collect(),
    }
}

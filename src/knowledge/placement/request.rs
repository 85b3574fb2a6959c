//! Translates a cluster and its topics into a [`Problem`], and the solution back into layouts.

use super::assignment::Assignment;
use super::by_kafka::estimate_replicas;
use super::by_others;
use super::cause::Cause;
use super::problem::Problem;
use super::zones::{Broker, Brokers, Zones};
use crate::knowledge::capacity::services::confluent::Constraints;
use crate::model::{
    Basis, BrokerId, ClusterKind, ClusterSpec, Fleet, Layout, Partition, Rebalance, Shape, Topic, TopicSpec, Traffic,
};

/// A cluster and the topics to place on it.
pub struct PlacementRequest<'a> {
    pub spec: &'a ClusterSpec,
    /// The brokers before the change.
    pub earlier: &'a Fleet,
    /// The brokers after the change.
    pub fleet: &'a Fleet,
    pub topics: &'a [TopicToPlace<'a>],
}

#[derive(Clone, Copy)]
pub struct TopicToPlace<'a> {
    /// As it is wanted.
    pub spec: &'a TopicSpec,
    pub traffic: Option<&'a Traffic>,
    /// `None` if it is new.
    pub recorded: Option<&'a Topic>,
}

impl PlacementRequest<'_> {
    pub(super) fn brokers_changed(&self) -> bool {
        if self.earlier.is_empty() {
            return false;
        }
        self.fleet.missing_from(self.earlier) > 0 || self.earlier.missing_from(self.fleet) > 0
    }

    /// The problem of placing the topics at these positions in `self.topics`.
    pub(super) fn problem(&self, topics: &[usize], zones: &Zones) -> Problem {
        let mut problem = Problem::default();
        let shapes = topics.iter().filter_map(|&topic| self.placeable_shape(self.topics[topic].spec));
        problem.partitions.reserve(shapes.map(|shape| shape.partitions as usize).sum());
        let mut placed_by_kafka = Vec::new();
        for &topic in topics {
            let TopicToPlace { spec, recorded, .. } = self.topics[topic];
            let start = problem.partitions.len();
            match self.placeable_shape(spec) {
                Some(shape) => {
                    let factor = shape.factor as usize;
                    let numbers = 0..shape.partitions;
                    let constraints = Constraints::of(spec, self.spec).filter(|it| it.factor() == factor);
                    problem.add_topic(numbers.map(|number| {
                        let chosen = self.chosen_by_others(self.topics[topic], constraints.as_ref(), number, zones);
                        match chosen.filter(|_| self.valid_pin(spec, number, factor).is_none()) {
                            Some(replicas) => Assignment::pinned(&replicas),
                            None => self.assignment(spec, recorded, number, factor),
                        }
                    }));
                }
                None => problem.add_topic([]),
            }
            let first_planned = self.first_partition_created_as_planned(spec, recorded);
            for (number, partition) in problem.partitions[start..].iter().enumerate() {
                // A partition whose brokers have all gone has no old replicas either, but it has to be moved.
                let has_no_layout = recorded_partition(recorded, number).is_none();
                if has_no_layout && !partition.fixed && number < first_planned {
                    placed_by_kafka.push(start + number);
                }
            }
        }
        self.place_as_kafka_does(&mut problem, &placed_by_kafka, zones);
        problem
    }

    /// `None` if the topic's size is unknown, or its replication factor doesn't fit the brokers.
    fn placeable_shape(&self, spec: &TopicSpec) -> Option<Shape> {
        spec.shape().filter(|shape| (1..=self.fleet.count()).contains(&shape.factor))
    }

    /// The script creates a topic's partitions from this number on, with the replicas that the plan gives them.
    fn first_partition_created_as_planned(&self, spec: &TopicSpec, recorded: Option<&Topic>) -> usize {
        let is_constrained = Constraints::text(spec, self.spec).is_some();
        if self.spec.rebalance != Rebalance::Manual || !self.are_broker_ids_known() || is_constrained {
            return usize::MAX;
        }
        match recorded {
            Some(topic) => topic.spec.partitions.map_or(usize::MAX, |count| count as usize),
            None => 0,
        }
    }

    /// MSK numbers its brokers from 1. Google makes no such promise, so its ids have to be imported.
    fn are_broker_ids_known(&self) -> bool {
        match self.spec.kind() {
            ClusterKind::Google => self.fleet.brokers.iter().all(|broker| !broker.estimated),
            ClusterKind::Msk | ClusterKind::SelfManaged | ClusterKind::External => true,
        }
    }

    fn place_as_kafka_does(&self, problem: &mut Problem, positions: &[usize], zones: &Zones) {
        if positions.is_empty() {
            return;
        }
        for (&position, replicas) in positions.iter().zip(estimate_replicas(problem, positions, zones)) {
            problem.partitions[position] = match self.spec.rebalance {
                // The next plan will judge the balance with these partitions in it, so this one has to as well.
                Rebalance::Manual => Assignment::unplaced(&replicas, replicas.len()),
                // A service rebalances when it adds brokers, which is before the partitions are created.
                Rebalance::Auto | Rebalance::None => Assignment::pinned(&replicas),
            };
        }
    }

    fn chosen_by_others(
        &self,
        TopicToPlace { spec, recorded, .. }: TopicToPlace,
        constraints: Option<&Constraints>,
        number: u32,
        zones: &Zones,
    ) -> Option<Brokers> {
        let factor = spec.replication_factor? as usize;
        let old = recorded_partition(recorded, number as usize).map_or(&[][..], |partition| &partition.replicas);
        if let Some(constraints) = constraints {
            let kept = if old.len() == factor { old } else { &[] };
            return by_others::within_constraints(constraints, number, kept, self.earlier, self.fleet);
        }
        (!old.is_empty() && gains_random_replicas(spec, recorded))
            .then(|| by_others::at_random(number, &self.remaining_brokers(old), factor, zones))
    }

    fn assignment(&self, spec: &TopicSpec, recorded: Option<&Topic>, number: u32, factor: usize) -> Assignment {
        if let Some(pin) = self.valid_pin(spec, number, factor) {
            return Assignment::pinned(&self.remaining_brokers(pin));
        }
        if let Some(recorded) = recorded
            && let Some(old) = recorded.layout.get(number as usize)
            && let Some(&old_leader) = old.replicas.first()
        {
            // An imported partition may have more or fewer replicas than its topic. Only a new factor changes that.
            let factor = if recorded.spec.replication_factor == spec.replication_factor {
                old.replicas.len().clamp(1, self.fleet.brokers.len())
            } else {
                factor
            };
            let unplaced = Assignment::unplaced(&self.remaining_brokers(&old.replicas), factor);
            return Assignment { old_leader: self.broker(old_leader), ..unplaced };
        }
        Assignment::unplaced(&[], factor)
    }

    fn valid_pin<'s>(&self, spec: &'s TopicSpec, number: u32, factor: usize) -> Option<&'s [BrokerId]> {
        let pin = spec.assignment.get(&number)?;
        let is_valid =
            pin.len() == factor && !Partition::repeats_a_broker(pin) && pin.iter().all(|&id| self.fleet.has(id));
        is_valid.then_some(pin)
    }

    /// `None` if the broker is gone.
    fn broker(&self, id: BrokerId) -> Option<Broker> {
        self.fleet.position(id).map(|position| position as Broker)
    }

    fn remaining_brokers(&self, ids: &[BrokerId]) -> Brokers {
        ids.iter().filter_map(|&id| self.broker(id)).collect()
    }

    /// The layout of the topic at this position in `self.topics`, from its solved partitions.
    pub(super) fn layout(&self, topic: usize, solved: &[Assignment], cause: Option<Cause>) -> Layout {
        let TopicToPlace { spec, recorded, .. } = self.topics[topic];
        let first_planned = self.first_partition_created_as_planned(spec, recorded);
        let service_rebalances = self.spec.rebalance == Rebalance::Auto && cause.is_some();
        let mut layout = Layout::with_capacity(solved.len());
        for (number, assignment) in solved.iter().enumerate() {
            let replicas = assignment.new.iter().map(|&broker| self.fleet.brokers[usize::from(broker)].id).collect();
            let old = recorded.and_then(|topic| topic.layout.get(number));
            let is_pinned = assignment.fixed && self.valid_pin(spec, number as u32, assignment.factor).is_some();
            let known = match recorded_partition(recorded, number) {
                Some(old) if is_pinned && old.replicas == replicas && old.known == Basis::Imported => Basis::Imported,
                _ if is_pinned => Basis::Pinned,
                None if number >= first_planned => Basis::Planned,
                None => Basis::Estimated,
                Some(_) if gains_random_replicas(spec, recorded) => Basis::Estimated,
                // No service changes a replication factor by itself.
                Some(old) if old.replicas.len() != assignment.new.len() => Basis::Planned,
                Some(_) if service_rebalances => Basis::Estimated,
                Some(old) if old.replicas == replicas => old.known,
                Some(_) => Basis::Planned,
            };
            layout.push(Partition { replicas, known, bytes: old.and_then(|old| old.bytes) });
        }
        layout
    }
}

/// Terraform's Kafka provider raises the topic's replication factor.
pub fn gains_random_replicas(spec: &TopicSpec, recorded: Option<&Topic>) -> bool {
    let Some(recorded) = recorded.filter(|topic| topic.origin.provider.picks_brokers_at_random) else { return false };
    recorded.spec.replication_factor.zip(spec.replication_factor).is_some_and(|(old, new)| new > old)
}

/// `None` if the partition is new, or its replicas are not known.
fn recorded_partition(recorded: Option<&Topic>, number: usize) -> Option<&Partition> {
    recorded?.layout.get(number).filter(|partition| !partition.replicas.is_empty())
}

//! The load of partitions and clusters, by Google's sizing formula.

use super::services::google;
use crate::model::{TopicSpec, Traffic};
use crate::vocabulary::units::Rate;

/// The load that one partition puts on its brokers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// The load on each replica, including the leader.
    pub replica: Rate,
    /// The extra load on the leader. It serves consumers and followers, and a read costs a quarter of a write.
    pub leader: Rate,
}

impl Weight {
    fn new(traffic: &Traffic, share: f64, factor: u32) -> Self {
        let produce = traffic.produce.get() as f64 * share;
        let consume = traffic.consume.get() as f64 * share;
        let reads = consume + produce * f64::from(factor.saturating_sub(1));
        Self { replica: Rate::per_second(produce as u64), leader: Rate::per_second((reads / 4.0) as u64) }
    }

    /// The weight of each partition, in order. Empty if the topic has no traffic.
    pub fn of_partitions<'a>(spec: &TopicSpec, traffic: Option<&'a Traffic>) -> impl Iterator<Item = Self> + use<'a> {
        traffic.into_iter().zip(spec.shape()).flat_map(|(traffic, shape)| {
            let share = traffic.shares(shape.partitions);
            (0..shape.partitions).map(move |partition| Self::new(traffic, share(partition), shape.factor))
        })
    }
}

/// `None` unless some topic has traffic.
pub fn cluster_load<'a>(topics: impl IntoIterator<Item = (&'a TopicSpec, Option<&'a Traffic>)>) -> Option<Rate> {
    topics.into_iter().filter_map(topic_load).reduce(|total, load| total + load)
}

fn topic_load((spec, traffic): (&TopicSpec, Option<&Traffic>)) -> Option<Rate> {
    let factor = spec.replication_factor?;
    let whole_topic = Weight::new(traffic?, 1.0, factor);
    Some(whole_topic.replica.times(factor.into()) + whole_topic.leader)
}

/// The fraction of `vcpu` that `load` uses.
pub fn utilization(load: Rate, vcpu: f64) -> f64 {
    load.get() as f64 / (google::LOAD_PER_VCPU.get() as f64 * vcpu.max(f64::EPSILON))
}

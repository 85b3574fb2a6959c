//! A topic as the arithmetic sees it, whether its layout is recorded or only being tried.

use crate::model::{Index, Partition, Retention, Topic, TopicSpec, Traffic};
use crate::vocabulary::address::Address;
use crate::vocabulary::growth::Surge;

#[derive(Clone, Copy)]
pub struct PlacedTopic<'a> {
    pub spec: &'a TopicSpec,
    /// What it is judged on, which need not be what `spec` declares.
    pub traffic: Option<&'a Traffic>,
    pub layout: &'a [Partition],
    /// Its retention when the sizes in `layout` were imported. `None` stands for the retention in `spec`.
    pub retention_when_sized: Option<Retention>,
    /// How many times as much is written as when those sizes were imported.
    pub growth: f64,
    /// The part of `traffic` and `growth` that is supposed only for a while.
    pub surge: Option<Surge>,
}

impl<'a> PlacedTopic<'a> {
    pub fn of(index: &Index<'a>, address: &Address, topic: &'a Topic) -> Self {
        let growth = index.growth(address);
        Self {
            spec: &topic.spec,
            traffic: index.traffic_of(address, topic),
            layout: &topic.layout,
            retention_when_sized: topic.retention_when_sized,
            growth: growth.times,
            surge: growth.surge,
        }
    }

    /// All that a cluster's brokers hold, Kafka's own topics included.
    pub fn all_on<'i>(index: &'i Index<'a>, cluster: &Address) -> impl Iterator<Item = Self> + Clone + use<'a, 'i> {
        index.all_topics_on(cluster).iter().map(|&(address, topic)| Self::of(index, address, topic))
    }
}

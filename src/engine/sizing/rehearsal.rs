//! The brokers and layouts that a cluster would get with some settings. A plan and a search for a size both go by it.

use std::collections::BTreeSet;

use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::load::cluster_load;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::placement::{Placed, PlacementRequest, TopicToPlace, place};
use crate::model::{BrokerId, Cluster, ClusterSpec, Fleet, History, Index, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::growth::Growth;
use crate::vocabulary::units::Rate;

/// All that one cluster's brokers and layouts depend on, besides its settings.
pub struct Rehearsal<'a> {
    pub cluster: &'a Cluster,
    /// `None` if the cluster is new.
    pub earlier: Option<&'a Cluster>,
    /// In the order of [`Index::all_topics_on`].
    pub topics: Vec<TopicToPlace<'a>>,
    /// Of each of those.
    growth: Vec<Growth>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(index: &Index<'a>, history: &History<'a>, address: &Address, cluster: &'a Cluster) -> Self {
        let topics = index.all_topics_on(address).iter().map(|&(address, topic)| TopicToPlace {
            spec: &topic.spec,
            traffic: index.traffic_of(address, topic),
            recorded: history.topic(address, topic),
        });
        let growth = index.all_topics_on(address).iter().map(|(address, _)| index.growth(address)).collect();
        Self { cluster, earlier: history.cluster(address), topics: topics.collect(), growth }
    }

    /// The cluster's settings, but for those of its service.
    pub fn spec_with(&self, service: Service) -> ClusterSpec {
        ClusterSpec { service, ..self.cluster.spec.clone() }
    }

    /// By Google's formula. `None` unless some topic has traffic.
    pub fn load(&self) -> Option<Rate> {
        cluster_load(self.topics.iter().map(|topic| (topic.spec, topic.traffic)))
    }

    pub fn pinned_brokers(&self) -> impl Iterator<Item = BrokerId> {
        self.topics.iter().flat_map(|topic| topic.spec.assignment.values().flatten()).copied()
    }

    /// Where the service chooses which brokers go, it takes those that are empty already.
    pub fn fleet(&self, spec: &ClusterSpec) -> Fleet {
        let Some(earlier) = self.earlier else { return fleet::after_change(spec, &Fleet::default()) };
        let count = fleet::count(spec, &earlier.fleet);
        if count >= earlier.fleet.count() || spec.kind().has_declared_brokers() {
            return fleet::existing(spec, &earlier.fleet);
        }
        let partitions = self.topics.iter().filter_map(|topic| topic.recorded).flat_map(|topic| &topic.layout);
        let occupied: BTreeSet<BrokerId> = partitions.flat_map(|partition| &partition.replicas).copied().collect();
        fleet::existing(spec, &fleet::shrunk(&earlier.fleet, count, &occupied))
    }

    pub fn place(&self, spec: &ClusterSpec, fleet: &Fleet) -> Placed {
        let earlier = self.earlier.map_or(Fleet::NONE, |earlier| &earlier.fleet);
        place(&PlacementRequest { spec, earlier, fleet, topics: &self.topics })
    }

    pub fn figures(&self, spec: &ClusterSpec, fleet: &Fleet, placed: &Placed) -> ClusterFigures {
        let topics =
            self.topics.iter().zip(&self.growth).zip(&placed.layouts).map(|((topic, growth), layout)| PlacedTopic {
                spec: topic.spec,
                traffic: topic.traffic,
                layout,
                retention_when_sized: topic.recorded.and_then(|recorded| recorded.retention_when_sized),
                growth: growth.times,
                surge: growth.surge,
            });
        ClusterFigures::of(spec, fleet, topics)
    }
}

//! Confluent Platform's placement constraints, which say how many replicas and observers of a topic each rack holds.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::{BrokerId, ClusterSpec, Fleet, TopicSpec};

pub const CONSTRAINTS: &str = "confluent.placement.constraints";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Constraints {
    version: u32,
    replicas: Vec<Group>,
    /// They copy a partition, but stay out of the ISR. Its list of replicas has them last.
    #[serde(default)]
    observers: Vec<Group>,
    observer_promotion_policy: Option<String>,
}

#[derive(Deserialize)]
struct Group {
    count: u8,
    #[serde(default)]
    constraints: BTreeMap<String, String>,
}

impl Constraints {
    /// As they are written. `None` if the topic has none.
    pub fn text<'a>(topic: &'a TopicSpec, cluster: &'a ClusterSpec) -> Option<&'a str> {
        // An import takes a config that every topic has for a default.
        let default = || Some(cluster.topic_defaults.as_ref()?.get(CONSTRAINTS)?.as_str());
        topic.configs.known(CONSTRAINTS).or_else(default).filter(|text| !text.trim().is_empty())
    }

    /// `None` if the topic has none, or they are malformed.
    pub fn of(topic: &TopicSpec, cluster: &ClusterSpec) -> Option<Self> {
        serde_json::from_str(Self::text(topic, cluster)?).ok()
    }

    /// The rack of each place in a partition's list of replicas. `None` stands for any.
    pub fn racks(&self) -> impl Iterator<Item = Option<&str>> {
        racks_of(&self.replicas).chain(racks_of(&self.observers))
    }

    /// The replication factor, which counts the observers.
    pub fn factor(&self) -> usize {
        self.racks().count()
    }

    pub fn observers(&self) -> usize {
        racks_of(&self.observers).count()
    }

    /// Those that don't join the ISR when it runs short. From version 2 on they do, unless the policy says otherwise.
    pub fn idle_observers(&self) -> usize {
        let is_promoted = self.version >= 2 && self.observer_promotion_policy.as_deref() != Some("leader-is-observer");
        if is_promoted { 0 } else { self.observers() }
    }

    pub fn are_met_by(&self, replicas: &[BrokerId], fleet: &Fleet) -> bool {
        if replicas.len() != self.factor() {
            return false;
        }
        let (in_sync, observers) = replicas.split_at(replicas.len() - self.observers());
        [(in_sync, &self.replicas), (observers, &self.observers)].into_iter().all(|(brokers, groups)| {
            racks_of(groups).flatten().all(|rack| {
                let held = brokers.iter().filter(|&&id| fleet.zone_of(id) == Some(rack)).count();
                held >= racks_of(groups).filter(|other| *other == Some(rack)).count()
            })
        })
    }
}

fn racks_of(groups: &[Group]) -> impl Iterator<Item = Option<&str>> {
    groups
        .iter()
        .flat_map(|group| std::iter::repeat_n(group.constraints.get("rack").map(String::as_str), group.count.into()))
}

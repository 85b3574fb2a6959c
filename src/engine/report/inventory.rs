//! The clusters and topics of the estate, one by one, for the page.

use super::bill::{by_topic, bytes_kept};
use super::document::{Inventory, TopicLine};
use super::owners::owner_of;
use crate::engine::plan::Plan;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::model::Index;
use crate::vocabulary::order::IntoMap;

impl Inventory {
    pub fn of(plan: &Plan, index: &Index) -> Self {
        let charges = by_topic(plan, index);
        let mut topics = Vec::new();
        for (at, cluster) in &index.estate.clusters {
            for &(address, topic) in index.topics_on(at) {
                let topic = PlacedTopic::of(index, address, topic);
                topics.push(TopicLine {
                    name: topic.spec.name.to_string(),
                    cluster: at.clone(),
                    owner: owner_of(address, topic.spec.owner.as_deref()),
                    partitions: topic.spec.partitions,
                    replication_factor: topic.spec.replication_factor,
                    produce: topic.traffic.map(|traffic| traffic.produce),
                    bytes_kept: Some(bytes_kept(topic, cluster)).filter(|&bytes| bytes > 0.0),
                    monthly: charges.of(address.as_str()),
                });
            }
        }
        let clusters = plan.clusters.iter().filter_map(|(address, it)| Some((address.clone(), it.after.clone()?)));
        Self { clusters: clusters.into_map(), topics, esms: index.estate.esms.len() }
    }
}

//! The clusters and topics of the estate, one by one, for the page.

use super::document::{Inventory, TopicLine};
use crate::engine::plan::{NO_OWNER, Plan};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::pricing::bytes_kept;
use crate::model::Index;
use crate::vocabulary::order::IntoMap;

impl Inventory {
    pub fn of(plan: &Plan, index: &Index) -> Self {
        let mut topics = Vec::new();
        for (at, cluster) in &index.estate.clusters {
            for &(address, topic) in index.topics_on(at) {
                let topic = PlacedTopic::of(index, address, topic);
                topics.push(TopicLine {
                    name: topic.spec.name.to_string(),
                    cluster: at.clone(),
                    owner: index.estate.owner(address).unwrap_or(NO_OWNER).to_owned(),
                    partitions: topic.spec.partitions,
                    replication_factor: topic.spec.replication_factor,
                    produce: topic.traffic.map(|traffic| traffic.produce),
                    bytes_kept: Some(bytes_kept(topic, cluster)).filter(|&bytes| bytes > 0.0),
                    monthly: plan.cost.shares.get(address).copied(),
                });
            }
        }
        let clusters = plan.clusters.iter().filter_map(|(address, it)| Some((address.clone(), it.after.clone()?)));
        Self { clusters: clusters.into_map(), topics, esms: index.estate.esms.len() }
    }
}

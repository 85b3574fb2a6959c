//! Estimates the layouts of topics that exist, but whose replicas were never listed.

use std::collections::BTreeMap;

use super::limits::check_limits;
use super::policy::place;
use super::request::{PlacementRequest, TopicToPlace};
use crate::model::{Basis, ClusterSpec, Estate, Index, Layout, Rebalance, Text, TopicSpec};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// Gives estimated replicas to each partition that has none, and moves nothing that can stay.
pub fn complete(estate: &mut Estate) -> Result<(), Diagnostic> {
    check_limits(estate, |_, cluster| cluster.fleet.count())?;
    for (address, name, mut layout) in complete_layouts(estate) {
        let Some(topic) = estate.topic_mut(&address, &name) else { continue };
        for (partition, recorded) in layout.iter_mut().zip(&topic.layout) {
            if partition.replicas != recorded.replicas {
                partition.known = Basis::Estimated;
            }
        }
        topic.layout = layout;
    }
    Ok(())
}

fn complete_layouts(estate: &Estate) -> Vec<(Address, Text, Layout)> {
    let index = Index::new(estate);
    let mut layouts = Vec::new();
    for (address, cluster) in &estate.clusters {
        if cluster.fleet.is_empty() {
            continue;
        }
        let topics = index.all_topics_on(address);
        // This describes what exists. Pins and rebalancing say what should change, so they are left out.
        let unpinned: Vec<TopicSpec> =
            topics.iter().map(|(_, topic)| TopicSpec { assignment: BTreeMap::new(), ..topic.spec.clone() }).collect();
        let to_place: Vec<TopicToPlace> = (unpinned.iter().zip(topics))
            .map(|(spec, &(_, topic))| TopicToPlace { spec, traffic: None, recorded: Some(topic) })
            .collect();
        let request = PlacementRequest {
            spec: &ClusterSpec { rebalance: Rebalance::None, ..cluster.spec.clone() },
            earlier: &cluster.fleet,
            fleet: &cluster.fleet,
            topics: &to_place,
        };
        for (&(address, topic), layout) in topics.iter().zip(place(&request).layouts) {
            layouts.push((address.clone(), topic.spec.name.clone(), layout));
        }
    }
    layouts
}

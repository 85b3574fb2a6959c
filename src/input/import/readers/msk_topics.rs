//! `aws kafka list-topics`, `describe-topic` and `describe-topic-partitions`.

use serde::Deserialize;

use super::{Position, Read, Whole, msk};
use crate::input::import::listings::{ListedTopic, Listings, Tool};
use crate::input::msk_topic_configs;
use crate::model::{BrokerId, Replicas};
use crate::vocabulary::phrases::quoted;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Topic {
    topic_arn: String,
    topic_name: String,
    partition_count: Whole,
    replication_factor: Whole,
    /// Only in a list.
    out_of_sync_replica_count: Option<Whole>,
    /// Only in a description, in base64.
    configs: Option<String>,
    status: Option<String>,
}

pub fn topic(topic: Topic, position: Position, listings: &mut Listings) -> Read {
    let cluster = msk::cluster_of(&topic.topic_arn, ":topic/")
        .ok_or_else(|| format!("has {}, which is not a topic's ARN", quoted(&topic.topic_arn)))?;
    if topic.status.as_deref() == Some("DELETING") {
        listings.note_skipped("topic", "marked for deletion", &[topic.topic_name]);
        return Ok(());
    }
    let is_summary = position == Position::InList && topic.configs.is_none();
    let tool = if is_summary { Tool::MskList } else { Tool::MskDescription };
    let mut listed = ListedTopic {
        cluster: Some(cluster),
        partitions: Some(topic.partition_count.count()?),
        factor: Some(topic.replication_factor.count()?),
        is_from_listing: position == Position::InList,
        ..ListedTopic::new(tool, &topic.topic_name)
    };
    if let Some(encoded) = &topic.configs {
        let fault =
            || format!("has Configs for {} that are not base64 of JSON or of key=value lines", quoted(&listed.name));
        listed.configs = Some(msk_topic_configs::decode(encoded).ok_or_else(fault)?);
    }
    if let Some(count) = topic.out_of_sync_replica_count {
        listed.health.lagging_replicas = count.count()?.into();
    }
    listings.topics.push(listed);
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Partitions {
    partitions: Vec<Partition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Partition {
    partition: u32,
    leader: Option<i64>,
    replicas: Replicas,
    #[serde(default)]
    isr: Vec<BrokerId>,
}

/// They don't name their topic, so they must follow its description.
pub fn partitions(listing: Partitions, is_one_page: bool, listings: &mut Listings) -> Read {
    let Some(topic) = listings.topics.last_mut().filter(|topic| topic.tool == Tool::MskDescription) else {
        return Err("lists partitions without naming their topic; put what `aws kafka describe-topic` prints \
                    before them, in the same file"
            .into());
    };
    for Partition { partition, leader, replicas, isr } in listing.partitions {
        let has_leader = leader.is_some_and(|id| id >= 0);
        topic.health.count_partition(has_leader, replicas.iter().all(|id| isr.contains(id)));
        topic.add_partition(partition, replicas)?;
    }
    if is_one_page { Ok(()) } else { topic.check_complete() }
}

//! Reassignment files, `kcat -L -J` and `kafka-log-dirs.sh`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Read;
use crate::input::import::listings::{Extent, ListedTopic, Listings, ReplicaSize, Tool};
use crate::model::{BrokerId, Replicas};
use crate::vocabulary::phrases::quoted;

#[derive(Deserialize)]
pub struct Reassignment {
    partitions: Vec<Assigned>,
}

#[derive(Deserialize)]
struct Assigned {
    topic: String,
    partition: u32,
    replicas: Replicas,
}

pub fn reassignment(document: Reassignment, listings: &mut Listings) -> Read {
    let mut topics = BTreeMap::new();
    for Assigned { topic, partition, replicas } in document.partitions {
        topics
            .entry(topic)
            .or_insert_with_key(|name| ListedTopic::new(Tool::Reassignment, name))
            .add_partition(partition, replicas)?;
    }
    listings.topics.extend(topics.into_values());
    Ok(())
}

#[derive(Deserialize)]
pub struct Metadata {
    query: Option<Query>,
    topics: Vec<TopicMetadata>,
}

#[derive(Deserialize)]
struct Query {
    /// `*` for all.
    topic: String,
}

#[derive(Deserialize)]
struct TopicMetadata {
    topic: String,
    error: Option<String>,
    #[serde(default)]
    partitions: Vec<PartitionMetadata>,
}

#[derive(Deserialize)]
struct PartitionMetadata {
    partition: u32,
    /// -1 where there is none.
    leader: Option<i64>,
    replicas: Vec<Replica>,
    isrs: Option<Vec<Replica>>,
}

#[derive(Deserialize)]
struct Replica {
    id: BrokerId,
}

pub fn is_plain_kcat(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("Metadata for ") && line.contains("(from broker "))
}

pub fn kcat(metadata: Metadata, listings: &mut Listings) -> Read {
    let (failed, listed): (Vec<_>, Vec<_>) =
        metadata.topics.into_iter().partition(|topic| topic.error.is_some() || topic.partitions.is_empty());
    let failed: Vec<String> = failed.into_iter().map(|topic| topic.topic).collect();
    listings.note_skipped("topic", "that kcat couldn't describe", &failed);
    let extent = match metadata.query {
        _ if !failed.is_empty() => Extent::SomeTopics,
        Some(query) if query.topic == "*" => Extent::AllTopics,
        Some(_) => Extent::SomeTopics,
        None => Extent::Unstated,
    };
    listings.add_layout_listing(listed.iter().map(|topic| topic.topic.clone()).collect(), extent);
    for listed in listed {
        let mut topic = ListedTopic {
            partitions: listed.partitions.len().try_into().ok(),
            ..ListedTopic::new(Tool::Kcat, &listed.topic)
        };
        for PartitionMetadata { partition, leader, replicas, isrs } in listed.partitions {
            let is_in_sync = isrs.is_none_or(|in_sync| in_sync.len() >= replicas.len());
            topic.health.count_partition(leader != Some(-1), is_in_sync);
            topic.add_partition(partition, replicas.iter().map(|replica| replica.id).collect())?;
        }
        topic.check_complete()?;
        listings.topics.push(topic);
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct LogDirs {
    brokers: Vec<BrokerLogs>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BrokerLogs {
    broker: BrokerId,
    log_dirs: Vec<LogDir>,
}

#[derive(Deserialize)]
struct LogDir {
    #[serde(default, rename = "logDir")]
    path: String,
    /// Why it is offline.
    error: Option<String>,
    #[serde(default)]
    partitions: Vec<Log>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Log {
    partition: String,
    size: u64,
    /// A copy that is on its way to another directory.
    #[serde(default)]
    is_future: bool,
}

pub fn log_dirs(listing: LogDirs, listings: &mut Listings) -> Read {
    let logs = listing.brokers.iter().flat_map(|broker| &broker.log_dirs).flat_map(|directory| &directory.partitions);
    for log in logs.filter(|log| !log.is_future) {
        let Some((topic, partition)) = topic_and_partition(&log.partition) else {
            return Err(format!("has the log {}, which is not TOPIC-PARTITION", quoted(&log.partition)));
        };
        listings.sizes.push(ReplicaSize { topic: topic.to_owned(), partition, bytes: log.size });
    }
    let mut offline = Vec::new();
    for BrokerLogs { broker, log_dirs } in listing.brokers {
        let mut directories = BTreeMap::new();
        for LogDir { path, error, partitions } in log_dirs {
            if error.is_some() {
                offline.push(format!("{path} on broker {broker}"));
            } else {
                directories.insert(path, partitions.iter().map(|log| log.size).fold(0, u64::saturating_add));
            }
        }
        listings.log_directories.insert(broker, directories);
    }
    listings.note_skipped("folder", "of logs that Kafka couldn't read", &offline);
    Ok(())
}

fn topic_and_partition(log_name: &str) -> Option<(&str, u32)> {
    let (topic, number) = log_name.rsplit_once('-')?;
    Some((topic, number.parse().ok()?))
}

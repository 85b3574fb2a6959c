//! The record of what only an import can tell about a cluster.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::Partition;
use super::text::TextMap;
use crate::model::{self, BrokerId, Data, Resource, is_default};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Imported {
    /// Google's, as `host:port`.
    #[serde(skip_serializing_if = "is_default")]
    bootstrap_address: Option<String>,
    /// The names that MSK gives its brokers, without ports.
    #[serde(skip_serializing_if = "is_default")]
    broker_hosts: BTreeSet<String>,
    /// The bytes in each log directory, for the brokers that have several.
    #[serde(skip_serializing_if = "is_default")]
    log_directories: BTreeMap<BrokerId, BTreeMap<String, u64>>,
    /// Settings that brokerplan doesn't model, as the cloud's API has them. Absent if the cluster was never described.
    #[serde(skip_serializing_if = "is_default")]
    other_settings: Option<BTreeMap<String, Data>>,
    /// The layouts of all its topics were imported at some time.
    #[serde(skip_serializing_if = "is_default")]
    has_whole_listing: bool,
    /// Kafka's own topics, by name.
    #[serde(skip_serializing_if = "is_default")]
    internal_topics: BTreeMap<String, InternalTopic>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct InternalTopic {
    #[serde(skip_serializing_if = "is_default")]
    partitions: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    replication_factor: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    configs: TextMap,
    layout: Vec<Partition>,
}

impl From<model::ImportedCluster> for Imported {
    fn from(value: model::ImportedCluster) -> Self {
        let model::ImportedCluster {
            internal_topics,
            has_whole_listing,
            bootstrap_address,
            broker_hosts,
            log_directories,
            other_settings,
        } = value;
        let record = |topic: model::Topic| {
            let internal = InternalTopic {
                partitions: topic.spec.partitions,
                replication_factor: topic.spec.replication_factor,
                configs: topic.spec.configs.into(),
                layout: topic.layout.into_iter().map(Into::into).collect(),
            };
            (topic.spec.name.to_string(), internal)
        };
        let internal_topics = internal_topics.into_iter().map(record).into_map();
        Self { bootstrap_address, broker_hosts, log_directories, other_settings, has_whole_listing, internal_topics }
    }
}

impl Imported {
    pub fn into_model(self, cluster: &Address) -> model::ImportedCluster {
        let topic = |(name, record): (String, InternalTopic)| {
            let mut topic = model::Topic::new(model::TopicSpec::new(name, cluster.clone()));
            topic.spec.partitions = record.partitions;
            topic.spec.replication_factor = record.replication_factor;
            topic.spec.configs = record.configs.into();
            topic.layout = record.layout.into_iter().map(Into::into).collect();
            topic
        };
        model::ImportedCluster {
            internal_topics: self.internal_topics.into_iter().map(topic).collect(),
            has_whole_listing: self.has_whole_listing,
            bootstrap_address: self.bootstrap_address,
            broker_hosts: self.broker_hosts,
            log_directories: self.log_directories,
            other_settings: self.other_settings,
        }
    }
}

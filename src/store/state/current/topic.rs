//! The record of a topic.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::common::{Lifecycle, Ownership, Partition, Traffic};
use super::text::{Text, TextMap};
use crate::model::{self, Origin, Replicas, Retention, TopicName, TopicRole, is_default};
use crate::store::names::ClusterKey;
use crate::vocabulary::address::Address;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ownership: Ownership,
    settings: TopicSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    lifecycle: Lifecycle,
    /// Kafka's id, as imported.
    #[serde(skip_serializing_if = "is_default")]
    id: Option<String>,
    /// Its `retention.ms` when the sizes in `layout` were imported.
    #[serde(skip_serializing_if = "is_default")]
    retention_when_sized: Option<i64>,
    /// The measured topic that it took over from. It is judged on that one's usage until it has as good of its own.
    #[serde(skip_serializing_if = "is_default")]
    predecessor: Option<Box<Predecessor>>,
    /// By partition.
    layout: Vec<Partition>,
}

impl From<model::Topic> for Topic {
    fn from(value: model::Topic) -> Self {
        let model::Topic { spec, lifecycle, layout, id, retention_when_sized, predecessor, manager, origin: _ } = value;
        Self {
            ownership: manager.into(),
            settings: spec.into(),
            lifecycle: lifecycle.into(),
            id,
            retention_when_sized: retention_when_sized.map(Retention::to_config),
            predecessor: predecessor
                .map(|it| Box::new(Predecessor { cluster: ClusterKey(it.cluster), topic: it.topic })),
            layout: layout.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<Topic> for model::Topic {
    fn from(mut record: Topic) -> Self {
        // The parser's list may have room for twice as many.
        record.layout.shrink_to_fit();
        Self {
            spec: record.settings.into(),
            lifecycle: record.lifecycle.into(),
            layout: record.layout.into_iter().map(Into::into).collect(),
            id: record.id,
            retention_when_sized: record.retention_when_sized.map(Retention::from_config),
            predecessor: record.predecessor.map(|it| Box::new(TopicName { cluster: it.cluster.0, topic: it.topic })),
            manager: record.ownership.into(),
            origin: Origin::default(),
        }
    }
}

/// Named as in the usage file.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Predecessor {
    #[schemars(with = "String")]
    cluster: ClusterKey,
    topic: String,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TopicSettings {
    name: Text,
    cluster: Address,
    /// Absent only where Terraform withholds it.
    #[serde(skip_serializing_if = "is_default")]
    partitions: Option<u32>,
    /// Absent only where Terraform withholds it, or leaves it to the brokers.
    #[serde(skip_serializing_if = "is_default")]
    replication_factor: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    configs: TextMap,
    /// Pins, by partition.
    #[serde(default, skip_serializing_if = "is_default")]
    assignment: BTreeMap<u32, Replicas>,
    #[serde(skip_serializing_if = "is_default")]
    traffic: Option<Traffic>,
    #[serde(skip_serializing_if = "is_default")]
    owner: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    role: Option<TopicRole>,
}

impl From<model::TopicSpec> for TopicSettings {
    fn from(value: model::TopicSpec) -> Self {
        let model::TopicSpec {
            name,
            cluster,
            partitions,
            replication_factor,
            configs,
            assignment,
            traffic,
            owner,
            role,
        } = value;
        Self {
            name: name.into(),
            cluster,
            partitions,
            replication_factor,
            configs: configs.into(),
            assignment,
            traffic: traffic.map(Into::into),
            owner,
            role,
        }
    }
}

impl From<TopicSettings> for model::TopicSpec {
    fn from(record: TopicSettings) -> Self {
        Self {
            name: record.name.into(),
            cluster: record.cluster,
            partitions: record.partitions,
            replication_factor: record.replication_factor,
            configs: record.configs.into(),
            assignment: record.assignment,
            traffic: record.traffic.map(Into::into),
            owner: record.owner,
            role: record.role,
        }
    }
}

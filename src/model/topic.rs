//! The settings of a topic.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::is_default;
use super::{Kind, Replicas, Spec};
use crate::address::Address;
use crate::units::{Bytes, Rate};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TopicSpec {
    pub name: String,
    pub cluster: Address,
    /// Absent only where Terraform withholds it.
    #[serde(skip_serializing_if = "is_default")]
    pub partitions: Option<u32>,
    /// Absent only where Terraform withholds it, or leaves it to the brokers.
    #[serde(skip_serializing_if = "is_default")]
    pub replication_factor: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub configs: BTreeMap<String, String>,
    /// Pins, by partition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assignment: BTreeMap<u32, Replicas>,
    #[serde(skip_serializing_if = "is_default")]
    pub traffic: Option<Traffic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub partitions: u32,
    pub factor: u32,
}

impl Shape {
    pub fn replicas(self) -> u64 {
        u64::from(self.partitions) * u64::from(self.factor)
    }
}

impl TopicSpec {
    pub const DEFAULT_REPLICATION_FACTOR: u32 = 3;

    pub fn new(name: impl Into<String>, cluster: Address) -> Self {
        Self {
            name: name.into(),
            cluster,
            partitions: None,
            replication_factor: None,
            configs: BTreeMap::new(),
            assignment: BTreeMap::new(),
            traffic: None,
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        Some(Shape { partitions: self.partitions?, factor: self.replication_factor? })
    }

    pub fn integer_config(&self, key: &str) -> Option<i64> {
        self.configs.get(key)?.trim().parse().ok()
    }
}

impl Spec for TopicSpec {
    const KIND: Kind = Kind::Topic;

    fn cluster(&self) -> Option<&Address> {
        Some(&self.cluster)
    }

    fn set_cluster(&mut self, cluster: Address) {
        self.cluster = cluster;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Traffic {
    pub produce: Rate,
    pub consume: Rate,
    pub record_size: Bytes,
    /// Shares of the traffic, by partition. The other partitions split the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hot_partitions: BTreeMap<u32, Decimal>,
}

impl Traffic {
    pub const DEFAULT_RECORD_SIZE: Bytes = Bytes::kb(1);

    /// Each partition's share of the traffic, as a function of its number.
    pub fn shares(&self, partitions: u32) -> impl Fn(u32) -> f64 {
        let fraction = |share: &Decimal| share.to_f64().unwrap_or(0.0).clamp(0.0, 1.0);
        let hot = || self.hot_partitions.range(..partitions);
        let rest = 1.0 - hot().map(|(_, share)| fraction(share)).sum::<f64>();
        let ordinary = rest.max(0.0) / (partitions as usize - hot().count()).max(1) as f64;
        move |partition| self.hot_partitions.get(&partition).map_or(ordinary, fraction)
    }

    /// The partition with the largest share, and that share.
    pub fn busiest(&self, partitions: u32) -> Option<(u32, f64)> {
        let share = self.shares(partitions);
        let ordinary = (0..partitions).find(|partition| !self.hot_partitions.contains_key(partition));
        let candidates = self.hot_partitions.range(..partitions).map(|(&partition, _)| partition).chain(ordinary);
        candidates.map(|partition| (partition, share(partition))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

//! The settings of a topic.

use std::collections::BTreeMap;

use serde::Serialize;

use super::attribute::{Attribute, Attributes, Leads, Tabled, attributes};
use super::config_value::is_same_config_value;
use super::data::{Data, is_default};
use super::field::Field;
use super::kind::Kind;
use super::layout::Replicas;
use super::lifecycle::Lifecycle;
use super::spec::Spec;
use super::text::{Text, TextMap};
use super::topic_role::TopicRole;
use super::traffic::Traffic;
use crate::vocabulary::address::Address;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TopicSpec {
    pub name: Text,
    pub cluster: Address,
    /// Absent only where Terraform withholds it.
    #[serde(skip_serializing_if = "is_default")]
    pub partitions: Option<u32>,
    /// Absent only where Terraform withholds it, or leaves it to the brokers.
    #[serde(skip_serializing_if = "is_default")]
    pub replication_factor: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub configs: TextMap,
    /// Pins, by partition.
    #[serde(skip_serializing_if = "is_default")]
    pub assignment: BTreeMap<u32, Replicas>,
    #[serde(skip_serializing_if = "is_default")]
    pub traffic: Option<Traffic>,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<TopicRole>,
}

attributes!(TopicSpec {
    name.replaces().leads(Leads::Everywhere),
    cluster.replaces().leads(Leads::Everywhere),
    partitions.leads(Leads::Everywhere),
    replication_factor.replaces_where_fixed().leads(Leads::Everywhere),
    configs,
    assignment.local(),
    traffic.local().block(Traffic::attributes),
    owner.local(),
    role.local(),
});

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

    /// A topic of which only the name is known.
    pub fn new(name: impl Into<Text>, cluster: Address) -> Self {
        Self {
            name: name.into(),
            cluster,
            partitions: None,
            replication_factor: None,
            configs: TextMap::default(),
            assignment: BTreeMap::new(),
            traffic: None,
            owner: None,
            role: None,
        }
    }

    /// The declared one, or else the one that its name suggests.
    pub fn likely_role(&self) -> TopicRole {
        self.role.unwrap_or_else(|| self.name.known().map_or(TopicRole::None, TopicRole::suggested_by))
    }

    pub fn shape(&self) -> Option<Shape> {
        Some(Shape { partitions: self.partitions?, factor: self.replication_factor? })
    }

    pub fn integer_config(&self, key: &str) -> Option<i64> {
        self.configs.known(key)?.trim().parse().ok()
    }

    pub(super) fn all_attributes() -> Attributes {
        Attributes([<Self as Tabled>::attributes(), vec![&Lifecycle::BLOCK]].concat())
    }
}

impl Spec for TopicSpec {
    const KIND: Kind = Kind::Topic;

    fn attributes(&self) -> Attributes {
        Self::all_attributes()
    }

    fn value(&self, path: &str) -> Option<Data> {
        self.value_at(path)
    }

    fn withholds_text(&self, path: &str) -> bool {
        self.withholds(path)
    }

    fn has_withheld_text(&self) -> bool {
        self.is_withheld()
    }

    fn inherit(&mut self, recorded: &Self) {
        self.keep_left_out(recorded);
        let TextMap::Listed(configs) = &mut self.configs else { return };
        for (key, value) in configs {
            if let Some((written, earlier)) = value.known().zip(recorded.configs.known(key))
                && written != earlier
                && is_same_config_value(written, earlier)
            {
                *value = earlier.into();
            }
        }
    }

    fn copy_attributes(&mut self, other: &Self, is_taken: &dyn Fn(&Attribute) -> bool) {
        self.copy_from(other, is_taken);
    }

    fn copy_attribute_part(&mut self, other: &Self, name: &str, part: &str) {
        self.copy_part_from(other, name, part);
    }

    fn forcing(before: &Self, after: &Self, fixed: &[&str]) -> Vec<&'static str> {
        Self::forcing_replacement(before, after, fixed)
    }

    fn cluster(&self) -> Option<&Address> {
        Some(&self.cluster)
    }

    fn set_cluster(&mut self, cluster: Address) {
        self.cluster = cluster;
    }
}

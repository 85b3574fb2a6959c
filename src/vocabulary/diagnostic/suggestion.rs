//! Values that would work, for findings and for advice.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::attr::Attr;
use crate::vocabulary::dialect::{Argument, Dialect, Value};
use crate::vocabulary::message::{Message, Part};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::{Bytes, Rate};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vcpu: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_gib: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disk_gib: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brokers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partitions: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replication_factor: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_pollers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_pollers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisioned_throughput_mb_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throttle_mb_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_size: Option<u32>,
    /// For a resource of Terraform's, the same values in the provider's units, by the paths of its arguments.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub terraform: BTreeMap<String, serde_json::Value>,
    /// The same for a resource of a template, by the paths of its properties.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cloudformation: BTreeMap<String, serde_json::Value>,
}

impl Suggestion {
    /// What to write, less what the dialect has no way to.
    pub fn arguments(&self, dialect: Dialect) -> Vec<Argument> {
        self.values().filter_map(|(name, value)| dialect.argument(name, &value)).collect()
    }

    /// `a = 1` with `b = 2`.
    pub fn as_message(&self) -> Message {
        Message::list(self.values().map(|(name, value)| Part::Assignment(name, value)), " with ", " with ")
    }

    /// For the JSON, which also has the values under the paths of a dialect that isn't ours.
    pub fn with_paths_in(mut self, dialect: Dialect) -> Self {
        let by_path = self.arguments(dialect).into_iter().map(|it| (it.path.to_owned(), it.value)).into_map();
        match dialect {
            Dialect::Ours => {}
            Dialect::Terraform(_) => self.terraform = by_path,
            Dialect::CloudFormation(_) => self.cloudformation = by_path,
        }
        self
    }

    fn values(&self) -> impl Iterator<Item = (Attr, Value)> {
        let number = |value: Option<u32>| value.map(|value| Value::Plain(value.into()));
        let size = |gib: Option<u32>| gib.map(|gib| Value::Size(Bytes::gib(gib)));
        let rate = |mb: Option<u32>| mb.map(|mb| Value::Rate(Rate::mb(mb.into())));
        let text = |value: &Option<String>| value.as_deref().map(|value| Value::Plain(value.into()));
        let all = [
            (Attr::InstanceType, text(&self.instance_type)),
            (Attr::Vcpu, number(self.vcpu)),
            (Attr::Memory, size(self.memory_gib)),
            (Attr::DiskPerBroker, size(self.disk_gib)),
            (Attr::Brokers, number(self.brokers)),
            (Attr::Partitions, number(self.partitions)),
            (Attr::ReplicationFactor, number(self.replication_factor)),
            (Attr::MinPollers, number(self.min_pollers)),
            (Attr::MaxPollers, number(self.max_pollers)),
            (Attr::ProvisionedThroughput, rate(self.provisioned_throughput_mb_s)),
            (Attr::Throttle, rate(self.throttle_mb_s)),
            (Attr::BatchSize, number(self.batch_size)),
            (Attr::Group, text(&self.group)),
            (Attr::Name, text(&self.name)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

//! Values that would work, for findings and for advice.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

impl Suggestion {
    /// As [`Self::attributes`], but with the provider's arguments if it is for a resource of Terraform's.
    pub fn assignments(&self) -> Vec<(&str, String)> {
        if self.terraform.is_empty() {
            return self.attributes();
        }
        let arguments = self.terraform.iter();
        arguments.map(|(path, value)| (path.rsplit('.').next().unwrap_or(path), value.to_string())).collect()
    }

    /// Each attribute of ours to write, with its value as HCL.
    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let number = |value: Option<u32>| value.map(|value| value.to_string());
        let size = |gib: Option<u32>| gib.map(|gib| format!("\"{gib}GiB\""));
        let rate = |mb: Option<u32>| mb.map(|mb| format!("\"{mb}MB/s\""));
        let text = |value: &Option<String>| value.as_ref().map(|value| format!("\"{value}\""));
        let all = [
            ("instance_type", text(&self.instance_type)),
            ("vcpu", number(self.vcpu)),
            ("memory", size(self.memory_gib)),
            ("disk_per_broker", size(self.disk_gib)),
            ("brokers", number(self.brokers)),
            ("partitions", number(self.partitions)),
            ("replication_factor", number(self.replication_factor)),
            ("min_pollers", number(self.min_pollers)),
            ("max_pollers", number(self.max_pollers)),
            ("provisioned_throughput", rate(self.provisioned_throughput_mb_s)),
            ("throttle", rate(self.throttle_mb_s)),
            ("batch_size", number(self.batch_size)),
            ("group", text(&self.group)),
            ("name", text(&self.name)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

impl std::fmt::Display for Suggestion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let assignments = self.assignments().into_iter().map(|(name, value)| format!("`{name} = {value}`"));
        f.write_str(&crate::vocabulary::phrases::joined(assignments, " with "))
    }
}

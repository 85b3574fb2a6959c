//! One step of carrying a plan out, as the plan reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::keywords;

keywords! {
    pub enum StepKind {
        CreateCluster = "create_cluster",
        UpdateCluster = "update_cluster",
        RemoveBrokers = "remove_brokers",
        DeleteCluster = "delete_cluster",
        CreateTopic = "create_topic",
        AddPartitions = "add_partitions",
        SetConfigs = "set_configs",
        SetMinIsr = "set_min_isr",
        DeleteTopic = "delete_topic",
        Reassign = "reassign",
        ConfirmEmpty = "confirm_empty",
        CreateEsm = "create_esm",
        UpdateEsm = "update_esm",
        DeleteEsm = "delete_esm",
        /// No script does it. The summary says what to do, and why.
        Manual = "manual",
    }
}

impl StepKind {
    pub fn deletes(self) -> bool {
        matches!(self, Self::DeleteCluster | Self::DeleteTopic | Self::DeleteEsm)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StepReport {
    pub kind: StepKind,
    pub address: Address,
    pub summary: String,
    pub irreversible: bool,
}

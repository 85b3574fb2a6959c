//! Records that several kinds of resource have.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{self, Basis, Manager, Replicas, RootName, is_default};
use crate::vocabulary::diagnostic::FindingName;
use crate::vocabulary::units::{Bytes, Rate};

/// Who manages the resource.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ownership {
    /// The configuration beside this state.
    #[default]
    Managed,
    /// Nobody who records in this state.
    Observed,
    /// The Terraform root of this name.
    Terraform(RootName),
    /// The CloudFormation stack of this name.
    Stack(RootName),
}

impl From<Manager> for Ownership {
    fn from(value: Manager) -> Self {
        match value {
            Manager::Configuration => Self::Managed,
            Manager::Nobody => Self::Observed,
            Manager::Terraform { root } => Self::Terraform(root),
            Manager::Stack { name } => Self::Stack(name),
        }
    }
}

impl From<Ownership> for Manager {
    fn from(record: Ownership) -> Self {
        match record {
            Ownership::Managed => Self::Configuration,
            Ownership::Observed => Self::Nobody,
            Ownership::Terraform(root) => Self::Terraform { root },
            Ownership::Stack(name) => Self::Stack { name },
        }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lifecycle {
    #[serde(default, skip_serializing_if = "is_default")]
    prevent_destroy: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    allow: BTreeSet<FindingName>,
}

impl From<model::Lifecycle> for Lifecycle {
    fn from(value: model::Lifecycle) -> Self {
        let model::Lifecycle { prevent_destroy, allow } = value;
        Self { prevent_destroy, allow }
    }
}

impl From<Lifecycle> for model::Lifecycle {
    fn from(record: Lifecycle) -> Self {
        Self { prevent_destroy: record.prevent_destroy, allow: record.allow }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Traffic {
    produce: Rate,
    consume: Rate,
    record_size: Bytes,
    /// Shares of the traffic, by partition. The other partitions split the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    hot_partitions: BTreeMap<u32, Decimal>,
}

impl From<model::Traffic> for Traffic {
    fn from(value: model::Traffic) -> Self {
        let model::Traffic { produce, consume, record_size, hot_partitions, source: _ } = value;
        Self { produce, consume, record_size, hot_partitions }
    }
}

impl From<Traffic> for model::Traffic {
    fn from(record: Traffic) -> Self {
        Self {
            produce: record.produce,
            consume: record.consume,
            record_size: record.record_size,
            hot_partitions: record.hot_partitions,
            source: model::TrafficSource::default(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Partition {
    replicas: Replicas,
    known: Basis,
    /// The size of its largest replica, as imported.
    #[serde(skip_serializing_if = "is_default")]
    bytes: Option<u64>,
}

impl From<model::Partition> for Partition {
    fn from(value: model::Partition) -> Self {
        let model::Partition { replicas, known, bytes } = value;
        Self { replicas, known, bytes }
    }
}

impl From<Partition> for model::Partition {
    fn from(record: Partition) -> Self {
        Self { replicas: record.replicas, known: record.known, bytes: record.bytes }
    }
}

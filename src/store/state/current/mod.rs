//! The state as it is written today. Each record is followed by its two conversions, which name every field.
//!
//! These records also read format 2, so whatever they gain needs a default, and nothing may leave them. `format_2` holds
//! all that differs.

mod cluster;
mod common;
mod esm;
mod format_2;
mod imported;
mod past;
mod text;
mod topic;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::by_address::each_once;
use crate::model::{Data, Estate, Past, RootName};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

/// What brokerplan has recorded.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "State")]
pub struct State {
    format_version: u32,
    #[serde(deserialize_with = "each_once")]
    clusters: BTreeMap<Address, cluster::Cluster>,
    #[serde(deserialize_with = "each_once")]
    topics: BTreeMap<Address, topic::Topic>,
    #[serde(deserialize_with = "each_once")]
    esms: BTreeMap<Address, esm::Esm>,
    outputs: BTreeMap<String, Data>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<past::Accepted>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    vanished: BTreeMap<Address, past::Vanished>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    stacks: BTreeMap<RootName, past::Stack>,
}

impl State {
    pub const FORMAT_VERSION: u32 = 3;

    pub fn of(estate: &Estate) -> Self {
        Self {
            format_version: Self::FORMAT_VERSION,
            clusters: estate.clusters.iter().map(|(address, it)| (address.clone(), it.clone().into())).into_map(),
            topics: estate.topics.iter().map(|(address, it)| (address.clone(), it.clone().into())).collect(),
            esms: estate.esms.iter().map(|(address, it)| (address.clone(), it.clone().into())).collect(),
            outputs: estate.outputs.clone(),
            accepted: estate.past.accepted.iter().map(|it| it.clone().into()).collect(),
            vanished: estate.past.vanished.iter().map(|(address, it)| (address.clone(), it.clone().into())).into_map(),
            stacks: estate.past.stacks.iter().map(|(name, it)| (name.clone(), it.clone().into())).into_map(),
        }
    }

    /// The error says what is wrong, and with which resource.
    pub fn into_estate(mut self) -> Result<Estate, String> {
        if self.format_version == format_2::VERSION {
            self.upgrade_format_2();
        }
        let mut esms = BTreeMap::new();
        for (address, record) in self.esms {
            let esm = record.try_into().map_err(|fault| format!("{address} {fault}"))?;
            esms.insert(address, esm);
        }
        // `collect` would first copy them all into one list, and sort that.
        let mut topics = BTreeMap::new();
        for (address, record) in self.topics {
            topics.insert(address, record.into());
        }
        let mut estate = Estate {
            clusters: self
                .clusters
                .into_iter()
                .map(|(address, it)| (address.clone(), it.into_model(&address)))
                .into_map(),
            topics,
            esms,
            outputs: self.outputs,
            past: Past {
                accepted: self.accepted.into_iter().map(Into::into).collect(),
                vanished: self.vanished.into_iter().map(|(address, it)| (address, it.into())).into_map(),
                stacks: self.stacks.into_iter().map(|(name, it)| (name, it.into())).into_map(),
            },
        };
        estate.declare_stacks_addresses();
        Ok(estate)
    }
}

//! The layout of `terraform show -json`. Values stay unparsed until it is known that their resource matters.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::model::Data;
use crate::vocabulary::address::Address;

#[derive(Deserialize)]
pub struct Plan<'a> {
    pub format_version: Option<Data>,
    pub planned_values: Option<IgnoredAny>,
    #[serde(borrow)]
    pub resource_changes: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    pub prior_state: Option<State<'a>>,
    #[serde(borrow)]
    pub configuration: Option<&'a RawValue>,
    #[serde(borrow, default)]
    pub variables: BTreeMap<String, &'a RawValue>,
    pub complete: Option<bool>,
    #[serde(default)]
    pub errored: bool,
    /// Only in a state file.
    pub lineage: Option<IgnoredAny>,
    /// Only in `terraform show -json` of a state.
    pub values: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct State<'a> {
    #[serde(borrow)]
    pub values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub struct StateValues<'a> {
    #[serde(borrow, default)]
    pub root_module: Module<'a>,
}

#[derive(Default, Deserialize)]
pub struct Module<'a> {
    #[serde(borrow, default)]
    pub resources: Vec<Resource<'a>>,
    #[serde(borrow, default)]
    pub child_modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
pub struct Resource<'a> {
    pub address: Address,
    #[serde(rename = "type")]
    pub kind: String,
    pub mode: Option<String>,
    pub deposed_key: Option<IgnoredAny>,
    #[serde(borrow)]
    pub values: Option<&'a RawValue>,
    #[serde(borrow)]
    pub sensitive_values: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct ResourceChange<'a> {
    pub address: Address,
    pub previous_address: Option<Address>,
    #[serde(rename = "type")]
    pub kind: String,
    pub mode: Option<String>,
    pub deposed: Option<IgnoredAny>,
    #[serde(borrow)]
    pub change: Change<'a>,
}

#[derive(Deserialize)]
pub struct Change<'a> {
    pub actions: Vec<String>,
    #[serde(borrow)]
    pub before: Option<&'a RawValue>,
    pub after: Option<&'a RawValue>,
    pub after_unknown: Option<&'a RawValue>,
    pub before_sensitive: Option<&'a RawValue>,
    pub after_sensitive: Option<&'a RawValue>,
    pub replace_paths: Option<&'a RawValue>,
}

//! The blocks inside a mapping.

use std::collections::BTreeSet;

use serde::Serialize;

use super::source::Source;
use crate::model::attribute::{Leads, attributes};
use crate::model::data::is_default;
use crate::model::field::Field;
use crate::model::text::Text;
use crate::vocabulary::keyword::keywords;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Provisioned {
    pub min_pollers: u32,
    pub max_pollers: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<Text>,
}

attributes!(Provisioned {
    min_pollers.leads(Leads::InConfiguration),
    max_pollers.leads(Leads::InConfiguration),
    group,
});

impl Provisioned {
    pub const DEFAULT_MAX_POLLERS: u32 = 200;

    /// With AWS's defaults for what is left out. An empty name is no group.
    pub fn new(source: &Source, min: Option<u32>, max: Option<u32>, group: Option<Text>) -> Self {
        Self {
            min_pollers: min.unwrap_or(source.default_min_pollers()),
            max_pollers: max.unwrap_or(Self::DEFAULT_MAX_POLLERS),
            group: group.filter(|name| name.known() != Some("")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SourceAccess {
    #[serde(rename = "type")]
    pub kind: Text,
    /// Absent for the types that use the function's own role.
    #[serde(skip_serializing_if = "is_default")]
    pub uri: Option<Text>,
}

impl Field for SourceAccess {
    fn is_withheld(&self) -> bool {
        self.kind.is_withheld() || self.uri.is_withheld()
    }
}

impl SourceAccess {
    pub const TYPES_WITHOUT_URI: [&str; 2] = ["IAM_AUTH", "IAM_OAUTHBEARER_AUTH"];

    pub fn is_client_certificate(&self) -> bool {
        self.kind.known() == Some("CLIENT_CERTIFICATE_TLS_AUTH")
    }

    /// The id of the subnet through which a self-managed source is reached, if this names one.
    pub fn subnet(&self) -> Option<Text> {
        if self.kind.known() != Some("VPC_SUBNET") {
            return None;
        }
        match self.uri.as_ref()?.known() {
            Some(uri) => Some(uri.trim_start_matches("subnet:").into()),
            None => self.uri.clone(),
        }
    }
}

keywords! {
    pub enum RecordFormat {
        Json = "JSON",
        Source = "SOURCE",
    }
}

keywords! {
    /// The part of a record that is checked against its schema.
    pub enum Validated {
        Key = "KEY",
        Value = "VALUE",
    }
}

impl Field for RecordFormat {}
impl Field for Validated {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SchemaRegistry {
    pub uri: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub format: Option<RecordFormat>,
    #[serde(skip_serializing_if = "is_default")]
    pub validate: BTreeSet<Validated>,
    /// The secrets with which Lambda signs in to the registry. Never empty.
    #[serde(skip_serializing_if = "is_default")]
    pub access: Option<BTreeSet<SourceAccess>>,
}

attributes!(SchemaRegistry {
    uri,
    format,
    validate,
    access.kept().repeated_block(),
});

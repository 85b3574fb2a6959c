//! The settings of a cluster of Google's Managed Service for Apache Kafka.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::model::attribute::{Leads, attributes};
use crate::model::cloud_names::same_project;
use crate::model::data::is_default;
use crate::model::text::{Text, TextMap};
use crate::vocabulary::units::Bytes;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Google {
    #[serde(skip_serializing_if = "is_default")]
    pub project: Option<String>,
    pub location: Text,
    pub vcpu: u32,
    pub memory: Bytes,
    #[serde(skip_serializing_if = "is_default")]
    pub disk_per_broker: Option<Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_broker_downscale: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub subnets: Option<BTreeSet<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    pub kms_key: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: TextMap,
}

attributes!(Google {
    project.kept().replaces().leads(Leads::InConfiguration),
    location.replaces().leads(Leads::Everywhere),
    vcpu.leads(Leads::InConfiguration),
    memory.leads(Leads::InConfiguration),
    disk_per_broker.may_be_unrecorded(),
    allow_broker_downscale,
    zones.kept_if(stays_in_location),
    subnets.kept_if(stays_in_location),
    kms_key.kept_if(stays_in_location).replaces(),
    labels,
});

/// Zones, subnets and keys name a region, so they can't follow a cluster to another.
fn stays_in_location(before: &Google, after: &Google) -> bool {
    before.location == after.location
}

impl Google {
    /// A project may be recorded by its number and written by its id.
    pub(super) fn keep_spelling_of_project(&mut self, recorded: &Self) {
        if recorded.project.is_some() && same_project(self.project.as_deref(), recorded.project.as_deref()) {
            self.project.clone_from(&recorded.project);
        }
    }
}

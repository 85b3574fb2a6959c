//! One of Terraform's resources, and what Terraform will do to it.

use std::ops::{Index, IndexMut};

use super::value::{Masked, Value};
use crate::model::{Action, Kind};
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::{Keyword, keywords};

keywords! {
    /// The types that are planned, and those that are only referred to.
    pub enum Type {
        GoogleCluster = "google_managed_kafka_cluster",
        GoogleTopic = "google_managed_kafka_topic",
        MskCluster = "aws_msk_cluster",
        MskServerless = "aws_msk_serverless_cluster",
        MskTopic = "aws_msk_topic",
        KafkaTopic = "kafka_topic",
        Mapping = "aws_lambda_event_source_mapping",
        Function = "aws_lambda_function",
        Alias = "aws_lambda_alias",
        Queue = "aws_sqs_queue",
        Subnet = "aws_subnet",
        MskConfiguration = "aws_msk_configuration",
        GoogleSubnet = "google_compute_subnetwork",
        GoogleKey = "google_kms_crypto_key",
        GoogleKeyRing = "google_kms_key_ring",
    }
}

impl Type {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.as_str() == name)
    }

    /// `None` for an address that is not Terraform's, or is of any other type.
    pub fn at(address: &Address) -> Option<Self> {
        Self::named(address.block_type())
    }

    /// What a resource of this type is in a plan of ours, if anything.
    pub fn planned_as(self) -> Option<Kind> {
        match self {
            Self::GoogleCluster | Self::MskCluster | Self::MskServerless => Some(Kind::Cluster),
            Self::GoogleTopic | Self::MskTopic | Self::KafkaTopic => Some(Kind::Topic),
            Self::Mapping => Some(Kind::Esm),
            _ => None,
        }
    }

    /// The attribute by which the values of other resources name it.
    pub fn naming_attribute(self) -> Option<&'static str> {
        match self {
            Self::Function => Some("function_name"),
            Self::Alias | Self::Queue => Some("name"),
            Self::Subnet => Some("id"),
            Self::MskConfiguration => Some("arn"),
            _ => None,
        }
    }
}

/// Google's `deletion_policy`, which decides what deleting a resource does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeletionPolicy {
    Delete,
    Abandon,
    Prevent,
}

impl DeletionPolicy {
    pub const ARGUMENT: &str = "deletion_policy";

    pub fn of(values: Option<&Value>) -> Self {
        match values.and_then(|values| values.known(Self::ARGUMENT)) {
            Some("ABANDON") => Self::Abandon,
            Some("PREVENT") => Self::Prevent,
            _ => Self::Delete,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];
}

/// One `T` for the estate before the change, and one for after.
#[derive(Default)]
pub struct BySide<T> {
    pub before: T,
    pub after: T,
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }
}

pub struct Instance {
    pub address: Address,
    pub previous_address: Option<Address>,
    pub kind: Type,
    /// It is not a data source.
    pub is_managed: bool,
    pub action: Option<Action>,
    /// The attributes that force its replacement, as `block.name` without indices.
    pub replace_paths: Vec<String>,
    pub values: Masked,
}

impl Instance {
    pub fn values(&self, side: Side) -> Option<&Value> {
        match side {
            Side::Before => self.values.before.as_ref(),
            Side::After => self.values.after.as_ref(),
        }
    }

    pub fn address_on(&self, side: Side) -> &Address {
        match (side, &self.previous_address) {
            (Side::Before, Some(previous)) => previous,
            _ => &self.address,
        }
    }

    /// What it is in a plan of ours, if anything.
    pub fn planned_as(&self) -> Option<Kind> {
        self.kind.planned_as().filter(|_| self.is_managed)
    }

    /// The arguments whose change forces its replacement. Where Terraform blames a block, they are those inside it.
    pub fn replacing_arguments(&self) -> Vec<String> {
        let Masked { before: Some(before), after: Some(after) } = &self.values else { return Vec::new() };
        let mut arguments = Vec::new();
        for path in &self.replace_paths {
            let inside = before.at(path).differences(after.at(path));
            if inside.is_empty() {
                arguments.push(path.clone());
            }
            arguments.extend(inside.into_iter().map(|inner| format!("{path}.{inner}")));
        }
        arguments.dedup();
        arguments
    }
}

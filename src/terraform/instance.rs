//! One of Terraform's resources, and what it will do to it.

use super::values::Values;
use crate::address::Address;
use crate::model::{Action, Kind};
use crate::words::words;

words! {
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
        Queue = "aws_sqs_queue",
        Subnet = "aws_subnet",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

pub struct Instance {
    pub address: Address,
    pub previous_address: Option<Address>,
    pub kind: Type,
    /// It is not a data source.
    pub is_managed: bool,
    pub action: Option<Action>,
    /// The attributes that force its replacement.
    pub forcing: Vec<String>,
    pub sides: [Option<Values>; 2],
}

impl Instance {
    pub fn new(address: &Address, kind: Type, mode: Option<&str>, sides: [Option<Values>; 2]) -> Self {
        Self {
            address: address.clone(),
            previous_address: None,
            kind,
            is_managed: mode != Some("data"),
            action: None,
            forcing: Vec::new(),
            sides,
        }
    }

    pub fn values(&self, side: Side) -> Option<&Values> {
        self.sides[side as usize].as_ref()
    }

    pub fn address_on(&self, side: Side) -> &Address {
        self.previous_address.as_ref().filter(|_| side == Side::Before).unwrap_or(&self.address)
    }

    /// What it is in a plan of ours, if anything.
    pub fn planned_as(&self) -> Option<Kind> {
        match self.kind {
            _ if !self.is_managed => None,
            Type::GoogleCluster | Type::MskCluster | Type::MskServerless => Some(Kind::Cluster),
            Type::GoogleTopic | Type::MskTopic | Type::KafkaTopic => Some(Kind::Topic),
            Type::Mapping => Some(Kind::Esm),
            Type::Function | Type::Queue | Type::Subnet => None,
        }
    }

    /// Whether a change of our `setting` is among Terraform's reasons to replace it.
    pub fn is_forced_by(&self, setting: &str) -> bool {
        let attributes: &[&str] = match setting {
            "name" => &["name", "cluster_id", "cluster_name", "topic_id"],
            "cluster" | "queue" => {
                &["cluster", "cluster_arn", "location", "event_source_arn", "self_managed_event_source"]
            }
            "kms_key" => &["gcp_config"],
            "subnets" | "security_groups" => &["broker_node_group_info"],
            "partitions" => &["partitions", "partition_count"],
            "topic" => &["topics"],
            "starting_timestamp" => &["starting_position_timestamp"],
            "consumer_group" | "consumption_mode" => {
                &["amazon_managed_kafka_event_source_config", "self_managed_kafka_event_source_config"]
            }
            same => &[same],
        };
        self.forcing.iter().any(|forcing| attributes.contains(&forcing.as_str()))
    }
}

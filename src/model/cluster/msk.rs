//! The settings of a provisioned Amazon MSK cluster.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::model::attribute::{Leads, attributes};
use crate::model::cloud_names::{Arn, KafkaVersion};
use crate::model::data::is_default;
use crate::model::text::Text;
use crate::vocabulary::units::{Bytes, Rate};

const DEFAULT_ZONES: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Msk {
    #[serde(skip_serializing_if = "is_default")]
    pub arn: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub region: Option<String>,
    pub instance_type: Text,
    pub brokers: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub disk_per_broker: Option<Bytes>,
    /// Of each broker's volume.
    #[serde(skip_serializing_if = "is_default")]
    pub provisioned_throughput: Option<Rate>,
    #[serde(skip_serializing_if = "is_default")]
    pub tiered_storage: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub kafka_version: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub zones: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub vpc: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub subnets: Option<BTreeSet<Text>>,
    #[serde(skip_serializing_if = "is_default")]
    pub security_groups: Option<BTreeSet<Text>>,
}

attributes!(Msk {
    arn.cloud_id().kept_if(stays_in_region).replaces(),
    region.kept_if(stays_in_region).replaces_if(leaves_region).leads(Leads::InConfiguration),
    instance_type.leads(Leads::Everywhere),
    brokers.leads(Leads::InConfiguration),
    disk_per_broker.kept_if(has_disks),
    provisioned_throughput.kept_if(has_disks),
    tiered_storage.kept_if(has_disks),
    kafka_version.kept().replaces_if(is_downgraded),
    zones.kept_if(stays_in_region).replaces(),
    vpc.kept_if(stays_in_region),
    subnets.kept_if(stays_in_region).replaces(),
    security_groups.kept_if(stays_in_region).replaces(),
});

fn leaves_region(before: &Msk, after: &Msk) -> bool {
    before.region().zip(after.region()).is_some_and(|(before, after)| before != after)
}

fn stays_in_region(before: &Msk, after: &Msk) -> bool {
    !leaves_region(before, after)
}

fn has_disks(_before: &Msk, after: &Msk) -> bool {
    !after.is_express()
}

fn is_downgraded(before: &Msk, after: &Msk) -> bool {
    before.version().zip(after.version()).is_some_and(|(before, after)| after.is_before(before.numbers()))
}

impl Msk {
    pub fn is_express(&self) -> bool {
        self.instance_type.known().is_some_and(|name| name.starts_with("express."))
    }

    pub fn is_t3(&self) -> bool {
        self.instance_type.known().is_some_and(|name| name.starts_with("kafka.t3."))
    }

    /// Orders instance types by their last word: `small`, `large`, `xlarge`, `2xlarge` and so on.
    pub fn broker_size(&self) -> Option<u32> {
        match self.instance_type.known()?.rsplit('.').next()? {
            "small" => Some(0),
            "large" => Some(1),
            "xlarge" => Some(2),
            size => size.strip_suffix("xlarge")?.parse().ok().map(|times: u32| times.saturating_mul(2)),
        }
    }

    pub fn has_smaller_brokers_than(&self, other: &Self) -> bool {
        self.broker_size().zip(other.broker_size()).is_some_and(|(own, others)| own < others)
    }

    /// True if its brokers are known to be Standard, and those of `after` are Express.
    pub fn becomes_express(&self, after: &Self) -> bool {
        self.instance_type.is_known() && !self.is_express() && after.is_express()
    }

    /// Whether it runs without ZooKeeper, as every cluster does from Kafka 4 on. `None` if its version isn't known.
    pub fn uses_kraft(&self) -> Option<bool> {
        let has_suffix = self.kafka_version.as_ref()?.known()?.ends_with(".kraft");
        Some(has_suffix || !self.version()?.is_before(&[4]))
    }

    /// MSK takes one subnet in each zone.
    pub fn zone_count(&self) -> u32 {
        let listed = match (&self.zones, &self.subnets) {
            (Some(zones), _) => zones.len(),
            (None, Some(subnets)) => subnets.len(),
            (None, None) => return DEFAULT_ZONES,
        };
        listed.max(1) as u32
    }

    pub fn version(&self) -> Option<KafkaVersion> {
        KafkaVersion::parse(self.kafka_version.as_ref()?.known()?)
    }

    /// As it is written, or else as the ARN has it.
    pub fn region(&self) -> Option<&str> {
        match &self.region {
            Some(region) => Some(region),
            None => Some(Arn::parse(self.arn.as_ref()?)?.region),
        }
    }
}

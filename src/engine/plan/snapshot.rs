//! A topic or a mapping at one moment, with what follows from its settings.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::knowledge::capacity::pollers::{Bottleneck, EsmCapacity};
use crate::model::{Basis, Index, Manager, Replicas, Source, Text, TrafficSource, is_default};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::Rate;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TopicSnapshot {
    pub name: String,
    pub cluster: Address,
    /// It was recorded as someone else's, so no plan changes or destroys it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub observed: bool,
    pub partitions: Option<u32>,
    pub replication_factor: Option<u32>,
    pub configs: BTreeMap<String, String>,
    /// The least certain way in which any of its partitions' places is known.
    pub layout: Option<Basis>,
    /// What producers write at the peak; null if that is neither declared nor measured.
    #[serde(default)]
    pub produce_mb_s: Option<Decimal>,
    /// Where `produce_mb_s` comes from.
    #[serde(default)]
    pub traffic_source: Option<TrafficOrigin>,
    /// Replicas by partition, leader first. Only in the view of the state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<Replicas>>,
}

keywords! {
    pub enum TrafficOrigin {
        Declared = "declared",
        Measured = "measured",
    }
}

impl From<TrafficSource> for TrafficOrigin {
    fn from(source: TrafficSource) -> Self {
        match source {
            TrafficSource::Declared => Self::Declared,
            TrafficSource::Measured { .. } => Self::Measured,
        }
    }
}

impl TopicSnapshot {
    pub(super) fn of(index: &Index, address: &Address) -> Option<Self> {
        let topic = index.estate.topics.get(address)?;
        let traffic = index.traffic(address, &topic.spec.traffic);
        Some(Self {
            name: topic.spec.name.to_string(),
            cluster: topic.spec.cluster.clone(),
            observed: topic.manager == Manager::Nobody,
            partitions: topic.spec.partitions,
            replication_factor: topic.spec.replication_factor,
            configs: topic.spec.configs.shown(),
            layout: topic.layout.iter().map(|partition| partition.known).max(),
            produce_mb_s: traffic.map(|traffic| traffic.produce.in_mb()),
            traffic_source: traffic.map(|traffic| traffic.source.into()),
            assignment: None,
        })
    }
}

keywords! {
    pub enum Mode {
        OnDemand = "on_demand",
        Provisioned = "provisioned",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EsmSnapshot {
    pub function: String,
    /// It was recorded as someone else's, so no plan changes or destroys it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub observed: bool,
    pub cluster: Option<Address>,
    pub topic: Option<String>,
    pub queue: Option<String>,
    pub uuid: Option<String>,
    pub consumer_group: Option<String>,
    pub enabled: bool,
    pub batch_size: u32,
    pub mode: Mode,
    /// This and `max_pollers` are null if it is on-demand, or if the value isn't known yet.
    pub min_pollers: Option<u32>,
    pub max_pollers: Option<u32>,
    /// At most one for each partition. Null if it is on-demand and the partitions aren't known.
    pub usable_max_pollers: Option<u32>,
    pub group: Option<String>,
    pub traffic_mb_s: Option<Decimal>,
    /// An estimate; null without known traffic.
    pub pollers_needed: Option<u32>,
    /// An estimate, at the usable maximum; null without known traffic and `duration`.
    pub capacity_mb_s: Option<Decimal>,
    /// What sets `capacity_mb_s`.
    pub bottleneck: Option<Bottleneck>,
}

impl EsmSnapshot {
    pub(super) fn of(index: &Index, address: &Address) -> Option<Self> {
        let esm = index.estate.esms.get(address)?;
        let spec = &esm.spec;
        let reader = EsmCapacity::new(index, address, spec);
        let provisioned = spec.provisioned.as_ref();
        // A setting that isn't known holds a fallback, on which no figure may rest.
        let knows = |settings: &[Attr]| !settings.iter().any(|setting| esm.origin.withholds(setting));
        let has_maximum = knows(&[Attr::MaxPollers]);
        let capacity = reader
            .capacity()
            .filter(|_| has_maximum && knows(&[Attr::BatchSize, Attr::MaximumConcurrency, Attr::ReservedConcurrency]));
        Some(Self {
            function: spec.function.0.to_string(),
            observed: esm.manager == Manager::Nobody,
            cluster: spec.kafka().map(|source| source.cluster.clone()),
            topic: spec.kafka().map(|source| source.topic.to_string()),
            queue: match &spec.source {
                Source::Queue(source) => Some(source.queue.to_string()),
                Source::Kafka(_) => None,
            },
            uuid: spec.uuid.clone(),
            consumer_group: spec.consumer_group.as_ref().map(Text::to_string),
            enabled: spec.enabled,
            batch_size: spec.batch_size,
            mode: if provisioned.is_some() { Mode::Provisioned } else { Mode::OnDemand },
            min_pollers: provisioned.map(|provisioned| provisioned.min_pollers).filter(|_| knows(&[Attr::MinPollers])),
            max_pollers: provisioned.map(|provisioned| provisioned.max_pollers).filter(|_| has_maximum),
            usable_max_pollers: reader.usable_max().filter(|_| has_maximum),
            group: spec.group().map(Text::to_string),
            traffic_mb_s: reader.traffic.map(|traffic| traffic.produce.in_mb()),
            pollers_needed: reader.pollers_needed().filter(|_| knows(&[Attr::BatchSize])),
            capacity_mb_s: capacity.map(Rate::in_mb),
            bottleneck: if capacity.is_some() { Some(reader.bottleneck()) } else { None },
        })
    }

    /// Its minimum, maximum and usable maximum, if it is provisioned.
    pub fn pollers(&self) -> Option<(u32, u32, u32)> {
        Some((self.min_pollers?, self.max_pollers?, self.usable_max_pollers?))
    }

    pub fn has_unknown_maximum(&self) -> bool {
        self.mode == Mode::Provisioned && self.max_pollers.is_none()
    }
}

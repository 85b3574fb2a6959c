//! One resource at one moment, with what follows from its settings.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::capacity::load::{cluster_load, current_usage, utilization};
use crate::capacity::pollers::{Bottleneck, Reader};
use crate::model::{Basis, BrokerId, ClusterKind, Data, Estate, Index, Rebalance, Replicas, Source};
use crate::state::FORMAT_VERSION;
use crate::units::{Bytes, Rate, figure};
use crate::words::words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClusterSnapshot {
    pub kind: ClusterKind,
    pub name: String,
    /// Google's location, or MSK's region.
    pub location: Option<String>,
    pub rebalance: Rebalance,
    pub instance_type: Option<String>,
    pub vcpu: Option<u32>,
    pub memory_gib: Option<Decimal>,
    pub vcpu_per_broker: Option<Decimal>,
    pub memory_gib_per_broker: Option<Decimal>,
    pub disk_gib_per_broker: Option<Decimal>,
    /// There may be more brokers than are listed.
    pub broker_count_estimated: bool,
    /// Some partition's place was chosen by Kafka or the service, so the brokers' figures are estimates.
    pub layout_estimated: bool,
    /// An estimate, by Google's formula; null without declared traffic.
    pub load_mb_s: Option<Decimal>,
    /// An estimate, where 1 is all of the vCPU; only for Google.
    pub utilization: Option<Decimal>,
    pub brokers: Vec<BrokerSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BrokerSnapshot {
    pub id: BrokerId,
    pub zone: String,
    /// Its id and zone were neither imported nor declared.
    pub estimated: bool,
    pub replicas: u32,
    pub leaders: u32,
    pub load_mb_s: Decimal,
    pub utilization: Option<Decimal>,
}

impl ClusterSnapshot {
    pub(super) fn of(index: &Index, address: &Address) -> Option<Self> {
        let (cluster, topics) = (index.estate.clusters.get(address)?, index.topics_on(address));
        let (google, msk, fleet) = (cluster.spec.google(), cluster.spec.msk(), &cluster.facts);
        let load = cluster_load(topics.iter().map(|(_, topic)| &topic.spec));
        let gib = |bytes: Bytes| bytes.in_gib().round_dp(3).normalize();
        let share = |total: Decimal| (total / Decimal::from(fleet.count().max(1))).round_dp(3).normalize();
        let used = |rate, brokers: u32| {
            load.and(google).map(|google| figure(utilization(rate, f64::from(google.vcpu) / f64::from(brokers))))
        };
        let brokers = fleet.brokers.iter().zip(current_usage(fleet, topics)).map(|(broker, usage)| BrokerSnapshot {
            id: broker.id,
            zone: broker.zone.clone(),
            estimated: broker.estimated,
            replicas: usage.replicas,
            leaders: usage.leaders,
            load_mb_s: usage.load.in_mb(),
            utilization: used(usage.load, fleet.count()),
        });
        Some(Self {
            kind: cluster.spec.kind(),
            name: cluster.spec.name.clone(),
            location: google.map(|google| google.location.as_str()).or_else(|| msk?.region()).map(str::to_owned),
            rebalance: cluster.spec.rebalance,
            instance_type: msk.map(|msk| msk.instance_type.clone()),
            vcpu: google.map(|google| google.vcpu),
            memory_gib: google.map(|google| gib(google.memory)),
            vcpu_per_broker: google.map(|google| share(google.vcpu.into())),
            memory_gib_per_broker: google.map(|google| share(google.memory.in_gib())),
            disk_gib_per_broker: fleet.disk.or_else(|| msk?.disk_per_broker).map(gib),
            broker_count_estimated: fleet.count_estimated,
            layout_estimated: topics
                .iter()
                .flat_map(|(_, topic)| &topic.facts)
                .any(|partition| partition.known == Basis::Estimated),
            load_mb_s: load.map(Rate::in_mb),
            utilization: load.and_then(|load| used(load, 1)),
            brokers: brokers.collect(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TopicSnapshot {
    pub name: String,
    pub cluster: Address,
    pub partitions: Option<u32>,
    pub replication_factor: Option<u32>,
    pub configs: BTreeMap<String, String>,
    /// The least certain way in which any of its partitions' places is known.
    pub layout: Option<Basis>,
    /// Replicas by partition, leader first. Only in the view of the state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<Replicas>>,
}

impl TopicSnapshot {
    pub(super) fn of(index: &Index, address: &Address) -> Option<Self> {
        let topic = index.estate.topics.get(address)?;
        Some(Self {
            name: topic.spec.name.clone(),
            cluster: topic.spec.cluster.clone(),
            partitions: topic.spec.partitions,
            replication_factor: topic.spec.replication_factor,
            configs: topic.spec.configs.clone(),
            layout: topic.facts.iter().map(|partition| partition.known).max(),
            assignment: None,
        })
    }
}

words! {
    pub enum Mode {
        OnDemand = "on_demand",
        Provisioned = "provisioned",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EsmSnapshot {
    pub function: String,
    pub cluster: Option<Address>,
    pub topic: Option<String>,
    pub queue: Option<String>,
    pub uuid: Option<String>,
    pub consumer_group: Option<String>,
    pub enabled: bool,
    pub batch_size: u32,
    pub mode: Mode,
    pub min_pollers: Option<u32>,
    pub max_pollers: Option<u32>,
    /// At most one for each partition. Null if it is on-demand and the partitions aren't known.
    pub usable_max_pollers: Option<u32>,
    pub group: Option<String>,
    pub traffic_mb_s: Option<Decimal>,
    /// An estimate; null without declared traffic.
    pub pollers_needed: Option<u32>,
    /// An estimate, at the usable maximum; null without declared traffic and `duration`.
    pub capacity_mb_s: Option<Decimal>,
    /// What sets `capacity_mb_s`.
    pub bottleneck: Option<Bottleneck>,
}

impl EsmSnapshot {
    pub(super) fn of(index: &Index, address: &Address) -> Option<Self> {
        let spec = &index.estate.esms.get(address)?.spec;
        let (reader, provisioned) = (Reader::new(index, spec), spec.provisioned.as_ref());
        Some(Self {
            function: spec.function.0.clone(),
            cluster: spec.kafka().map(|source| source.cluster.clone()),
            topic: spec.kafka().map(|source| source.topic.clone()),
            queue: if let Source::Queue(source) = &spec.source { Some(source.queue.clone()) } else { None },
            uuid: spec.uuid.clone(),
            consumer_group: spec.consumer_group.clone(),
            enabled: spec.enabled,
            batch_size: spec.batch_size,
            mode: if provisioned.is_some() { Mode::Provisioned } else { Mode::OnDemand },
            min_pollers: provisioned.map(|provisioned| provisioned.min_pollers),
            max_pollers: provisioned.map(|provisioned| provisioned.max_pollers),
            usable_max_pollers: reader.usable_max(),
            group: spec.group().map(str::to_owned),
            traffic_mb_s: reader.traffic.map(|traffic| traffic.produce.in_mb()),
            pollers_needed: reader.pollers_needed(),
            capacity_mb_s: reader.capacity().map(Rate::in_mb),
            bottleneck: reader.capacity().map(|_| reader.bottleneck()),
        })
    }

    /// Its minimum, maximum and usable maximum, if it is provisioned.
    pub fn pollers(&self) -> Option<(u32, u32, u32)> {
        Some((self.min_pollers?, self.max_pollers?, self.usable_max_pollers?))
    }
}

/// The recorded state, as `show` gives it.
#[derive(Serialize, JsonSchema)]
pub struct View {
    pub format_version: u32,
    pub clusters: BTreeMap<Address, ClusterSnapshot>,
    pub topics: BTreeMap<Address, TopicSnapshot>,
    pub esms: BTreeMap<Address, EsmSnapshot>,
    pub outputs: BTreeMap<String, Data>,
}

impl View {
    pub fn of(estate: &Estate) -> Self {
        fn all<R, T>(
            resources: &BTreeMap<Address, R>,
            snapshot: impl Fn(&Address, &R) -> Option<T>,
        ) -> BTreeMap<Address, T> {
            resources
                .iter()
                .filter_map(|(address, resource)| Some((address.clone(), snapshot(address, resource)?)))
                .collect()
        }
        let index = Index::new(estate);
        Self {
            format_version: FORMAT_VERSION,
            clusters: all(&estate.clusters, |address, _| ClusterSnapshot::of(&index, address)),
            topics: all(&estate.topics, |address, topic| {
                let assignment = Some(topic.facts.iter().map(|partition| partition.replicas.clone()).collect());
                Some(TopicSnapshot { assignment, ..TopicSnapshot::of(&index, address)? })
            }),
            esms: all(&estate.esms, |address, _| EsmSnapshot::of(&index, address)),
            outputs: estate.outputs.clone(),
        }
    }
}

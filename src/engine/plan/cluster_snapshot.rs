//! A cluster at one moment, with what follows from its settings and its layout.

use std::collections::BTreeMap;
use std::ops::Add;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::knowledge::capacity::failure::Outage;
use crate::knowledge::capacity::figures::{BrokerFigures, ClusterFigures, EstateFigures};
use crate::knowledge::capacity::load::cluster_load;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::model::{Broker, BrokerId, ClusterKind, Index, Manager, Rebalance, Service, is_default};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::{Bytes, Rate, figure};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClusterSnapshot {
    pub kind: ClusterKind,
    pub name: String,
    /// It was recorded as someone else's, so no plan changes or destroys it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub observed: bool,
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
    /// An estimate, by Google's formula; null without known traffic.
    pub load_mb_s: Option<Decimal>,
    /// An estimate, where 1 is all that the brokers can carry; null without known traffic or figures for them.
    pub utilization: Option<Decimal>,
    /// What producers write in all; null without known traffic.
    #[serde(default)]
    pub produce_mb_s: Option<Decimal>,
    /// What consumers read in all; null without known traffic.
    #[serde(default)]
    pub consume_mb_s: Option<Decimal>,
    /// What the loss of each zone does.
    #[serde(default)]
    pub zone_loss: BTreeMap<String, OutageSnapshot>,
    /// What the loss of one broker does. Each figure is the worst over all brokers; null if they aren't known.
    #[serde(default)]
    pub broker_loss: Option<OutageSnapshot>,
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
    /// The data that it holds, by the imported sizes; null if none was imported, or it has no disk.
    #[serde(default)]
    pub disk_gib: Option<Decimal>,
    /// An estimate of what it holds once retention is reached; null if that isn't known, or it never stops growing.
    #[serde(default)]
    pub disk_gib_settled: Option<Decimal>,
    /// An estimate of what topics with no retention add each day; null if there are none.
    #[serde(default)]
    pub disk_gib_per_day: Option<Decimal>,
}

impl BrokerSnapshot {
    fn of(broker: &Broker, own: &BrokerFigures, cluster: &ClusterFigures) -> Self {
        let mut snapshot = Self {
            id: broker.id,
            zone: broker.zone.clone(),
            estimated: broker.estimated,
            replicas: own.replicas,
            leaders: own.leaders,
            load_mb_s: own.flow.load().in_mb(),
            utilization: cluster.capacity.map(|capacity| figure(capacity.utilization(own.flow))),
            disk_gib: None,
            disk_gib_settled: None,
            disk_gib_per_day: None,
        };
        if cluster.knows_disks_now {
            snapshot.disk_gib = Some(in_gib(own.disk.now));
        }
        if cluster.knows_disks_later && own.disk.settles() {
            snapshot.disk_gib_settled = Some(in_gib(own.disk.settled));
        } else if cluster.knows_disks_later {
            snapshot.disk_gib_per_day = Some(in_gib(own.disk.endless_growth_per_day()));
        }
        snapshot
    }
}

/// Estimates, for the time during which a zone or a broker is down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutageSnapshot {
    /// Partitions with no replica left.
    pub offline: u64,
    /// Partitions that refuse writes with `acks=all`, including the offline ones.
    pub unwritable: u64,
    /// Of the busiest broker that is left; null if none is, or the cluster has no `utilization`.
    pub utilization: Option<Decimal>,
}

impl From<Outage> for OutageSnapshot {
    fn from(Outage { offline, unwritable, utilization }: Outage) -> Self {
        Self { offline, unwritable, utilization: utilization.map(figure) }
    }
}

impl ClusterSnapshot {
    pub(super) fn of(index: &Index, figures: &EstateFigures, address: &Address) -> Option<Self> {
        let cluster = index.estate.clusters.get(address)?;
        let figures = figures.get(address)?;
        let topics = PlacedTopic::all_on(index, address);
        let service = &cluster.spec.service;
        let (google, instance_type) = match service {
            Service::Google(google) => (Some(google), None),
            Service::Msk(msk) => (None, Some(msk.instance_type.to_string())),
            Service::SelfManaged(_) | Service::External(_) => (None, None),
        };
        let fleet = &cluster.fleet;
        let load = cluster_load(topics.clone().map(|topic| (topic.spec, topic.traffic)));
        let traffic = topics.filter_map(|topic| topic.traffic);
        let broker_count = Decimal::from(fleet.count().max(1));
        let brokers = fleet.brokers.iter().zip(&figures.brokers);
        Some(Self {
            kind: cluster.spec.kind(),
            name: cluster.spec.name.to_string(),
            observed: cluster.manager == Manager::Nobody,
            location: service.location().map(|location| location.to_string()),
            rebalance: cluster.spec.rebalance,
            instance_type,
            vcpu: google.map(|google| google.vcpu),
            memory_gib: google.map(|google| rounded(google.memory.in_gib())),
            vcpu_per_broker: google.map(|google| rounded(Decimal::from(google.vcpu) / broker_count)),
            memory_gib_per_broker: google.map(|google| rounded(google.memory.in_gib() / broker_count)),
            disk_gib_per_broker: fleet.disk.or(service.disk_per_broker()).map(|disk| rounded(disk.in_gib())),
            broker_count_estimated: fleet.count_estimated,
            layout_estimated: figures.layout_estimated,
            load_mb_s: load.map(Rate::in_mb),
            utilization: figures.even_utilization().map(figure),
            produce_mb_s: traffic.clone().map(|traffic| traffic.produce).reduce(Add::add).map(Rate::in_mb),
            consume_mb_s: traffic.map(|traffic| traffic.consume).reduce(Add::add).map(Rate::in_mb),
            zone_loss: figures.zone_loss.iter().map(|(zone, &outage)| (zone.clone(), outage.into())).into_map(),
            broker_loss: figures.broker_loss.map(OutageSnapshot::from),
            brokers: brokers.map(|(broker, own)| BrokerSnapshot::of(broker, own, figures)).collect(),
        })
    }
}

pub(super) fn in_gib(bytes: u64) -> Decimal {
    rounded(Decimal::from(bytes) / Decimal::from(Bytes::gib(1).get()))
}

fn rounded(size: Decimal) -> Decimal {
    size.round_dp(3).normalize()
}

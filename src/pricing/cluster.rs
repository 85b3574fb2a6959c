//! What a cluster costs.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Prices;
use crate::capacity::services::{google, kafka};
use crate::model::{ClusterSpec, Google, Msk, Price, Service, TopicSpec};
use crate::units::{Bytes, figure};

const GIB: f64 = (1u64 << 30) as f64;
/// Longer than this is as good as for ever, which has no monthly price.
const LONGEST_RETENTION_MS: i64 = 100 * 365 * 86_400_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct ClusterCost {
    pub dcu: Decimal,
    pub compute: Decimal,
    pub storage: Decimal,
    pub transfer: Decimal,
    /// Some topic keeps its records for ever, so only a month of them is priced.
    pub grows_without_end: bool,
}

impl ClusterCost {
    pub fn monthly(&self) -> Decimal {
        self.compute + self.storage + self.transfer
    }
}

/// `None` where there is no price: for clusters that are run or owned elsewhere, and unlisted instance types.
pub fn cluster_cost<'a>(
    spec: &ClusterSpec,
    brokers: u32,
    topics: impl Iterator<Item = &'a TopicSpec>,
    prices: Prices,
) -> Option<ClusterCost> {
    match &spec.service {
        Service::Google(google) => Some(google_cost(google, brokers, topics, prices)),
        Service::Msk(msk) => msk_cost(msk, prices),
        Service::SelfManaged(_) | Service::External(_) => None,
    }
}

/// The one-time charge for copying replicas between zones. MSK has none.
pub fn move_cost(spec: &ClusterSpec, bytes: u64, prices: Prices) -> Option<Decimal> {
    spec.google().map(|_| (figure(bytes as f64 / GIB) * prices.get(Price::GoogleTransferGib)).round_dp(2))
}

fn google_cost<'a>(
    cluster: &Google,
    brokers: u32,
    topics: impl Iterator<Item = &'a TopicSpec>,
    prices: Prices,
) -> ClusterCost {
    let hours = prices.get(Price::HoursPerMonth);
    let vcpu = Decimal::from(cluster.vcpu);
    let dcu = google::DCU_PER_VCPU * vcpu + google::DCU_PER_GIB * cluster.memory.in_gib();
    let default_disk = vcpu * Decimal::from(google::DISK_GIB_PER_VCPU);
    let disk = cluster.disk_per_broker.map_or(default_disk, |disk| disk.in_gib() * Decimal::from(brokers));

    let month = hours.to_f64().unwrap_or(0.0) * 3_600.0;
    let (mut retained, mut transferred, mut grows_without_end) = (0.0, 0.0, false);
    for topic in topics {
        let (Some(traffic), Some(shape)) = (&topic.traffic, topic.shape()) else { continue };
        let produce = traffic.produce.get() as f64;
        // Each follower is in another zone, and two producers in three are in another than the leader.
        transferred += produce * month * (f64::from(shape.factor.saturating_sub(1)) + 2.0 / 3.0);
        let retention = topic.integer_config("retention.ms").unwrap_or(kafka::DEFAULT_RETENTION_MS);
        let ends = (0..=LONGEST_RETENTION_MS).contains(&retention);
        grows_without_end |= !ends;
        retained += produce * if ends { retention as f64 / 1_000.0 } else { month };
    }
    ClusterCost {
        dcu,
        compute: dcu * prices.get(Price::DcuHour) * hours,
        storage: disk * prices.get(Price::GoogleDiskGibMonth)
            + (figure(retained / GIB) * prices.get(Price::GoogleLongTermGibMonth)).round_dp(2),
        transfer: (figure(transferred / GIB) * prices.get(Price::GoogleTransferGib)).round_dp(2),
        grows_without_end,
    }
}

fn msk_cost(cluster: &Msk, prices: Prices) -> Option<ClusterCost> {
    let brokers = Decimal::from(cluster.brokers);
    let disk = cluster.disk_per_broker.map_or(Decimal::ZERO, Bytes::in_gib);
    Some(ClusterCost {
        compute: prices.msk_broker_hour(&cluster.instance_type)? * brokers * prices.get(Price::HoursPerMonth),
        storage: disk * brokers * prices.get(Price::MskStorageGibMonth),
        ..ClusterCost::default()
    })
}

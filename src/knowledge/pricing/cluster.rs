//! What a cluster costs.

use rust_decimal::Decimal;

use super::prices::Prices;
use super::volume::MonthlyVolume;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::{google, msk};
use crate::model::{ClusterSpec, Google, Msk, Price, Service};
use crate::vocabulary::units::{Bytes, figure};

const GIB: f64 = (1u64 << 30) as f64;

#[derive(Clone, Copy, Debug, Default)]
pub struct ClusterCost {
    pub dcu: Decimal,
    pub compute: Decimal,
    /// Disks with their provisioned throughput, and records that are kept elsewhere.
    pub storage: Decimal,
    /// Between zones on Google, and into Express brokers.
    pub transfer: Decimal,
    /// Some topic keeps its records for ever, so only a month of them is priced.
    pub has_unlimited_retention: bool,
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
    topics: impl Iterator<Item = PlacedTopic<'a>>,
    prices: Prices,
) -> Option<ClusterCost> {
    let volume = MonthlyVolume::of(spec, topics, prices);
    match &spec.service {
        Service::Google(google) => Some(google_cost(google, brokers, volume, prices)),
        Service::Msk(msk) if msk.is_express() => express_cost(msk, volume, prices),
        Service::Msk(msk) => standard_cost(msk, volume, prices),
        Service::SelfManaged(_) | Service::External(_) => None,
    }
}

/// The one-time charge for copying replicas between zones. MSK has none.
pub fn move_cost(spec: &ClusterSpec, bytes: u64, prices: Prices) -> Option<Decimal> {
    match spec.service {
        Service::Google(_) => Some(cost_of_bytes(bytes as f64, prices.get(Price::GoogleTransferGib))),
        Service::Msk(_) | Service::SelfManaged(_) | Service::External(_) => None,
    }
}

/// Rounded to cents.
pub(super) fn cost_of_bytes(bytes: f64, price_per_gib: Decimal) -> Decimal {
    (figure(bytes / GIB) * price_per_gib).round_dp(2)
}

fn google_cost(cluster: &Google, brokers: u32, volume: MonthlyVolume, prices: Prices) -> ClusterCost {
    let hours = prices.get(Price::HoursPerMonth);
    let vcpu = Decimal::from(cluster.vcpu);
    let dcu = google::DCU_PER_VCPU * vcpu + google::DCU_PER_GIB * cluster.memory.in_gib();
    let disk_gib = match cluster.disk_per_broker {
        Some(disk) => disk.in_gib() * Decimal::from(brokers),
        None => vcpu * Decimal::from(google::DISK_GIB_PER_VCPU),
    };
    ClusterCost {
        dcu,
        compute: dcu * prices.get(Price::DcuHour) * hours,
        storage: disk_gib * prices.get(Price::GoogleDiskGibMonth)
            + cost_of_bytes(volume.retained, prices.get(Price::GoogleLongTermGibMonth)),
        transfer: cost_of_bytes(volume.cross_zone, prices.get(Price::GoogleTransferGib)),
        has_unlimited_retention: volume.has_unlimited_retention,
    }
}

fn cost_of_brokers(cluster: &Msk, prices: Prices) -> Option<Decimal> {
    Some(prices.msk_broker_hour(cluster)? * Decimal::from(cluster.brokers) * prices.get(Price::HoursPerMonth))
}

fn standard_cost(cluster: &Msk, volume: MonthlyVolume, prices: Prices) -> Option<ClusterCost> {
    let brokers = Decimal::from(cluster.brokers);
    let disk_gib = cluster.disk_per_broker.map_or(Decimal::ZERO, Bytes::in_gib);
    let provisioned_mib_s = Decimal::from(cluster.provisioned_throughput.map_or(0, msk::provisioned_figure));
    let disks = disk_gib * brokers * prices.get(Price::MskStorageGibMonth);
    let throughput = (provisioned_mib_s * brokers * prices.get(Price::MskThroughputMibSMonth)).round_dp(2);
    let tiered = cost_of_bytes(volume.tiered, prices.get(Price::MskTieredGibMonth));
    Some(ClusterCost {
        compute: cost_of_brokers(cluster, prices)?,
        storage: disks + throughput + tiered,
        has_unlimited_retention: volume.has_unlimited_tiering,
        ..ClusterCost::default()
    })
}

fn express_cost(cluster: &Msk, volume: MonthlyVolume, prices: Prices) -> Option<ClusterCost> {
    Some(ClusterCost {
        dcu: Decimal::ZERO,
        compute: cost_of_brokers(cluster, prices)?,
        storage: cost_of_bytes(volume.retained, prices.get(Price::ExpressStorageGibMonth)),
        transfer: cost_of_bytes(volume.produced, prices.get(Price::ExpressIngestGib)),
        has_unlimited_retention: volume.has_unlimited_retention,
    })
}

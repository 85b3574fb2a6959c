//! What an estate costs each month, in exact decimals of US dollars.

mod cluster;

use std::collections::BTreeMap;

use rust_decimal::Decimal;

pub use cluster::{ClusterCost, cluster_cost, move_cost};

use crate::address::Address;
use crate::capacity::groups::{Group, groups};
use crate::capacity::pollers::{Demand, Reader};
use crate::capacity::services::{HOURS_PER_MONTH, google, lambda, msk};
use crate::model::{EsmSpec, Index, Price, PriceOverrides};

/// List prices, under the user's overrides.
#[derive(Clone, Copy)]
pub struct Prices<'a>(pub &'a PriceOverrides);

impl Prices<'_> {
    pub fn get(self, price: Price) -> Decimal {
        let listed = match price {
            Price::HoursPerMonth => HOURS_PER_MONTH,
            Price::DcuHour => google::DCU_HOUR,
            Price::GoogleDiskGibMonth => google::DISK_GIB_MONTH,
            Price::GoogleTransferGib => google::TRANSFER_GIB,
            Price::GoogleLongTermGibMonth => google::LONG_TERM_GIB_MONTH,
            Price::MskStorageGibMonth => msk::STORAGE_GIB_MONTH,
            Price::EpuHour => lambda::EPU_HOUR,
            Price::SqsEpuHour => lambda::SQS_EPU_HOUR,
        };
        self.0.prices.get(&price).copied().unwrap_or(listed)
    }

    pub fn msk_broker_hour(self, instance_type: &str) -> Option<Decimal> {
        self.0.msk_broker_hour.get(instance_type).copied().or_else(|| Some(msk::instance_type(instance_type)?.hour))
    }

    pub fn epu_hour(self, spec: &EsmSpec) -> Decimal {
        self.get(if spec.kafka().is_some() { Price::EpuHour } else { Price::SqsEpuHour })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PollerCost {
    pub pollers: u64,
    pub epus: u64,
    pub monthly: Decimal,
    /// With every mapping at its usable maximum, and each poller at full throughput.
    pub monthly_max: Decimal,
}

impl PollerCost {
    /// Of mappings that share their pollers.
    pub fn of_pool(readers: &[Reader], prices: Prices) -> Self {
        let Some(first) = readers.first() else { return Self::default() };
        let steady: Demand = readers.iter().filter_map(Reader::steady).sum();
        let ceiling: Demand = readers.iter().filter_map(Reader::ceiling).sum();
        let month = prices.epu_hour(first.spec) * prices.get(Price::HoursPerMonth);
        let epus = steady.epus(first.spec);
        Self {
            pollers: steady.pollers,
            epus,
            monthly: month * Decimal::from(epus),
            monthly_max: month * Decimal::from(ceiling.epus(first.spec)),
        }
    }

    pub fn of_group(group: &Group, prices: Prices) -> Self {
        let pools = group.pools().into_values();
        pools.map(|pool| Self::of_pool(&pool.iter().map(|member| member.reader).collect::<Vec<_>>(), prices)).sum()
    }
}

impl std::iter::Sum for PollerCost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |a, b| Self {
            pollers: a.pollers + b.pollers,
            epus: a.epus + b.epus,
            monthly: a.monthly + b.monthly,
            monthly_max: a.monthly_max + b.monthly_max,
        })
    }
}

pub struct Bill<'a> {
    pub clusters: BTreeMap<&'a Address, ClusterCost>,
    pub pollers: Vec<(Group<'a>, PollerCost)>,
}

impl<'a> Bill<'a> {
    pub fn new(index: &Index<'a>, prices: Prices) -> Self {
        let clusters = index.estate.clusters.iter().filter_map(|(address, cluster)| {
            let topics = index.topics_on(address).iter().map(|(_, topic)| &topic.spec);
            Some((address, cluster_cost(&cluster.spec, cluster.facts.count(), topics, prices)?))
        });
        let pollers = groups(index).into_iter().map(|group| {
            let cost = PollerCost::of_group(&group, prices);
            (group, cost)
        });
        Self { clusters: clusters.collect(), pollers: pollers.collect() }
    }
}

//! The price of each thing that is billed.

use rust_decimal::Decimal;

use crate::knowledge::capacity::services::{HOURS_PER_MONTH, google, lambda, msk};
use crate::model::{EsmSpec, Msk, Price, PriceOverrides};

/// The list prices, except where the user's `pricing` block sets others.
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
            Price::MskThroughputMibSMonth => msk::PROVISIONED_MIB_S_MONTH,
            Price::MskTieredGibMonth => msk::TIERED_GIB_MONTH,
            Price::ExpressIngestGib => msk::EXPRESS_INGEST_GIB,
            Price::ExpressStorageGibMonth => msk::EXPRESS_STORAGE_GIB_MONTH,
            Price::EpuHour => lambda::EPU_HOUR,
            Price::SqsEpuHour => lambda::SQS_EPU_HOUR,
        };
        self.0.prices.get(&price).copied().unwrap_or(listed)
    }

    pub fn msk_broker_hour(self, cluster: &Msk) -> Option<Decimal> {
        if let Some(&price) = self.0.msk_broker_hour.get(cluster.instance_type.known()?) {
            return Some(price);
        }
        Some(msk::instance_type_of(cluster)?.hourly_price)
    }

    pub fn has_overrides(self) -> bool {
        !self.0.prices.is_empty() || !self.0.msk_broker_hour.is_empty()
    }

    pub fn epu_hour(self, spec: &EsmSpec) -> Decimal {
        self.get(if spec.kafka().is_some() { Price::EpuHour } else { Price::SqsEpuHour })
    }
}

//! The prices that a `pricing` block may override.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::vocabulary::keyword::keywords;

keywords! {
    pub enum Price {
        HoursPerMonth = "hours_per_month",
        DcuHour = "dcu_hour",
        GoogleDiskGibMonth = "google_disk_gib_month",
        GoogleTransferGib = "google_transfer_gib",
        GoogleLongTermGibMonth = "google_long_term_gib_month",
        MskStorageGibMonth = "msk_storage_gib_month",
        MskThroughputMibSMonth = "msk_throughput_mib_s_month",
        MskTieredGibMonth = "msk_tiered_gib_month",
        ExpressIngestGib = "express_ingest_gib",
        ExpressStorageGibMonth = "express_storage_gib_month",
        EpuHour = "epu_hour",
        SqsEpuHour = "sqs_epu_hour",
    }
}

#[derive(Clone, Debug, Default)]
pub struct PriceOverrides {
    pub prices: BTreeMap<Price, Decimal>,
    /// By instance type.
    pub msk_broker_hour: BTreeMap<String, Decimal>,
}

impl PriceOverrides {
    /// Keeps every product of a price and an amount far inside a `Decimal`.
    pub const MOST: u32 = 10_000;
}

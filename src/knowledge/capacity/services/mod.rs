//! Each service's limits and list prices, as data. To follow a change by a provider, edit a line here.

pub mod config_values;
pub mod confluent;
pub mod google;
pub mod kafka;
pub mod lambda;
pub mod msk;

use rust_decimal::Decimal;

/// When the list prices were read, and for which regions.
pub const PRICES_AS_OF: &str = "late 2026";
pub const PRICED_REGIONS: &str = "us-central1 and us-east-1";

/// `decimal(17, 2)` is 0.17.
const fn decimal(digits: u32, places: u32) -> Decimal {
    Decimal::from_parts(digits, 0, 0, false, places)
}

pub const HOURS_PER_MONTH: Decimal = decimal(730, 0);

pub fn price_assumption() -> String {
    format!("Prices are those listed in {PRICES_AS_OF} for {PRICED_REGIONS}, unless `pricing` sets them.")
}

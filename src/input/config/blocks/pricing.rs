//! The `pricing` block.

use std::collections::BTreeMap;

use super::fields::Fields;
use super::setting::UpTo;
use crate::model::{Price, PriceOverrides};
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::order::IntoMap;

type Amount = UpTo<{ PriceOverrides::MOST }>;

pub fn pricing(fields: &mut Fields) -> PriceOverrides {
    let mut prices = BTreeMap::new();
    for &price in Price::ALL {
        if let Some(UpTo(amount)) = fields.optional::<Amount>(price.as_str()) {
            prices.insert(price, amount);
        }
    }
    let broker_prices: BTreeMap<String, Amount> = fields.or_default("msk_broker_hour");
    let msk_broker_hour =
        broker_prices.into_iter().map(|(instance_type, UpTo(amount))| (instance_type, amount)).into_map();
    PriceOverrides { prices, msk_broker_hour }
}

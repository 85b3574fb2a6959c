//! The `pricing` block.

use std::collections::BTreeMap;

use super::Fields;
use super::setting::UpTo;
use crate::model::{Price, PriceOverrides};
use crate::words::Word;

type Amount = UpTo<{ PriceOverrides::MOST }>;

pub fn pricing(fields: &mut Fields) -> PriceOverrides {
    let prices =
        Price::ALL.iter().filter_map(|&price| Some((price, fields.optional::<Amount>(price.as_str())?.0))).collect();
    let brokers: BTreeMap<String, Amount> = fields.or_default("msk_broker_hour");
    PriceOverrides {
        prices,
        msk_broker_hour: brokers.into_iter().map(|(instance_type, price)| (instance_type, price.0)).collect(),
    }
}

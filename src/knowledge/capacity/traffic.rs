//! The traffic that the arithmetic starts from.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::model::{Estate, Traffic, TrafficSource};
use crate::vocabulary::phrases::grouped;
use crate::vocabulary::units::Rate;

/// The rate that fills disks and bills. Brokers and pollers must carry the peak instead, which is `produce`.
pub fn mean_produce(traffic: &Traffic) -> Rate {
    match traffic.source {
        TrafficSource::Declared { .. } => traffic.produce,
        TrafficSource::Measured { mean } => mean,
    }
}

/// To the nearest byte a second. Whole numbers add up to the same total in any order.
pub fn share_of(rate: Rate, share: f64) -> Rate {
    Rate::per_second((rate.get() as f64 * share).round() as u64)
}

/// A multiple of the declared or measured traffic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadFactor(Decimal);

impl LoadFactor {
    const MAX: u32 = 1_000;
    /// The most that a configuration can declare, so no later sum can overflow.
    const MAX_RATE: Rate = Rate::mb(1_000_000);

    pub fn get(self) -> Decimal {
        self.0
    }

    /// Multiplies the traffic of every topic and mapping.
    pub fn apply(self, estate: &mut Estate) {
        let of_topics = estate.topics.values_mut().filter_map(|topic| topic.spec.traffic.as_mut());
        let of_esms = estate.esms.values_mut().filter_map(|esm| esm.spec.traffic.as_mut());
        for traffic in of_topics.chain(of_esms) {
            traffic.produce = self.multiply(traffic.produce);
            traffic.consume = self.multiply(traffic.consume);
            traffic.source = match traffic.source {
                TrafficSource::Declared { measured_peak } => {
                    TrafficSource::Declared { measured_peak: measured_peak.map(|peak| self.multiply(peak)) }
                }
                TrafficSource::Measured { mean } => TrafficSource::Measured { mean: self.multiply(mean) },
            };
        }
    }

    fn multiply(self, rate: Rate) -> Rate {
        share_of(rate, self.0.to_f64().unwrap_or(1.0)).min(Self::MAX_RATE)
    }
}

impl FromStr for LoadFactor {
    type Err = String;

    /// Takes `4`, `2.5` or `4x`.
    fn from_str(text: &str) -> Result<Self, String> {
        match Decimal::from_str(text.trim().trim_end_matches(['x', 'X', '×'])) {
            Ok(factor) if factor > Decimal::ZERO && factor <= Self::MAX.into() => Ok(Self(factor.normalize())),
            _ => Err(format!("write a number above 0 and up to {}, such as 4 or 2.5", grouped(Self::MAX))),
        }
    }
}

impl fmt::Display for LoadFactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

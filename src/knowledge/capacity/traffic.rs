//! The traffic that the arithmetic starts from.

use crate::model::{Traffic, TrafficSource};
use crate::vocabulary::units::{Day, Rate};

/// The most that a configuration can declare, so no later sum can overflow.
const MAX_RATE: Rate = Rate::mb(1_000_000);

/// The rate that fills disks and bills. Brokers and pollers must carry the peak instead, which is `produce`.
pub fn mean_produce(traffic: &Traffic) -> Rate {
    match traffic.source {
        TrafficSource::Declared => traffic.produce,
        TrafficSource::Measured { mean, .. } => mean,
    }
}

/// The most that is written each second, on average, over a stretch of this length: the peak, unless that would come to
/// more than a whole day's bytes.
pub fn rate_throughout(traffic: &Traffic, seconds: f64) -> Rate {
    share_of(mean_produce(traffic), (Day::SECONDS / seconds).max(1.0)).min(traffic.produce)
}

/// To the nearest byte a second. Whole numbers add up to the same total in any order.
pub fn share_of(rate: Rate, share: f64) -> Rate {
    Rate::per_second((rate.get() as f64 * share).round() as u64)
}

/// With every rate, the mean too, this many times as high.
pub fn multiplied(traffic: &Traffic, times: f64) -> Traffic {
    let multiply = |rate| share_of(rate, times).min(MAX_RATE);
    let source = match traffic.source {
        TrafficSource::Declared => TrafficSource::Declared,
        TrafficSource::Measured { mean, declared } => {
            TrafficSource::Measured { mean: multiply(mean), declared: declared.map(multiply) }
        }
    };
    Traffic { produce: multiply(traffic.produce), consume: multiply(traffic.consume), source, ..traffic.clone() }
}

//! How much is written to a topic or a queue, and read from it.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::Serialize;

use super::attribute::{Leads, attributes};
use super::data::is_default;
use crate::vocabulary::units::{Bytes, Rate};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Traffic {
    pub produce: Rate,
    pub consume: Rate,
    pub record_size: Bytes,
    /// Shares of the traffic, by partition. The other partitions split the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub hot_partitions: BTreeMap<u32, Decimal>,
    #[serde(skip)]
    pub source: TrafficSource,
}

/// Where `produce` comes from. What was measured is filled in for one run, and never reaches the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrafficSource {
    /// A `traffic` block, whose one figure is both the peak and the mean.
    #[default]
    Declared,
    /// The usage file, and `produce` is the peak. `declared` is the lower figure of a block, if there is one.
    Measured { mean: Rate, declared: Option<Rate> },
}

attributes!(Traffic besides source {
    produce.local().leads(Leads::InPlans),
    consume.local(),
    record_size.local(),
    hot_partitions.local(),
});

impl Traffic {
    pub const DEFAULT_RECORD_SIZE: Bytes = Bytes::kb(1);

    /// Each partition's share of the traffic, as a function of its number.
    pub fn shares(&self, partitions: u32) -> impl Fn(u32) -> f64 {
        let hot = self.hot_partitions.range(..partitions);
        let left_for_others = 1.0 - hot.clone().map(|(_, share)| fraction(share)).sum::<f64>();
        let others = partitions as usize - hot.count();
        let ordinary_share = left_for_others.max(0.0) / others.max(1) as f64;
        move |partition| self.hot_partitions.get(&partition).map_or(ordinary_share, fraction)
    }

    /// The partition with the largest share, and that share.
    pub fn busiest(&self, partitions: u32) -> Option<(u32, f64)> {
        let share = self.shares(partitions);
        let hot = self.hot_partitions.range(..partitions).map(|(&partition, _)| partition);
        let first_ordinary = (0..partitions).find(|partition| !self.hot_partitions.contains_key(partition));
        hot.chain(first_ordinary).map(|partition| (partition, share(partition))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn fraction(share: &Decimal) -> f64 {
    share.to_f64().unwrap_or(0.0).clamp(0.0, 1.0)
}

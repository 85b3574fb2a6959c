//! The data that declared traffic writes, stores and sends between zones in a month.

use rust_decimal::prelude::ToPrimitive;

use super::prices::Prices;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::retention::{Limit, RetentionPolicy, millis_of};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::{ClusterSpec, Price, Retention};

/// In bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct MonthlyVolume {
    pub produced: f64,
    pub cross_zone: f64,
    /// One copy of all that retention keeps.
    pub retained: f64,
    /// The part of `retained` that is in topics with remote storage.
    pub tiered: f64,
    /// Some topic keeps its records for ever, so only a month of them is in `retained`.
    pub has_unlimited_retention: bool,
    /// The same for `tiered`.
    pub has_unlimited_tiering: bool,
}

impl MonthlyVolume {
    pub fn of<'a>(cluster: &ClusterSpec, topics: impl IntoIterator<Item = PlacedTopic<'a>>, prices: Prices) -> Self {
        let seconds_per_month = prices.get(Price::HoursPerMonth).to_f64().unwrap_or(0.0) * 3_600.0;
        let mut volume = Self::default();
        for topic in topics {
            volume.add(topic, cluster, seconds_per_month);
        }
        volume
    }

    fn add(&mut self, topic: PlacedTopic, cluster: &ClusterSpec, seconds_per_month: f64) {
        let Some(traffic) = topic.traffic else { return };
        let Some(shape) = topic.spec.shape() else { return };
        let produce = mean_produce(traffic).get() as f64;
        let produced = produce * seconds_per_month;
        self.produced += produced;

        // Every follower is outside the leader's zone, and so are two producers in three.
        let zone_crossings = f64::from(shape.factor.saturating_sub(1)) + 2.0 / 3.0;
        self.cross_zone += produced * zone_crossings;

        let policy = RetentionPolicy::of(topic.spec, cluster);
        let limit = match policy {
            Some(policy) => policy.total,
            None => Limit { millis: millis_of(Retention::KAFKA_DEFAULT), bytes: None },
        };
        let of_all_partitions = limit.bytes.map(|bytes| bytes.saturating_mul(shape.partitions.into()));
        let settled = Limit { bytes: of_all_partitions, ..limit }.settled_size(produce);
        let retained = settled.map_or(produced, |bytes| bytes as f64);
        self.retained += retained;
        self.has_unlimited_retention |= settled.is_none();
        if policy.is_some_and(|policy| policy.local.is_some()) {
            self.tiered += retained;
            self.has_unlimited_tiering |= settled.is_none();
        }
    }
}

//! Whether a cluster's brokers carry its traffic.

use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::throughput::{OVERLOADED_PERCENT, is_over};

/// How many times the traffic is of the most that the brokers should carry. Both are 0 if that isn't known.
#[derive(Clone, Copy)]
pub struct Strain {
    /// The busiest broker, against its limit.
    pub usual: f64,
    /// The busiest survivor of a lost zone, against all that it can carry.
    pub without_a_zone: f64,
}

impl Strain {
    pub fn of(figures: &ClusterFigures) -> Self {
        Self::with_limit(figures, OVERLOADED_PERCENT)
    }

    pub fn with_limit(figures: &ClusterFigures, percent: u32) -> Self {
        Self {
            usual: figures.busiest().map_or(0.0, |(_, utilization)| utilization * 100.0 / f64::from(percent)),
            without_a_zone: figures.hardest_zone_to_lose().map_or(0.0, |(_, utilization)| utilization),
        }
    }

    pub fn worst(self) -> f64 {
        self.usual.max(self.without_a_zone)
    }

    pub fn is_overloaded(self) -> bool {
        is_over(self.usual, 100)
    }

    pub fn needs_every_zone(self) -> bool {
        is_over(self.without_a_zone, 100)
    }

    pub fn is_bearable(self) -> bool {
        !self.is_overloaded() && !self.needs_every_zone()
    }
}

//! How much of the truth a measured figure rests on, which decides whether another may lower it.

use super::data::may_agree;
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::{Duration, Timestamp};

/// Two exports of the same length differ by the samples at their ends.
const AS_LONG: f64 = 0.9;

keywords! {
    /// A figure that may come from an export of its own.
    pub enum Measure {
        Produce = "produce",
        Consume = "consume",
        Records = "records_per_second",
        RecordSize = "record_size",
        Skew = "hot_partitions",
        Duration = "duration",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub from: Timestamp,
    pub to: Timestamp,
}

impl Period {
    /// From the earlier start to the later end.
    pub fn spanning(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).reduce(|a, b| Self { from: a.from.min(b.from), to: a.to.max(b.to) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub until: Timestamp,
    pub length: Duration,
    /// How many brokers reported at once, or for skew how many partitions. `None` where nothing is added up.
    pub series: Option<u32>,
    /// Some of it is known to be missing, so the figure is only a lower bound.
    pub is_partial: bool,
}

/// Why metrics may raise a figure, but not lower it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    Undated,
    NotNewer,
    Shorter,
    FewerSeries,
    Partial,
}

impl Coverage {
    /// Plans use this much of the newest time. It has every day of the week twice.
    pub const AMPLE: Duration = Duration::days(14);

    pub fn of(period: Period) -> Self {
        let seconds = period.to.as_second().abs_diff(period.from.as_second());
        let length = Duration::from_micros(seconds.saturating_mul(1_000_000));
        Self { until: period.to, length, series: None, is_partial: false }
    }

    /// `None` if it is newer than `earlier`, and long enough to take its place.
    pub fn shortfall_in_time(self, earlier: Self) -> Option<Shortfall> {
        let gained = self.until.as_second() - earlier.until.as_second();
        if gained <= 0 {
            Some(Shortfall::NotNewer)
        } else if self.length.in_seconds() < earlier.length.min(Self::AMPLE).in_seconds() * AS_LONG {
            Some(Shortfall::Shorter)
        } else {
            None
        }
    }

    /// Whether both are of mostly the same time and brokers, so that one figure can be divided by the other.
    pub fn is_like(self, other: Self) -> bool {
        let end = |it: Self| it.until.as_second() as f64;
        let start = |it: Self| end(it) - it.length.in_seconds();
        let shared = end(self).min(end(other)) - start(self).max(start(other));
        let whole = end(self).max(end(other)) - start(self).min(start(other));
        let has_same_series = may_agree(self.series, other.series);
        shared * 2.0 >= whole && has_same_series
    }

    /// For the larger of two figures. Only what outdoes both may lower that.
    pub fn with(self, other: Self) -> Self {
        Self {
            until: self.until.max(other.until),
            length: self.length.max(other.length),
            series: self.series.max(other.series),
            is_partial: self.is_partial && other.is_partial,
        }
    }
}

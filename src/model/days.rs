//! The history of a topic, queue or function: each day's mean and peak.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::vocabulary::units::Day;

/// The oldest month goes once this many days are left without it.
const KEPT_DAYS: usize = 400;

/// A topic's are in bytes a second, a queue's in messages a second, and a function's in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daily {
    pub day: Day,
    pub mean: f32,
    pub peak: f32,
}

/// In order, and without the days that weren't measured. Copies share their memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Days(Arc<[Daily]>);

impl Days {
    /// `None` unless each is later than the one before.
    pub fn in_order(days: &[Daily]) -> Option<Self> {
        days.is_sorted_by(|a, b| a.day < b.day).then(|| Self(days.into()))
    }

    /// A day that is measured twice keeps the higher figures, so the order of imports doesn't matter.
    pub fn with(&self, more: impl IntoIterator<Item = Daily>) -> Self {
        let mut by_day = BTreeMap::new();
        for daily in self.iter().copied().chain(more) {
            let known = by_day.entry(daily.day).or_insert(daily);
            known.mean = known.mean.max(daily.mean);
            known.peak = known.peak.max(daily.peak);
        }
        let all: Vec<Daily> = by_day.into_values().collect();
        let mut kept = &all[..];
        for month in months(&all) {
            if kept.len() - month.len() < KEPT_DAYS {
                break;
            }
            kept = &kept[month.len()..];
        }
        Self(kept.into())
    }

    /// That day, or else the last before it, or else the first.
    pub fn nearest(&self, day: Day) -> Option<&Daily> {
        self.get(self.partition_point(|daily| daily.day <= day).saturating_sub(1))
    }

    pub fn months(&self) -> impl Iterator<Item = &[Daily]> {
        months(self)
    }
}

fn months(mut days: &[Daily]) -> impl Iterator<Item = &[Daily]> {
    std::iter::from_fn(move || {
        let end = days.first()?.day.first_of_next_month();
        days.split_off(..days.partition_point(|daily| daily.day < end))
    })
}

impl std::ops::Deref for Days {
    type Target = [Daily];

    fn deref(&self) -> &[Daily] {
        &self.0
    }
}

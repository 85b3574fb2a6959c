//! Days of the calendar, in UTC.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use jiff::tz::Offset;

use super::{Timestamp, UnitError};

/// Counted from 1 January 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(i32);

impl Day {
    pub const SECONDS: f64 = Self::WHOLE_SECONDS as f64;
    pub const WHOLE_SECONDS: u64 = 86_400;
    pub const MILLIS: u64 = Self::WHOLE_SECONDS * 1_000;
    /// 30 December 9999, the last that a timestamp can be on.
    const LAST: i32 = 2_932_895;

    /// The one that this second since 1970 is in.
    pub fn at(second: f64) -> Self {
        Self(0).plus((second / Self::SECONDS).floor() as i32)
    }

    pub fn of(moment: Timestamp) -> Self {
        Self::at(moment.as_second() as f64)
    }

    pub fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days).clamp(0, Self::LAST))
    }

    pub fn number(self) -> i32 {
        self.0
    }

    /// In seconds since 1970.
    pub fn start(self) -> f64 {
        f64::from(self.0) * Self::SECONDS
    }

    pub fn date(self) -> Date {
        Offset::UTC.to_datetime(jiff::Timestamp::from_second(self.start() as i64).unwrap_or_default()).date()
    }

    pub fn first_of_next_month(self) -> Self {
        let date = self.date();
        Self(self.0 + i32::from(date.days_in_month() - date.day()) + 1)
    }
}

impl FromStr for Day {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let midnight = format!("{text}T00:00:00Z").parse::<Timestamp>().ok().filter(|it| it.as_second() >= 0);
        midnight.map(Self::of).ok_or_else(|| UnitError::new(text, "is not a date", "write it as \"2026-03-01\"".into()))
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date().fmt(f)
    }
}

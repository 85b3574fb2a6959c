//! Moments in time.

use std::fmt;
use std::str::FromStr;

use super::UnitError;

/// To the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(jiff::Timestamp);

impl Timestamp {
    /// Seconds count from 1970.
    pub fn from_second(second: i64) -> Option<Self> {
        jiff::Timestamp::from_second(second).ok().map(Self)
    }

    pub fn as_second(self) -> i64 {
        self.0.as_second()
    }
}

impl FromStr for Timestamp {
    type Err = UnitError;

    /// RFC 3339, or seconds since 1970.
    fn from_str(text: &str) -> Result<Self, UnitError> {
        let seconds = match text.trim().parse::<f64>() {
            Ok(seconds) if seconds.is_finite() => Some(seconds as i64),
            _ => text.trim().parse().ok().map(jiff::Timestamp::as_second),
        };
        let moment = seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
        let help = "write it with its time zone, as \"2026-03-01T09:00:00Z\"";
        moment.map(Self).ok_or_else(|| UnitError::new(text, "is not a timestamp", help.into()))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

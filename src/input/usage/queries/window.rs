//! The time to ask about, and a step that every source accepts for it.

use std::str::FromStr;

use crate::vocabulary::units::{Duration, Timestamp};

/// Each step is used up to this many samples. That keeps one-minute steps within the 15 days for which CloudWatch has
/// them, and five-minute steps within its 63.
const MOST_SAMPLES: i64 = 4_320;
const FINER_STEPS: [i64; 3] = [60, 300, 900];
const HOUR: i64 = 3_600;
/// CloudWatch keeps no more. In hours, it is also just within Prometheus's 11,000 samples.
const LONGEST: Duration = Duration::days(455);
const SHORTEST: Duration = Duration::seconds(600);

/// How far back to look.
#[derive(Clone, Copy, Debug)]
pub struct Lookback(Duration);

impl FromStr for Lookback {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let duration = text.parse::<Duration>().map_err(|error| error.to_string())?;
        if !(SHORTEST..=LONGEST).contains(&duration) {
            return Err(format!("write a time from {SHORTEST} to {LONGEST}, such as 14d"));
        }
        Ok(Self(duration))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: Timestamp,
    pub end: Timestamp,
    pub step_seconds: i64,
}

impl Window {
    /// It ends with the last whole step before `now`, because a step that is under way has only part of its count.
    pub fn before(now: Timestamp, lookback: Lookback) -> Option<Self> {
        let seconds = lookback.0.in_seconds() as i64;
        let step = FINER_STEPS.into_iter().find(|step| seconds / step <= MOST_SAMPLES).unwrap_or(HOUR);
        let end = now.as_second() / step * step;
        let start = end - seconds / step * step;
        Some(Self { start: Timestamp::from_second(start)?, end: Timestamp::from_second(end)?, step_seconds: step })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_fits_what_the_sources_keep_and_return() {
        let now = "2026-03-01T09:07:30Z".parse().unwrap();
        let window = |lookback: &str| Window::before(now, lookback.parse().unwrap()).unwrap();
        let steps = ["10m", "3d", "14d", "30d", "90d", "455d"].map(|lookback| window(lookback).step_seconds);
        assert_eq!(steps, [60, 60, 300, 900, 3_600, 3_600]);
        assert_eq!(window("14d").start.to_string(), "2026-02-15T09:05:00Z");
        assert_eq!(window("14d").end.to_string(), "2026-03-01T09:05:00Z");
        assert!("456d".parse::<Lookback>().is_err());
    }
}

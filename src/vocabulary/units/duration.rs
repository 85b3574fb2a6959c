//! Lengths of time.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;

use super::{Day, UnitError, scaled, split_number_and_unit, write_exactly};

const SECOND: u64 = 1_000_000;
const DAY: u64 = Day::WHOLE_SECONDS * SECOND;
const OUTPUT_UNITS: [(&str, u64); 6] =
    [("d", DAY), ("h", 3_600 * SECOND), ("m", 60 * SECOND), ("s", SECOND), ("ms", 1_000), ("us", 1)];

/// Held in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration(u64);

impl Duration {
    const MAX: u64 = 50_000 * DAY;

    pub const fn seconds(seconds: u32) -> Self {
        Self(seconds as u64 * SECOND)
    }

    pub const fn days(days: u32) -> Self {
        Self(days as u64 * DAY)
    }

    pub fn from_micros(micros: u64) -> Self {
        Self(micros.min(Self::MAX))
    }

    pub fn in_seconds(self) -> f64 {
        self.0 as f64 / SECOND as f64
    }

    pub fn in_micros(self) -> u64 {
        self.0
    }

    /// `None` if there is a fraction of a second.
    pub fn whole_seconds(self) -> Option<u64> {
        self.0.is_multiple_of(SECOND).then_some(self.0 / SECOND)
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}

fn unit_size(unit: &str) -> Option<u64> {
    // A capital M is a month to some tools and a minute to others.
    if unit == "M" {
        return None;
    }
    let unit = unit.to_ascii_lowercase();
    let short = match unit.as_str() {
        "day" | "days" => "d",
        "hr" | "hour" | "hours" => "h",
        "min" | "mins" | "minute" | "minutes" => "m",
        "sec" | "secs" | "second" | "seconds" => "s",
        other => other,
    };
    OUTPUT_UNITS.iter().find(|(name, _)| *name == short).map(|&(_, size)| size)
}

impl FromStr for Duration {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let refuse = |problem, number: Decimal| {
            let help = format!("write one number and one unit, as \"{number}s\"; the units are ms, s, m, h and d");
            UnitError::new(text, problem, help)
        };
        let (number, unit) = split_number_and_unit(text).ok_or_else(|| refuse("is not a duration", 30.into()))?;
        let size = match unit_size(unit) {
            Some(size) => size,
            None if unit.is_empty() && number.is_zero() => 0,
            None if unit.is_empty() => return Err(refuse("has no unit", number)),
            None => return Err(refuse("has an unknown or ambiguous unit", number)),
        };
        scaled(number, size, Self::MAX).map(Self).ok_or_else(|| refuse("is too long", 30.into()))
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() { f.write_str("0s") } else { write_exactly(f, self.0, &OUTPUT_UNITS) }
    }
}

//! How far ahead to look.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::units::{Day, Duration};

/// Whole days from the newest sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct DaysAhead(pub u32);

/// What takes longer is taken never to happen.
pub const HORIZON_DAYS: u32 = 5 * 365;

impl FromStr for DaysAhead {
    type Err = String;

    /// `3m` is three minutes, and is more likely meant as months, so it is refused.
    fn from_str(text: &str) -> Result<Self, String> {
        let days = text.parse::<Duration>().ok().map(|duration| duration.in_seconds() / Day::SECONDS);
        match days {
            Some(days) if days.fract() == 0.0 && days <= HORIZON_DAYS.into() => Ok(Self(days as u32)),
            _ => Err(format!("write whole days, up to {HORIZON_DAYS}d, such as 90d")),
        }
    }
}

impl fmt::Display for DaysAhead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d", self.0)
    }
}

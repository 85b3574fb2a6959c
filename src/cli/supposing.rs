//! The flags that suppose other traffic than today's.

use clap::Args;

use crate::knowledge::capacity::forecast::DaysAhead;
use crate::knowledge::capacity::supposition::{Load, Supposition};
use crate::vocabulary::units::Duration;

#[derive(Args)]
pub struct Supposing {
    /// Suppose this many times the traffic, of everything or of the topics whose name or address matches
    #[arg(long, value_name = "[PATTERN=]TIMES", allow_negative_numbers = true)]
    load: Vec<Load>,
    /// How long that load lasts [default: for ever]
    #[arg(long = "for", value_name = "DURATION", requires = "load", value_parser = positive_duration)]
    duration: Option<Duration>,
    /// Suppose the traffic that is forecast for this long after the newest sample, such as 90d
    #[arg(long, value_name = "DAYS")]
    at: Option<DaysAhead>,
}

impl Supposing {
    pub fn supposition(&self) -> Supposition {
        Supposition { loads: self.load.clone(), duration: self.duration, at: self.at, ..Supposition::default() }
    }
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    match text.parse::<Duration>() {
        Ok(duration) if duration.is_zero() => Err("write a time above zero, such as 6h".to_owned()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

//! Sizes, rates and durations. Each is bounded when it is read, so that arithmetic on it cannot overflow.

mod bytes;
mod day;
mod duration;
mod spoken;
mod timestamp;

use std::str::FromStr;

use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};

pub use bytes::{Bytes, Rate};
pub use day::Day;
pub use duration::Duration;
pub use spoken::spoken;
pub use timestamp::Timestamp;

use crate::vocabulary::phrases::quoted;

/// Why a quantity was refused, and the spellings that would work.
#[derive(Debug, PartialEq, Eq)]
pub struct UnitError {
    pub message: String,
    pub help: String,
}

impl UnitError {
    fn new(text: &str, problem: &str, help: String) -> Self {
        Self { message: format!("{} {problem}", quoted(text)), help }
    }
}

impl std::fmt::Display for UnitError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for UnitError {}

/// An estimate as it is reported: to three decimal places.
pub fn figure(value: f64) -> Decimal {
    Decimal::from_f64(value).unwrap_or_default().round_dp(3).normalize()
}

/// Splits `"1.5 GiB"` into its number and its unit.
fn split_number_and_unit(text: &str) -> Option<(Decimal, &str)> {
    let text = text.trim();
    let end_of_number = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(end_of_number);
    Some((Decimal::from_str(number).ok()?, unit.trim()))
}

/// `number` times `unit`, or `None` if that is over `max`.
fn scaled(number: Decimal, unit: u64, max: u64) -> Option<u64> {
    number.checked_mul(unit.into())?.round().to_u64().filter(|&total| total <= max)
}

/// Writes `total` in the first of `units` that divides it.
fn write_exactly(f: &mut std::fmt::Formatter<'_>, total: u64, units: &[(&str, u64)]) -> std::fmt::Result {
    let dividing = units.iter().find(|(_, size)| total >= *size && total.is_multiple_of(*size));
    match dividing.or(units.last()) {
        Some((name, size)) => write!(f, "{}{name}", total / size),
        None => Ok(()),
    }
}

/// Every format writes a quantity as the string that a user would type.
macro_rules! written_as_text {
    ($quantity:ty, $example:literal) => {
        impl serde::Serialize for $quantity {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $quantity {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $quantity {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($quantity).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "examples": [$example] })
            }
        }
    };
}
written_as_text!(Bytes, "180GiB");
written_as_text!(Rate, "5MB/s");
written_as_text!(Day, "2026-03-01");
written_as_text!(Duration, "250ms");
written_as_text!(Timestamp, "2026-03-01T09:00:00Z");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling_of_a_size() {
        for text in ["12GiB", " 12 GiB ", "12Gi", "12288MiB", "12gib", "12.0GIB"] {
            assert_eq!(text.parse(), Ok(Bytes::gib(12)), "{text}");
        }
        assert_eq!("3GB".parse::<Bytes>().map(Bytes::get), Ok(3_000_000_000));
        assert_eq!("5 MB/s".parse(), Ok(Rate::mb(5)));
        assert_eq!("1.5 min".parse(), Ok(Duration::seconds(90)));
    }

    #[test]
    fn refuses_what_has_two_readings() {
        for text in ["180", "1Gb", "1Gib", "4G", "1,024GiB", "-1GiB", "99999999999TiB", ""] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
        for text in ["5MB", "5Mb/s", "5Mbps"] {
            assert!(text.parse::<Rate>().is_err(), "{text}");
        }
        for text in ["1M", "30"] {
            assert!(text.parse::<Duration>().is_err(), "{text}");
        }
    }

    #[test]
    fn writes_what_it_reads() {
        for text in ["180GiB", "1500GiB", "1024GiB", "1KB", "3GB", "17B", "0B"] {
            assert_eq!(text.parse::<Bytes>().unwrap().to_string(), text);
        }
        for text in ["250ms", "90s", "5m", "7d", "0s"] {
            assert_eq!(text.parse::<Duration>().unwrap().to_string(), text);
        }
        assert_eq!("1.5MB/s".parse::<Rate>().unwrap().to_string(), "1500KB/s");
    }
}

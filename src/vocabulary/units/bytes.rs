//! Sizes and rates. KB and MB are powers of 1,000; KiB and MiB of 1,024.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;

use super::{UnitError, figure, scaled, split_number_and_unit, write_exactly};
use crate::vocabulary::phrases::grouped;

const GIB: u64 = 1 << 30;
const MB: u64 = 1_000_000;

/// Without TiB and TB: the services state their limits in GiB.
const OUTPUT_UNITS: [(&str, u64); 7] =
    [("GiB", GIB), ("GB", 1_000 * MB), ("MiB", 1 << 20), ("MB", MB), ("KiB", 1 << 10), ("KB", 1_000), ("B", 1)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(u64);

impl Bytes {
    const MAX: u64 = 1 << 50;

    pub fn new(bytes: u64) -> Option<Self> {
        (bytes <= Self::MAX).then_some(Self(bytes))
    }

    /// For a size that is about to be judged, so that an absurd one is still too large.
    pub fn saturating(bytes: u64) -> Self {
        Self(bytes.min(Self::MAX))
    }

    pub const fn gib(gib: u32) -> Self {
        Self(gib as u64 * GIB)
    }

    pub const fn kb(kb: u32) -> Self {
        Self(kb as u64 * 1_000)
    }

    pub fn get(self) -> u64 {
        self.0
    }

    pub fn in_gib(self) -> Decimal {
        Decimal::from(self.0) / Decimal::from(GIB)
    }

    pub fn whole_gib(self) -> u32 {
        u32::try_from(self.0.div_ceil(GIB)).unwrap_or(u32::MAX)
    }

    /// Any amount, rounded for reading: `1.5 TiB`.
    pub fn rounded(bytes: u64) -> String {
        let units = [("TiB", 1 << 40), ("GiB", GIB), ("MiB", 1 << 20), ("KiB", 1 << 10)];
        let (name, size) = units.into_iter().find(|&(_, size)| bytes >= size).unwrap_or(("B", 1));
        format!("{} {name}", grouped((Decimal::from(bytes) / Decimal::from(size)).round_dp(1).normalize()))
    }
}

/// The size of `unit`, unless it is unknown or could mean bits.
fn unit_size(unit: &str) -> Option<u64> {
    if unit.ends_with('b') && unit.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let unit = unit.to_ascii_lowercase();
    if unit == "b" {
        return Some(1);
    }
    let power = "kmgt".find(unit.chars().next()?)? as u32 + 1;
    match &unit[1..] {
        "b" => Some(1_000_u64.pow(power)),
        "i" | "ib" => Some(1_024_u64.pow(power)),
        _ => None,
    }
}

fn unit_problem(unit: &str) -> &'static str {
    if unit.is_empty() { "has no unit" } else { "has an unknown or ambiguous unit" }
}

impl FromStr for Bytes {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let refuse = |problem, number: Decimal| {
            let help = format!("write \"{number}GiB\" or \"{number}GB\"; the units are B, KB, KiB and so on to TiB");
            UnitError::new(text, problem, help)
        };
        let (number, unit) = split_number_and_unit(text).ok_or_else(|| refuse("is not a size", 180.into()))?;
        let size = unit_size(unit).ok_or_else(|| refuse(unit_problem(unit), number))?;
        scaled(number, size, Self::MAX).map(Self).ok_or_else(|| refuse("is over 1,024 TiB", 180.into()))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_exactly(f, self.0, &OUTPUT_UNITS)
    }
}

/// Bytes per second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rate(u64);

impl Rate {
    const MAX: u64 = 1_000_000 * MB;

    pub const fn mb(mb: u64) -> Self {
        Self(mb * MB)
    }

    pub fn per_second(bytes: u64) -> Self {
        Self(bytes)
    }

    pub fn get(self) -> u64 {
        self.0
    }

    pub fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }

    pub fn in_mb(self) -> Decimal {
        figure(self.0 as f64 / MB as f64)
    }

    /// For messages: `1,250.5 MB/s`.
    pub fn rounded(self) -> String {
        format!("{} MB/s", grouped(self.in_mb()))
    }
}

impl std::ops::Add for Rate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self(0), |total, rate| total + rate)
    }
}

/// The `MB` of `MB/s`, `MB/sec` or `MBps`.
fn unit_before_per_second(unit: &str) -> Option<&str> {
    let Some((size, time)) = unit.split_once('/') else {
        return unit.strip_suffix("ps").filter(|size| size.ends_with('B'));
    };
    match time.trim().to_ascii_lowercase().as_str() {
        "s" | "sec" => Some(size.trim()),
        _ => None,
    }
}

impl FromStr for Rate {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let refuse = |problem, number: Decimal| {
            UnitError::new(text, problem, format!("write bytes per second, as \"{number}MB/s\" or \"{number}MiB/s\""))
        };
        let (number, unit) = split_number_and_unit(text).ok_or_else(|| refuse("is not a rate", 5.into()))?;
        let size =
            unit_before_per_second(unit).and_then(unit_size).ok_or_else(|| refuse(unit_problem(unit), number))?;
        scaled(number, size, Self::MAX).map(Self).ok_or_else(|| refuse("is over 1 TB/s", 5.into()))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_exactly(f, self.0, &OUTPUT_UNITS)?;
        f.write_str("/s")
    }
}

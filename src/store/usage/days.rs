//! Each day's figures, as a short text for each month.
//!
//! The newest month is on the line of its topic, queue or function, which an import rewrites anyway. The earlier ones
//! each have a line of their own, which then stays as it is.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MOST_PER_SECOND;
use crate::model::{Daily, Days};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::Day;

const NOT_MEASURED: &str = "-";
const MULTIPLES: [(char, f64); 3] = [('G', 1e9), ('M', 1e6), ('k', 1e3)];
const MALFORMED: &str = "has days that aren't in order, or aren't written as MEAN/PEAK";

/// From each date on, `MEAN/PEAK` for every day, or `-` if it wasn't measured. A number may end in `k`, `M` or `G`.
/// A topic's are in bytes a second, a queue's in messages a second, and a function's in milliseconds.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Months(#[schemars(with = "BTreeMap<String, String>")] BTreeMap<Day, String>);

pub type ByName = BTreeMap<String, Months>;

/// The months before the newest. Those of a name that has no line are ignored.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EarlierDays {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub topics: BTreeMap<String, ByName>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub queues: ByName,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub functions: ByName,
}

impl Months {
    pub fn newest_of(days: &Days) -> Self {
        Self(days.months().last().into_iter().filter_map(written).into_map())
    }

    /// With the months before them.
    pub fn into_days(self, earlier: Option<Self>) -> Result<Days, &'static str> {
        let mut days = Vec::new();
        for (first, text) in earlier.unwrap_or_default().0.into_iter().chain(self.0) {
            for (offset, word) in (0..).zip(text.split_ascii_whitespace()).filter(|&(_, word)| word != NOT_MEASURED) {
                days.push(read(first.plus(offset), word).ok_or(MALFORMED)?);
            }
        }
        Days::in_order(&days).ok_or(MALFORMED)
    }
}

pub fn earlier<'a>(all: impl Iterator<Item = (&'a (impl ToString + 'a), &'a Days)>) -> ByName {
    let of_one = |(name, days): (&_, &Days)| {
        let mut months: Vec<&[Daily]> = days.months().collect();
        months.pop();
        (!months.is_empty())
            .then(|| (ToString::to_string(name), Months(months.into_iter().filter_map(written).into_map())))
    };
    all.filter_map(of_one).into_map()
}

/// To three digits, as the file has it.
pub fn as_stored(value: f64) -> f32 {
    number(&spelled(value.min(MOST_PER_SECOND as f64))).unwrap_or(0.0)
}

fn written(month: &[Daily]) -> Option<(Day, String)> {
    let first = month.first()?.day;
    let mut words = Vec::new();
    for daily in month {
        words.resize(daily.day.number().abs_diff(first.number()) as usize, NOT_MEASURED.to_owned());
        words.push(format!("{}/{}", spelled(daily.mean.into()), spelled(daily.peak.into())));
    }
    Some((first, words.join(" ")))
}

fn read(day: Day, word: &str) -> Option<Daily> {
    let (mean, peak) = word.split_once('/')?;
    Some(Daily { day, mean: number(mean)?, peak: number(peak)? }).filter(|daily| daily.mean <= daily.peak)
}

fn spelled(value: f64) -> String {
    let three_digits = |value: f64| {
        let scale = 10_f64.powi((2.0 - value.log10().floor()).clamp(-3.0, 6.0) as i32);
        (value * scale).round() / scale
    };
    match MULTIPLES.into_iter().find(|&(_, size)| value >= size) {
        Some((suffix, size)) => format!("{}{suffix}", three_digits(value / size)),
        None => three_digits(value).to_string(),
    }
}

fn number(text: &str) -> Option<f32> {
    let with_suffix = MULTIPLES.into_iter().find_map(|(suffix, size)| Some((text.strip_suffix(suffix)?, size)));
    let (digits, size) = with_suffix.unwrap_or((text, 1.0));
    let value = digits.parse::<f64>().ok()? * size;
    (0.0..=MOST_PER_SECOND as f64).contains(&value).then_some(value as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_number_is_read_as_it_was_written() {
        let values = [0.0, 0.001_234, 7.0, 999.7, 12_345.0, 1_234_567.0, 9.996e8, 5e12];
        let stored = values.map(as_stored);
        assert_eq!(stored.map(|it| spelled(it.into())), ["0", "0.00123", "7", "1k", "12.3k", "1.23M", "1G", "1000G"]);
        assert_eq!(stored.map(|it| as_stored(it.into())), stored);
    }
}

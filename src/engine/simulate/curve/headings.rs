//! What a column's heading says about its contents.

use crate::vocabulary::cells::{names_a_multiple, words};

const TIME_WORDS: [&str; 7] = ["time", "timestamp", "datetime", "date", "second", "seconds", "t"];
const CLOCK_WORDS: [&str; 5] = ["elapsed", "epoch", "offset", "ts", "unix"];
const MILLISECOND_WORDS: [&str; 9] =
    ["ms", "msec", "millis", "millisecond", "milliseconds", "timems", "timemillis", "timestampms", "timestampmillis"];
const SECOND_WORDS: [&str; 5] = ["s", "sec", "secs", "second", "seconds"];
const RATE_NAMES: [&str; 8] = [
    "recordspersecond",
    "recordspersec",
    "recordssec",
    "recordss",
    "rps",
    "messagespersecond",
    "messagesinpersec",
    "rate",
];
/// A heading with one of these, or its plural, is not in seconds, or not in records a second.
const OTHER_UNITS: [&[&str]; 4] = [
    &["k", "m", "krps", "rpm", "rph"],
    &["byte", "kb", "mb", "gb", "kib", "mib", "kbps", "mbps"],
    &["ns", "nano", "nanosecond", "µs", "μs", "micro", "microsecond"],
    &["min", "minute", "h", "hr", "hour", "hourly", "day", "daily", "wk", "week", "weekly", "month", "monthly", "year"],
];

/// What a heading says of times that are plain numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeUnit {
    /// `time_ms`, `Time (ms)` or `timestampMillis`.
    Milliseconds,
    Seconds,
    Days,
}

impl TimeUnit {
    pub fn of(heading: &str) -> Option<Self> {
        let has = |wanted: &[&str]| words(heading).iter().any(|word| wanted.contains(&word.as_str()));
        if has(&MILLISECOND_WORDS) {
            Some(Self::Milliseconds)
        } else if has(&SECOND_WORDS) {
            Some(Self::Seconds)
        } else {
            has(&["date", "datetime"]).then_some(Self::Days)
        }
    }
}

pub fn names_a_time(heading: &str) -> bool {
    let words = words(heading);
    let Some(first) = words.first() else { return false };
    let is_in_milliseconds = TimeUnit::of(heading) == Some(TimeUnit::Milliseconds);
    TIME_WORDS.contains(&first.as_str()) || (is_in_milliseconds && is_only_a_clock(&words))
}

/// True for `ms` and `elapsed_ms`, and not for `latency_ms`.
fn is_only_a_clock(words: &[String]) -> bool {
    words.iter().all(|word| MILLISECOND_WORDS.contains(&word.as_str()) || CLOCK_WORDS.contains(&word.as_str()))
}

pub fn names_a_rate(heading: &str) -> bool {
    RATE_NAMES.contains(&words(heading).concat().as_str())
}

pub fn names_a_weekday(heading: &str) -> bool {
    matches!(words(heading).concat().as_str(), "day" | "weekday" | "dayofweek")
}

pub fn names_another_unit(heading: &str) -> bool {
    let words = words(heading);
    let is_of_time = names_a_time(heading);
    // Elsewhere, `us` is more likely part of a region's name.
    let is_microseconds = is_of_time && words.last().is_some_and(|word| word == "us");
    let lacks_hours = heading.to_lowercase().split(|c: char| !c.is_alphabetic() && c != ':').any(|it| it == "mm:ss");
    let has_unit = words.iter().chain(&humps(heading)).any(|word| is_another_unit(word));
    is_microseconds || lacks_hours || has_unit || names_a_multiple(heading) || (!is_of_time && has_period(heading))
}

fn is_another_unit(word: &str) -> bool {
    // `ms` is no plural of `m`.
    let singular = word.strip_suffix('s').filter(|singular| singular.len() > 1);
    OTHER_UNITS.iter().any(|units| units.contains(&word) || singular.is_some_and(|it| units.contains(&it)))
}

/// `records/5min`, `records per 10 s` or `records_per_ms`. The `[5m]` of a query is only a window.
fn has_period(heading: &str) -> bool {
    let words = humps(&heading.replace('/', " per "));
    let mut periods = words.split(|word| word == "per").skip(1).map(|after| after.concat());
    periods.any(|period| {
        let unit = period.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = &period[..period.len() - unit.len()];
        let is_many_seconds = SECOND_WORDS.contains(&unit) && !matches!(count, "" | "1");
        is_many_seconds || is_another_unit(unit) || MILLISECOND_WORDS.contains(&unit)
    })
}

/// The words, with `recordsPerMinute` as three.
fn humps(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in heading.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    words(&spaced)
}

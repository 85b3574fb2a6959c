//! What a column's heading says about its contents.

const TIME_WORDS: [&str; 7] = ["time", "timestamp", "datetime", "date", "second", "seconds", "t"];
const CLOCK_WORDS: [&str; 5] = ["elapsed", "epoch", "offset", "ts", "unix"];
const MILLISECOND_WORDS: [&str; 9] =
    ["ms", "msec", "millis", "millisecond", "milliseconds", "timems", "timemillis", "timestampms", "timestampmillis"];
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
/// A heading with one of these is not in seconds, or not in records a second.
const OTHER_UNITS: [&str; 32] = [
    "k",
    "m",
    "thousand",
    "thousands",
    "million",
    "millions",
    "000s",
    "1000s",
    "x1000",
    "hr",
    "week",
    "byte",
    "bytes",
    "kb",
    "mb",
    "gb",
    "kib",
    "mib",
    "min",
    "mins",
    "minute",
    "minutes",
    "h",
    "hour",
    "hours",
    "day",
    "days",
    "micros",
    "microseconds",
    "ns",
    "nanos",
    "nanoseconds",
];

pub fn names_a_time(heading: &str) -> bool {
    let words = words(heading);
    let Some(first) = words.first() else { return false };
    TIME_WORDS.contains(&first.as_str()) || (names_milliseconds(heading) && is_only_a_clock(&words))
}

/// `time_ms`, `Time (ms)` or `timestampMillis`.
pub fn names_milliseconds(heading: &str) -> bool {
    words(heading).iter().any(|word| MILLISECOND_WORDS.contains(&word.as_str()))
}

/// True for `ms` and `elapsed_ms`, and not for `latency_ms`.
fn is_only_a_clock(words: &[String]) -> bool {
    words.iter().all(|word| MILLISECOND_WORDS.contains(&word.as_str()) || CLOCK_WORDS.contains(&word.as_str()))
}

pub fn names_a_rate(heading: &str) -> bool {
    RATE_NAMES.contains(&words(heading).concat().as_str())
}

pub fn names_another_unit(heading: &str) -> bool {
    let words = words(heading);
    // Elsewhere, `us` is more likely part of a region's name.
    let is_microseconds = names_a_time(heading) && words.last().is_some_and(|word| word == "us");
    is_microseconds || words.iter().any(|word| OTHER_UNITS.contains(&word.as_str()))
}

fn words(heading: &str) -> Vec<String> {
    let lowercase = heading.to_lowercase();
    lowercase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

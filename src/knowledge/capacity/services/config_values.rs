//! Whether Kafka takes a value for a topic config. It is read as the brokers read it, in Java.

use super::kafka::{ValidValues, values_of};
use crate::vocabulary::phrases::{grouped, listed};

/// The last minor version of each major one that `message.format.version` names.
const LAST_MINOR_VERSIONS: [(u32, u32); 3] = [(1, 1), (2, 8), (3, 9)];
const VERSIONS_BEFORE_1: [&str; 8] = ["8.0", "8.1", "8.2", "9.0", "10.0", "10.1", "10.2", "11.0"];

pub fn is_valid(value: &str, valid: ValidValues) -> bool {
    let value = trimmed(value);
    match valid {
        ValidValues::Any => true,
        ValidValues::Boolean => value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false"),
        ValidValues::Fraction => is_fraction(value),
        ValidValues::Integer(min, max) => value.parse().is_ok_and(|number| (min..=max).contains(&number)),
        ValidValues::GzipLevel => matches!(value.parse(), Ok(-1 | 1..=9_i32)),
        ValidValues::FormatVersion => is_format_version(value),
        ValidValues::Replicas => value == "*" || value.split(',').map(trimmed).all(is_replica),
        ValidValues::OneOf(words) => words.contains(&value),
        ValidValues::SomeOf(words) => value.is_empty() || value.split(',').all(|word| words.contains(&trimmed(word))),
    }
}

/// Whether a broker could have printed this value. Another version may have other ranges, so those don't count.
pub fn is_printable(key: &str, value: &str) -> bool {
    match values_of(key) {
        None | Some(ValidValues::FormatVersion) => true,
        Some(ValidValues::Integer(..)) => is_valid(value, ValidValues::Integer(i64::MIN, i64::MAX)),
        Some(valid) => is_valid(value, valid),
    }
}

/// To follow "it must be".
pub fn describe(valid: ValidValues) -> String {
    match valid {
        ValidValues::Any => "any text".to_owned(),
        ValidValues::Boolean => "true or false".to_owned(),
        ValidValues::Fraction => "a number from 0 to 1".to_owned(),
        ValidValues::Integer(i64::MIN, _) => "a whole number".to_owned(),
        ValidValues::Integer(min, i64::MAX) => format!("a whole number of at least {min}"),
        ValidValues::Integer(min, max) => format!("a whole number from {} to {}", grouped(min), grouped(max)),
        ValidValues::GzipLevel => "a whole number from 1 to 9, or -1 for the default".to_owned(),
        ValidValues::FormatVersion => "a version of Kafka, such as 2.8 or 3.0-IV1".to_owned(),
        ValidValues::Replicas => "*, or pairs of PARTITION:BROKER with commas between".to_owned(),
        ValidValues::OneOf(words) => listed(words, "or"),
        ValidValues::SomeOf(words) => format!("one or more of {}, with commas between", listed(words, "and")),
    }
}

/// Java leaves a no-break space in place, and then refuses the value.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|character| character <= ' ')
}

/// Java takes a suffix for the type, and NaN is neither below 0 nor above 1.
fn is_fraction(value: &str) -> bool {
    let number = value.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(value);
    matches!(value, "NaN" | "+NaN" | "-NaN") || number.parse().is_ok_and(|number: f64| (0.0..=1.0).contains(&number))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// An empty item counts as none.
fn is_replica(item: &str) -> bool {
    item.is_empty() || item.split_once(':').is_some_and(|(partition, broker)| is_digits(partition) && is_digits(broker))
}

/// Kafka ignores the numbers that follow those of the release.
fn is_format_version(value: &str) -> bool {
    let release = match value.split_once("-IV") {
        Some((release, revision)) if is_digits(revision) => release,
        _ => value,
    };
    match release.split('.').collect::<Vec<_>>()[..] {
        ["0", minor, patch, ..] => VERSIONS_BEFORE_1.contains(&format!("{minor}.{patch}").as_str()),
        [major, minor, ..] => LAST_MINOR_VERSIONS
            .iter()
            .any(|&(known, last)| major.parse() == Ok(known) && minor.parse().is_ok_and(|minor: u32| minor <= last)),
        _ => false,
    }
}

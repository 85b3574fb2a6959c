//! What the JSON of every source has in common.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::input::usage::series::{Export, Flaw};
use crate::vocabulary::json;
use crate::vocabulary::phrases::quoted;

/// Splits `text` at the first line that opens an object.
pub fn split_at_first_object(text: &str) -> Option<(&str, &str)> {
    let before: usize =
        text.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with('{')).map(str::len).sum();
    if before == text.len() { None } else { Some(text.split_at(before)) }
}

/// A file may hold several answers, one after another, and the headers of HTTP before them.
pub fn answers<'a, T: Deserialize<'a>>(text: &'a str, what: &str, export: &mut Export) -> Result<Vec<T>, String> {
    let (before, json) = split_at_first_object(text).ok_or("is not JSON")?;
    if !before.trim().is_empty() && !before.starts_with("HTTP/") {
        export.flag(Flaw::AboveTheData, "");
    }
    let answers: Result<Vec<T>, _> = serde_json::Deserializer::from_str(json).into_iter().collect();
    answers.map_err(|error| json::fault(json, &error, what))
}

/// A number, with or without quotes. It may be NaN or infinite.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

/// Seconds since 1970, written as those or in RFC 3339.
#[derive(Clone, Copy)]
pub struct Time(pub f64);

fn unquoted<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'de str, D::Error> {
    Ok(<&RawValue>::deserialize(deserializer)?.get().trim_matches('"'))
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = unquoted(deserializer)?;
        text.parse().map(Self).map_err(|_| D::Error::custom(format!("{} is not a number", quoted(text))))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = unquoted(deserializer)?;
        if let Ok(seconds) = text.parse() {
            return Ok(Self(seconds));
        }
        match text.parse::<jiff::Timestamp>() {
            Ok(time) => Ok(Self(time.as_millisecond() as f64 / 1e3)),
            Err(_) => Err(D::Error::custom(format!("{} is not a time", quoted(text)))),
        }
    }
}

//! Times as spreadsheets and monitoring tools write them. Each format gives seconds, from a zero of its own.

use std::ops::Range;

use jiff::civil::{Date, DateTime, Time};
use jiff::{Timestamp, tz::Offset};

use super::column::{Cell, Format, first_disagreement, read_in_each_format};
use super::headings::TimeUnit;
use crate::vocabulary::cells::{FileError, with_decimal_comma, with_decimal_point};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::limits;
use crate::vocabulary::phrases::joined;
use crate::vocabulary::units::Day;

const FORMATS: [Format; 7] =
    [plain_seconds, timestamp, year_first_or_dotted, month_first, day_first, with_month_name, time_of_day];
/// Numbers since 1970 are in milliseconds from 2001 on.
const LEAST_EPOCH_MILLISECONDS: f64 = 1e12;
/// As seconds, a greater number would be past the year 2286.
const MOST_EPOCH_SECONDS: f64 = 1e10;
/// The years 2000 to 2099, in the days since 1900 that spreadsheets count.
const SPREADSHEET_DAYS: Range<f64> = 36_526.0..73_051.0;
const NAME_THE_UNIT: &str = "name the column `seconds`, or write timestamps such as 2026-03-01 09:00:00";
const HELP: &str = "write seconds, or timestamps such as 2026-03-01 09:00:00, in one way throughout";

pub fn is_time(text: &str) -> bool {
    FORMATS.iter().any(|format| format(text).is_some()) || without_marks(text).is_some()
}

/// Each cell's seconds since the earliest, which is the first or the last.
pub fn read(column: &[Cell], unit: Option<TimeUnit>) -> Result<Vec<u64>, FileError> {
    if unit == Some(TimeUnit::Milliseconds) {
        return read_milliseconds(column);
    }
    // As numbers, these would fit too.
    if let Ok(readings) = read_in_each_format(column, &[without_marks]) {
        return seconds_from_start(column, &readings[0]);
    }
    let as_days = read_as_spreadsheet_days(column).filter(|_| unit != Some(TimeUnit::Seconds));
    match (as_days, read_in_any_format(column)) {
        (Some(_), Ok(_)) if unit.is_none() => {
            Err(column[0].error("could be seconds or a spreadsheet's day", NAME_THE_UNIT))
        }
        (Some(seconds), _) => Ok(seconds),
        (None, _) if unit != Some(TimeUnit::Seconds) && are_times_without_colons(column) => {
            Err(column[0].error("could be seconds or a time of day", NAME_THE_UNIT))
        }
        (None, read) => read,
    }
}

fn read_in_any_format(column: &[Cell]) -> Result<Vec<u64>, FileError> {
    let readings = read_in_each_format(column, &FORMATS)
        .map_err(|cell| cell.error("is not a time, or is written unlike the others", HELP))?;
    let mut valid = Vec::new();
    let mut errors = Vec::new();
    for times in readings {
        match seconds_from_start(column, &times) {
            Ok(seconds) => valid.push(seconds),
            Err(error) => errors.push(error),
        }
    }
    if valid.is_empty() {
        return Err(errors.swap_remove(0));
    }
    if let Some(position) = first_disagreement(&valid) {
        return Err(column[position].error("could have the day or the month first", HELP));
    }
    Ok(valid.swap_remove(0))
}

/// `0830`, `083000` or `08.30`, where a leading zero shows that they are no plain numbers.
fn are_times_without_colons(column: &[Cell]) -> bool {
    let is_clock = |text: &str| ["%H%M", "%H%M%S", "%H.%M"].iter().any(|it| Time::strptime(it, text).is_ok());
    column.iter().all(|cell| cell.text.len() >= 4 && is_clock(&cell.text))
        && column.iter().any(|cell| cell.text.starts_with('0') && !cell.text.starts_with("0."))
}

pub fn is_time_of_day(text: &str) -> bool {
    time_of_day(text).is_some()
}

fn read_milliseconds(column: &[Cell]) -> Result<Vec<u64>, FileError> {
    let formats: [Format; 2] =
        [|text| milliseconds(text, with_decimal_point), |text| milliseconds(text, with_decimal_comma)];
    let readings = read_in_each_format(column, &formats)
        .map_err(|cell| cell.error("is not a number of milliseconds", "write plain numbers, such as 60000"))?;
    if let Some(position) = first_disagreement(&readings) {
        return Err(column[position].error("could be thousands or a fraction", "write plain numbers, such as 60000"));
    }
    seconds_from_start(column, &readings[0])
}

fn milliseconds(text: &str, number: Format) -> Option<f64> {
    let count = number(text.trim_end_matches("ms").trim_end()).filter(|count| count.abs() < 1e15)?;
    Some(count / 1e3)
}

fn read_as_spreadsheet_days(column: &[Cell]) -> Option<Vec<u64>> {
    let readings = read_in_each_format(column, &[spreadsheet_days]).ok()?;
    seconds_from_start(column, readings.first()?).ok()
}

/// Fails unless the times are in order, oldest or newest first, and short enough to replay.
fn seconds_from_start(column: &[Cell], times: &[f64]) -> Result<Vec<u64>, FileError> {
    let start = times.iter().copied().fold(f64::INFINITY, f64::min);
    let seconds: Vec<u64> = times.iter().map(|time| (time - start).round() as u64).collect();
    // Two rows are too few to tell newest first from times of day that cross midnight.
    let is_newest_first = seconds.len() > 2 && seconds.is_sorted_by(|a, b| a > b);
    for (pair, cell) in seconds.windows(2).zip(&column[1..]) {
        let previous = pair[0];
        let current = pair[1];
        if current == previous {
            let help = "keep one row for each time; UTC has no repeated hour";
            return Err(cell.error("is the same second as the row before", help));
        }
        if current < previous && !is_newest_first {
            return Err(cell.error("is out of order", "sort the rows by time; past midnight, they need dates"));
        }
        if previous.max(current) > limits::REPLAY_DAYS * Day::WHOLE_SECONDS {
            let problem = format!("makes the replay longer than {} days", limits::REPLAY_DAYS);
            return Err(cell.error(&problem, "replay a shorter time").with_code(Code::LimitExceeded));
        }
    }
    Ok(seconds)
}

/// `600`, `600s`, or seconds or milliseconds since 1970.
fn plain_seconds(text: &str) -> Option<f64> {
    let count = text.trim_end_matches('s').parse().ok().filter(|count: &f64| count.abs() < 1e15)?;
    if count >= LEAST_EPOCH_MILLISECONDS { Some(count / 1e3) } else { (count < MOST_EPOCH_SECONDS).then_some(count) }
}

/// `20260301090000`, `202603010900`, `2026030109` or `20260301`.
fn without_marks(text: &str) -> Option<f64> {
    let is_compact = [8, 10, 12, 14].contains(&text.len()) && text.starts_with("20");
    let time = DateTime::strptime("%Y%m%d%H%M%S", format!("{text:0<14}")).ok().filter(|_| is_compact)?;
    Offset::UTC.to_timestamp(time).ok().map(epoch_seconds)
}

/// `2026-03-01T09:00:00+01:00` or `2026-03-01 09:00:00 UTC`.
fn timestamp(text: &str) -> Option<f64> {
    text.replace(" UTC", "Z").parse().ok().map(epoch_seconds)
}

fn year_first_or_dotted(text: &str) -> Option<f64> {
    date_and_time(text, &["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"])
}

fn month_first(text: &str) -> Option<f64> {
    date_and_time(text, &["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"])
}

fn day_first(text: &str) -> Option<f64> {
    date_and_time(text, &["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"])
}

/// `27 Nov 2026 08:30`, `27-Nov-2026` or `November 27, 2026 8:30 AM`.
fn with_month_name(text: &str) -> Option<f64> {
    let mut parts = text.split([' ', ',', '-']).filter(|part| !part.is_empty());
    let date = joined(parts.by_ref().take(3), "-");
    let time = joined(parts, " ");
    date_and_time(format!("{date} {time}").trim_end(), &["%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y"])
}

fn time_of_day(text: &str) -> Option<f64> {
    Some(clock_time(text)?.duration_since(Time::midnight()).as_secs_f64())
}

/// What a spreadsheet saves for a date when the cell has lost its format.
fn spreadsheet_days(text: &str) -> Option<f64> {
    let days: f64 = text.parse().ok()?;
    SPREADSHEET_DAYS.contains(&days).then_some(days * Day::SECONDS)
}

/// A date in one of `date_formats`, and perhaps a time after it. It is taken to be in UTC.
fn date_and_time(text: &str, date_formats: &[&str]) -> Option<f64> {
    let (date, time) = match text.split_once([' ', 'T']) {
        Some((date, time)) => (date, clock_time(time.trim())?),
        None => (text, Time::midnight()),
    };
    let date = date_formats.iter().find_map(|format| Date::strptime(format, date.trim_end_matches(',')).ok())?;
    Offset::UTC.to_timestamp(DateTime::from_parts(date, time)).ok().map(epoch_seconds)
}

fn clock_time(text: &str) -> Option<Time> {
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"].iter().find_map(|format| Time::strptime(format, text).ok())
}

fn epoch_seconds(timestamp: Timestamp) -> f64 {
    timestamp.as_millisecond() as f64 / 1e3
}

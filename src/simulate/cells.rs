//! Times and numbers as spreadsheets write them.
//!
//! A column is read in each way that it might be meant. It is ambiguous if two ways fit every row and disagree.

use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, tz::Offset};

use crate::diagnostic::Code;
use crate::limits;
use crate::words::{joined, quoted};

/// Cells, each with the number of its row.
pub type Column = Vec<(usize, String)>;

pub struct Fault {
    pub row: Option<usize>,
    pub code: Code,
    pub problem: String,
    pub help: String,
}

impl Fault {
    pub fn at(row: usize, problem: String, help: impl Into<String>) -> Self {
        Self { row: Some(row), code: Code::InvalidInput, problem, help: help.into() }
    }

    pub fn whole(problem: &str, help: &str) -> Self {
        Self { row: None, ..Self::at(0, problem.into(), help) }
    }

    fn of_cell((row, cell): &(usize, String), problem: &str, help: &str) -> Self {
        Self::at(*row, format!("{} {problem}", quoted(cell)), help)
    }
}

type Reading = fn(&str) -> Option<f64>;

const NUMBERS: [Reading; 2] = [|cell| number(cell, '.', ','), |cell| number(cell, ',', '.')];
const TIMES: [Reading; 7] = [
    counted_seconds,
    |cell| Some(cell.replace(" UTC", "Z").parse::<Timestamp>().ok()?.as_millisecond() as f64 / 1e3),
    |cell| dated(cell, &["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"]),
    |cell| dated(cell, &["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"]),
    |cell| dated(cell, &["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"]),
    with_month_name,
    |cell| Some(clock(cell)?.duration_since(Time::midnight()).as_secs_f64()),
];
/// No replay lasts so many seconds, and no date is so late in them.
const EPOCH_MILLISECONDS: f64 = 1e11;
const MOST_RECORDS_A_SECOND: f64 = 1e10;

pub fn is_time(cell: &str) -> bool {
    TIMES.iter().any(|reading| reading(cell).is_some())
}

pub fn is_number(cell: &str) -> bool {
    NUMBERS.iter().any(|reading| reading(cell).is_some())
}

fn number(cell: &str, point: char, group: char) -> Option<f64> {
    let (whole, fraction) = cell.split_once(point).map_or((cell, None), |(whole, fraction)| (whole, Some(fraction)));
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    if groups.len() > 1 && !(leads && groups[1..].iter().all(|group| group.len() == 3)) {
        return None;
    }
    let plain = groups.concat() + &fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default();
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

fn counted_seconds(cell: &str) -> Option<f64> {
    let count = cell.trim_end_matches('s').parse().ok().filter(|count: &f64| count.abs() < 1e15)?;
    Some(if count > EPOCH_MILLISECONDS { count / 1e3 } else { count })
}

fn clock(text: &str) -> Option<Time> {
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"].iter().find_map(|format| Time::strptime(format, text).ok())
}

fn dated(cell: &str, formats: &[&str]) -> Option<f64> {
    let (date, time) = cell
        .split_once([' ', 'T'])
        .map_or(Some((cell, Time::midnight())), |(date, time)| Some((date, clock(time.trim())?)))?;
    let date =
        formats.iter().find_map(|format| jiff::civil::Date::strptime(format, date.trim_end_matches(',')).ok())?;
    Some(Offset::UTC.to_timestamp(DateTime::from_parts(date, time)).ok()?.as_millisecond() as f64 / 1e3)
}

/// `27 Nov 2026 08:30`, `27-Nov-2026` or `November 27, 2026 8:30 AM`.
fn with_month_name(cell: &str) -> Option<f64> {
    let mut parts = cell.split([' ', ',', '-']).filter(|part| !part.is_empty());
    let date = joined(parts.by_ref().take(3), "-");
    dated(format!("{date} {}", joined(parts, " ")).trim_end(), &["%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y"])
}

/// A date in a cell that has lost its format: days since 1900, in this century.
fn spreadsheet_days(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|days| (36_526.0..73_051.0).contains(days)).map(|days: f64| days * 86_400.0)
}

/// The column in each way that fits it; if none does, the cell at which the last one failed.
fn readings<'a>(column: &'a Column, ways: &[Reading]) -> Result<Vec<Vec<f64>>, &'a (usize, String)> {
    let attempts: Vec<Vec<f64>> =
        ways.iter().map(|way| column.iter().map_while(|(_, cell)| way(cell)).collect()).collect();
    match column.get(attempts.iter().map(Vec::len).max().unwrap_or(0)) {
        Some(cell) => Err(cell),
        None => Ok(attempts.into_iter().filter(|values| values.len() == column.len()).collect()),
    }
}

fn first_disagreement<T: PartialEq>(readings: &[Vec<T>]) -> Option<usize> {
    readings[1..].iter().find_map(|other| other.iter().zip(&readings[0]).position(|(a, b)| a != b))
}

pub fn rates(column: &Column, separator: u8) -> Result<Vec<f64>, Fault> {
    let help = "write records a second as a plain number, such as 40000 or 0.5";
    let mut readings = readings(column, &NUMBERS).map_err(|cell| match cell.1.as_str() {
        "" => Fault::at(
            cell.0,
            "the rate is missing".into(),
            "write 0 for no traffic, or remove the row to keep the rate before it",
        ),
        _ => Fault::of_cell(cell, "is not a number, or is written unlike the others", help),
    })?;
    // Where a comma separates cells, a point marks decimals.
    if let Some(at) = first_disagreement(&readings)
        .filter(|&at| separator == b';' || (separator != b',' && column[at].1.contains(',')))
    {
        return Err(Fault::of_cell(&column[at], "could be thousands or a fraction", help));
    }
    let rates = readings.swap_remove(0);
    match rates.iter().position(|rate| !(0.0..=MOST_RECORDS_A_SECOND).contains(rate)) {
        Some(at) => Err(Fault::of_cell(&column[at], "is not a rate from 0 to 10,000,000,000", help)),
        None => Ok(rates),
    }
}

/// From the earliest row, which is the first or the last.
pub fn seconds(column: &Column) -> Result<Vec<u64>, Fault> {
    let help = "write seconds, or timestamps such as 2026-03-01 09:00:00, in one way throughout";
    let (mut sound, mut faults) = (Vec::new(), Vec::new());
    let unreadable = |cell| Fault::of_cell(cell, "is not a time, or is written unlike the others", help);
    for times in readings(column, &TIMES).map_err(unreadable)? {
        match in_order(column, &times) {
            Ok(seconds) => sound.push(seconds),
            Err(fault) => faults.push(fault),
        }
    }
    if sound.is_empty() {
        // Only now, since any such number could also be seconds.
        let as_days = readings(column, &[spreadsheet_days]).ok().and_then(|days| in_order(column, days.first()?).ok());
        return as_days.ok_or_else(|| faults.swap_remove(0));
    }
    match first_disagreement(&sound) {
        Some(at) => Err(Fault::of_cell(&column[at], "could have the day or the month first", help)),
        None => Ok(sound.swap_remove(0)),
    }
}

fn in_order(column: &Column, times: &[f64]) -> Result<Vec<u64>, Fault> {
    let start = times.iter().copied().fold(f64::INFINITY, f64::min);
    let seconds: Vec<u64> = times.iter().map(|time| (time - start).round() as u64).collect();
    // Two rows could as well cross midnight.
    let newest_first = seconds.len() > 2 && seconds.is_sorted_by(|a, b| a > b);
    for (pair, cell) in seconds.windows(2).zip(&column[1..]) {
        if pair[0] == pair[1] {
            return Err(Fault::of_cell(
                cell,
                "is the same second as the row before",
                "keep one row for each time; UTC has no repeated hour",
            ));
        }
        if pair[0] > pair[1] && !newest_first {
            return Err(Fault::of_cell(
                cell,
                "is out of order",
                "sort the rows by time; past midnight, they need dates",
            ));
        }
        if pair[0].max(pair[1]) > limits::REPLAY_DAYS * 86_400 {
            let problem = format!("makes the replay longer than {} days", limits::REPLAY_DAYS);
            return Err(Fault { code: Code::LimitExceeded, ..Fault::of_cell(cell, &problem, "replay a shorter time") });
        }
    }
    Ok(seconds)
}

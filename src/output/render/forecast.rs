//! When limits are reached, in words.

use super::document::{Cell, Fragment, Line, Node, Section, Table, Tone};
use super::figures::first_few;
use crate::engine::plan::LimitShift;
use crate::engine::report::{Forecast, Headroom};
use crate::knowledge::capacity::forecast::DaysAhead;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, examples};
use crate::vocabulary::units::Day;

const MOST_SHIFTS: usize = 10;

/// The soonest come first. It is empty if nothing has a forecast.
pub(super) fn section(headroom: &[Headroom], most: usize) -> Section<'static> {
    let forecasts: Vec<_> = headroom.iter().filter_map(|entry| Some((entry, entry.forecast.as_ref()?))).collect();
    let Some(&(_, any)) = forecasts.first() else { return Section::default() };
    let mut ending: Vec<_> = forecasts.iter().filter_map(|&(entry, it)| Some((entry.days_left?, entry, it))).collect();
    ending.order_by_key(|&(days, ..)| days);
    let lines: Vec<Line> = ending.into_iter().map(|(days, entry, forecast)| line(entry, forecast, days)).collect();
    let title = match any.from {
        Some(from) => format!("Forecast from {}", date(from, None)),
        None => "Forecast".to_owned(),
    };
    if lines.is_empty() {
        return Section::titled(&title, Node::paragraph("Nothing that has a history is growing towards a limit."));
    }
    let (lines, rest) = first_few(lines, most);
    Section::titled(&title, Node::Table(Table::list(lines).with_rest(rest)))
}

/// For a plan.
pub(super) fn shifts(shifts: &[LimitShift], verbose: bool) -> Section<'static> {
    let line = |shift: &LimitShift| {
        let LimitShift { address, detail, days_left } = shift;
        let words = match (days_left.before, days_left.after) {
            (None, Some(after)) => format!(": {detail} {}, where no limit was in sight", in_days(after)),
            (Some(before), Some(after)) if after < before => {
                format!(": {detail} {}, where it had ~{}", in_days(after), counted(before, "day"))
            }
            (before, after) => {
                let then = after.map_or("is out of sight".to_owned(), |days| format!("comes {}", in_days(days)));
                format!(": without it, {detail} {}; with it, the first limit {then}", in_days(before.unwrap_or(0)))
            }
        };
        let tone = if shift.is_nearer() { Tone::Warning } else { Tone::Good };
        vec![tone.of(Cell::name(address).then(Fragment::Words(words)))]
    };
    let (lines, rest) = first_few(shifts.iter().map(line), if verbose { usize::MAX } else { MOST_SHIFTS });
    let table = Node::Table(Table::list(lines).with_rest(rest));
    Section { is_estimated: true, ..Section::titled("Limits that this change moves", table) }
}

/// Why `--fail-within` fails. `None` if it doesn't.
pub fn alarm(headroom: &[Headroom], DaysAhead(within): DaysAhead) -> Option<String> {
    let near = headroom.iter().filter(|entry| entry.days_left.is_some_and(|days| days <= within));
    let names = examples(near.map(|entry| &entry.address), 5);
    (!names.is_empty()).then(|| format!("A limit is passed, or is reached within {}: {names}.", counted(within, "day")))
}

pub(super) fn urgency(days_left: u32) -> Tone {
    match days_left {
        0 => Tone::Danger,
        1..=LimitShift::NEAR_DAYS => Tone::Warning,
        _ => Tone::Plain,
    }
}

fn line(entry: &Headroom, forecast: &Forecast, days: u32) -> Line {
    let words = format!(": {} {}", forecast.detail, when(forecast, days));
    vec![urgency(days).of(Cell::name(&entry.address).then(Fragment::Words(words)))]
}

/// `around 12 March (2 to 27 March)`.
pub fn when(forecast: &Forecast, days: u32) -> String {
    let Some(from) = forecast.from.filter(|_| days > 0) else { return in_days(days) };
    let day = |days: u32| from.plus(days as i32);
    let earliest = day(forecast.least_days_left.unwrap_or(days));
    // If one date needs its year, a date without one would seem to be of that year too.
    let is_all_this_year = day(forecast.most_days_left.unwrap_or(days)).date().year() == from.date().year();
    let date = |day| date(day, is_all_this_year.then_some(from));
    let range = match forecast.most_days_left.map(day) {
        Some(latest) if latest == earliest => String::new(),
        Some(latest) if latest < earliest.first_of_next_month() => {
            format!(" ({} to {})", earliest.date().day(), date(latest))
        }
        Some(latest) => format!(" ({} to {})", date(earliest), date(latest)),
        None => format!(" (from {} on, or never)", date(earliest)),
    };
    format!("around {}{range}", date(day(days)))
}

pub fn in_days(days: u32) -> String {
    if days == 0 { "already".to_owned() } else { format!("in ~{}", counted(days, "day")) }
}

/// The year is left out if it is that of `today`.
pub(super) fn date(day: Day, today: Option<Day>) -> String {
    let is_this_year = today.is_some_and(|today| today.date().year() == day.date().year());
    day.date().strftime(if is_this_year { "%-d %B" } else { "%-d %B %Y" }).to_string()
}

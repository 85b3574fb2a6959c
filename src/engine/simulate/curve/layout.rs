//! Which columns of a traffic file have the times and the rates. A table of two columns needs no headings.

use super::column::Cell;
use super::headings::{names_a_rate, names_a_time, names_a_weekday, names_another_unit};
use super::rates::is_number;
use super::times::{is_time, is_time_of_day};
use crate::vocabulary::cells::{FileError, Row, Table};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::limits;
use crate::vocabulary::phrases::{examples, grouped, quoted};

const HELP: &str =
    "write the columns `time` and `records_per_second`; each row holds until the next, and the last ends the replay";

pub struct Layout {
    pub table: Table,
    time_column: usize,
    rate_column: usize,
}

/// At least two cells of each.
pub struct Columns {
    pub times: Vec<Cell>,
    pub rates: Vec<Cell>,
}

impl Layout {
    pub fn find(text: &str) -> Result<Self, FileError> {
        let table = Table::find(text, are_headings, |cells, _| bare_columns(cells).is_some())
            .ok_or_else(|| FileError::in_file("there is no table of times and rates", HELP))?;
        let [time_column, rate_column] = match bare_columns(&table.top.cells) {
            Some(columns) => columns,
            None => named_columns(&table.top)?,
        };
        if !table.has_headings
            && let Some(above) = table.rows_above(text).last()
        {
            check_title(&above, time_column)?;
        }
        let is_data = |row: &Row| is_time(row.cell(time_column)) && is_number(row.cell(rate_column));
        if let Some(row) = table.rows_above(text).find(is_data) {
            return Err(row.error("it has a time and a rate, and is above the headings", "put the headings first"));
        }
        Ok(Self { table, time_column, rate_column })
    }

    pub fn time_heading(&self) -> Option<&str> {
        self.table.headings().get(self.time_column).map(String::as_str)
    }

    pub fn rate_heading(&self) -> Option<&str> {
        self.table.headings().get(self.rate_column).map(String::as_str)
    }

    pub fn read_columns(&self, text: &str) -> Result<Columns, FileError> {
        let width = self.table.headings().len().max(self.time_column + 1).max(self.rate_column + 1);
        let weekdays = self.table.headings().iter().position(|heading| names_a_weekday(heading));
        let mut first_day = None;
        let mut times = Vec::new();
        let mut rates = Vec::new();
        for row in self.table.rows(text) {
            row.check_width(width, &[self.rate_column], "write numbers without thousands separators")?;
            if let Some(day) = weekdays.map(|column| row.cell(column))
                && first_day.get_or_insert_with(|| day.to_owned()) != day
                && is_time_of_day(row.cell(self.time_column))
            {
                return Err(
                    row.error("its day is in another column than its time", "write both in one, as 2026-03-01 09:00")
                );
            }
            if times.len() == limits::REPLAY_ROWS {
                let problem = format!("a replay takes at most {} rows", grouped(limits::REPLAY_ROWS));
                return Err(row.error(problem, "export it with a longer period").with_code(Code::LimitExceeded));
            }
            times.push(Cell { row: row.number, text: row.cell(self.time_column).to_owned() });
            rates.push(Cell { row: row.number, text: row.cell(self.rate_column).to_owned() });
        }
        if times.len() < 2 {
            return Err(FileError::in_file("a replay needs two rows at least", HELP));
        }
        Ok(Columns { times, rates })
    }
}

/// The row above a table without headings is skipped as a title. This fails if it is really a broken row of data, or
/// headings in the wrong units.
fn check_title(row: &Row, time_column: usize) -> Result<(), FileError> {
    if is_time(row.cell(time_column)) {
        return Err(row.error("it has a time, and no rate that can be read", HELP));
    }
    if !row.cell(1).is_empty() && row.cells.iter().any(|cell| names_another_unit(cell)) {
        return Err(row.error("its headings name another unit than seconds and records a second", HELP));
    }
    Ok(())
}

fn filled_columns(cells: &[String]) -> impl Iterator<Item = usize> {
    (0..cells.len()).filter(|&column| !cells[column].is_empty())
}

/// Where a row has its time and its number, if it has nothing else.
fn bare_columns(cells: &[String]) -> Option<[usize; 2]> {
    let [time, rate] = filled_columns(cells).collect::<Vec<_>>().try_into().ok()?;
    (is_time(&cells[time]) && is_number(&cells[rate])).then_some([time, rate])
}

/// The columns whose headings name a time, and the rest that have a heading.
fn times_and_others(headings: &[String]) -> (Vec<usize>, Vec<usize>) {
    filled_columns(headings).partition(|&column| names_a_time(&headings[column]))
}

/// A line such as `Date,2026-03-01` is a title.
fn are_headings(cells: &[String]) -> bool {
    let (times, others) = times_and_others(cells);
    !times.is_empty() && !others.is_empty() && !others.iter().any(|&column| is_time(&cells[column]))
}

fn named_columns(headings: &Row) -> Result<[usize; 2], FileError> {
    let (times, others) = times_and_others(&headings.cells);
    let named_rates: Vec<usize> =
        others.iter().copied().filter(|&column| names_a_rate(headings.cell(column))).collect();
    let rates = if named_rates.is_empty() { others } else { named_rates };
    Ok([
        only_column(headings, &times, "seconds or timestamps", "time")?,
        only_column(headings, &rates, "records a second", "records_per_second")?,
    ])
}

/// Fails unless there is exactly one candidate, and it is in the right unit.
fn only_column(headings: &Row, candidates: &[usize], unit: &str, best_heading: &str) -> Result<usize, FileError> {
    let [column] = *candidates else {
        let names = examples(candidates.iter().map(|&column| quoted(headings.cell(column))), 5);
        let problem = format!("any of {names} could hold the {unit}");
        return Err(headings.error(problem, format!("keep one such column, named `{best_heading}`")));
    };
    if names_another_unit(headings.cell(column)) {
        let problem = format!("the column {} is not in {unit}", quoted(headings.cell(column)));
        return Err(headings.error(problem, format!("convert it, and name it `{best_heading}`")));
    }
    Ok(column)
}

//! Finds the table in a traffic file: its separator, its first row, and its columns of times and rates.
//!
//! Exports often have titles above the table, and some of those look like headings. So the headings are the last row
//! that looks like them, above the first row that looks like data. A table of two columns needs no headings.

use super::column::Cell;
use super::error::FileError;
use super::headings::{names_a_rate, names_a_time, names_another_unit};
use super::rates::is_number;
use super::times::is_time;
use crate::vocabulary::cells::{MAX_TITLE_ROWS, SEPARATORS, content_lines, split};
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::limits;
use crate::vocabulary::phrases::{examples, grouped, quoted};

const HELP: &str =
    "write the columns `time` and `records_per_second`; each row holds until the next, and the last ends the replay";

pub struct Table {
    pub separator: u8,
    /// Empty if there is no row of headings.
    headings: Vec<String>,
    first_data_row: usize,
    time_column: usize,
    rate_column: usize,
}

/// At least two cells of each.
pub struct Columns {
    pub times: Vec<Cell>,
    pub rates: Vec<Cell>,
}

/// What a line looks like, with the table that would start there.
enum LineKind {
    /// A time and a number, and nothing else.
    Data(Table),
    /// An error here counts only if no later line turns out to be the headings.
    Headings(Result<Table, FileError>),
    Other,
}

impl Table {
    pub fn find(text: &str) -> Result<Self, FileError> {
        let mut with_headings = None;
        for (row, line) in content_lines(text).take(MAX_TITLE_ROWS) {
            match classify(row, line) {
                LineKind::Data(_) if with_headings.is_some() => break,
                LineKind::Data(table) => {
                    table.check_row_above(text)?;
                    return Ok(table);
                }
                LineKind::Headings(table) => with_headings = Some(table),
                LineKind::Other => {}
            }
        }
        match with_headings {
            Some(table) => table,
            None => Err(FileError::in_file("there is no table of times and rates", HELP)),
        }
    }

    pub fn time_heading(&self) -> Option<&str> {
        self.headings.get(self.time_column).map(String::as_str)
    }

    pub fn rate_heading(&self) -> Option<&str> {
        self.headings.get(self.rate_column).map(String::as_str)
    }

    pub fn read_columns(&self, text: &str) -> Result<Columns, FileError> {
        let width = self.headings.len().max(self.time_column + 1).max(self.rate_column + 1);
        let mut times = Vec::new();
        let mut rates = Vec::new();
        for (row, line) in content_lines(text).skip_while(|&(row, _)| row < self.first_data_row) {
            let mut cells = split(line, self.separator);
            if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let help = "write numbers without thousands separators";
                return Err(FileError::in_row(row, "it has more cells than the table has columns", help));
            }
            if times.len() == limits::REPLAY_ROWS {
                let problem = format!("a replay takes at most {} rows", grouped(limits::REPLAY_ROWS));
                let error = FileError::in_row(row, problem, "export it with a longer period");
                return Err(error.with_code(Code::LimitExceeded));
            }
            times.push(Cell { row, text: take_cell(&mut cells, self.time_column) });
            rates.push(Cell { row, text: take_cell(&mut cells, self.rate_column) });
        }
        if times.len() < 2 {
            return Err(FileError::in_file("a replay needs two rows at least", HELP));
        }
        Ok(Columns { times, rates })
    }

    /// The row above a table without headings is skipped as a title. This fails if it is really a broken row of data,
    /// or headings in the wrong units.
    fn check_row_above(&self, text: &str) -> Result<(), FileError> {
        let above = content_lines(text).take_while(|&(row, _)| row < self.first_data_row).last();
        let Some((row, line)) = above else { return Ok(()) };
        let cells = split(line, self.separator);
        if cells.get(self.time_column).is_some_and(|cell| is_time(cell)) {
            return Err(FileError::in_row(row, "it has a time, and no rate that can be read", HELP));
        }
        let has_second_cell = cells.get(1).is_some_and(|cell| !cell.is_empty());
        if has_second_cell && cells.iter().any(|cell| names_another_unit(cell)) {
            let problem = "its headings name another unit than seconds and records a second";
            return Err(FileError::in_row(row, problem, HELP));
        }
        Ok(())
    }
}

fn classify(row: usize, line: &str) -> LineKind {
    for separator in SEPARATORS {
        let cells = split(line, separator);
        let filled: Vec<usize> = (0..cells.len()).filter(|&column| !cells[column].is_empty()).collect();
        if let [time_column, rate_column] = filled[..]
            && is_time(&cells[time_column])
            && is_number(&cells[rate_column])
        {
            let table = Table { separator, headings: Vec::new(), first_data_row: row, time_column, rate_column };
            return LineKind::Data(table);
        }
        let (times, others): (Vec<usize>, Vec<usize>) =
            filled.into_iter().partition(|&column| names_a_time(&cells[column]));
        if times.is_empty() || others.is_empty() {
            continue;
        }
        // A line such as `Date,2026-03-01` is a title.
        let holds_a_time = others.iter().any(|&column| is_time(&cells[column]));
        if !holds_a_time {
            return LineKind::Headings(table_with_headings(row, separator, cells, &times, &others));
        }
    }
    LineKind::Other
}

/// `times` are the columns whose headings name a time, and `others` are the rest that have a heading.
fn table_with_headings(
    row: usize,
    separator: u8,
    headings: Vec<String>,
    times: &[usize],
    others: &[usize],
) -> Result<Table, FileError> {
    let named_rates: Vec<usize> = others.iter().copied().filter(|&column| names_a_rate(&headings[column])).collect();
    let rates = if named_rates.is_empty() { others } else { &named_rates };
    let time_column = only_column(row, &headings, times, "seconds or timestamps", "time")?;
    let rate_column = only_column(row, &headings, rates, "records a second", "records_per_second")?;
    Ok(Table { separator, headings, first_data_row: row + 1, time_column, rate_column })
}

/// Fails unless there is exactly one candidate, and it is in the right unit.
fn only_column(
    row: usize,
    headings: &[String],
    candidates: &[usize],
    unit: &str,
    best_heading: &str,
) -> Result<usize, FileError> {
    let [column] = *candidates else {
        let names = examples(candidates.iter().map(|&column| quoted(&headings[column])), 5);
        let problem = format!("any of {names} could hold the {unit}");
        return Err(FileError::in_row(row, problem, format!("keep one such column, named `{best_heading}`")));
    };
    if names_another_unit(&headings[column]) {
        let problem = format!("the column {} is not in {unit}", quoted(&headings[column]));
        return Err(FileError::in_row(row, problem, format!("convert it, and name it `{best_heading}`")));
    }
    Ok(column)
}

/// Empty if the row is too short to have the column.
fn take_cell(cells: &mut [String], column: usize) -> String {
    cells.get_mut(column).map(std::mem::take).unwrap_or_default()
}

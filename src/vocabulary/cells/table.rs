//! Finds where a table starts, and which separator it has.
//!
//! Exports often have titles above the table, and some of those look like headings. So the headings are the last row
//! that looks like them, above the first row of data.

use super::error::FileError;

/// The comma is tried last, because a file with another separator may have commas in its numbers.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// How far down the file the table may start.
const MOST_TITLE_ROWS: usize = 100;
/// A longer line is something else, such as a whole JSON document.
const LONGEST_FIRST_ROW: usize = 100_000;
const MOST_BREAKS_IN_A_ROW: usize = 100;

pub struct Row {
    /// Of its line in the file, from 1.
    pub number: usize,
    pub cells: Vec<String>,
}

pub struct Table {
    pub separator: u8,
    /// The headings, or else the first row of data.
    pub top: Row,
    pub has_headings: bool,
}

impl Table {
    /// `is_data` is also told whether there are headings above the cells.
    pub fn find(
        text: &str,
        are_headings: impl Fn(&[String]) -> bool,
        is_data: impl Fn(&[String], bool) -> bool,
    ) -> Option<Self> {
        let mut found: Option<Self> = None;
        let lines = content_lines(text).take(MOST_TITLE_ROWS).filter(|(_, line)| line.len() < LONGEST_FIRST_ROW);
        for (number, line) in lines {
            let starting_here = |has_headings, fits: &dyn Fn(&[String]) -> bool| {
                let separators = SEPARATORS.into_iter().filter(|&separator| line.contains(char::from(separator)));
                let mut readings = separators.map(|separator| (separator, split(line, separator)));
                let (separator, cells) = readings.find(|(_, cells)| fits(cells))?;
                Some(Self { separator, top: Row { number, cells }, has_headings })
            };
            if let Some(table) = starting_here(true, &are_headings) {
                // A long export repeats its headings, and the rows above them belong to it too.
                if found.as_ref().is_some_and(|earlier| earlier.top.cells == table.top.cells) {
                    break;
                }
                found = Some(table);
            } else if let Some(table) = starting_here(false, &|cells| is_data(cells, found.is_some())) {
                return found.or(Some(table));
            }
        }
        found
    }

    pub fn headings(&self) -> &[String] {
        if self.has_headings { &self.top.cells } else { &[] }
    }

    /// The rows of data.
    pub fn rows<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Row> + 'a {
        let lines = content_lines(text).skip_while(|&(number, _)| number < self.top.number);
        lines.map(|line| self.row(line)).filter(|row| row.cells != self.headings())
    }

    pub fn rows_above<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Row> + 'a {
        content_lines(text).take_while(|&(number, _)| number < self.top.number).map(|line| self.row(line))
    }

    fn row(&self, (number, line): (usize, &str)) -> Row {
        Row { number, cells: split(line, self.separator) }
    }
}

impl Row {
    /// Empty if the row is too short to have it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// A separator within a number gives a row more cells than `width`, or spills the number into the next column.
    pub fn check_width(&self, width: usize, number_columns: &[usize], help: &str) -> Result<(), FileError> {
        if self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(self.error("it has more cells than the table has columns", help));
        }
        match number_columns.iter().find(|&&column| self.spills(column, width)) {
            Some(&column) => {
                let problem =
                    format!("{},{} looks like one number in two cells", self.cell(column), self.cell(column + 1));
                Err(self.error(problem, help))
            }
            None => Ok(()),
        }
    }

    /// `7,500` may be two numbers, unless it makes the row too long. `7,050` is not.
    fn spills(&self, column: usize, width: usize) -> bool {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let thousands = self.cell(column);
        let rest = self.cell(column + 1).split('.').next().unwrap_or_default();
        let is_grouped =
            (1..=3).contains(&thousands.len()) && rest.len() == 3 && is_digits(thousands) && is_digits(rest);
        is_grouped && (rest.starts_with('0') || self.cells.len() > width)
    }

    pub fn error(&self, problem: impl Into<String>, help: impl Into<String>) -> FileError {
        FileError::in_row(self.number, problem, help)
    }
}

/// Each line with its number, except comments, blank rows, and Markdown's rules and fences.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| {
        let is_comment = line.trim_start().starts_with('#');
        !is_comment && line.contains(|c: char| !c.is_whitespace() && !",;|\"-:`".contains(c))
    })
}

/// Each line with its number. One with a line break in a quoted cell comes whole.
fn lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next_number = 1;
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(length_of_row(text)?);
        let number = next_number;
        next_number += line.matches('\n').count();
        text = rest;
        Some((number, line.trim_end_matches(['\n', '\r'])))
    })
}

fn length_of_row(text: &str) -> Option<usize> {
    let has_lone_quote = |line: &str| line.matches('"').count() % 2 == 1;
    // A typed `"` for "as above".
    let has_ditto = |line: &str| line.split(SEPARATORS.map(char::from)).skip(1).any(|cell| cell.trim() == "\"");
    let mut lines = text.split_inclusive('\n');
    let first = lines.next()?;
    let has_quoted_cell = || first.split(SEPARATORS.map(char::from)).any(|cell| cell.starts_with('"'));
    if has_lone_quote(first) && has_quoted_cell() {
        let mut length = first.len();
        for line in lines.take(MOST_BREAKS_IN_A_ROW) {
            length += line.len();
            if has_lone_quote(line) {
                return Some(if has_ditto(first) && has_ditto(line) { first.len() } else { length });
            }
        }
    }
    Some(first.len())
}

fn split(line: &str, separator: u8) -> Vec<String> {
    if !line.contains('"') {
        return line.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .buffer_capacity(line.len())
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

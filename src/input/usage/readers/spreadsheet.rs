//! A spreadsheet with a row for each topic. A unit may stand in each cell, or once in the heading: `Produce (MB/s)`.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::input::usage::series::{ClusterHint, Export, Flaw, Stated, Subject};
use crate::model::{MeasuredTraffic, PeakAndMean};
use crate::vocabulary::cells::{self, MAX_TITLE_ROWS, SEPARATORS, content_lines, split};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::units::{Bytes, Rate, UnitError};

pub struct Sheet {
    separator: u8,
    heading_row: usize,
    headings: Vec<String>,
    topic: usize,
    produce: Column,
    consume: Option<Column>,
    record_size: Option<Column>,
    cluster: Option<usize>,
}

struct Column {
    position: usize,
    /// For the cells that have none.
    unit: String,
}

struct Problem {
    row: usize,
    message: String,
    help: String,
}

/// A row of the table, with its number in the file.
struct Row {
    number: usize,
    cells: Vec<String>,
}

impl Sheet {
    /// The table starts at the first row that has the headings `topic` and `produce`.
    pub fn find(text: &str) -> Option<Self> {
        let mut lines = content_lines(text).take(MAX_TITLE_ROWS).filter(|(_, line)| could_be_headings(line));
        lines.find_map(|(row, line)| SEPARATORS.into_iter().find_map(|separator| Self::at(row, line, separator)))
    }

    fn at(heading_row: usize, line: &str, separator: u8) -> Option<Self> {
        let headings = split(line, separator);
        let is_named = |heading: &String, name: &str| {
            matches!(after_name(heading, name).map(str::to_ascii_lowercase).as_deref(), Some("" | "name"))
        };
        Some(Self {
            separator,
            heading_row,
            topic: headings.iter().position(|heading| is_named(heading, "topic"))?,
            produce: Column::find(&headings, "produce")?,
            consume: Column::find(&headings, "consume"),
            record_size: Column::find(&headings, "recordsize"),
            cluster: headings.iter().position(|heading| is_named(heading, "cluster")),
            headings,
        })
    }

    pub fn read(&self, text: &str, export: &mut Export) -> Result<(), Diagnostic> {
        self.read_rows(text, export).map_err(|Problem { row, message, help }| {
            let message = format!("row {row} of {}: {message}", export.name);
            Diagnostic::error(Code::InvalidInput, message).help(help).in_file(&export.name).on_line(row)
        })
    }

    fn read_rows(&self, text: &str, export: &mut Export) -> Result<(), Problem> {
        if self.headings.iter().filter(|heading| after_name(heading, "produce").is_some()).count() > 1 {
            let headings = Row { number: self.heading_row, cells: Vec::new() };
            return Err(headings.problem("several columns could hold the produce rate", "keep the one with the peak"));
        }
        let mut first_rows = BTreeMap::new();
        for row in self.rows(text) {
            if row.cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty()) {
                let help = "write numbers with a decimal point and no thousands separators";
                return Err(row.problem("it has more cells than the table has columns", help));
            }
            let name = row.cell(self.topic);
            let Some(traffic) = self.traffic(&row)? else {
                export.flag(Flaw::NoRate, name);
                continue;
            };
            if name.is_empty() {
                return Err(row.problem("it has a rate and no topic", "name the topic, or remove the row"));
            }
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c)) {
                let help = "a topic's name has only letters, digits, dots, hyphens and underscores";
                return Err(row.problem(format!("{} is not a topic's name", quoted(name)), help));
            }
            let cluster = match self.cluster.map(|position| row.cell(position)) {
                None | Some("") => ClusterHint::Absent,
                Some(cluster) => ClusterHint::Label(cluster.to_owned()),
            };
            let subject = Subject::Topic { cluster, name: name.to_owned() };
            if let Some(first) = first_rows.insert(subject.clone(), row.number) {
                return Err(
                    row.problem(format!("{} is in row {first} too", quoted(name)), "keep one row for each topic")
                );
            }
            export.stated.push(Stated { subject, traffic });
        }
        Ok(())
    }

    /// Without the headings, which a long export may repeat.
    fn rows<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Row> + 'a {
        content_lines(text)
            .filter(|&(number, _)| number > self.heading_row)
            .map(|(number, line)| Row { number, cells: split(line, self.separator) })
            .filter(|row| row.cells != self.headings)
    }

    /// `None` if the row has no produce rate. A spreadsheet gives one rate, which serves as both peak and mean.
    fn traffic(&self, row: &Row) -> Result<Option<MeasuredTraffic>, Problem> {
        let steady = |rate: Rate| PeakAndMean { peak: rate, mean: rate };
        let Some(produce) = self.quantity(row, Some(&self.produce))? else { return Ok(None) };
        let record_size: Option<Bytes> = self.quantity(row, self.record_size.as_ref())?;
        Ok(Some(MeasuredTraffic {
            produce: Some(steady(produce)),
            consume: self.quantity(row, self.consume.as_ref())?.map(steady),
            // An idle topic has no records to take the size of.
            record_size: record_size.filter(|size| size.get() > 0),
            ..MeasuredTraffic::default()
        }))
    }

    /// `None` if there is no such column, or the cell is blank.
    fn quantity<T>(&self, row: &Row, column: Option<&Column>) -> Result<Option<T>, Problem>
    where
        T: FromStr<Err = UnitError> + Default,
    {
        let Some(column) = column else { return Ok(None) };
        let cell = row.cell(column.position);
        if matches!(cell.to_ascii_lowercase().as_str(), "" | "-" | "n/a" | "#n/a" | "na" | "null") {
            return Ok(None);
        }
        let (digits, own_unit) = split_unit(cell);
        let number = self.number(digits).map_err(|problem| {
            row.problem(format!("{} {problem}", quoted(cell)), "write a plain number and its unit, as 7.5MB/s or 500B")
        })?;
        let unit = match own_unit {
            "" if number == 0.0 => return Ok(Some(T::default())),
            "" => &column.unit,
            own => own,
        };
        match format!("{number}{unit}").parse() {
            Ok(quantity) => Ok(Some(quantity)),
            Err(UnitError { message, help }) => Err(row.problem(message, help)),
        }
    }

    fn number(&self, digits: &str) -> Result<f64, &'static str> {
        match (cells::with_decimal_point(digits), cells::with_decimal_comma(digits)) {
            (Some(one), Some(other)) if one != other && cells::is_ambiguous(digits, self.separator) => {
                Err("could be thousands or a fraction")
            }
            (Some(number), _) | (None, Some(number)) => Ok(number),
            (None, None) => Err("is not a number"),
        }
    }
}

impl Column {
    fn find(headings: &[String], name: &str) -> Option<Self> {
        headings
            .iter()
            .enumerate()
            .find_map(|(position, heading)| Some(Self { position, unit: unit_in_heading(after_name(heading, name)?) }))
    }
}

impl Row {
    /// Empty if the row is too short to have it.
    fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", String::as_str)
    }

    fn problem(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem { row: self.number, message: message.into(), help: help.into() }
    }
}

/// Kafka's listings and JSON can mention topics and producers too.
fn could_be_headings(line: &str) -> bool {
    line.len() < 10_000 && !line.contains(['{', '='])
}

/// What follows `name` in a heading that starts with it, whatever the case and the marks between its words.
fn after_name<'a>(heading: &'a str, name: &str) -> Option<&'a str> {
    let is_mark = |c: char| !c.is_alphanumeric();
    let mut rest = heading;
    for letter in name.chars() {
        rest = rest.trim_start_matches(is_mark).strip_prefix([letter, letter.to_ascii_uppercase()])?;
    }
    if rest.starts_with(char::is_alphanumeric) { None } else { Some(rest.trim_matches(is_mark)) }
}

/// The `MB/s` of `MB/s`, `rate (MB/s` or `mb_s`.
fn unit_in_heading(after_name: &str) -> String {
    let unit = after_name.rsplit(['(', '[']).next().unwrap_or_default().trim_start_matches("in ");
    unit.replace("_per_", "/").replace(" per ", "/").replace('_', "/").replace("second", "s").replace("bytes", "B")
}

/// Splits `7,5 MB/s` or `1.2E+03MB/s` where its unit starts.
fn split_unit(cell: &str) -> (&str, &str) {
    let start = cell.find(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E')).unwrap_or(cell.len());
    (cell[..start].trim(), &cell[start..])
}

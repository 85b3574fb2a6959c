//! A spreadsheet with a row for each topic. A unit may stand in each cell, or once in the heading: `Produce (MB/s)`.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::input::usage::series::{ClusterHint, Export, Flaw, Stated, Subject};
use crate::model::{MeasuredTraffic, PeakAndMean};
use crate::vocabulary::cells::{self, FileError, Row, Table};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::{grouped, quoted};
use crate::vocabulary::units::{Bytes, Rate, UnitError};

pub struct Sheet {
    table: Table,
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

#[derive(Clone, Copy)]
enum DecimalMark {
    Point,
    Comma,
    Both,
    Unseen,
}

impl Sheet {
    /// The table starts at a row that has the headings `topic` and `produce`.
    pub fn find(text: &str) -> Option<Self> {
        let table = Table::find(text, are_headings, |_, is_below_headings| is_below_headings)?;
        let headings = table.headings();
        Some(Self {
            topic: column_of_names(headings, "topic")?,
            produce: Column::find(headings, "produce")?,
            consume: Column::find(headings, "consume"),
            record_size: Column::find(headings, "recordsize"),
            cluster: column_of_names(headings, "cluster"),
            table,
        })
    }

    pub fn read(&self, text: &str, export: &mut Export) -> Result<(), Diagnostic> {
        self.read_rows(text, export).map_err(|error| error.into_diagnostic(&export.name))
    }

    fn read_rows(&self, text: &str, export: &mut Export) -> Result<(), FileError> {
        let headings = self.table.headings();
        if headings.iter().filter(|heading| after_name(heading, "produce").is_some()).count() > 1 {
            return Err(self
                .table
                .top
                .error("several columns could hold the produce rate", "keep the one with the peak"));
        }
        for column in self.quantities() {
            let heading = self.table.top.cell(column.position);
            if cells::names_a_multiple(heading) || column.unit.starts_with(|first: char| !first.is_alphabetic()) {
                let problem = format!("the heading {} has more than a unit", quoted(heading));
                return Err(self
                    .table
                    .top
                    .error(problem, "write it as `produce (MB/s)`, and the numbers in that unit"));
            }
        }
        for heading in self.unread_headings() {
            export.flag(Flaw::OtherColumn, heading);
        }
        // A sheet that is sorted with its headings has some rows above them. A title has no rate.
        for row in self.table.rows_above(text) {
            if !row.cell(self.topic).is_empty() && row.cell(self.produce.position).starts_with(char::is_numeric) {
                export.flag(Flaw::AboveTheData, row.cell(self.topic));
            }
        }
        let rows: Vec<Row> = self.table.rows(text).take(limits::INSTANCES + 1).collect();
        if let Some(row) = rows.get(limits::INSTANCES) {
            let problem = format!("a spreadsheet takes at most {} rows", grouped(limits::INSTANCES));
            return Err(row.error(problem, "keep one row for each topic").with_code(Code::LimitExceeded));
        }
        let mark = self.decimal_mark(&rows);
        let number_columns: Vec<usize> = self.quantity_columns().collect();
        let mut first_rows = BTreeMap::new();
        for (position, row) in rows.iter().enumerate() {
            row.check_width(
                headings.len(),
                &number_columns,
                "write numbers with a decimal point and no thousands separators",
            )?;
            let name = row.cell(self.topic);
            if is_total(name, position + 1 == rows.len()) {
                export.flag(Flaw::Total, name);
                continue;
            }
            let Some(traffic) = self.traffic(row, mark)? else {
                export.flag(Flaw::NoRate, name);
                continue;
            };
            if name.is_empty() {
                return Err(row.error("it has a rate and no topic", "name the topic, or remove the row"));
            }
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c)) {
                let help = "a topic's name has only letters, digits, dots, hyphens and underscores";
                return Err(row.error(format!("{} is not a topic's name", quoted(name)), help));
            }
            let cluster = match self.cluster.map(|position| row.cell(position)) {
                None | Some("") => ClusterHint::Absent,
                Some(cluster) => ClusterHint::Label(cluster.to_owned()),
            };
            let subject = Subject::Topic { cluster, name: name.to_owned() };
            if let Some(first) = first_rows.insert(subject.clone(), row.number) {
                return Err(row.error(format!("{} is in row {first} too", quoted(name)), "keep one row for each topic"));
            }
            export.stated.push(Stated { subject, traffic });
        }
        Ok(())
    }

    fn quantities(&self) -> impl Iterator<Item = &Column> {
        [Some(&self.produce), self.consume.as_ref(), self.record_size.as_ref()].into_iter().flatten()
    }

    fn quantity_columns(&self) -> impl Iterator<Item = usize> {
        self.quantities().map(|column| column.position)
    }

    fn unread_headings(&self) -> impl Iterator<Item = &String> {
        let read: Vec<usize> = self.quantity_columns().chain([self.topic]).chain(self.cluster).collect();
        let headings = self.table.headings().iter().enumerate();
        headings
            .filter(move |(position, heading)| !heading.is_empty() && !read.contains(position))
            .map(|(_, heading)| heading)
    }

    /// A number that fits only one mark, such as `0,25`, settles it for the whole file.
    fn decimal_mark(&self, rows: &[Row]) -> DecimalMark {
        let (mut needs_point, mut needs_comma) = (false, false);
        for cell in rows.iter().flat_map(|row| self.quantity_columns().map(|position| row.cell(position))) {
            let (digits, _) = split_unit(cell);
            let fits_point = cells::with_decimal_point(digits).is_some();
            let fits_comma = cells::with_decimal_comma(digits).is_some();
            needs_point |= fits_point && !fits_comma;
            needs_comma |= fits_comma && !fits_point;
        }
        match (needs_point, needs_comma) {
            (true, false) => DecimalMark::Point,
            (false, true) => DecimalMark::Comma,
            (true, true) => DecimalMark::Both,
            (false, false) => DecimalMark::Unseen,
        }
    }

    /// `None` if the row has no produce rate. A spreadsheet gives one rate, which serves as both peak and mean.
    fn traffic(&self, row: &Row, mark: DecimalMark) -> Result<Option<MeasuredTraffic>, FileError> {
        let steady = |rate: Rate| PeakAndMean { peak: rate, mean: rate };
        let Some(produce) = self.quantity(row, mark, Some(&self.produce))? else { return Ok(None) };
        let record_size: Option<Bytes> = self.quantity(row, mark, self.record_size.as_ref())?;
        Ok(Some(MeasuredTraffic {
            produce: Some(steady(produce)),
            consume: self.quantity(row, mark, self.consume.as_ref())?.map(steady),
            // An idle topic has no records to take the size of.
            record_size: record_size.filter(|size| size.get() > 0),
            ..MeasuredTraffic::default()
        }))
    }

    /// `None` if there is no such column, or the cell is blank.
    fn quantity<T>(&self, row: &Row, mark: DecimalMark, column: Option<&Column>) -> Result<Option<T>, FileError>
    where
        T: FromStr<Err = UnitError> + Default,
    {
        let Some(column) = column else { return Ok(None) };
        let cell = row.cell(column.position);
        if matches!(cell.to_ascii_lowercase().as_str(), "" | "-" | "n/a" | "#n/a" | "na" | "null") {
            return Ok(None);
        }
        let (digits, own_unit) = split_unit(cell);
        let number = self.number(digits, mark).map_err(|problem| {
            row.error(format!("{} {problem}", quoted(cell)), "write a plain number and its unit, as 7.5MB/s or 500B")
        })?;
        let unit = match own_unit {
            "" if number == 0.0 => return Ok(Some(T::default())),
            "" => &column.unit,
            own => own,
        };
        match format!("{number}{unit}").parse() {
            Ok(quantity) => Ok(Some(quantity)),
            Err(UnitError { message, help }) => Err(row.error(message, help)),
        }
    }

    fn number(&self, digits: &str, mark: DecimalMark) -> Result<f64, &'static str> {
        match (cells::with_decimal_point(digits), cells::with_decimal_comma(digits)) {
            (Some(with_point), Some(with_comma)) if with_point != with_comma => match mark {
                DecimalMark::Point => Ok(with_point),
                DecimalMark::Comma => Ok(with_comma),
                DecimalMark::Unseen if !cells::is_ambiguous(digits, self.table.separator) => Ok(with_point),
                DecimalMark::Unseen | DecimalMark::Both => Err("could be thousands or a fraction"),
            },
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

/// A topic may be called `total`, so in lowercase only the last row counts.
fn is_total(name: &str, is_last: bool) -> bool {
    let word = name.trim_end_matches(':').to_ascii_lowercase();
    ["total", "totals", "subtotal", "grand total", "sum"].contains(&word.as_str()) && (is_last || word != name)
}

/// Kafka's listings and JSON can mention topics and producers too, among braces and equals signs.
fn are_headings(cells: &[String]) -> bool {
    let has_both = column_of_names(cells, "topic").is_some() && Column::find(cells, "produce").is_some();
    has_both && !cells.iter().any(|cell| cell.contains(['{', '=']))
}

/// The one headed `topic` or `Topic name`, if `of` is `topic`.
fn column_of_names(headings: &[String], of: &str) -> Option<usize> {
    let is_bare = |rest: &str| rest.is_empty() || rest.eq_ignore_ascii_case("name");
    headings.iter().position(|heading| after_name(heading, of).is_some_and(is_bare))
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

//! The traffic file: a table of times and rates, as spreadsheets and monitoring tools save it.

use super::cells::{self, Column, Fault};
use crate::diagnostic::{Code, Diagnostic};
use crate::words::{examples, grouped, quoted};
use crate::{limits, text};

/// A comma is last, since the others leave it free for numbers.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
const TIME_WORDS: [&str; 7] = ["time", "timestamp", "datetime", "date", "second", "seconds", "t"];
const RATE_NAMES: [&str; 8] = [
    "recordspersecond",
    "recordspersec",
    "recordssec",
    "recordss",
    "rps",
    "messagespersecond",
    "messagesinpersec",
    "rate",
];
/// A heading with one of these is not in seconds, or not in records a second.
const OTHER_UNITS: [&str; 16] = [
    "byte", "bytes", "kb", "mb", "gb", "kib", "mib", "min", "mins", "minute", "minutes", "h", "hour", "hours", "day",
    "days",
];
/// How far down the table may start.
const MOST_TITLE_ROWS: usize = 100;

/// Each row holds until the next, and the last ends the replay.
pub struct Curve {
    /// At least two, in order, from second 0.
    pub rows: Vec<Row>,
    /// What was assumed in reading it.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub second: u64,
    /// Records a second.
    pub rate: f64,
}

impl Curve {
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self, Diagnostic> {
        read(&text::decode_lossily(bytes).0).map_err(|Fault { row, code, problem, help }| {
            let place = row.map_or_else(|| name.to_owned(), |row| format!("row {row} of {name}"));
            let error = Diagnostic::error(code, format!("{place}: {problem}")).help(help).in_file(name);
            row.into_iter().fold(error, Diagnostic::on_line)
        })
    }

    pub fn end(&self) -> u64 {
        self.rows.last().map_or(0, |row| row.second)
    }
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

fn words(heading: &str) -> Vec<String> {
    heading
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Where the two columns are.
struct Table {
    separator: u8,
    /// Empty if there is no row of headings.
    headings: Vec<String>,
    time: usize,
    rate: usize,
}

impl Table {
    /// `None` for a title or any other row above the table.
    fn starting_at(row: usize, line: &str) -> Option<Result<Self, Fault>> {
        SEPARATORS.into_iter().find_map(|separator| {
            let cells = split(line, separator);
            let filled: Vec<usize> = (0..cells.len()).filter(|&at| !cells[at].is_empty()).collect();
            if let [time, rate] = filled[..]
                && cells::is_time(&cells[time])
                && cells::is_number(&cells[rate])
            {
                return Some(Ok(Self { separator, headings: Vec::new(), time, rate }));
            }
            let is_time =
                |&at: &usize| words(&cells[at]).first().is_some_and(|word| TIME_WORDS.contains(&word.as_str()));
            let (times, others): (Vec<usize>, Vec<usize>) = filled.into_iter().partition(is_time);
            // `Time range,last hour` and `Date,2026-03-01` describe the table.
            let is_headings =
                !times.is_empty() && !others.is_empty() && !others.iter().any(|&at| cells::is_time(&cells[at]));
            is_headings.then(|| Self::headed(row, separator, cells, &times, &others))
        })
    }

    fn headed(
        row: usize,
        separator: u8,
        headings: Vec<String>,
        times: &[usize],
        others: &[usize],
    ) -> Result<Self, Fault> {
        let named: Vec<usize> =
            others.iter().copied().filter(|&at| RATE_NAMES.contains(&words(&headings[at]).concat().as_str())).collect();
        let only = |columns: &[usize], what: &str, name: &str| match *columns {
            [at] if words(&headings[at]).iter().any(|word| OTHER_UNITS.contains(&word.as_str())) => Err(Fault::at(
                row,
                format!("the column {} is not in {what}", quoted(&headings[at])),
                format!("convert it, and name it `{name}`"),
            )),
            [at] => Ok(at),
            _ => {
                let candidates = examples(columns.iter().map(|&at| quoted(&headings[at])), 5);
                Err(Fault::at(
                    row,
                    format!("any of {candidates} could hold the {what}"),
                    format!("keep one such column, named `{name}`"),
                ))
            }
        };
        let time = only(times, "seconds or timestamps", "time")?;
        let rate = only(if named.is_empty() { others } else { &named }, "records a second", "records_per_second")?;
        Ok(Self { separator, headings, time, rate })
    }
}

fn read(text: &str) -> Result<Curve, Fault> {
    let is_filled = |(_, line): &(usize, &str)| {
        !line.trim_start().starts_with('#') && line.contains(|c: char| !c.is_whitespace() && !",;|\"-:".contains(c))
    };
    let lines = || (1..).zip(text.lines()).filter(is_filled);
    let starts = lines().take(MOST_TITLE_ROWS).filter_map(|(row, line)| Some((row, Table::starting_at(row, line)?)));
    // The headings are the last row that looks like them, above the first that looks like data.
    let mut start = None;
    for (row, table) in starts {
        let is_data = table.as_ref().is_ok_and(|table| table.headings.is_empty());
        if !is_data || start.is_none() {
            start = Some((row + usize::from(!is_data), table));
        }
        if is_data {
            break;
        }
    }
    let shape = "write the columns `time` and `records_per_second`; each row holds until the next, and the last ends the replay";
    let (first, table) = start.ok_or_else(|| Fault::whole("there is no table of times and rates", shape))?;
    let table = table?;
    if let Some((row, line)) = lines().take_while(|(row, _)| *row < first).last().filter(|_| table.headings.is_empty())
    {
        let cells = split(line, table.separator);
        if cells.get(table.time).is_some_and(|cell| cells::is_time(cell)) {
            return Err(Fault::at(row, "it has a time, and no rate that can be read".into(), shape));
        }
        if cells.iter().flat_map(|cell| words(cell)).any(|word| OTHER_UNITS.contains(&word.as_str()))
            && cells.len() > 1
            && !cells[1].is_empty()
        {
            return Err(Fault::at(
                row,
                "its headings name another unit than seconds and records a second".into(),
                shape,
            ));
        }
    }

    let (mut times, mut rates) = (Column::new(), Column::new());
    for (row, line) in lines().skip_while(|(row, _)| *row < first) {
        let mut cells = split(line, table.separator);
        if cells.iter().skip(table.headings.len().max(table.rate.max(table.time) + 1)).any(|cell| !cell.is_empty()) {
            return Err(Fault::at(
                row,
                "it has more cells than the table has columns".into(),
                "write numbers without thousands separators",
            ));
        }
        if times.len() == limits::REPLAY_ROWS {
            let problem = format!("a replay takes at most {} rows", grouped(limits::REPLAY_ROWS));
            return Err(Fault {
                code: Code::LimitExceeded,
                ..Fault::at(row, problem, "export it with a longer period")
            });
        }
        let mut take = |at: usize| (row, cells.get_mut(at).map(std::mem::take).unwrap_or_default());
        times.push(take(table.time));
        rates.push(take(table.rate));
    }
    if times.len() < 2 {
        return Err(Fault::whole("a replay needs two rows at least", shape));
    }
    let seconds = cells::seconds(&times)?;
    let mut rows: Vec<Row> = seconds
        .into_iter()
        .zip(cells::rates(&rates, table.separator)?)
        .map(|(second, rate)| Row { second, rate })
        .collect();
    rows.sort_by_key(|row| row.second);

    let heading =
        table.headings.get(table.rate).filter(|heading| !RATE_NAMES.contains(&words(heading).concat().as_str()));
    Ok(Curve {
        rows,
        remarks: heading
            .map(|heading| format!("The column {} is in records a second.", quoted(heading)))
            .into_iter()
            .collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<(u64, f64)>, String> {
        let curve = Curve::parse(text.as_bytes(), "t.csv").map_err(|error| error.message)?;
        Ok(curve.rows.iter().map(|row| (row.second, row.rate)).collect())
    }

    #[test]
    fn every_way_of_saving_gives_one_curve() {
        for text in [
            "time,records_per_second\n0,1000.5\n600,40000\n3600,0",
            "0,1000.5\r600,4E+04\r3600,0\r",
            "sep=;\nOrders;;\n;;\nZeit;Anzahl\n01.03.2026 09:00;1.000,5\n01.03.2026 09:10;40.000\n01.03.2026 10:00;0\n;\n",
            "Time range,last hour\n\"Time\",\"Records/s\"\n1772355600000,\"1,000.5\"\n1772356200000,\"40,000\"\n1772359200000,0\n",
            "topic\tRPS\tTimestamp\nt\t0\t2026-03-01T11:00:00+01:00\nt\t40 000\t2026-03-01T09:10:00Z\nt\t1000.5\t2026-03-01T09:00:00Z\n",
            ",Time,Rate\n,3/1/2026 11:50 AM,1000.5\n,3/1/2026 12:00 PM,40000\n,3/1/2026 12:50 PM,0\n",
            "time,rate\n1 Mar 2026 09:00,1000.5\n1-Mar-2026 09:10,40000\n\"March 1, 2026 10:00 AM\",0\n",
            "time,rate\n46082.375,1000.5\n46082.3819444444,40000\n46082.4166666667,0\n",
            "| time | rate |\n|---|--:|\n| 0 | 1000.5 |\n| 600 | 40000 |\n| 3600 | 0 |\n",
            "time|rate\n9:00:00|1000.5\n9:10:00|40000\n10:00:00|0\n",
            "Label,MessagesInPerSec\n2026/03/01 09:00:00,1000.5\n2026/03/01 09:10:00,40000\n2026/03/01 10:00:00,0\n",
        ] {
            assert_eq!(rows(text), Ok(vec![(0, 1000.5), (600, 40000.0), (3600, 0.0)]), "{text}");
        }
    }

    #[test]
    fn what_has_two_readings_names_its_row() {
        for (text, start) in [
            ("time;rate\n0;5\n60;40.000\n", "row 3 of t.csv: \"40.000\" could be"),
            ("time,rate\n0,5\n60,40,000\n", "row 3 of t.csv: it has more cells"),
            ("time,rate\n01/03/2026 09:00,5\n02/03/2026 09:00,5\n", "row 3 of t.csv: \"02/03/2026 09:00\" could have"),
            ("time,rate\n0,5\n\n120,5\n60,5\n", "row 5 of t.csv: \"60\" is out of order"),
            ("time,rate\n23:50,5\n00:10,0\n", "row 3 of t.csv: \"00:10\" is out of order"),
            ("time,rate\n0,5\n0,6\n", "row 3 of t.csv: \"0\" is the same second"),
            ("time,rate\n0,5\n60,\n120,5\n", "row 3 of t.csv: the rate is missing"),
            ("0,n/a\n60,5\n120,5\n", "row 1 of t.csv: it has a time"),
            ("time,rate\n0,5\n60,-1\n", "row 3 of t.csv: \"-1\" is not a rate"),
            ("time,min,max\n0,5,6\n60,5,6\n", "row 1 of t.csv: any of"),
            ("time,Bytes in\n0,5\n60,5\n", "row 1 of t.csv: the column \"Bytes in\" is not in records"),
            ("minute,rate\n0,5\n1,5\n", "row 1 of t.csv: its headings name another unit"),
        ] {
            let message = rows(text).unwrap_err();
            assert!(message.starts_with(start), "{text}: {message}");
        }
    }
}

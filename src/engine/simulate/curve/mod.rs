//! The traffic file: a table of times and rates, as spreadsheets and monitoring tools save it.
//!
//! An export of metrics goes through `metrics`. For anything else, `layout` finds the two columns. `times` and
//! `rates` then read one column each.

mod column;
mod headings;
mod layout;
mod metrics;
mod rates;
mod times;

use self::headings::TimeUnit;
use self::layout::Layout;
use crate::input::usage::{Arrivals, Load};
use crate::vocabulary::cells::FileError;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::quoted;
use crate::vocabulary::text;
use crate::vocabulary::units::Bytes;

/// Each row holds until the next, and the last ends the replay.
pub struct Curve {
    /// At least two, in order, from second 0.
    pub rows: Vec<Row>,
    /// What was assumed in reading the file, as sentences.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub second: u64,
    /// Records a second.
    pub rate: f64,
}

impl Curve {
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Self, Diagnostic> {
        let (text, _) = text::decode_lossily(bytes);
        Self::from_text(&text).map_err(|error| error.into_diagnostic(file_name))
    }

    /// `record_size` turns bytes into records, if the export doesn't count those.
    pub fn of_load(load: Load, record_size: Bytes, file_name: &str) -> Result<Self, Diagnostic> {
        let rows = metrics::rows(&load.arrivals, record_size).map_err(|error| error.into_diagnostic(file_name))?;
        let mut assumptions = load.flaws;
        if let Arrivals::Bytes(_) = load.arrivals {
            assumptions.push(format!("{file_name} counts bytes, so its rates were divided by the size of a record."));
        }
        Ok(Self { rows: rows.into_iter().map(|(second, rate)| Row { second, rate }).collect(), assumptions })
    }

    /// The second at which the replay ends.
    pub fn end(&self) -> u64 {
        self.rows.last().map_or(0, |row| row.second)
    }

    fn from_text(text: &str) -> Result<Self, FileError> {
        let layout = Layout::find(text)?;
        let columns = layout.read_columns(text)?;
        let seconds = times::read(&columns.times, layout.time_heading().and_then(TimeUnit::of))?;
        let rates = rates::read(&columns.rates, layout.table.separator)?;
        let mut rows: Vec<Row> = seconds.into_iter().zip(rates).map(|(second, rate)| Row { second, rate }).collect();
        rows.order_by_key(|row| row.second);

        let mut assumptions = Vec::new();
        if let Some(heading) = layout.rate_heading()
            && !headings::names_a_rate(heading)
        {
            assumptions.push(format!("The column {} is in records a second.", quoted(heading)));
        }
        Ok(Self { rows, assumptions })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<(u64, f64)>, String> {
        let curve = Curve::parse(text.as_bytes(), "t.csv").map_err(|error| error.spelled_message())?;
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
            "topic,time,rate\nt,0,1000.5\ntopic,time,rate\nt,600,40000\nt,3600,0\n",
            "time_ms,rate\n0,1000.5\n600000,40000\n3600000,0\n",
            "Elapsed (ms);rate\n1772355600000;1000,5\n1772356200000;40000\n1772359200000;0\n",
            "time,rate\n20260301090000,1000.5\n20260301091000,40000\n20260301100000,0\n",
            "time,rate,note\n0,1000.5,\"calm\n300,7,until then\"\n600,40000,\n3600,0,\n",
            "```csv\ntime,rate\n0,1000.5\n600,40000\n3600,0\n```\n",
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
            ("t,0,5\ntopic,time,rate\nt,60,5\nt,120,5\n", "row 1 of t.csv: it has a time and a rate, and is above"),
            ("time,rate\n0,5\n60,-1\n", "row 3 of t.csv: \"-1\" is not a rate"),
            ("time,min,max\n0,5,6\n60,5,6\n", "row 1 of t.csv: any of"),
            ("time,Bytes in\n0,5\n60,5\n", "row 1 of t.csv: the column \"Bytes in\" is not in records"),
            ("time,records (thousands/s)\n0,5\n1,5\n", "row 1 of t.csv: the column \"records (thousands/s)\" is not"),
            ("time,rate,note\n0,5\n60,3,000\n", "row 3 of t.csv: 3,000 looks like one number in two cells"),
            ("time,rate\n0830,5\n0900,5\n", "row 2 of t.csv: \"0830\" could be seconds or a time of day"),
            ("time,rate\n083000,5\n100000,5\n", "row 2 of t.csv: \"083000\" could be seconds or a time of day"),
            ("time;rate\n08.30;5\n09.00;5\n", "row 2 of t.csv: \"08.30\" could be seconds or a time of day"),
            ("time,rate\n46353,5\n46354,5\n", "row 2 of t.csv: \"46353\" could be seconds or a spreadsheet's day"),
            ("time,rate\n261127083000,5\n261127090000,5\n", "row 2 of t.csv: \"261127083000\" is not a time"),
            ("day,time,rate\nFri,08:00,5\nSat,09:00,5\n", "row 3 of t.csv: its day is in another column"),
            ("time_ns,rate\n0,5\n1,5\n", "row 1 of t.csv: the column \"time_ns\" is not in seconds"),
            ("minute,rate\n0,5\n1,5\n", "row 1 of t.csv: its headings name another unit"),
        ] {
            let message = rows(text).unwrap_err();
            assert!(message.starts_with(start), "{text}: {message}");
        }
    }

    #[test]
    fn a_heading_in_another_unit_is_refused() {
        let of_rates =
            ["records/5min", "records/10s", "rpm", "recordsPerMinute", "rate ('000)", "krps", "records_per_ms"];
        let of_times = ["time [hrs]", "timeMinutes", "time (µs)", "time (weeks)", "time (mm:ss)"];
        let headings =
            of_rates.map(|it| format!("time,{it}")).into_iter().chain(of_times.map(|it| format!("{it},rate")));
        for headings in headings {
            let message = rows(&format!("{headings}\n0,5\n60,5\n")).unwrap_err();
            assert!(message.contains("is not in") || message.contains("another unit"), "{headings}: {message}");
        }
        for headings in ["time,records/1s", "time,sum(rate(messages_in[5m]))", "time,orders/eu", "Time (hh:mm:ss),rps"]
        {
            assert_eq!(rows(&format!("{headings}\n0,5\n60,5\n")), Ok(vec![(0, 5.0), (60, 5.0)]), "{headings}");
        }
    }

    #[test]
    fn numbers_are_the_times_that_their_shape_or_heading_says() {
        for (text, end) in [
            ("time,rate\n2026112723,5\n2026112801,5\n", 7_200),
            ("date,rate\n46353,5\n46355,5\n", 172_800),
            ("seconds,rate\n46353,5\n46355,5\n", 2),
            ("seconds,rate\n0000,5\n0600,5\n", 600),
            ("day,time,rate\nFri,08:00,5\nFri,09:00,5\n", 3_600),
            ("time,rate,note\n0,5,\"\n60,5,\"\n", 60),
        ] {
            assert_eq!(rows(text), Ok(vec![(0, 5.0), (end, 5.0)]), "{text}");
        }
    }
}

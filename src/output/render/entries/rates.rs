//! Declared traffic, in a reader's units. The state has it in whichever unit is exact, such as `230242B/s`.

use super::row::Row;
use crate::engine::plan::ChangeReport;
use crate::model::Data;
use crate::vocabulary::diagnostic::estimates::rough;
use crate::vocabulary::phrases::counted;
use crate::vocabulary::units::Rate;

const UNITS: [(&str, f64); 2] = [("MB/s", 1e6), ("KB/s", 1e3)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RateChange {
    /// `None` if no traffic was declared.
    before: Option<Rate>,
    after: Rate,
}

/// Rewrites each row that is about a rate of traffic.
pub fn reword(rows: &mut Vec<Row>, change: &ChangeReport) {
    for attribute in change.attributes.iter().filter(|attribute| attribute.name.starts_with("traffic.")) {
        if let Some(after) = rate(&attribute.after)
            && let Some(row) = rows.iter_mut().find(|row| row.label == attribute.name)
        {
            let change = RateChange { before: rate(&attribute.before), after };
            row.rate = Some(change);
            if change.survives_rounding() {
                row.value = change.describe();
            }
        }
    }
    // Unless it is written, what is consumed follows what is produced.
    let produced = rows.iter().find(|row| row.label == "traffic.produce").and_then(|row| row.rate);
    if produced.is_some() {
        rows.retain(|row| row.label != "traffic.consume" || row.rate != produced);
    }
}

fn rate(value: &Data) -> Option<Rate> {
    value.as_str()?.parse().ok()
}

/// `94 -> 376 MB/s (4 times), over 230 topics`. `None` unless every row is about a rate.
pub fn total(rows: &[&Row], noun: &str) -> Option<String> {
    let changes: Vec<RateChange> = rows.iter().map(|row| row.rate).collect::<Option<_>>()?;
    let before = changes.iter().filter_map(|change| change.before).reduce(|total, rate| total + rate);
    let after = changes.iter().map(|change| change.after).sum();
    Some(format!("{}, over {}", RateChange { before, after }.describe(), counted(rows.len(), noun)))
}

impl RateChange {
    fn survives_rounding(self) -> bool {
        self.before.is_none_or(|before| self.figure(before) != self.figure(self.after))
    }

    /// The largest unit in which neither side is under 1.
    fn unit(self) -> (&'static str, f64) {
        let least = self.before.unwrap_or(self.after).min(self.after).get() as f64;
        UNITS.into_iter().find(|&(_, size)| least >= size).unwrap_or(("B/s", 1.0))
    }

    fn figure(self, rate: Rate) -> String {
        let (_, size) = self.unit();
        rough(rate.get() as f64 / size)
    }

    fn describe(self) -> String {
        let (unit, _) = self.unit();
        let after = format!("{} {unit}", self.figure(self.after));
        let Some(before) = self.before else { return after };
        let mut text = format!("{} -> {after}", self.figure(before));
        if before.get() > 0 && self.after >= before.times(2) {
            text += &format!(" ({} times)", rough(self.after.get() as f64 / before.get() as f64));
        }
        text
    }
}

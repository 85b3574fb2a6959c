//! Declared traffic, in a reader's units. The state has it in whichever unit is exact, such as `230242B/s`.

use crate::model::{AttributeChange, Data};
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

fn rate(value: &Data) -> Option<Rate> {
    value.as_str()?.parse().ok()
}

/// `94 -> 376 MB/s (4 times), over 230 topics`.
pub fn total(changes: &[RateChange], noun: &str) -> String {
    let before = changes.iter().filter_map(|change| change.before).reduce(|total, rate| total + rate);
    let after = changes.iter().map(|change| change.after).sum();
    format!("{}, over {}", RateChange { before, after }.describe(), counted(changes.len(), noun))
}

impl RateChange {
    /// `None` unless the attribute is a rate of traffic.
    pub fn of(attribute: &AttributeChange) -> Option<Self> {
        if !attribute.name.starts_with("traffic.") {
            return None;
        }
        Some(Self { before: rate(&attribute.before), after: rate(&attribute.after)? })
    }

    pub fn survives_rounding(self) -> bool {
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

    pub fn describe(self) -> String {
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

//! A mapping's entry: its pollers, and whether they keep up.

use super::entry::Entry;
use super::row::Row;
use crate::engine::plan::{ChangeReport, EsmSnapshot, Sides};
use crate::model::{Action, Kind};
use crate::output::render::behind;
use crate::output::render::figures::{poller_range, rounded, transition};
use crate::vocabulary::address::Address;

pub fn entry(
    address: &Address,
    change: Option<&ChangeReport>,
    sides: &Sides<EsmSnapshot>,
    verbose: bool,
) -> Option<Entry> {
    let pollers = sides.map(|side| Some((side.mode, side.min_pollers, side.max_pollers, side.usable_max_pollers)));
    let capacity = sides.map(|side| Some((side.traffic_mb_s, side.pollers_needed, side.capacity_mb_s)));
    if change.is_none() && !pollers.differ() && !capacity.differ() {
        return None;
    }
    let described = ["provisioned.min_pollers", "provisioned.max_pollers"];
    let mut entry = Entry::of_resource(Kind::Esm, address, change, &described, verbose);
    if change.is_none() {
        entry.remark = "not edited, but affected".to_owned();
    }
    if entry.action == Some(Action::Destroy)
        && let Some(before) = &sides.before
    {
        entry.rows.push(Row::new("function", &before.function));
    }
    if sides.after.is_some() {
        if pollers.differ() {
            entry.rows.push(pollers_row(sides));
        }
        if pollers.differ() || capacity.differ() {
            entry.rows.extend(capacity_rows(sides));
        }
    }
    Some(entry)
}

fn pollers_row(sides: &Sides<EsmSnapshot>) -> Row {
    let range = sides.map(|side| Some(poller_range(side)));
    let usable = sides.map(|side| Some(side.usable_max_pollers?.to_string()));
    let is_capped = sides.after.as_ref().is_some_and(|after| after.usable_max_pollers != after.max_pollers);
    let mut row = Row::new("pollers", transition(&range));
    if usable.after.is_some() {
        let reason = if is_capped { " (one per partition)" } else { "" };
        row.remark = format!("usable max {}{reason}", transition(&usable));
    }
    row
}

fn capacity_rows(sides: &Sides<EsmSnapshot>) -> Vec<Row> {
    let needed = sides.map(|side| Some(format!("~{}", side.pollers_needed?)));
    let traffic = sides.map(|side| side.traffic_mb_s.map(rounded));
    let capacity = sides.map(|side| Some(format!("~{}", rounded(side.capacity_mb_s?))));
    let bottleneck = sides.after.as_ref().and_then(|after| after.bottleneck);
    let limit = bottleneck.map(|it| format!("limited by {}", behind::limit(it))).unwrap_or_default();
    let mut rows = Vec::new();
    if needed.after.is_some() {
        rows.push(Row::new("pollers needed", transition(&needed)).remark(format!("for {} MB/s", transition(&traffic))));
    }
    if capacity.after.is_some() {
        rows.push(Row::new("capacity", format!("{} MB/s", transition(&capacity))).remark(limit));
    }
    rows
}

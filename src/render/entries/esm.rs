//! A mapping's entry: its pollers, and whether they keep up.

use super::{Entry, Row};
use crate::address::Address;
use crate::capacity::pollers::Bottleneck;
use crate::model::{Action, Kind};
use crate::plan::{ChangeReport, EsmSnapshot, Sides};
use crate::render::figures::{rounded, transition};
use crate::words::joined;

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
        entry.remark = "follows its topic".to_owned();
    }
    if let Some(before) = sides.before.as_ref().filter(|_| entry.action == Some(Action::Destroy)) {
        entry.rows.push(Row::new("function", &before.function));
    }
    if sides.after.is_some() {
        entry.rows.extend(pollers.differ().then(|| pollers_row(sides)));
        entry.rows.extend(capacity_rows(sides).into_iter().filter(|_| pollers.differ() || capacity.differ()));
    }
    Some(entry)
}

fn pollers_row(sides: &Sides<EsmSnapshot>) -> Row {
    let range =
        sides.map(|side| Some(side.pollers().map_or("on-demand".to_owned(), |(min, max, _)| format!("{min}..{max}"))));
    let usable = sides.map(|side| Some(side.usable_max_pollers?.to_string()));
    let is_capped = sides.after.as_ref().is_some_and(|after| after.usable_max_pollers != after.max_pollers);
    let row = Row::new("pollers", transition(&range));
    match usable.after {
        Some(_) => row.remark(format!(
            "usable max {}{}",
            transition(&usable),
            if is_capped { " (one per partition)" } else { "" }
        )),
        None => row,
    }
}

fn capacity_rows(sides: &Sides<EsmSnapshot>) -> Vec<Row> {
    let needed = sides.map(|side| Some(format!("~{}", side.pollers_needed?)));
    let traffic = sides.map(|side| side.traffic_mb_s.map(rounded));
    let capacity = sides.map(|side| Some(format!("~{}", rounded(side.capacity_mb_s?))));
    let binds = sides.after.as_ref().and_then(|after| after.bottleneck).map(|bottleneck| match bottleneck {
        Bottleneck::Pollers => "limited by pollers",
        Bottleneck::Partitions => "limited by partitions",
        Bottleneck::Concurrency => "limited by concurrency",
        Bottleneck::BatchSize => "limited by the batch size",
    });
    let rows = [
        needed.after.as_ref().map(|_| {
            Row::new("pollers needed", transition(&needed)).remark(format!("for {} MB/s", transition(&traffic)))
        }),
        capacity
            .after
            .as_ref()
            .map(|_| Row::new("capacity", format!("{} MB/s", transition(&capacity))).remark(joined(binds, ""))),
    ];
    rows.into_iter().flatten().collect()
}

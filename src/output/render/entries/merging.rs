//! Turns many entries that are alike into one.

use foldhash::HashSet;

use super::entry::{Entry, EntryKind};
use super::rates;
use super::row::Row;
use crate::model::Action;
use crate::output::render::document::{Cell, Table, Tone};
use crate::output::render::folding::gathered;
use crate::vocabulary::phrases::{counted, examples, grouped};

/// This many entries merge if they say the same.
const SAME: usize = 3;
/// This many merge if they only have the same attributes.
const SIMILAR: usize = 11;
/// These tell resources apart, so they differ even where the change is the same.
const NAMING: [&str; 7] = ["name", "function", "consumer_group", "uuid", "moved from", "topic", "queue"];
/// More different values than this say little without their resources' names, so they become a table's column.
const MOST_VALUES: usize = 3;
const MOST_COLUMNS: usize = 3;
const MOST_TABLE_ROWS: usize = 8;

pub fn merge_alike(entries: &[Entry]) -> Vec<Entry> {
    let mut shown = Vec::new();
    for similar in gathered(entries, |entry| Outline::of(entry)) {
        if similar.len() >= SIMILAR {
            shown.extend(merged(&similar));
            continue;
        }
        for same in gathered(similar, |entry| (rows_without_names(entry), &entry.tables)) {
            if same.len() < SAME || same.iter().any(|entry| entry.is_destructive()) {
                shown.extend(same.into_iter().cloned());
            } else {
                shown.extend(merged(&same));
            }
        }
    }
    shown
}

/// An entry without its values. Only entries with the same outline can be merged.
#[derive(PartialEq, Eq, Hash)]
struct Outline<'a> {
    kind: EntryKind,
    action: Option<Action>,
    remark: &'a str,
    /// Each row's label, and whether it forces replacement.
    rows: Vec<(&'a str, bool)>,
}

impl<'a> Outline<'a> {
    fn of(entry: &'a Entry) -> Self {
        Self {
            kind: entry.kind,
            action: entry.action,
            remark: &entry.remark,
            rows: entry.rows.iter().map(|row| (row.heading(), row.forces_replacement)).collect(),
        }
    }
}

fn is_naming(row: &Row) -> bool {
    NAMING.contains(&row.label.as_str())
}

fn rows_without_names(entry: &Entry) -> Vec<&Row> {
    entry.rows.iter().filter(|row| !is_naming(row)).collect()
}

fn merged(entries: &[&Entry]) -> Option<Entry> {
    let first = entries.first()?;
    let noun = match first.kind {
        EntryKind::Resource(kind) => kind.noun(),
        EntryKind::Group => "poller group",
        EntryKind::Output => "output",
    };
    let mut rows = Vec::new();
    let mut columns = Vec::new();
    for (index, row) in first.rows.iter().enumerate() {
        let counterparts: Vec<&Row> = entries.iter().filter_map(|entry| entry.rows.get(index)).collect();
        let values = distinct_values(&counterparts);
        if values.len() > 1
            && let Some(rates) = counterparts.iter().map(|row| row.rate).collect::<Option<Vec<_>>>()
        {
            rows.push(Row::new(&row.label, rates::total(&rates, noun)));
        } else if values.len() <= MOST_VALUES || is_naming(row) {
            rows.push(merged_row(&counterparts, examples(values, MOST_VALUES), &first.title));
        } else if columns.len() < MOST_COLUMNS && !row.forces_replacement {
            columns.push(index);
        } else {
            rows.push(merged_row(&counterparts, counted(values.len(), "different value"), &first.title));
        }
    }

    let mut merged = Entry::new(first.kind, first.action, counted(entries.len(), noun));
    merged.remark = first.remark.clone();
    merged.facts = first.facts.clone();
    merged.facts.retain(|fact| entries.iter().all(|entry| entry.facts.contains(fact)));
    merged.members = entries.iter().map(|entry| entry.title.clone()).collect();
    merged.rows = rows;
    if entries.iter().all(|entry| entry.place == first.place) {
        merged.place = first.place.clone();
    }
    if !columns.is_empty() {
        merged.tables.push(table_by_name(first, entries, &columns, noun));
    }
    if entries.iter().all(|entry| entry.tables == first.tables) {
        merged.tables.extend(first.tables.iter().cloned());
    }
    Some(merged)
}

fn distinct_values<'a>(rows: &[&'a Row]) -> Vec<&'a str> {
    let mut seen = HashSet::default();
    rows.iter().map(|row| row.value.as_str()).filter(|&value| seen.insert(value)).collect()
}

fn merged_row(rows: &[&Row], value: String, first_title: &str) -> Row {
    let Some(&first) = rows.first() else { return Row::default() };
    let remark = if rows.iter().any(|row| row.diff != first.diff) {
        format!("they differ; this is {first_title}")
    } else if !first.remark.is_empty() && rows.iter().all(|row| row.remark == first.remark) {
        first.remark.clone()
    } else {
        String::new()
    };
    Row { value, remark, ..first.clone() }
}

/// A row for each of the first few entries, with the values of its rows at the positions in `columns`.
fn table_by_name(first: &Entry, entries: &[&Entry], columns: &[usize], noun: &str) -> Table {
    let headings = columns.iter().filter_map(|&column| first.rows.get(column)).map(Row::heading);
    let line = |entry: &&Entry| {
        let values = columns.iter().filter_map(|&column| entry.rows.get(column)).map(|row| &row.value);
        [&entry.title].into_iter().chain(values).map(Cell::from).collect::<Vec<_>>()
    };
    let mut table = Table::new([noun].into_iter().chain(headings), entries.iter().take(MOST_TABLE_ROWS).map(line));
    if entries.len() > MOST_TABLE_ROWS {
        let rest = grouped(entries.len() - MOST_TABLE_ROWS);
        table.footer.push(vec![Tone::Faint.of(format!("and {rest} more, which `--verbose` lists"))]);
    }
    table
}

//! Turns many entries that are alike into one.

use std::collections::HashSet;

use super::{Entry, Row, Subject};
use crate::render::folding::gathered;
use crate::words::{counted, examples};

/// This many entries fold if they say the same.
const SAME: usize = 3;
/// This many fold if they only have the same attributes.
const SIMILAR: usize = 11;
/// These tell resources apart, so they differ even where the change is the same.
const NAMING: [&str; 7] = ["name", "function", "consumer_group", "uuid", "moved from", "topic", "queue"];

pub fn fold(entries: Vec<Entry>) -> Vec<Entry> {
    let shape = |entry: &Entry| {
        let labels: Vec<_> = entry.rows.iter().map(|row| (row.label.clone(), row.forces_replacement)).collect();
        (
            entry.subject,
            entry.action,
            entry.remark.clone(),
            labels,
            (!entry.tables.is_empty()).then(|| entry.title.clone()),
        )
    };
    let content =
        |entry: &Entry| entry.rows.iter().filter(|row| !NAMING.contains(&&*row.label)).cloned().collect::<Vec<_>>();
    let mut folded = Vec::new();
    for similar in gathered(entries, shape) {
        if similar.len() >= SIMILAR {
            folded.extend(merged(similar));
            continue;
        }
        for same in gathered(similar, content) {
            let is_listed = same.len() < SAME || same.iter().any(|entry| entry.rank() == 0);
            if is_listed { folded.extend(same) } else { folded.extend(merged(same)) }
        }
    }
    folded
}

fn merged(entries: Vec<Entry>) -> Option<Entry> {
    let first = entries.first()?;
    let noun = match first.subject {
        Subject::Resource(kind) => kind.noun(),
        Subject::Group => "poller group",
        Subject::Output => "output",
    };
    let rows = (0..first.rows.len())
        .map(|at| merged_row(&first.rows[at], &first.title, entries.iter().filter_map(|entry| entry.rows.get(at))));
    Some(Entry {
        remark: first.remark.clone(),
        place: if entries.iter().all(|entry| entry.place == first.place) { first.place.clone() } else { String::new() },
        members: entries.iter().map(|entry| entry.title.clone()).collect(),
        rows: rows.collect(),
        ..Entry::new(first.subject, first.action, counted(entries.len(), noun))
    })
}

fn merged_row<'a>(first: &Row, first_title: &str, rows: impl Iterator<Item = &'a Row> + Clone) -> Row {
    let mut seen = HashSet::new();
    let values = rows.clone().map(|row| &row.value).filter(|&value| seen.insert(value));
    let value = examples(values, 3);
    let remark =
        match (rows.clone().all(|row| row.diff == first.diff), rows.clone().all(|row| row.remark == first.remark)) {
            (false, _) => format!("they differ; this is {first_title}"),
            (true, true) => first.remark.clone(),
            (true, false) => String::new(),
        };
    Row { value, remark, ..first.clone() }
}

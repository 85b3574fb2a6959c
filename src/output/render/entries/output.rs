//! An output's entry.

use super::diff::diff_lines;
use super::entry::{Entry, EntryKind, action_between};
use super::row::Row;
use crate::engine::plan::Sides;
use crate::model::Data;
use crate::output::render::figures::{literal, transition};

pub fn entry(name: &str, sides: &Sides<Data>, verbose: bool) -> Option<Entry> {
    if !sides.differ() {
        return None;
    }
    let mut row = Row::new("value", "");
    if sides.before.iter().chain(&sides.after).any(needs_several_lines) {
        let lines = sides.map(|data| Some(format!("{data:#}")));
        row.diff = diff_lines(&lines.before.unwrap_or_default(), &lines.after.unwrap_or_default(), verbose);
    } else {
        row.value = transition(&sides.map(|data| Some(literal(data))));
    }
    let mut entry = Entry::new(EntryKind::Output, Some(action_between(sides)), format!("output.{name}"));
    entry.rows.push(row);
    Some(entry)
}

fn needs_several_lines(data: &Data) -> bool {
    !data.is_string() && data.to_string().len() > 60
}

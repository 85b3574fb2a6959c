//! A poller group's entry.

use super::{Entry, Row, Subject, action_between};
use crate::address::Address;
use crate::plan::{GroupSnapshot, Sides};
use crate::render::figures::transition;
use crate::words::{examples, grouped};

pub fn entry(name: &str, sides: &Sides<GroupSnapshot>) -> Option<Entry> {
    if !sides.differ() {
        return None;
    }
    let figure = |part: fn(&GroupSnapshot) -> String| transition(&sides.map(|side| Some(part(side))));
    let mut rows = vec![
        Row::new("members", figure(|side| side.members.len().to_string())),
        Row::new("pollers", figure(|side| format!("{}..{}", grouped(side.min_pollers), grouped(side.max_pollers))))
            .remark(format!("running {}", figure(|side| format!("~{}", grouped(side.pollers))))),
        Row::new("EPUs", figure(|side| format!("~{}", grouped(side.epus)))),
    ];
    let members = sides.map(|side| Some(side.members.as_slice()));
    let (before, after) = (members.before.unwrap_or_default(), members.after.unwrap_or_default());
    let only_in = |these: &[Address], others: &[Address]| {
        examples(these.iter().filter(|member| others.binary_search(member).is_err()), 3)
    };
    let moving = [Row::new("joining", only_in(after, before)), Row::new("leaving", only_in(before, after))];
    rows.extend(moving.into_iter().filter(|row| !row.value.is_empty()));
    Some(Entry { rows, ..Entry::new(Subject::Group, Some(action_between(sides)), format!("poller group {name}")) })
}

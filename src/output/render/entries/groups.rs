//! A poller group's entry.

use super::entry::{Entry, EntryKind, action_between};
use super::row::Row;
use crate::engine::plan::{EsmSnapshot, GroupSnapshot, Plan, Sides};
use crate::output::render::figures::transition;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{examples, grouped};

pub fn entry(plan: &Plan, name: &str, sides: &Sides<GroupSnapshot>) -> Option<Entry> {
    if !sides.differ() {
        return None;
    }
    let has_unknown_maximum =
        |member| plan.esms.get(member).and_then(Sides::latest).is_some_and(EsmSnapshot::has_unknown_maximum);
    let ranges = sides.map(|side| {
        let most =
            if side.members.iter().any(has_unknown_maximum) { "unknown".to_owned() } else { grouped(side.max_pollers) };
        Some(format!("{}..{most}", grouped(side.min_pollers)))
    });
    let figure = |part: fn(&GroupSnapshot) -> String| transition(&sides.map(|side| Some(part(side))));
    let mut rows = vec![
        Row::new("members", figure(|side| side.members.len().to_string())),
        Row::new("pollers", transition(&ranges))
            .remark(format!("running {}", figure(|side| format!("~{}", grouped(side.pollers))))),
        Row::new("EPUs", figure(|side| format!("~{}", grouped(side.epus)))),
    ];
    let members = sides.map(|side| Some(side.members.as_slice()));
    let before = members.before.unwrap_or_default();
    let after = members.after.unwrap_or_default();
    for (label, names) in [("joining", only_in(after, before)), ("leaving", only_in(before, after))] {
        if !names.is_empty() {
            rows.push(Row::new(label, names));
        }
    }
    Some(Entry { rows, ..Entry::new(EntryKind::Group, Some(action_between(sides)), format!("poller group {name}")) })
}

/// Names a few of the `members` that are missing from `others`, which is sorted.
fn only_in(members: &[Address], others: &[Address]) -> String {
    examples(members.iter().filter(|member| others.binary_search(member).is_err()), 3)
}

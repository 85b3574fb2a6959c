//! Values that span lines, as a diff.

use similar::ChangeTag;

use crate::model::Action;
use crate::output::render::document::{Cell, Line, Tone};
use crate::vocabulary::phrases::{clipped, counted};
use crate::vocabulary::text::hunks;

/// The input is bounded, because a time limit would make the output depend on the machine.
const MOST_COMPARED: usize = 4_000;
const MOST_SHOWN: usize = 30;
const CONTEXT: usize = 2;
const LONGEST_LINE: usize = 400;

pub fn diff_lines(before: &str, after: &str, verbose: bool) -> Vec<Line> {
    let remark = |text: String| vec![Cell::gap(2), Tone::Faint.of(text)];
    let old: Vec<&str> = before.lines().collect();
    let new: Vec<&str> = after.lines().collect();
    if !old.is_empty() && !new.is_empty() && old.len() + new.len() > MOST_COMPARED {
        return vec![remark(format!("{} become {}, too many to compare", counted(old.len(), "line"), new.len()))];
    }
    let mut lines = Vec::new();
    for (number, hunk) in hunks(&old, &new, CONTEXT).iter().enumerate() {
        if number > 0 {
            lines.push(remark("…".into()));
        }
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let text = clipped(change.value(), LONGEST_LINE);
            let signed = |action| vec![Cell::sign(action), Cell::gap(1), Tone::Like(action).of(&text)];
            lines.push(match change.tag() {
                ChangeTag::Insert => signed(Action::Create),
                ChangeTag::Delete => signed(Action::Destroy),
                ChangeTag::Equal => remark(text),
            });
        }
    }
    if !verbose && lines.len() > MOST_SHOWN + 1 {
        let rest = lines.split_off(MOST_SHOWN).len();
        lines.push(remark(format!("and {}; --verbose shows them", counted(rest, "more line"))));
    }
    lines
}

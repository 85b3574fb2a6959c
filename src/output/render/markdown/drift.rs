//! What an import or a refresh found, as one comment.

use super::budget::{Budget, Item, MOST_BYTES};
use super::escape::{code, text};
use super::{marker, new_finding};
use crate::output::render::drift::{Drift, values};
use crate::output::render::folding::Findings;
use crate::output::render::usage;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// `state` is the state's path from the repository's root, which tells this comment from those of other folders.
pub fn comment(drift: &Drift, notes: &[Diagnostic], state: &str, verbose: bool) -> String {
    let report = drift.report;
    let icon = if report.drift { "⚠️" } else { "✅" };
    let heading = format!("{}\n### {icon} {}\n", marker("drift", state), drift.headline());
    let mut budget = Budget::new(heading.len());

    let changed = budget.fit(MOST_BYTES / 3, "changed value", changed_rows(drift, verbose));
    let gone = report.gone.iter().map(|address| item(address, &drift.describe_gone(address)));
    let gone = budget.fit(MOST_BYTES / 3, "gone resource", gone);
    let notes = budget.fit(MOST_BYTES / 6, "finding", Findings::of(notes, verbose).new.iter().map(new_finding));
    let new = report.added.iter().map(|address| item(address, &drift.describe_new(address)));
    let new = budget.fit(MOST_BYTES / 3, "new resource", new);
    let without_block = report.without_block.iter().map(|it| Item::single(format!("- {}\n", code(it.as_str()))));
    let without_block = budget.fit(MOST_BYTES, "resource without a block", without_block);

    let mut sections = vec![heading];
    for (opening, body) in [
        ("#### Changed\n\n| Resource | Value | Recorded | Found |\n|:--|:--|:--|:--|\n", changed),
        ("#### Gone\n\n", gone),
        ("#### New\n\n", new),
        ("#### Not in the configuration, so the next plan destroys them\n\n", without_block),
        ("#### Findings\n\n", notes),
    ] {
        if !body.is_empty() {
            sections.push(format!("{opening}{body}"));
        }
    }
    if !budget.left_out.is_empty() {
        let left_out = budget.left_out.join(", ");
        sections.push(format!("Left out, to fit in one comment: {left_out}. `--format json` has everything.\n"));
    }
    let measured = report.usage.as_ref().map(usage::headline);
    for sentence in [drift.other_updates(), measured, drift.closing()].into_iter().flatten() {
        sections.push(format!("{}\n", text(&sentence)));
    }
    sections.join("\n")
}

fn changed_rows(drift: &Drift, verbose: bool) -> Vec<Item> {
    let cell = |content: &str| code(content).replace('|', "\\|");
    let mut rows = Vec::new();
    for changed in &drift.report.changed {
        for value in values(changed, verbose) {
            let cells = [changed.address.as_str(), &value.name, &value.before, &value.after].map(cell);
            rows.push(Item::single(format!("| {} |\n", cells.join(" | "))));
        }
    }
    rows
}

fn item(address: &Address, description: &str) -> Item {
    Item::single(format!("- {}: {}\n", code(address.as_str()), text(description)))
}

//! Which findings a comment shows, which it folds, and which it only counts.

use crate::engine::plan::Plan;
use crate::output::render::document::{Node, Section};
use crate::output::render::folding::Findings;
use crate::vocabulary::diagnostic::{Diagnostic, Severity};
use crate::vocabulary::phrases::counted;

pub struct ForAComment<'a> {
    /// What bears on the verdict. Accepted harm has a section of its own.
    pub shown: Section<'a>,
    /// Notes, and what was already wrong with the resources that change.
    pub folded: Section<'a>,
    /// Counts what was already wrong with others.
    pub elsewhere: Node<'a>,
}

pub fn for_a_comment(plan: &Plan, verbose: bool) -> ForAComment<'_> {
    let changes = plan.actions();
    let is_elsewhere = |finding: &&Diagnostic| {
        finding.existing && !verbose && !finding.address.as_ref().is_some_and(|address| changes.contains_key(address))
    };
    let is_shown = |finding: &&Diagnostic| !finding.existing && (finding.severity != Severity::Note || finding.allowed);
    let (elsewhere, relevant): (Vec<_>, Vec<_>) = plan.diagnostics.iter().partition(is_elsewhere);
    let (shown, folded): (Vec<_>, Vec<_>) = relevant.into_iter().partition(is_shown);

    let existing = folded.iter().filter(|finding| finding.existing).count();
    let counts = [(folded.len() - existing, "note"), (existing, "existing finding")];
    let title: Vec<String> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let count = format!("{} on what this change doesn't touch.", counted(elsewhere.len(), "existing finding"));
    ForAComment {
        shown: Section::titled("Findings", Node::Findings(Findings::of(shown, verbose))),
        folded: Section::titled(&title.join(" and "), Node::Findings(Findings::of(folded, verbose))),
        elsewhere: if elsewhere.is_empty() { Node::Gap } else { Node::SmallPrint(vec![count.into()]) },
    }
}

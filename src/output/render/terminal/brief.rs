//! The findings that aren't drawn with their source: a line for each new one, and one for each code of the old ones.

use crate::output::render::document::{Cell, Line, Node, Table, Tone};
use crate::output::render::folding::{Folded, headline};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{counted, examples};

const MOST_LISTED: usize = 100;

pub fn findings(new: &[Folded], existing: &[Folded], verbose: bool) -> Vec<Node<'static>> {
    let (listed, left_out) = new.split_at(if verbose { new.len() } else { new.len().min(MOST_LISTED) });
    let mut nodes = Vec::new();
    if !listed.is_empty() {
        nodes.extend([Node::Gap, Node::Preformatted(listed.iter().map(line).collect())]);
    }
    if !left_out.is_empty() {
        let count: usize = left_out.iter().map(Folded::count).sum();
        nodes.push(Node::paragraph(format!("and {}; --verbose lists them", counted(count, "more finding"))));
    }
    if !existing.is_empty() {
        let title = vec![Tone::Strong.of("There before this change"), Tone::Faint.of(" (--verbose shows each)")];
        let row = |folded: &Folded| vec![Cell::name(folded.first.name()), examples(folded.subjects(), 3).into()];
        let list = Node::Table(Table::list(existing.iter().map(row)));
        nodes.extend([Node::Gap, Node::Preformatted(vec![title]), list.indented(2)]);
    }
    nodes
}

fn line(folded: &Folded) -> Line {
    let finding = folded.first;
    let tone = match finding.severity {
        Severity::Error => Tone::Danger,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Strong,
    };
    let mut text = headline(finding);
    if let Some(place) = finding.place() {
        text += &format!(" ({place})");
    }
    if let Some(others) = folded.likewise(str::to_owned) {
        text += &format!("; {others}");
    }
    vec![tone.of(folded.title()), Cell::gap(1), text.into()]
}

//! What an import or a refresh found, as a document. A terminal lists it as a plan would, and a comment in sections.

mod facts;
mod keeping;
mod usage;

use self::facts::drifted_values;
pub use self::facts::{Closing, Drift, Written};
use super::document::{Cell, Node, Section, Table, Tone};
use super::figures::first_few;
use super::folding::Findings;
use super::markdown::{Comment, MOST_BYTES};
use super::terminal::{self, TextStyle};
use crate::model::Action;
use crate::output::render::markdown::Subject;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::{examples, grouped};

/// Of each of changed, gone and new.
const MOST_LISTED: usize = 40;

pub fn text(drift: &Drift, style: TextStyle) -> String {
    let report = drift.report;
    let most = if style.verbose { usize::MAX } else { MOST_LISTED };
    let line = |action, address, about: String| vec![Cell::sign(action), Cell::name(address), Tone::Faint.of(about)];
    let count = |rest: Option<String>| rest.map(|rest| Node::paragraph(Tone::Faint.of(rest)).indented(2));
    let mut document = vec![Node::Heading(vec![Tone::Strong.of(drift.headline() + ".")]), Node::Gap];

    let (changed, rest) = first_few(&report.changed, most);
    for changed in changed {
        let values = drifted_values(changed, style.verbose).into_iter();
        let values = values.map(|it| vec![it.name.into(), format!("{} -> {}", it.before, it.after).into()]);
        document.push(Node::Table(Table::list([line(Action::Update, &changed.address, String::new())])));
        document.push(Node::Table(Table::list(values)).indented(4));
    }
    document.extend(count(rest));

    let (gone, rest) = first_few(&report.gone, most);
    let gone = gone.map(|it| line(Action::Destroy, it, format!("gone; was {}", drift.describe_gone(it))));
    document.extend([Node::Gap, Node::Table(Table::list(gone))]);
    document.extend(count(rest));

    let (new, rest) = first_few(&report.added, most);
    let new = new.map(|address| line(Action::Create, address, drift.describe_new(address)));
    document.extend([Node::Gap, Node::Table(Table::list(new))]);
    document.extend(count(rest));

    document.push(Node::Section(keeping::section(&report.keep, most)));
    if let Some(updates) = drift.other_updates() {
        document.extend([Node::Gap, Node::paragraph(Tone::Faint.of(updates))]);
    }
    if let Some(measured) = &report.usage {
        document.extend(usage::nodes(measured, style.verbose));
    }
    document.extend(missing_blocks(&report.without_block, most));
    if let Some(closing) = drift.closing() {
        document.extend([Node::Gap, Node::paragraph(closing)]);
    }
    terminal::write(&document, style)
}

fn missing_blocks(addresses: &[Address], most: usize) -> Vec<Node<'static>> {
    let mut details = Vec::new();
    let warning = match addresses {
        [] => return Vec::new(),
        [only] => format!("{only} is not in your configuration. Add it, or the next plan destroys it."),
        _ => {
            details.push(Node::paragraph(examples(addresses, most)));
            let count = grouped(addresses.len());
            format!("{count} resources are not in your configuration. Add them, or the next plan destroys them:")
        }
    };
    details.push(Node::paragraph(Tone::Faint.of("`brokerplan import --generate-config FILE` writes missing blocks.")));
    vec![Node::Gap, Node::paragraph(Tone::Warning.of(warning)), Node::Indented(2, details)]
}

/// `state` is the state's path from the repository's root, which tells this comment from those of other folders.
pub fn markdown(drift: &Drift, notes: &[Diagnostic], state: &str, verbose: bool) -> String {
    let report = drift.report;
    let section = |title, table| Section::titled(title, Node::Table(table));
    let changed = report.changed.iter().flat_map(|changed| {
        let values = drifted_values(changed, verbose).into_iter();
        values.map(|it| [changed.address.to_string(), it.name, it.before, it.after].map(Cell::name).to_vec())
    });
    let changed = section("Changed", Table::new(["Resource", "Value", "Recorded", "Found"], changed));
    let gone = Table::list(report.gone.iter().map(|it| vec![Cell::name(it), drift.describe_gone(it).into()]));
    let new = Table::list(report.added.iter().map(|it| vec![Cell::name(it), drift.describe_new(it).into()]));
    let doomed = Table::list(report.without_block.iter().map(|address| vec![Cell::name(address)]));
    let doomed = section("Not in the configuration, so the next plan destroys them", doomed);
    let findings = Section::titled("Findings", Node::Findings(Findings::of(notes, verbose)));

    let tone = if report.drift { Tone::Warning } else { Tone::Good };
    let mut document = vec![
        Node::Heading(vec![tone.of(drift.headline())]),
        changed.given_room(1, MOST_BYTES / 3, "changed value"),
        keeping::section(&report.keep, MOST_LISTED).given_room(3, MOST_BYTES / 6, "edit"),
        section("Gone", gone).given_room(2, MOST_BYTES / 3, "gone resource"),
        section("New", new).given_room(4, MOST_BYTES / 3, "new resource"),
        doomed.given_room(5, MOST_BYTES, "resource without a block"),
        findings.given_room(3, MOST_BYTES / 6, "finding"),
    ];
    let measured = report.usage.as_ref().map(usage::headline);
    document.extend([drift.other_updates(), measured, drift.closing()].into_iter().flatten().map(Node::paragraph));
    Comment { subject: Subject::Drift, state }.write(&document)
}

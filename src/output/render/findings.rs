//! Findings, for a terminal.

use super::folding::{Findings, Folded, headline, severity_label};
use super::page::{Cell, Line, Page, TextStyle, Tone};
use super::snippet;
use crate::vocabulary::diagnostic::{Diagnostic, Severity};
use crate::vocabulary::phrases::{counted, examples};

/// After this many, a finding gets a line and no source.
const MOST_DRAWN: usize = 20;
const MOST_LISTED: usize = 100;

pub fn text<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, style: TextStyle) -> String {
    let Findings { new, existing } = Findings::of(diagnostics, style.verbose);
    let (drawn, rest) = new.split_at(new.len().min(MOST_DRAWN));
    let most_listed = if style.verbose { rest.len() } else { rest.len().min(MOST_LISTED) };
    let (listed, left_out) = rest.split_at(most_listed);

    let mut page = Page::new(style.width);
    for finding in listed {
        write_one_line(&mut page, finding);
    }
    if !left_out.is_empty() {
        let count: usize = left_out.iter().map(Folded::count).sum();
        page.paragraph(0, format!("and {}; --verbose lists them", counted(count, "more finding")));
    }
    if !existing.is_empty() {
        page.space();
        page.line([Tone::Strong.of("There before this change"), Tone::Faint.of(" (--verbose shows each)")]);
        page.table(2, existing.iter().map(existing_row).collect());
    }
    let sections = drawn.iter().map(|finding| snippet::draw(finding, style)).chain([page.finish(style.color)]);
    sections.filter(|section| !section.is_empty()).map(|section| format!("\n{section}")).collect()
}

fn existing_row(folded: &Folded) -> Line {
    vec![folded.first.name().to_string().into(), examples(folded.subjects(), 3).into()]
}

fn write_one_line(page: &mut Page, folded: &Folded) {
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
    page.line([tone.of(format!("{}: {}", severity_label(finding), finding.name())), Cell::gap(1), text.into()]);
}

//! Findings, for a terminal.

use super::folding::{Findings, Folded, headline, standing};
use super::page::{Cell, Look, Page, Tone};
use super::snippet;
use crate::diagnostic::{Diagnostic, Severity};
use crate::words::{counted, examples};

/// After this many, a finding gets a line and no source.
const MOST_DRAWN: usize = 20;
const MOST_LISTED: usize = 100;

pub fn text<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, look: Look) -> String {
    let Findings { new, existing } = Findings::of(diagnostics, look.verbose);
    let (drawn, rest) = new.split_at(new.len().min(MOST_DRAWN));
    let (listed, left_out) = rest.split_at(if look.verbose { rest.len() } else { rest.len().min(MOST_LISTED) });

    let mut page = Page::new(look.width);
    listed.iter().for_each(|finding| list(&mut page, finding));
    if !left_out.is_empty() {
        let count: usize = left_out.iter().map(Folded::count).sum();
        page.paragraph(0, format!("and {}; --verbose lists them", counted(count, "more finding")));
    }
    if !existing.is_empty() {
        page.space();
        page.line([Tone::Strong.of("There before this change"), Tone::Faint.of(" (--verbose shows each)")]);
        page.table(
            2,
            existing
                .iter()
                .map(|found| vec![found.first.code.to_string().into(), examples(found.subjects(), 3).into()])
                .collect(),
        );
    }
    let sections = drawn.iter().map(|finding| snippet::draw(finding, look)).chain([page.finish(look.color)]);
    sections.filter(|section| !section.is_empty()).map(|section| format!("\n{section}")).collect()
}

fn list(page: &mut Page, folded: &Folded) {
    let finding = folded.first;
    let tone = match finding.severity {
        Severity::Error => Tone::Danger,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Strong,
    };
    let more = [
        finding.place().map(|place| format!(" ({place})")),
        folded.likewise(str::to_owned).map(|more| format!("; {more}")),
    ];
    let text = headline(finding) + &more.into_iter().flatten().collect::<String>();
    page.line([tone.of(format!("{}: {}", standing(finding), finding.code)), Cell::gap(1), text.into()]);
}

//! Findings as the items of a list.

use super::escape::{backticks, code, sentence};
use crate::output::render::folding::{Findings, Folded};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::examples;

const MOST_TO_ACCEPT: usize = 50;

/// Each comes with the count of the findings that it stands for.
pub fn items(findings: &Findings) -> impl Iterator<Item = (String, usize)> {
    let new = findings.new.iter().map(|folded| (new(folded), folded.count()));
    new.chain(findings.existing.iter().map(|folded| (existing(folded), folded.count())))
}

fn new(folded: &Folded) -> String {
    let finding = folded.first;
    let icon = match finding.severity {
        Severity::Error => "❌",
        Severity::Warning => "⚠️",
        Severity::Note => "ℹ️",
    };
    let mut title = format!("{icon} **{}**", folded.title());
    if let Some(address) = &finding.address {
        title += &format!(" on {}", code(address.as_str()));
    }
    if let Some(place) = finding.place() {
        title += &format!(" at {}", code(&place));
    }
    let mut lines = vec![title, sentence(&folded.message(), code)];
    let help = folded.help().map(|help| format!("**Help:** {}", sentence(&help, code)));
    let Some(consent) = folded.consent(MOST_TO_ACCEPT) else {
        lines.extend(help.into_iter().chain(folded.likewise(code)));
        return format!("- {}\n", lines.join("<br>"));
    };
    lines.extend(folded.likewise(code).into_iter().chain(help));
    let fence = backticks(&consent, 3);
    let block: String = consent.lines().map(|line| format!("  {line}\n")).collect();
    format!("- {}\n  {fence}hcl\n{block}  {fence}\n", lines.join("<br>"))
}

fn existing(folded: &Folded) -> String {
    let subjects = examples(folded.subjects().map(|subject| code(&subject)), 3);
    format!("- {} was there before this change: {subjects}\n", code(&folded.first.name().to_string()))
}

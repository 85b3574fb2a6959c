//! Findings as GitHub Actions annotations.

use super::escape::plain;
use super::folding::{Findings, Folded, gathered, headline};
use super::plan::summary;
use crate::engine::plan::Plan;
use crate::vocabulary::diagnostic::{Diagnostic, Severity};
use crate::vocabulary::phrases::{counted, examples, joined};

/// GitHub shows ten of each level for a step, so more of one code would only hide the other codes.
const MOST_OF_A_CODE: usize = 10;
const MOST_TO_ACCEPT: usize = 20;

/// `folder` leads from the repository's root to the working directory.
pub fn plan(plan: &Plan, folder: &str, verbose: bool) -> String {
    let plan = &*plan.without_pending();
    let Findings { mut new, existing } = Findings::of(&plan.diagnostics, verbose);
    if !verbose {
        new =
            gathered(new, |folded| (folded.first.severity, folded.first.name())).into_iter().flat_map(capped).collect();
    }
    let mut lines: Vec<String> = new.iter().map(|folded| annotation(folded, folder)).collect();
    for folded in existing {
        let message = format!(
            "{} there before this change: {}",
            counted(folded.count(), "finding"),
            examples(folded.subjects(), 3)
        );
        lines.push(format!("::notice title={}::{}", folded.first.name(), data(&message)));
    }
    if plan.was_worked_out() {
        let actions = summary::actions(plan)
            .map_or_else(|| summary::no_changes(plan).to_owned(), |actions| format!("Plan: {actions}."));
        let effects = joined(summary::effects(plan).into_iter().chain(summary::cost_change(plan)), ", ");
        lines.push(format!("::notice title=brokerplan::{}", data(format!("{actions} {effects}").trim_end())));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The last that is kept stands for all that follow.
fn capped(mut group: Vec<Folded>) -> Vec<Folded> {
    let rest = group.split_off(group.len().min(MOST_OF_A_CODE));
    if let Some(last) = group.last_mut() {
        last.others.extend(rest.into_iter().flat_map(|folded| [folded.first].into_iter().chain(folded.others)));
    }
    group
}

fn annotation(folded: &Folded, folder: &str) -> String {
    let finding: &Diagnostic = folded.first;
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning if !finding.existing => "warning",
        Severity::Warning | Severity::Note => "notice",
    };
    let file =
        finding.file.as_ref().map(|file| format!("file={}", property(&crate::language::join_path(folder, file))));
    let line = finding.line.map(|line| format!("line={line}"));
    let column = finding.column.map(|column| format!("col={column}"));
    let properties = [file, line, column, Some(format!("title={}", finding.name()))].into_iter().flatten();
    let message = [Some(headline(finding)), folded.help(), folded.likewise(str::to_owned)].into_iter().flatten();
    let consent = folded.consent(MOST_TO_ACCEPT).unwrap_or_default();
    let message = message.chain(consent.lines().map(str::to_owned));
    format!("::{level} {}::{}", joined(properties, ","), joined(message.map(|line| data(&line)), "%0A"))
}

fn data(text: &str) -> String {
    plain(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

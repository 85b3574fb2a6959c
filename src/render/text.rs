//! A plan, for a terminal.

use super::entries::entries;
use super::page::{Cell, Look, Page, Tone};
use super::{cost, summary};
use crate::model::Caveats;
use crate::plan::Plan;
use crate::words::{examples, joined};

/// `footer` says what to do next. The findings are written apart, by [`super::findings`].
pub fn plan(plan: &Plan, footer: &[String], look: Look) -> String {
    let mut page = Page::new(look.width);
    if !plan.was_worked_out() {
        return String::new();
    }
    heading(&mut page, plan);
    losses(&mut page, plan, look.verbose);
    for entry in entries(plan, look.verbose) {
        page.space();
        entry.write(&mut page);
    }
    costs(&mut page, plan, look.verbose);
    if !plan.changes.is_empty() || look.verbose {
        caveats(&mut page, &plan.caveats);
    }
    if !footer.is_empty() {
        page.space();
        footer.iter().for_each(|sentence| page.paragraph(0, sentence));
    }
    page.finish(look.color)
}

fn heading(page: &mut Page, plan: &Plan) {
    if let Some(errors) = summary::errors(plan) {
        page.hanging(vec![Tone::Danger.of("Refused: ")], Tone::Danger.of(errors));
        page.space();
    }
    match summary::actions(plan) {
        Some(actions) => page.hanging(vec![Tone::Strong.of("Plan: ")], Tone::Strong.of(actions + ".")),
        None => page.paragraph(0, if plan.refused { Tone::Strong } else { Tone::Good }.of(summary::no_changes(plan))),
    }
    phrases(page, Tone::Plain, summary::effects(plan).into_iter().chain(summary::cost_change(plan)).collect());
    phrases(page, Tone::Warning, summary::cautions(plan));
}

/// Joined by commas, and wrapped only between one and the next.
fn phrases(page: &mut Page, tone: Tone, phrases: Vec<String>) {
    const INDENT: usize = "Plan: ".len();
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        match lines.last_mut() {
            Some(line) if INDENT + line.len() + phrase.len() + 3 <= page.width => *line += &format!(", {phrase}"),
            last => {
                last.into_iter().for_each(|line| line.push(','));
                lines.push(phrase);
            }
        }
    }
    lines.into_iter().for_each(|line| page.paragraph(INDENT, tone.of(line)));
}

fn losses(page: &mut Page, plan: &Plan, verbose: bool) {
    let row = |losses: summary::Losses| match losses {
        [only] => vec![Tone::Strong.of(only.address.as_str()), only.message.as_str().into()],
        many => {
            let (count, loss) = summary::describe_many(many);
            vec![
                Tone::Strong.of(count),
                format!("{loss}: {}", examples(many.iter().map(|loss| &loss.address), 5)).into(),
            ]
        }
    };
    if !plan.irreversible.is_empty() {
        page.space();
        page.line([Tone::Danger.of("Cannot be undone")]);
        page.table(2, summary::losses(plan, verbose).into_iter().map(row).collect());
    }
}

fn costs(page: &mut Page, plan: &Plan, verbose: bool) {
    let rows = cost::rows(&plan.cost, verbose);
    if !rows.is_empty() {
        page.space();
        page.line([Tone::Strong.of("Cost per month"), " (estimated)".into()]);
        page.table(
            4,
            rows.into_iter().map(|row| vec![row.name.into(), row.monthly.into(), row.change.into()]).collect(),
        );
        page.paragraph(4, Tone::Faint.of(cost::basis(&plan.cost)));
    }
}

pub(super) fn caveats(page: &mut Page, caveats: &Caveats) {
    for (title, sentences) in [("Assumed", &caveats.assumed), ("Not checked", &caveats.not_checked)] {
        list(page, title, sentences);
    }
}

pub(super) fn list<T: AsRef<str>>(page: &mut Page, title: &str, sentences: impl IntoIterator<Item = T>) {
    let mut sentences = sentences.into_iter().peekable();
    if sentences.peek().is_some() {
        page.space();
        page.line([Tone::Strong.of(title)]);
        sentences.for_each(|sentence| page.hanging(vec![Cell::gap(2), Tone::Faint.of("* ")], Tone::Faint.of(sentence)));
    }
}

/// Sentences and commands of our own that may hold users' names.
pub fn lines(lines: &[String]) -> String {
    joined(lines.iter().map(|line| format!("{}\n", super::page::defuse(&super::plain(line)))), "")
}

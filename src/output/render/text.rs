//! A plan, for a terminal.

use super::behind::{self, FallingBehind};
use super::entries::entries;
use super::page::{Cell, Line, Page, TextStyle, Tone, escape_ci_commands, plain};
use super::verdict::verdict;
use super::{cost, steps, summary};
use crate::engine::plan::Plan;
use crate::model::Caveats;
use crate::vocabulary::phrases::examples;

/// The findings follow it, from [`super::findings`], and then the [`ending`].
pub fn plan(plan: &Plan, style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    if !plan.was_worked_out() {
        return String::new();
    }
    heading(&mut page, plan);
    losses(&mut page, plan, style.verbose);
    falling_behind(&mut page, plan, style.verbose);
    for entry in entries(plan, style.verbose) {
        page.space();
        entry.write(&mut page);
    }
    ordered_steps(&mut page, plan, style.verbose);
    costs(&mut page, plan, style.verbose);
    if !plan.changes.is_empty() || style.verbose {
        caveats(&mut page, &plan.caveats);
    }
    page.finish(style.color)
}

/// The verdict, and then `next_steps`.
pub fn ending(plan: &Plan, next_steps: &[String], style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    for sentence in verdict(plan).into_iter().chain(next_steps.iter().map(Cell::from)) {
        page.paragraph(0, sentence);
    }
    let text = page.finish(style.color);
    if text.is_empty() { text } else { format!("\n{text}") }
}

fn heading(page: &mut Page, plan: &Plan) {
    if let Some(errors) = summary::errors(plan) {
        page.hanging(vec![Tone::Danger.of("Refused: ")], Tone::Danger.of(errors));
        page.space();
    }
    match summary::actions(plan) {
        Some(actions) => page.hanging(vec![Tone::Strong.of("Plan: ")], Tone::Strong.of(actions + ".")),
        None => {
            let tone = if plan.refused { Tone::Strong } else { Tone::Good };
            page.paragraph(0, tone.of(summary::no_changes(plan)));
        }
    }
    let mut effects = summary::effects(plan);
    effects.extend(summary::cost_change(plan));
    phrases(page, Tone::Plain, effects);
    phrases(page, Tone::Warning, summary::cautions(plan));
}

/// Joined by commas, and wrapped only between one and the next.
fn phrases(page: &mut Page, tone: Tone, phrases: Vec<String>) {
    const INDENT: usize = "Plan: ".len();
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        if let Some(line) = lines.last_mut() {
            line.push(',');
            // Room for a space, the phrase, and the comma that may follow it.
            if INDENT + line.len() + phrase.len() + 2 <= page.width {
                line.push(' ');
                line.push_str(&phrase);
                continue;
            }
        }
        lines.push(phrase);
    }
    for line in lines {
        page.paragraph(INDENT, tone.of(line));
    }
}

fn losses(page: &mut Page, plan: &Plan, verbose: bool) {
    if plan.irreversible.is_empty() {
        return;
    }
    page.space();
    page.line([Tone::Danger.of("Cannot be undone")]);
    page.table(2, summary::losses(plan, verbose).into_iter().map(loss_row).collect());
}

fn loss_row(losses: summary::Losses) -> Line {
    if let [only] = losses {
        return vec![Tone::Strong.of(only.address.as_str()), only.message.as_str().into()];
    }
    let (count, consequence) = summary::describe_many(losses);
    let addresses = examples(losses.iter().map(|loss| &loss.address), 5);
    vec![Tone::Strong.of(count), format!("{consequence}: {addresses}").into()]
}

fn falling_behind(page: &mut Page, plan: &Plan, verbose: bool) {
    let esms = FallingBehind::of(plan);
    if esms.is_empty() {
        return;
    }
    page.space();
    page.line([Tone::Warning.of(esms.title()), " (estimated)".into()]);
    let mut table = vec![behind::HEADINGS.map(|heading| Tone::Faint.of(heading)).to_vec()];
    table.extend(esms.rows(verbose).into_iter().map(|row| row.map(Cell::from).to_vec()));
    page.table(2, table);
    if let Some(rest) = esms.rest(verbose) {
        page.paragraph(2, Tone::Faint.of(rest));
    }
}

fn ordered_steps(page: &mut Page, plan: &Plan, verbose: bool) {
    let lines = steps::lines(plan, verbose);
    if !lines.is_empty() {
        page.space();
        page.line([Tone::Strong.of(steps::TITLE)]);
        page.table(2, lines.into_iter().map(|line| vec![line.number.into(), line.text.into()]).collect());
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
        if let Some(pollers) = cost::pollers(&plan.cost) {
            page.paragraph(4, pollers);
        }
        page.paragraph(4, Tone::Faint.of(cost::basis(&plan.cost)));
    }
}

pub(super) fn caveats(page: &mut Page, caveats: &Caveats) {
    list(page, "Assumed", &caveats.assumed);
    list(page, "Not checked", &caveats.not_checked);
}

pub(super) fn list<T: AsRef<str>>(page: &mut Page, title: &str, sentences: impl IntoIterator<Item = T>) {
    let mut sentences = sentences.into_iter().peekable();
    if sentences.peek().is_some() {
        page.space();
        page.line([Tone::Strong.of(title)]);
        for sentence in sentences {
            page.hanging(vec![Cell::gap(2), Tone::Faint.of("* ")], Tone::Faint.of(sentence));
        }
    }
}

/// Writes sentences and commands one to a line. They are escaped, since they may hold users' names.
pub fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", escape_ci_commands(&plain(line)))).collect()
}

//! A plan as one comment on a pull request: what matters first, and never too long to post.

mod budget;
pub mod drift;
pub(super) mod escape;

use self::budget::{Budget, Item, MOST_BYTES};
use self::escape::{backticks, code, sentence, text};
use super::behind::{self, FallingBehind};
use super::entries::{Entry, entries};
use super::folding::{Findings, Folded, severity_label};
use super::page::Page;
use super::{cost, steps, summary};
use crate::engine::plan::{Loss, Plan};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{clipped, examples, joined};

/// About what a comment's code block shows without scrolling.
const WIDTH: usize = 96;
/// More than this would push the cost and the findings out of sight.
const NAMED_LOSSES: usize = 5;

/// How a collapsible section starts out.
#[derive(Clone, Copy)]
enum Section {
    Collapsed,
    Expanded,
}

/// `state` is the state's path from the repository's root, which tells this comment from those of other folders.
pub fn plan(plan: &Plan, state: &str, verbose: bool) -> String {
    let heading = heading(plan, state);
    let mut budget = Budget::new(heading.len());
    let losses = losses(plan, verbose, &mut budget);
    let cost = costs(plan, verbose, &mut budget);
    let findings = findings(plan, verbose, &mut budget);
    let behind = falling_behind(plan, verbose, &mut budget);
    let names = names_losing_data(plan, verbose, &mut budget);
    let caveats = caveats(plan, &mut budget);
    let steps = ordered_steps(plan, verbose, &mut budget);
    let details = details(plan, verbose, &mut budget);
    let mut sections = vec![heading, losses, names, cost, findings, behind, steps, details, caveats];
    if !budget.left_out.is_empty() {
        let left_out = budget.left_out.join(", ");
        sections.push(format!(
            "Left out, to fit in one comment: {left_out}. `brokerplan plan --verbose` shows everything.\n"
        ));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// A hidden line by which a workflow finds its earlier comment.
fn marker(what: &str, state: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "./_-".contains(c) { c } else { '_' };
    let path: String = state.chars().take(300).map(safe).collect();
    format!("<!-- brokerplan {what}: {} -->", path.replace("--", "-_"))
}

fn heading(plan: &Plan, state: &str) -> String {
    let destroys = plan.summary.destroy + plan.summary.replace > 0;
    let (icon, verdict) = match (summary::errors(plan), summary::actions(plan)) {
        (Some(errors), _) => ("❌", format!("Refused: {errors}")),
        (None, Some(actions)) if destroys || plan.new_findings(Severity::Warning) > 0 => {
            ("⚠️", format!("Plan: {actions}"))
        }
        (None, Some(actions)) => ("✅", format!("Plan: {actions}")),
        (None, None) if !plan.was_worked_out() => ("✅", "Valid".to_owned()),
        (None, None) => ("✅", summary::no_changes(plan).trim_end_matches('.').to_owned()),
    };
    let mut highlights = Vec::new();
    if let Some((folder, _)) = state.rsplit_once('/') {
        highlights.push(code(folder));
    }
    if plan.refused
        && let Some(actions) = summary::actions(plan)
    {
        highlights.push(actions);
    }
    if let Some(cost) = summary::cost_change(plan) {
        highlights.push(format!("**{}**", text(&cost)));
    }
    for phrase in summary::effects(plan).iter().chain(&summary::cautions(plan)) {
        highlights.push(text(phrase));
    }

    let mut heading = format!("{}\n### {icon} {}\n", marker("plan", state), text(&verdict));
    if !highlights.is_empty() {
        heading += &format!("\n{}\n", joined(highlights, " · "));
    }
    heading
}

fn losses(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let items = summary::losses(plan, verbose).into_iter().map(loss_item);
    let items = budget.fit(MOST_BYTES / 3, "irreversible change", items);
    match plan.irreversible.first() {
        Some(gravest) if gravest.kind <= Loss::OffsetsLost => {
            format!("> [!CAUTION]\n> **Data is lost. This cannot be undone**\n{items}")
        }
        Some(_) => format!("> [!WARNING]\n> **Cannot be undone**\n{items}"),
        None => String::new(),
    }
}

/// Lists every resource that loses data, if the alert names only a few of them.
fn names_losing_data(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let abridged = summary::losses(plan, verbose).into_iter().filter(|losses| losses.len() > NAMED_LOSSES).flatten();
    let lines = abridged
        .filter(|loss| loss.kind <= Loss::OffsetsLost)
        .map(|loss| Item::single(format!("- {}\n", code(loss.address.as_str()))));
    let items = budget.fit(MOST_BYTES / 3, "name", lines);
    collapsible("What loses data, by name", Section::Collapsed, &items)
}

fn loss_item(losses: summary::Losses) -> Item {
    if let [only] = losses {
        return Item::single(format!("> - {}: {}\n", code(only.address.as_str()), sentence(&only.message)));
    }
    let (count, consequence) = summary::describe_many(losses);
    let addresses = examples(losses.iter().map(|loss| code(loss.address.as_str())), NAMED_LOSSES);
    Item { text: format!("> - **{count}**, {consequence}: {addresses}\n"), count: losses.len() }
}

fn costs(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let rows = cost::rows(&plan.cost, verbose);
    if rows.is_empty() {
        return String::new();
    }
    let (named, sums): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_named);
    let sums = budget.fit(MOST_BYTES, "line of cost", sums.into_iter().map(cost_item));
    let sentences = joined(cost::pollers(&plan.cost).into_iter().chain([cost::basis(&plan.cost)]), " ");
    let basis = text(&clipped(&sentences, 1_500));
    let basis = budget.fit(MOST_BYTES, "line of cost", [Item::single(format!("\n<sub>{basis}</sub>\n"))]);
    let named = budget.fit(4_000, "resource's cost", named.into_iter().map(cost_item));
    format!("| Estimated cost | per month | change |\n|:--|--:|--:|\n{named}{sums}{basis}")
}

fn cost_item(row: &cost::CostRow) -> Item {
    let name = if row.is_named { code(&row.name).replace('|', "\\|") } else { text(&row.name) };
    let monthly = text(&row.monthly.replace("->", "→"));
    Item::single(format!("| {name} | {monthly} | {} |\n", text(&row.change)))
}

fn findings(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let Findings { new, existing } = Findings::of(&plan.diagnostics, verbose);
    let items = new.iter().map(new_finding).chain(existing.iter().map(existing_finding));
    let items = budget.fit(MOST_BYTES / 2, "finding", items);
    if items.is_empty() { items } else { format!("#### Findings\n\n{items}") }
}

fn existing_finding(folded: &Folded) -> Item {
    let name = code(&folded.first.name().to_string());
    let locations = examples(folded.subjects().map(|location| code(&location)), 3);
    Item { text: format!("- {name} was there before this change: {locations}\n"), count: folded.count() }
}

fn new_finding(folded: &Folded) -> Item {
    let finding = folded.first;
    let icon = match finding.severity {
        Severity::Error => "❌",
        Severity::Warning => "⚠️",
        Severity::Note => "ℹ️",
    };
    let mut title = format!("{icon} **{}: {}**", severity_label(finding), finding.name());
    if let Some(address) = &finding.address {
        title += &format!(" on {}", code(address.as_str()));
    }
    if let Some(place) = finding.place() {
        title += &format!(" at {}", code(&place));
    }
    let mut lines = vec![title, sentence(&finding.message)];
    if let Some(help) = &finding.help {
        lines.push(format!("**Help:** {}", sentence(help)));
    }
    if let Some(others) = folded.likewise(code) {
        lines.push(others);
    }
    Item { text: format!("- {}\n", lines.join("<br>")), count: folded.count() }
}

fn falling_behind(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let esms = FallingBehind::of(plan);
    if esms.is_empty() {
        return String::new();
    }
    let row = |[address, figures @ ..]: [String; 6]| {
        let figures = joined(figures.iter().map(|figure| text(figure)), " | ");
        Item::single(format!("| {} | {figures} |\n", code(&address).replace('|', "\\|")))
    };
    let mut rows = budget.fit(8_000, "ESM", esms.rows(verbose).into_iter().map(row));
    if let Some(rest) = esms.rest(verbose) {
        rows += &format!("\n{rest}\n");
    }
    let table = format!("| {} |\n|:--|--:|--:|--:|--:|:--|\n{rows}", behind::HEADINGS.join(" | "));
    collapsible(&esms.title(), Section::Expanded, &table)
}

fn ordered_steps(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let item = |line: steps::StepLine| Item {
        text: format!("- **{}** {}\n", line.number, text(&line.text)),
        count: line.count,
    };
    let items = budget.fit(6_000, "step", steps::lines(plan, verbose).into_iter().map(item));
    collapsible(steps::TITLE, Section::Expanded, &items)
}

fn caveats(plan: &Plan, budget: &mut Budget) -> String {
    if plan.changes.is_empty() {
        return String::new();
    }
    let mut items = Vec::new();
    for (title, caveats) in [("Assumed", &plan.caveats.assumed), ("Not checked", &plan.caveats.not_checked)] {
        for caveat in caveats {
            items.push(Item::single(format!("- **{title}:** {}\n", sentence(caveat))));
        }
    }
    collapsible("Assumed, and not checked", Section::Collapsed, &budget.fit(6_000, "caveat", items))
}

/// The most important entries get room first. Those that fit are then shown in the plan's order.
fn details(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let mut ranked: Vec<(usize, Entry)> = entries(plan, verbose).into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, entry)| entry.rank());
    let admitted = budget.admit(MOST_BYTES, "detailed change", ranked.iter().map(|(_, entry)| entry_item(entry)));
    let mut kept: Vec<_> = ranked.iter().map(|(position, _)| position).zip(admitted).collect();
    kept.sort();
    let body: String = kept.into_iter().filter_map(|(_, entry)| entry).collect();
    if body.is_empty() {
        return body;
    }
    collapsible("Details", Section::Collapsed, &fenced("diff", body.trim_end()))
}

fn entry_item(entry: &Entry) -> Item {
    let mut page = Page::new(WIDTH);
    entry.write(&mut page);
    page.space();
    Item { text: break_backtick_runs(&page.finish_as_diff()), count: entry.count() }
}

/// A long run of backticks needs an even longer fence, which the budget has no room for.
fn break_backtick_runs(text: &str) -> String {
    text.replace("```", "`` `")
}

fn fenced(language: &str, body: &str) -> String {
    let fence = backticks(body, 3);
    format!("{fence}{language}\n{body}\n{fence}\n")
}

/// Empty if `body` is.
fn collapsible(title: &str, section: Section, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    let tag = match section {
        Section::Collapsed => "<details>",
        Section::Expanded => "<details open>",
    };
    format!("{tag}<summary>{title}</summary>\n\n{body}\n</details>\n")
}

/// The recorded state, from its `text` for a terminal.
pub fn state(text: &str, state: &str) -> String {
    let mut budget = Budget::new(0);
    let lines = text.lines().map(|line| Item::single(format!("{}\n", break_backtick_runs(line))));
    let body = budget.fit(MOST_BYTES, "line", lines);
    let section = collapsible("Recorded state", Section::Expanded, &fenced("text", body.trim_end()));
    let mut comment = format!("{}\n{section}", marker("state", state));
    for count in &budget.left_out {
        comment += &format!("\nLeft out, to fit in one comment: {count}.\n");
    }
    comment
}

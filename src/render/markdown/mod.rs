//! A plan as one comment on a pull request: what matters first, and never too long to post.

mod escape;

use self::escape::{backticks, code, sentence, text};
use super::entries::{Entry, entries};
use super::folding::{Findings, Folded, standing};
use super::page::Page;
use super::{cost, summary};
use crate::diagnostic::Severity;
use crate::plan::{Loss, Plan};
use crate::words::{counted, examples, joined};

/// GitHub counts characters, of which there are never more than bytes.
const MOST_BYTES: usize = 65_536;
/// Kept back for headings, and for saying what was left out.
const RESERVE: usize = 2_000;
/// About what a comment's code block shows without scrolling.
const WIDTH: usize = 96;
/// More than this would push the cost and the findings out of sight.
const NAMED_LOSSES: usize = 5;

/// What is left of the comment. The sections draw on it in order of importance.
struct Budget {
    bytes: usize,
    left_out: Vec<String>,
}

impl Budget {
    /// Each item has its text and how many things it stands for. Gives the text of those that fit in `share` bytes.
    fn admit(
        &mut self,
        share: usize,
        noun: &str,
        items: impl IntoIterator<Item = (String, usize)>,
    ) -> Vec<Option<String>> {
        let (mut room, mut dropped) = (share.min(self.bytes), 0);
        let admitted = items.into_iter().map(|(item, count)| {
            if item.len() > room {
                dropped += count;
                return None;
            }
            (room, self.bytes) = (room - item.len(), self.bytes - item.len());
            Some(item)
        });
        let admitted = admitted.collect();
        self.left_out.extend((dropped > 0).then(|| counted(dropped, noun)));
        admitted
    }

    fn fit(&mut self, share: usize, noun: &str, items: impl IntoIterator<Item = (String, usize)>) -> String {
        self.admit(share, noun, items).into_iter().flatten().collect()
    }
}

/// `state` is the state's path from the repository's root, which tells this comment from those of other folders.
pub fn plan(plan: &Plan, state: &str, verbose: bool) -> String {
    let heading = heading(plan, state);
    let mut budget = Budget { bytes: (MOST_BYTES - RESERVE).saturating_sub(heading.len()), left_out: Vec::new() };
    let losses = losses(plan, verbose, &mut budget);
    let cost = costs(plan, verbose, &mut budget);
    let findings = findings(plan, verbose, &mut budget);
    let victims = victims(plan, verbose, &mut budget);
    let caveats = caveats(plan, &mut budget);
    let details = details(plan, verbose, &mut budget);
    let left_out = match joined(&budget.left_out, ", ") {
        left_out if left_out.is_empty() => left_out,
        left_out => {
            format!("Left out, to fit in one comment: {left_out}. `brokerplan plan --verbose` shows everything.\n")
        }
    };
    joined(
        [heading, losses, victims, cost, findings, details, caveats, left_out]
            .into_iter()
            .filter(|section| !section.is_empty()),
        "\n",
    )
}

fn marker(what: &str, state: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "./_-".contains(c) { c } else { '_' };
    format!("<!-- brokerplan {what}: {} -->", state.chars().take(300).map(safe).collect::<String>().replace("--", "-_"))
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
    let folder = state.rsplit_once('/').map(|(folder, _)| code(folder));
    let actions = summary::actions(plan).filter(|_| plan.refused);
    let effects = summary::effects(plan).into_iter().chain(summary::cautions(plan)).map(|effect| text(&effect));
    let cost = summary::cost_change(plan).map(|cost| format!("**{}**", text(&cost)));
    let facts = joined(folder.into_iter().chain(actions).chain(cost).chain(effects), " · ");
    format!(
        "{}\n### {icon} {}\n{}",
        marker("plan", state),
        text(&verdict),
        if facts.is_empty() { facts } else { format!("\n{facts}\n") }
    )
}

fn losses(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let item = |losses: summary::Losses| match losses {
        [only] => (format!("> - {}: {}\n", code(only.address.as_str()), sentence(&only.message)), 1),
        many => {
            let (count, loss) = summary::describe_many(many);
            (
                format!(
                    "> - **{count}**, {loss}: {}\n",
                    examples(many.iter().map(|loss| code(loss.address.as_str())), NAMED_LOSSES)
                ),
                many.len(),
            )
        }
    };
    let items = budget.fit(MOST_BYTES / 3, "irreversible change", summary::losses(plan, verbose).into_iter().map(item));
    match plan.irreversible.first() {
        Some(gravest) if gravest.kind <= Loss::OffsetsLost => {
            format!("> [!CAUTION]\n> **Data is lost. This cannot be undone**\n{items}")
        }
        Some(_) => format!("> [!WARNING]\n> **Cannot be undone**\n{items}"),
        None => String::new(),
    }
}

/// Every resource that loses data, where the alert names only a few.
fn victims(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let abridged = summary::losses(plan, verbose).into_iter().filter(|losses| losses.len() > NAMED_LOSSES).flatten();
    let lines = abridged
        .filter(|loss| loss.kind <= Loss::OffsetsLost)
        .map(|loss| (format!("- {}\n", code(loss.address.as_str())), 1));
    let items = budget.fit(MOST_BYTES / 3, "name", lines);
    if items.is_empty() { items } else { folded("What loses data, by name", false, &items) }
}

fn costs(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let rows = cost::rows(&plan.cost, verbose);
    if rows.is_empty() {
        return String::new();
    }
    let line = |row: &cost::CostRow| {
        let name = if row.is_named { code(&row.name).replace('|', "\\|") } else { text(&row.name) };
        (format!("| {name} | {} | {} |\n", text(&row.monthly.replace("->", "→")), text(&row.change)), 1)
    };
    let (named, sums): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_named);
    let sums = budget.fit(MOST_BYTES, "line of cost", sums.into_iter().map(line));
    let basis = budget.fit(
        MOST_BYTES,
        "line of cost",
        [(format!("\n<sub>{}</sub>\n", text(&crate::words::clipped(&cost::basis(&plan.cost), 1_500))), 1)],
    );
    let named = budget.fit(4_000, "resource's cost", named.into_iter().map(line));
    format!("| Estimated cost | per month | change |\n|:--|--:|--:|\n{named}{sums}{basis}")
}

fn findings(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let Findings { new, existing } = Findings::of(&plan.diagnostics, verbose);
    let old = existing.iter().map(|folded| {
        let subjects = examples(folded.subjects().map(|subject| code(&subject)), 3);
        (
            format!("- {} was there before this change: {subjects}\n", code(&folded.first.code.to_string())),
            folded.count(),
        )
    });
    let items =
        budget.fit(MOST_BYTES / 2, "finding", new.iter().map(|folded| (finding(folded), folded.count())).chain(old));
    if items.is_empty() { items } else { format!("#### Findings\n\n{items}") }
}

fn finding(folded: &Folded) -> String {
    let finding = folded.first;
    let icon = match finding.severity {
        Severity::Error => "❌",
        Severity::Warning => "⚠️",
        Severity::Note => "ℹ️",
    };
    let subject = finding.address.as_ref().map(|address| format!(" on {}", code(address.as_str()))).unwrap_or_default();
    let place = finding.place().map(|place| format!(" at {}", code(&place))).unwrap_or_default();
    let title = format!("{icon} **{}: {}**{subject}{place}", standing(finding), finding.code);
    let help = finding.help.as_ref().map(|help| format!("**Help:** {}", sentence(help)));
    format!(
        "- {}\n",
        joined(
            [Some(title), Some(sentence(&finding.message)), help, folded.likewise(code)].into_iter().flatten(),
            "<br>"
        )
    )
}

fn caveats(plan: &Plan, budget: &mut Budget) -> String {
    let assumed = plan.caveats.assumed.iter().map(|caveat| ("Assumed", caveat));
    let all = assumed
        .chain(plan.caveats.not_checked.iter().map(|caveat| ("Not checked", caveat)))
        .filter(|_| !plan.changes.is_empty());
    let items =
        budget.fit(6_000, "caveat", all.map(|(kind, caveat)| (format!("- **{kind}:** {}\n", sentence(caveat)), 1)));
    if items.is_empty() { items } else { folded("Assumed, and not checked", false, &items) }
}

fn details(plan: &Plan, verbose: bool, budget: &mut Budget) -> String {
    let mut ranked: Vec<(usize, Entry)> = entries(plan, verbose).into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, entry)| entry.rank());
    let written = ranked.iter().map(|(_, entry)| {
        let mut page = Page::new(WIDTH);
        entry.write(&mut page);
        page.space();
        // Longer runs would need a longer fence than the reserve allows for.
        (page.finish_as_diff().replace("```", "`` `"), entry.count())
    });
    let admitted = budget.admit(MOST_BYTES, "detailed change", written);
    let mut kept: Vec<_> = ranked.iter().map(|(position, _)| position).zip(admitted).collect();
    kept.sort();
    let body: String = kept.into_iter().filter_map(|(_, entry)| entry).collect();
    if body.is_empty() { body } else { folded("Details", false, &fenced("diff", body.trim_end())) }
}

fn fenced(language: &str, body: &str) -> String {
    let fence = backticks(body, 3);
    format!("{fence}{language}\n{body}\n{fence}\n")
}

fn folded(title: &str, is_open: bool, body: &str) -> String {
    format!("<details{}><summary>{title}</summary>\n\n{body}\n</details>\n", if is_open { " open" } else { "" })
}

/// The recorded state, from its `text` for a terminal.
pub fn state(text: &str, state: &str) -> String {
    let mut budget = Budget { bytes: MOST_BYTES - RESERVE, left_out: Vec::new() };
    let body =
        budget.fit(MOST_BYTES, "line", text.lines().map(|line| (format!("{}\n", line.replace("```", "`` `")), 1)));
    let left_out: String =
        budget.left_out.iter().map(|count| format!("\nLeft out, to fit in one comment: {count}.\n")).collect();
    format!(
        "{}\n{}{left_out}",
        marker("state", state),
        folded("Recorded state", true, &fenced("text", body.trim_end()))
    )
}

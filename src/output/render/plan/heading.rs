//! The lines that open a plan: its verdict, and what that rests on.

use super::summary;
use crate::engine::plan::{Missing, Plan, Verdict};
use crate::output::render::document::{Cell, Fragment, Node, Section, Table, Tone};
use crate::output::render::folding::gathered;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::phrases::{capitalized, examples};

pub fn for_a_terminal(plan: &Plan) -> Vec<Node<'static>> {
    const LABEL: &str = "Plan: ";
    let Some(actions) = summary::actions(plan) else {
        let mut nodes = vec![Node::Heading(vec![headline(plan)])];
        nodes.extend(
            grounds(plan).into_iter().chain([Node::Phrases(cautions(plan).collect())]).map(|it| it.indented(2)),
        );
        return nodes;
    };
    let mut nodes = vec![Node::Heading(vec![headline(plan)])];
    nodes.extend(grounds(plan).into_iter().map(|node| node.indented(2)));
    nodes.extend([Node::Gap, Node::Heading(vec![Tone::Strong.of(LABEL), Tone::Strong.of(actions + ".")])]);
    let effects = summary::effects(plan).into_iter().chain(summary::cost_change(plan)).map(Cell::from).collect();
    nodes.push(Node::Indented(LABEL.len(), vec![Node::Phrases(effects), Node::Phrases(cautions(plan).collect())]));
    nodes
}

/// It names the folder of the `state`, since a pull request may have a comment for each.
pub fn for_a_comment(plan: &Plan, state: &str) -> Vec<Node<'static>> {
    let mut highlights = Vec::new();
    highlights.extend(state.rsplit_once('/').map(|(folder, _)| Cell::name(folder)));
    highlights.extend(summary::effects(plan).iter().map(Cell::from));
    let mut headline = headline(plan);
    if !plan.changes.is_empty() && plan.verdict != Verdict::Blocked {
        let cost = summary::cost_change(plan).unwrap_or_else(|| "+$0 a month".to_owned());
        headline = headline.then(Fragment::Words(format!(", {cost}")));
    } else {
        highlights.extend(summary::cost_change(plan).map(Cell::from));
    }
    let mut nodes = vec![Node::Heading(vec![headline])];
    nodes.extend(grounds(plan));
    nodes.push(Node::Phrases(highlights));
    nodes
}

/// A configuration that is valid but has warnings may fail under `--fail-on`, so its page isn't green.
pub fn for_a_page(plan: &Plan) -> Vec<Node<'static>> {
    let mut headline = headline(plan);
    if headline.tone == Tone::Good && plan.verdict != Verdict::Safe {
        headline.tone = Tone::Warning;
    }
    let mut nodes = vec![Node::Heading(vec![headline])];
    nodes.extend(grounds(plan));
    nodes
}

fn cautions(plan: &Plan) -> impl Iterator<Item = Cell> {
    summary::cautions(plan).into_iter().map(|caution| Tone::Warning.of(caution))
}

/// `Safe: 1 topic changes`. Only a safe plan has the good tone.
fn headline(plan: &Plan) -> Cell {
    let no_changes = summary::no_changes(plan);
    let what = summary::in_words(plan);
    let otherwise = if summary::changes_unread_resources(plan) {
        "only resources that brokerplan doesn't read change"
    } else {
        "no resource changes"
    };
    let led = |verdict| format!("{verdict}: {}", what.as_deref().unwrap_or(otherwise));
    match plan.verdict {
        Verdict::Blocked => Tone::Danger.of(format!("Blocked: {}", summary::errors(plan).unwrap_or_default())),
        _ if !plan.was_worked_out() => Tone::Good.of("Valid"),
        Verdict::Risky => Tone::Warning.of(led("Risky")),
        Verdict::Unchecked => Tone::Warning.of(led("Not known to be safe")),
        Verdict::Safe if what.is_none() => Tone::Good.of(no_changes),
        Verdict::Safe => Tone::Good.of(led("Safe")),
    }
}

/// What a reviewer must know before anything else.
fn grounds(plan: &Plan) -> Vec<Node<'static>> {
    let wrong_state = plan.diagnostics.iter().filter(|finding| finding.code == Code::WrongState && !finding.allowed);
    let mut nodes: Vec<Node> = wrong_state
        .map(|it| Node::paragraph(Tone::Danger.of(format!("{}.", capitalized(&it.spelled_message())))))
        .collect();
    if plan.verdict != Verdict::Blocked {
        nodes.extend(plan.missing.iter().map(|missing| Node::paragraph(Cell::sentence(describe(missing)))));
    }
    nodes
}

/// ``It lacks the traffic of topic.t. Run `brokerplan refresh --metrics 14d`, or declare `traffic`.``
fn describe(missing: &Missing) -> String {
    let declared = missing.figure.attribute().and_then(|it| Dialect::shared_by(&missing.addresses).name(it.name()));
    let remedy = match (&missing.command, declared) {
        (Some(command), Some(name)) => format!(" Run `{command}`, or declare `{name}`."),
        (Some(command), None) => format!(" Run `{command}`."),
        (None, Some(name)) => format!(" Declare `{name}`."),
        (None, None) => String::new(),
    };
    format!("The checks lack {} {}.{remedy}", missing.figure.describe(), examples(&missing.addresses, 3))
}

/// The harm that someone has consented to, with each reason once.
pub fn accepted(plan: &Plan) -> Section<'static> {
    let accepted = plan.diagnostics.iter().filter(|finding| finding.accepted.is_some());
    let row = |alike: Vec<&Diagnostic>| {
        let addresses = examples(alike.iter().filter_map(|finding| finding.address.as_ref()), 3);
        let reason = alike[0].accepted.as_deref().unwrap_or_default();
        vec![Tone::Strong.of(Cell::name(alike[0].code)), Cell::from(format!("{addresses}, because: {reason}"))]
    };
    let rows = gathered(accepted, |&finding| (finding.code, &finding.accepted)).into_iter().map(row);
    Section::new(Tone::Warning.of("Accepted harm"), Node::Table(Table::list(rows)))
}

//! The lines that open a plan.

use super::summary;
use crate::engine::plan::Plan;
use crate::output::render::document::{Cell, Node, Tone};
use crate::vocabulary::diagnostic::Severity;

pub fn for_a_terminal(plan: &Plan) -> Vec<Node<'static>> {
    const LABEL: &str = "Plan: ";
    let mut nodes = Vec::new();
    if let Some(errors) = summary::errors(plan) {
        nodes.extend([Node::Heading(vec![Tone::Danger.of("Refused: "), Tone::Danger.of(errors)]), Node::Gap]);
    }
    nodes.push(Node::Heading(match summary::actions(plan) {
        Some(actions) => vec![Tone::Strong.of(LABEL), Tone::Strong.of(actions + ".")],
        None if plan.refused => vec![Tone::Strong.of(summary::no_changes(plan))],
        None => vec![Tone::Good.of(summary::no_changes(plan))],
    }));
    let effects = summary::effects(plan).into_iter().chain(summary::cost_change(plan)).map(Cell::from).collect();
    let cautions = summary::cautions(plan).into_iter().map(|caution| Tone::Warning.of(caution)).collect();
    nodes.push(Node::Indented(LABEL.len(), vec![Node::Phrases(effects), Node::Phrases(cautions)]));
    nodes
}

/// It names the folder of the `state`, since a pull request may have a comment for each.
pub fn for_a_comment(plan: &Plan, state: &str) -> Vec<Node<'static>> {
    let is_risky = plan.summary.destroy + plan.summary.replace > 0 || plan.new_findings(Severity::Warning) > 0;
    let verdict = match (summary::errors(plan), summary::actions(plan)) {
        (Some(errors), _) => Tone::Danger.of(format!("Refused: {errors}")),
        (None, Some(actions)) if is_risky => Tone::Warning.of(format!("Plan: {actions}")),
        (None, Some(actions)) => Tone::Good.of(format!("Plan: {actions}")),
        (None, None) if !plan.was_worked_out() => Tone::Good.of("Valid"),
        (None, None) => Tone::Good.of(summary::no_changes(plan).trim_end_matches('.')),
    };
    let mut highlights = Vec::new();
    highlights.extend(state.rsplit_once('/').map(|(folder, _)| Cell::name(folder)));
    if plan.refused {
        highlights.extend(summary::actions(plan).map(Cell::from));
    }
    highlights.extend(summary::cost_change(plan).map(|cost| Tone::Strong.of(cost)));
    highlights.extend(summary::effects(plan).iter().chain(&summary::cautions(plan)).map(Cell::from));
    vec![Node::Heading(vec![verdict]), Node::Phrases(highlights)]
}

//! The steps of a plan, for a reader. They are shown only where their order matters.

use crate::engine::plan::{Plan, StepKind, StepReport};
use crate::output::render::document::{Item, Node, Section, Table};
use crate::vocabulary::phrases::counted;

/// More like steps than this in a row are folded.
const MOST_ALIKE: usize = 3;

/// Empty if there is no order worth knowing.
pub fn section(plan: &Plan, verbose: bool) -> Section<'static> {
    Section::titled("Steps, in this order", Node::Table(Table::list(items(plan, verbose))))
}

fn items(plan: &Plan, verbose: bool) -> Vec<Item> {
    // Terraform takes its own steps.
    if plan.has_terraforms_steps || !(verbose || order_matters(&plan.steps)) {
        return Vec::new();
    }
    let item =
        |number: String, text: String, count| Item { count, joint: " ", ..vec![number.into(), text.into()].into() };
    let mut items = Vec::new();
    let mut number = 1;
    for alike in plan.steps.chunk_by(|a, b| a.kind == b.kind) {
        if alike.len() > MOST_ALIKE && !verbose {
            let text = format!("{}, and {} like it", describe(&alike[0]), counted(alike.len() - 1, "more step"));
            items.push(item(format!("{number}-{}.", number + alike.len() - 1), text, alike.len()));
        } else {
            items.extend((number..).zip(alike).map(|(number, step)| item(format!("{number}."), describe(step), 1)));
        }
        number += alike.len();
    }
    items
}

fn describe(step: &StepReport) -> String {
    if step.kind == StepKind::Manual { format!("By hand: {}", step.summary) } else { step.summary.clone() }
}

/// It does if a step waits for moves or for a person, or if something is gone before its successor exists.
fn order_matters(steps: &[StepReport]) -> bool {
    let mut has_deleted = false;
    for step in steps {
        match step.kind {
            StepKind::Manual | StepKind::RemoveBrokers => return true,
            StepKind::Reassign if steps.len() > 1 => return true,
            StepKind::DeleteCluster | StepKind::DeleteTopic => has_deleted = true,
            StepKind::CreateCluster | StepKind::CreateTopic if has_deleted => return true,
            _ => {}
        }
    }
    false
}

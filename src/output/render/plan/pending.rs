//! What the base would plan without this branch.

use super::brief;
use crate::engine::plan::{ChangeReport, Plan};
use crate::output::render::document::{Cell, Node, Section, Table};
use crate::output::render::figures::first_few;
use crate::vocabulary::phrases::counted;

const MOST_LISTED: usize = 20;

pub fn section(plan: &Plan, verbose: bool) -> Section<'static> {
    let changes = plan.pending_changes();
    let base = plan.base.as_deref().unwrap_or_default();
    let title = format!("Pending on {base}, and applied with this: {}", counted(changes.len(), "change"));
    let (listed, rest) = first_few(&changes, if verbose { usize::MAX } else { MOST_LISTED });
    let item = |change: &ChangeReport| vec![Cell::name(&change.address), brief::describe(plan, change)];
    Section::titled(&title, Node::Table(Table::list(listed.map(item)).with_rest(rest)))
}

//! What the base would plan without this branch.

use crate::engine::plan::{ChangeReport, Plan};
use crate::model::Action;
use crate::output::render::document::{Cell, Item, Node, Section, Table};
use crate::output::render::entries::edits_in_brief;
use crate::output::render::figures::{first_few, participle};
use crate::vocabulary::phrases::{counted, examples};

const MOST_LISTED: usize = 20;

pub fn section(plan: &Plan, verbose: bool) -> Section<'static> {
    let changes = plan.pending_changes();
    let base = plan.base.as_deref().unwrap_or_default();
    let title = format!("Pending on {base}, and applied with this: {}", counted(changes.len(), "change"));
    let (listed, rest) = first_few(&changes, if verbose { usize::MAX } else { MOST_LISTED });
    Section::titled(&title, Node::Table(Table::list(listed.map(item)).with_rest(rest)))
}

fn item(change: &ChangeReport) -> Item {
    let what = match change.action {
        Action::Update if !change.attributes.is_empty() => examples(edits_in_brief(change), 3),
        action => participle(action).to_owned(),
    };
    vec![Cell::name(&change.address), what.into()].into()
}

//! Works out what a change does: brokers, placement, findings and cost. It reads and writes nothing.

mod caveats;
mod cluster_snapshot;
mod cost;
mod describe;
mod estimate;
mod imported;
mod irreversible;
mod knowledge;
mod layout;
mod moves;
mod planned;
mod reassignment;
mod refusal;
mod report;
mod saved;
mod sides;
mod snapshot;
mod step;
mod view;
mod what_if;

use std::collections::BTreeMap;

pub use cluster_snapshot::{BrokerSnapshot, ClusterSnapshot, OutageSnapshot};
pub use cost::{Cost, GroupSnapshot};
pub use moves::{ClusterReport, Move};
pub use planned::Planned;
pub use report::{ChangeReport, Irreversible, Loss, Plan, Summary};
pub use saved::{SavedPlan, SavedPlanFile};
pub use sides::Sides;
pub use snapshot::{EsmSnapshot, TopicSnapshot};
pub use step::{StepKind, StepReport};
pub use view::StateView;
pub use what_if::WhatIf;

use self::knowledge::AsWritten;
use crate::engine::rules::{self, ReviewOptions};
use crate::input::terraform;
use crate::knowledge::capacity::figures::Survey;
use crate::knowledge::capacity::measured;
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::knowledge::pricing::Prices;
use crate::model::{Action, Changes, Estate, Index, PriceOverrides, Usage};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// `recorded` is the state, which under Terraform may differ from `changes.before`.
pub fn plan(
    mut changes: Changes,
    recorded: &Estate,
    prices: &PriceOverrides,
    usage: &Usage,
    options: &ReviewOptions,
    what_if: WhatIf,
) -> Result<Planned, Diagnostic> {
    let prices = Prices(prices);
    if !changes.already_recorded {
        imported::carry_over(&mut changes);
    }
    let mut as_written = if usage.is_empty() && what_if.load.is_none() { None } else { Some(AsWritten::of(&changes)) };
    measured::fill_in_changes(&mut changes, usage);
    let mut causes = BTreeMap::new();
    if !changes.already_recorded {
        causes = layout::place_brokers_and_replicas(&mut changes)?;
    }
    if let Some(as_written) = &mut as_written {
        as_written.take_layouts(&changes.after);
    }
    let before_as_priced = knowledge::before_with_learned_traffic(&changes);
    if let Some(load) = what_if.load {
        load.apply(&mut changes.after);
    }
    let moves = reassignment::by_cluster(&changes, &causes, what_if.throttle, prices);
    mark_rebalanced_clusters_as_updated(&mut changes, &moves.reports);

    let before = Survey::of(&changes.before);
    let after = Survey::of(&changes.after);
    let (findings, rule_caveats) = rules::review(&changes, &before, &after, &moves.copying, options);
    let mut plan = describe::describe(&changes, &before, &after, moves.reports);
    plan.load = what_if.load.map(LoadFactor::get);
    plan.add_diagnostics(changes.diagnostics.iter().cloned().chain(findings).map(terraform::reword_finding));
    let index_as_priced = before_as_priced.as_ref().map(Index::new);
    estimate::add_cost(&mut plan, &changes, index_as_priced.as_ref().unwrap_or(&before.index), &after.index, prices);
    plan.irreversible = irreversible::list(&plan, &changes);
    plan.caveats = caveats::gather(&plan, [&changes.caveats, &rule_caveats]);
    terraform::reword_caveats(&mut plan.caveats);

    let mut planned = match as_written {
        Some(AsWritten { before, after }) => Planned { plan, before, after, supposed: Some(changes.after) },
        None => Planned::new(plan, changes.before, changes.after),
    };
    planned.plan.changes_state = planned.after != *recorded;
    Ok(planned)
}

/// A rebalance updates a cluster even if none of its settings changes.
fn mark_rebalanced_clusters_as_updated(changes: &mut Changes, moves: &BTreeMap<Address, ClusterReport>) {
    for change in &mut changes.list {
        let is_rebalanced = moves.get(&change.address).is_some_and(|report| report.cause.is_some());
        if is_rebalanced && matches!(change.action, None | Some(Action::Move)) {
            change.action = Some(Action::Update);
        }
    }
}

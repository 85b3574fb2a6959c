//! Works out what a change does: brokers, placement, findings and cost. It reads and writes nothing.

mod caveats;
mod cluster_snapshot;
mod cost;
mod describe;
mod estimate;
mod imported;
mod joint;
mod layout;
mod limit_shift;
mod moves;
mod past;
mod pending;
mod planned;
mod reassignment;
mod refusal;
mod report;
mod saved;
pub mod side_effects;
mod sides;
mod snapshot;
mod step;
mod verdict;
mod view;
mod what_if;

use std::collections::BTreeMap;

pub use cluster_snapshot::{BrokerSnapshot, ClusterSnapshot, OutageSnapshot};
pub use cost::{Cost, GroupSnapshot, NO_OWNER};
pub use limit_shift::LimitShift;
pub use moves::{ClusterReport, Move};
pub use planned::Planned;
pub use report::{ChangeReport, Plan, Summary};
pub use saved::{SavedPlan, SavedPlanFile};
pub use sides::Sides;
pub use snapshot::{EsmSnapshot, Mode, TopicSnapshot};
pub use step::{StepKind, StepReport};
pub use verdict::{Missing, Verdict};
pub use view::StateView;
pub use what_if::WhatIf;

use crate::engine::consequences;
use crate::engine::rules::{self, ReviewOptions};
use crate::knowledge::capacity::figures::Survey;
use crate::knowledge::capacity::measured::Workloads;
use crate::knowledge::capacity::succession;
use crate::knowledge::pricing::Prices;
use crate::model::{Action, Changes, Estate, Index, PriceOverrides, Usage};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic};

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
    past::recall(&mut changes, recorded);
    imported::learn_defaults(&mut changes);
    if !changes.already_recorded {
        imported::carry_over(&mut changes);
    }
    let mut caveats = std::mem::take(&mut changes.caveats);
    let mut workloads = Workloads::of(&changes, usage, &mut caveats);
    let mut causes = BTreeMap::new();
    if !changes.already_recorded {
        succession::record(&workloads.predecessors, &mut changes.after);
        causes = layout::place_brokers_and_replicas(&mut changes, &workloads.after)?;
    }
    let as_priced = estimate::with_learned_traffic(&changes, &workloads);
    // A peak that passes is no part of a month's bill.
    let mut as_billed = None;
    if what_if.traffic.duration.is_some() {
        as_billed = Some(what_if.traffic.lasting().apply(&changes.after, &workloads.after, &mut Caveats::default())?);
        caveats.assumed.add_sentence("The bill is for the traffic outside the peak. `advise` prices the peak.");
    }
    let mut unsupposed = None;
    if !what_if.traffic.is_empty() {
        let supposed = what_if.traffic.apply(&changes.after, &workloads.after, &mut caveats)?;
        unsupposed = Some(std::mem::replace(&mut workloads.after, supposed));
    }
    let moves = reassignment::by_cluster(&changes, &workloads.after, &causes, what_if.throttle, prices);
    mark_rebalanced_clusters_as_updated(&mut changes, &moves.reports);

    let before = Survey::of(&changes.before, &workloads.before);
    let after = Survey::of(&changes.after, &workloads.after);
    let (mut findings, rule_caveats) = rules::review(&changes, &before, &after, &moves.copying, options);
    side_effects::announce(&mut findings, &changes, &workloads, options);
    let mut plan = describe::describe(&changes, &before, &after, moves.reports);
    plan.load = what_if.traffic.general_load();
    plan.supposed = what_if.traffic.shown();
    caveats.append(rule_caveats);
    plan.missing = Missing::among(&caveats);
    plan.add_diagnostics(changes.diagnostics.iter().cloned().chain(findings));
    let index_as_priced = as_priced.as_ref().map(|workload| Index::new(&changes.before).under(workload));
    let index_as_billed = as_billed.as_ref().map(|workload| Index::new(&changes.after).under(workload));
    let priced_before = index_as_priced.as_ref().unwrap_or(&before.index);
    estimate::add_cost(&mut plan, &changes, priced_before, index_as_billed.as_ref().unwrap_or(&after.index), prices);
    plan.irreversible = consequences::of_changes(&changes, &before.index, &after.index, &plan.diagnostics);

    past::remember(&mut changes, recorded, &plan.diagnostics);
    describe::list_changes(&mut plan, changes.list, &changes.after);
    plan.caveats.assumed = caveats::assumptions(&plan);
    plan.caveats.append(caveats);
    let mut planned = Planned {
        workload: workloads.after,
        unsupposed,
        workload_before: workloads.before,
        ..Planned::new(plan, changes.before, changes.after)
    };
    planned.plan.changes_state = !planned.after.is_recorded_as(recorded);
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

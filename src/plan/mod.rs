//! Works out what a change does: brokers, placement, findings and cost. It reads and writes nothing.

mod caveats;
mod cost;
mod irreversible;
mod moves;
mod report;
mod saved;
mod snapshot;

use std::collections::BTreeMap;

pub use cost::{Cost, GroupSnapshot};
pub use irreversible::{Irreversible, Loss};
pub use moves::{ClusterReport, Move};
pub use report::{ChangeReport, Plan, Sides, Summary};
pub use saved::SavedPlan;
pub use snapshot::{BrokerSnapshot, ClusterSnapshot, EsmSnapshot, TopicSnapshot, View};

use crate::address::Address;
use crate::capacity::fleet;
use crate::diagnostic::Diagnostic;
use crate::model::{Action, Changes, Estate, Fleet, Index, PriceOverrides};
use crate::placement::{self, Cause, Site};
use crate::pricing::Prices;
use crate::rules::{self, Policy};

/// A plan, and the estates on each side of it.
pub struct Planned {
    pub plan: Plan,
    pub before: Estate,
    /// What `apply` records.
    pub after: Estate,
}

/// `recorded` is the state, which under Terraform may differ from `changes.before`.
pub fn plan(
    mut changes: Changes,
    recorded: &Estate,
    prices: &PriceOverrides,
    policy: &Policy,
) -> Result<Planned, Diagnostic> {
    let causes = if changes.already_recorded { BTreeMap::new() } else { work_out_facts(&mut changes)? };
    let mut movements = moves::movements(&changes, &causes, Prices(prices));
    for change in changes.list.iter_mut().filter(|change| matches!(change.action, None | Some(Action::Move))) {
        if movements.get(&change.address).is_some_and(|movement| movement.cause.is_some()) {
            change.action = Some(Action::Update);
        }
    }

    let (before, after) = (Index::new(&changes.before), Index::new(&changes.after));
    let (findings, unchecked) = rules::review(&changes, &before, &after, policy);
    let mut plan = Plan::describe(&changes, (&before, &after), &mut movements);
    plan.changes_state = changes.after != *recorded;
    plan.add_diagnostics(changes.diagnostics.iter().cloned().chain(findings));
    cost::price(&mut plan, &changes, (&before, &after), Prices(prices));
    plan.irreversible = irreversible::list(&plan);
    plan.caveats = caveats::gather(&plan, [&changes.caveats, &unchecked]);
    Ok(Planned { plan, before: changes.before, after: changes.after })
}

/// Gives each cluster its brokers and each topic its layout, and says where and why partitions were rebalanced.
fn work_out_facts(changes: &mut Changes) -> Result<BTreeMap<Address, Cause>, Diagnostic> {
    let (history, index, none) = (changes.history(), Index::new(&changes.after), Fleet::default());
    let earlier_fleet = |address: &Address| history.cluster(address).map_or(&none, |cluster| &cluster.facts);
    placement::check_limits(&changes.after, |address, cluster| fleet::count(&cluster.spec, earlier_fleet(address)))?;

    let (mut fleets, mut layouts, mut causes) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (address, cluster) in &changes.after.clusters {
        let fleet = match history.cluster(address) {
            Some(earlier) => fleet::existing(&cluster.spec, &earlier.facts),
            None => fleet::evolve(&cluster.spec, &none),
        };
        let topics = index.topics_on(address);
        let placed = placement::place(&Site {
            spec: &cluster.spec,
            earlier: earlier_fleet(address),
            fleet: &fleet,
            topics: topics.iter().map(|(address, topic)| (&topic.spec, history.topic(address))).collect(),
        });
        causes.extend(placed.cause.map(|cause| (address.clone(), cause)));
        layouts.extend(topics.iter().map(|(address, _)| (*address).clone()).zip(placed.layouts));
        fleets.push(fleet);
    }

    changes.after.clusters.values_mut().zip(fleets).for_each(|(cluster, fleet)| cluster.facts = fleet);
    for (address, layout) in layouts {
        changes.after.topics.entry(address).and_modify(|topic| topic.facts = layout);
    }
    Ok(causes)
}

//! Gives each cluster its brokers after the change, and each partition its replicas.

use std::collections::BTreeMap;

use crate::engine::sizing::Rehearsal;
use crate::knowledge::capacity::fleet;
use crate::knowledge::placement::{self, Cause};
use crate::model::{Changes, ClusterSpec, Index, Rebalance, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// Writes them into `changes.after`. Returns the reason for each cluster that is rebalanced.
pub fn place_brokers_and_replicas(
    changes: &mut Changes,
    workload: &Workload,
) -> Result<BTreeMap<Address, Cause>, Diagnostic> {
    let history = changes.history();
    let index = Index::new(&changes.after).under(workload);

    placement::check_limits(&changes.after, |address, cluster| fleet::count(&cluster.spec, history.fleet(address)))?;

    let observed = changes.observed();
    let mut fleets = Vec::new();
    let mut layouts = Vec::new();
    let mut causes = BTreeMap::new();
    for (address, cluster) in &changes.after.clusters {
        let rehearsal = Rehearsal::new(&index, &history, address, cluster);
        let fleet = rehearsal.fleet(&cluster.spec);
        // Whether to rebalance a cluster is for its owner to decide.
        let left_alone = ClusterSpec { rebalance: Rebalance::None, ..cluster.spec.clone() };
        let placed = rehearsal.place(if observed.contains(address) { &left_alone } else { &cluster.spec }, &fleet);
        if let Some(cause) = placed.cause {
            causes.insert(address.clone(), cause);
        }
        for (&(topic_address, topic), layout) in index.all_topics_on(address).iter().zip(placed.layouts) {
            layouts.push((topic_address.clone(), topic.spec.name.clone(), layout));
        }
        fleets.push(fleet);
    }

    for (cluster, fleet) in changes.after.clusters.values_mut().zip(fleets) {
        cluster.fleet = fleet;
    }
    for (address, name, layout) in layouts {
        if let Some(topic) = changes.after.topic_mut(&address, &name) {
            topic.layout = layout;
        }
    }
    Ok(causes)
}

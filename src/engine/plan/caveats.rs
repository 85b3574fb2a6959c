//! Which of a plan's figures are estimates, and why.

use super::moves::ClusterReport;
use super::report::Plan;
use crate::model::ClusterKind;
use crate::vocabulary::diagnostic::CaveatList;

/// Something that a cluster's figures may rest on.
struct Assumption {
    text: &'static str,
    applies_to: fn(&ClusterReport) -> bool,
    bears_on: Figures,
}

/// Which of a cluster's figures must change for an assumption to be worth a line.
enum Figures {
    /// Its brokers, or where its replicas are.
    Brokers,
    Any,
}

const CLUSTER_ASSUMPTIONS: [Assumption; 10] = [
    Assumption {
        text: "The cluster has the fewest brokers that its vCPU allows; it has more if it was ever larger",
        applies_to: has_estimated_broker_count,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "Broker ids and zones follow the service's usual pattern",
        applies_to: has_estimated_brokers,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "The service picks the moves; the plan shows the fewest that even out the brokers",
        applies_to: has_automatic_moves,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "Partitions that Kafka placed are spread evenly, until you import their real layout",
        applies_to: has_partitions_placed_by_kafka,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "The data to copy is the imported size, or else the traffic over a full retention",
        applies_to: copies_data,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "Load follows Google's sizing formula, at the peak traffic",
        applies_to: shows_googles_load,
        bears_on: Figures::Any,
    },
    Assumption {
        text: "Load follows AWS's figures for the instance type, at the peak traffic",
        applies_to: shows_msks_utilization,
        bears_on: Figures::Any,
    },
    Assumption {
        text: "Disks settle at the traffic times the retention plus a segment for each replica, or else at the imported size scaled by the retention",
        applies_to: shows_settled_disks,
        bears_on: Figures::Any,
    },
    Assumption {
        text: "The move runs at the throttle, less what producers write, in batches of the default size",
        applies_to: has_timed_moves,
        bears_on: Figures::Brokers,
    },
    Assumption {
        text: "MSK takes 10 to 15 minutes to restart each broker, for each change of type or version",
        applies_to: has_timed_restart,
        bears_on: Figures::Any,
    },
];

const EPU_ASSUMPTION: &str =
    "Pollers cost at least this much. AWS publishes no formula for the units that it bills (EPUs).";
const POLLER_ASSUMPTION: &str = "Each poller reads as much as AWS says that one can, in full batches.";

/// Only those behind a figure that the plan changes.
pub fn assumptions(plan: &Plan) -> CaveatList {
    let mut assumed = cluster_assumptions(plan);
    if changes_poller_cost(plan) {
        assumed.add_sentence(EPU_ASSUMPTION);
    }
    if changes_a_mapping_with_traffic(plan) {
        assumed.add_sentence(POLLER_ASSUMPTION);
    }
    assumed
}

fn cluster_assumptions(plan: &Plan) -> CaveatList {
    let actions = plan.actions();
    let mut assumed = CaveatList::default();
    for assumption in CLUSTER_ASSUMPTIONS {
        let mut clusters = Vec::new();
        for (address, cluster) in &plan.clusters {
            let is_shown = match assumption.bears_on {
                Figures::Brokers => cluster.is_resized() || !cluster.moves.is_empty(),
                Figures::Any => actions.contains_key(address) || cluster.before != cluster.after,
            };
            if is_shown && (assumption.applies_to)(cluster) {
                clusters.push(address);
            }
        }
        assumed.add(assumption.text, clusters);
    }
    assumed
}

fn has_estimated_broker_count(cluster: &ClusterReport) -> bool {
    cluster.after.as_ref().is_some_and(|after| after.broker_count_estimated)
}

fn has_estimated_brokers(cluster: &ClusterReport) -> bool {
    cluster.after.as_ref().is_some_and(|after| after.brokers.iter().any(|broker| broker.estimated))
}

fn has_automatic_moves(cluster: &ClusterReport) -> bool {
    cluster.moves.iter().any(|partition| partition.automatic)
}

fn has_partitions_placed_by_kafka(cluster: &ClusterReport) -> bool {
    let layout_estimated = cluster.after.as_ref().is_some_and(|after| after.layout_estimated);
    (cluster.moves_estimated || layout_estimated) && !has_automatic_moves(cluster)
}

fn copies_data(cluster: &ClusterReport) -> bool {
    cluster.bytes_moved.is_some_and(|bytes| bytes > 0)
}

/// Brokers with no figures of their own show Google's load too.
fn shows_googles_load(cluster: &ClusterReport) -> bool {
    let Some(after) = &cluster.after else { return false };
    let is_googles = after.kind == ClusterKind::Google || after.utilization.is_none();
    is_googles && after.load_mb_s.is_some() && after.kind.is_ours()
}

fn shows_msks_utilization(cluster: &ClusterReport) -> bool {
    let Some(after) = &cluster.after else { return false };
    after.kind == ClusterKind::Msk && after.utilization.is_some()
}

fn shows_settled_disks(cluster: &ClusterReport) -> bool {
    let Some(after) = &cluster.after else { return false };
    after.brokers.iter().any(|broker| broker.disk_gib_settled.is_some())
}

fn has_timed_moves(cluster: &ClusterReport) -> bool {
    cluster.move_seconds.is_some()
}

fn has_timed_restart(cluster: &ClusterReport) -> bool {
    cluster.restart_minutes.is_some()
}

fn changes_poller_cost(plan: &Plan) -> bool {
    plan.cost.totals(|totals| totals.epu_monthly).differ() || plan.cost.totals(|totals| totals.epu_monthly_max).differ()
}

fn changes_a_mapping_with_traffic(plan: &Plan) -> bool {
    plan.esms.values().any(|esm| esm.differ() && esm.after.as_ref().is_some_and(|after| after.pollers_needed.is_some()))
}

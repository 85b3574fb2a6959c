//! Brokers that leave a cluster must hold nothing by then.
//!
//! A plan can only drain the replicas that it knows of, and another tool drains none at all.

use super::resource::ClusterRef;
use super::review::{Baseline, Review};
use crate::model::{Basis, BrokerId, Cluster, FrontEnd, Rebalance};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, examples, quoted};

pub fn check(review: &mut Review) {
    let Some(baseline) = review.baseline else { return };
    for cluster in review.clusters().filter(|cluster| !cluster.fleet.is_empty()) {
        check_internal_topics_fit(review, cluster);
        let Some(earlier_address) = baseline.earlier_address(cluster.address) else { continue };
        let Some(earlier) = review.earlier_cluster(cluster.address) else { continue };
        let departing = earlier.fleet.ids_missing_from(&cluster.fleet);
        // A service that rebalances by itself also empties the brokers that it removes.
        if departing.is_empty() || cluster.spec.rebalance == Rebalance::Auto {
            continue;
        }
        let tool = baseline.changes.front_end;
        if tool.deploys_by_itself() {
            let held = HeldReplicas::on(&departing, earlier_address, baseline);
            check_brokers_are_empty(review, cluster, earlier, &departing, held, tool);
        } else {
            check_listing_was_imported(review, cluster, earlier, &departing);
        }
    }
}

fn check_internal_topics_fit(review: &mut Review, cluster: ClusterRef) {
    let brokers = cluster.fleet.count();
    for topic in &cluster.resource.imported.internal_topics {
        if let Some(factor) = topic.spec.replication_factor
            && factor > brokers
        {
            let name = quoted(&topic.spec.name.to_string());
            let message = message!(
                "Kafka's own topic {name} needs {factor} brokers for its replicas, but the cluster would have only {brokers}"
            );
            review
                .error(cluster, cluster.spec.service.size_attribute(), Code::ReplicationExceedsBrokers, message)
                .key(name)
                .help(format!("keep at least {factor} brokers"))
                .fatal();
        }
    }
}

fn describe(brokers: &[BrokerId]) -> String {
    let noun = if brokers.len() == 1 { "broker" } else { "brokers" };
    format!("{noun} {}", examples(brokers, 6))
}

fn how_to_import(cluster: ClusterRef) -> String {
    format!(
        "import what `kafka-topics.sh --describe` prints for all topics, with `--complete --cluster {}`",
        cluster.address
    )
}

fn check_listing_was_imported(review: &mut Review, cluster: ClusterRef, earlier: &Cluster, departing: &[BrokerId]) {
    if earlier.imported.has_whole_listing {
        return;
    }
    let message = message!(
        "this removes {}, but moves only the recorded topics. If __consumer_offsets or another topic has replicas \
         there, they will be left behind",
        describe(departing)
    );
    review
        .warning(cluster, Attr::Brokers, Code::DrainIncomplete, message)
        .help(format!("{}, and plan again", how_to_import(cluster)));
}

#[derive(Clone, Copy, Default)]
struct HeldReplicas {
    known: usize,
    estimated: usize,
}

impl HeldReplicas {
    fn on(brokers: &[BrokerId], cluster: &Address, baseline: &Baseline) -> Self {
        let mut held = Self::default();
        for (address, topic) in baseline.index.all_topics_on(cluster) {
            // Unless its manager deletes last, a topic goes before its cluster changes.
            if *address != cluster
                && !topic.manager.creates_before_deleting()
                && baseline.change(address).is_some_and(|change| change.to.is_none() && change.destroys())
            {
                continue;
            }
            for partition in &topic.layout {
                let count = partition.replicas.iter().filter(|id| brokers.contains(id)).count();
                if partition.known == Basis::Estimated {
                    held.estimated += count;
                } else {
                    held.known += count;
                }
            }
        }
        held
    }
}

fn check_brokers_are_empty(
    review: &mut Review,
    cluster: ClusterRef,
    earlier: &Cluster,
    departing: &[BrokerId],
    held: HeldReplicas,
    tool: FrontEnd,
) {
    let (name, flag) = (tool.name(), tool.flag());
    let why = format!("MSK removes only empty brokers, and {name} moves no partitions");
    let brokers = describe(departing);
    let drain_first = format!(
        "run the moves from `brokerplan export reassignment {flag} --allow brokers-not-empty --out moves`, import the \
         new layout, and only then let {name} apply"
    );
    let finding = if held.known > 0 {
        let message = message!(
            "{why}, so the apply will fail on the {} still on {brokers}",
            counted(held.known + held.estimated, "replica")
        );
        Diagnostic::error(Code::BrokersNotEmpty, message).help(format!("first {drain_first}"))
    } else if held.estimated > 0 || !earlier.imported.has_whole_listing {
        let message =
            message!("{why}. The layout was not imported, but there are probably still replicas on {brokers}");
        Diagnostic::warning(Code::BrokersNotEmpty, message)
            .help(format!("first {}. Then {drain_first}", how_to_import(cluster)))
    } else {
        return;
    };
    review.report(cluster, Attr::Brokers, finding);
}

//! Settings that contradict each other, or that lack one which they need.
//!
//! No plan can be worked out from such a block, so in our own HCL these errors stop it. See `check_configuration`.

use rust_decimal::Decimal;

use super::resource::{ClusterRef, EsmRef, Location};
use super::review::Review;
use crate::model::{BalanceBy, ConsumptionMode, Entry, Rebalance, Traffic};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{assignment, message};

pub fn check(review: &mut Review) {
    report_faults_of_reading(review);
    for cluster in review.clusters() {
        check_rebalancing(review, cluster);
    }
    for topic in review.topics() {
        if let Some(traffic) = &topic.spec.traffic {
            check_hot_partitions(review, topic.into(), traffic, topic.spec.partitions);
        }
    }
    for esm in review.esms() {
        check_has_starting_position(review, esm);
        if let Some(traffic) = &esm.spec.traffic {
            check_hot_partitions(review, esm.into(), traffic, None);
        }
    }
}

fn report_faults_of_reading(review: &mut Review) {
    for Entry { address, origin, .. } in review.estate.entries() {
        for (setting, fault) in &origin.faults {
            review.report_at(Location { address, origin }, setting, fault.clone()).key(fault.spelled_message());
        }
    }
}

fn check_rebalancing(review: &mut Review, cluster: ClusterRef) {
    let spec = &cluster.spec;
    if spec.rebalance == Rebalance::Auto && !spec.service.can_rebalance() {
        let message = "this cluster can't rebalance by itself: only Google and MSK Express do";
        review
            .invalid(cluster, Attr::Rebalance, message)
            .help(message!("set {} to \"manual\" or \"none\"", Attr::Rebalance));
    } else if spec.balance_by != BalanceBy::Count && spec.rebalance != Rebalance::Manual {
        let message = message!(
            "brokers can be balanced by {} only where brokerplan plans the moves",
            spec.balance_by.to_string()
        );
        review
            .invalid(cluster, Attr::BalanceBy, message)
            .help(message!("set {}", assignment(Attr::Rebalance, "manual")));
    }
}

fn check_hot_partitions(review: &mut Review, location: Location, traffic: &Traffic, partitions: Option<u32>) {
    let Some(&last) = traffic.hot_partitions.keys().next_back() else { return };
    let total = traffic.hot_partitions.values().sum::<Decimal>().round_dp(9);
    let message = match partitions {
        _ if total > Decimal::ONE => {
            message!("the shares of the hot partitions add up to {}, but the whole topic is only 1", total.normalize())
        }
        Some(count) if last >= count => {
            message!("there is no partition {last}: the topic has {count}, numbered from 0")
        }
        Some(count) if traffic.hot_partitions.len() == count as usize && total < Decimal::ONE => {
            "every partition is given a share, so the shares must add up to 1".into()
        }
        _ => return,
    };
    review.invalid(location, Attr::HotPartitions, message);
}

fn check_has_starting_position(review: &mut Review, esm: EsmRef) {
    let needs_one = esm.spec.kafka().is_some() && esm.spec.consumption_mode == ConsumptionMode::Stream;
    if needs_one && esm.spec.starting_position.is_none() && !esm.origin.withholds(Attr::StartingPosition) {
        let message = message!("{} is required for a mapping that reads Kafka", Attr::StartingPosition);
        review
            .error(esm, Attr::StartingPosition, Code::MissingAttribute, message)
            .help("use \"LATEST\" for new records only, \"TRIM_HORIZON\" for all of them, or \"AT_TIMESTAMP\"");
    }
}

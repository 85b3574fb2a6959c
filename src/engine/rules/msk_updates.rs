//! Updates of an MSK cluster that stays in place.
//!
//! An update that MSK refuses is an error. One that it is only likely to refuse is a warning.

use super::resource::ClusterRef;
use super::review::Review;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::services::msk;
use crate::model::{Cluster, Msk, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Figure};
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::{grouped, joined};

const FEWER_REPLICAS: &str = "first add brokers and rebalance, or delete topics, in a change of its own";

pub fn check(review: &mut Review) {
    for (cluster, figures) in review.clusters_with_figures() {
        let Service::Msk(after) = &cluster.spec.service else { continue };
        let Some(earlier) = review.earlier_cluster(cluster.address) else { continue };
        let Service::Msk(before) = &earlier.spec.service else { continue };
        check_broker_removal(review, cluster, before, after);
        check_instance_type_change(review, cluster, before, after);
        check_version_path(review, cluster, before, after);
        check_smaller_brokers(review, cluster, figures, before, after);
        check_configuration_change(review, cluster, figures, earlier, before);
        check_configuration_stays(review, cluster, earlier);
    }
}

fn check_broker_removal(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    if after.brokers >= before.brokers {
        return;
    }
    let keep = format!("keep the {} brokers", before.brokers);
    if after.is_t3() {
        review
            .error(
                cluster,
                Attr::Brokers,
                Code::UnsupportedChange,
                "MSK will refuse to remove brokers from a t3 cluster",
            )
            .help(format!("{keep}, or move to a larger instance type first"));
        return;
    }
    // Only our script is sure to change the version before the number of brokers.
    let at_removal = if cluster.manager.deploys_by_itself() { before } else { after };
    let Some(version) = at_removal.version() else {
        review.lacks(
            Figure::KafkaVersion,
            message!("Whether Kafka is new enough to remove brokers, without {}", Attr::KafkaVersion),
            [cluster.address],
        );
        return;
    };
    if version.is_before(&msk::REMOVES_BROKERS_SINCE) {
        let since = joined(msk::REMOVES_BROKERS_SINCE, ".");
        let message = message!("MSK removes brokers only from a cluster that runs Kafka {since} or later");
        review
            .error(cluster, Attr::Brokers, Code::UnsupportedChange, message)
            .help(format!("{keep}, or upgrade Kafka first, in a change of its own"));
    }
}

/// The way from Standard to Express has its own rule.
fn check_instance_type_change(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    const SETTING: Attr = Attr::InstanceType;
    if !before.instance_type.is_known() || !after.instance_type.is_known() {
        return;
    }
    let help = "keep the present type, or create a second cluster and replicate the topics to it";
    if after.is_t3() && !before.is_t3() {
        let message = message!("MSK will refuse to move a cluster from {} to t3 brokers", before.instance_type);
        review.error(cluster, SETTING, Code::UnsupportedChange, message).help(help);
    } else if before.is_express() && !after.is_express() {
        let message = "MSK is likely to refuse to go from Express brokers back to Standard";
        review.warning(cluster, SETTING, Code::UnsupportedChange, message).help(help);
    }
}

fn check_version_path(review: &mut Review, cluster: ClusterRef, before: &Msk, after: &Msk) {
    const SETTING: Attr = Attr::KafkaVersion;
    let Some((old, new)) = before.kafka_version.as_ref().zip(after.kafka_version.as_ref()) else { return };
    let can_migrate = before.version().is_some_and(|version| version.is_of_series(&msk::KRAFT_MIGRATION_FROM));
    match (before.uses_kraft(), after.uses_kraft()) {
        (Some(false), Some(true)) if !can_migrate => {
            let start = format!("{}.x", joined(msk::KRAFT_MIGRATION_FROM, "."));
            let message = message!(
                "MSK will refuse to go from Kafka {old} to {new}: the move from ZooKeeper to KRaft starts only from {start}"
            );
            review
                .error(cluster, SETTING, Code::UnsupportedChange, message)
                .help(message!("first apply {}, in a change of its own", assignment(SETTING, start.as_str())))
                .service_limit();
        }
        (Some(true), Some(false)) => {
            let message = message!("MSK is likely to refuse to go from Kafka {old} with KRaft to {new} with ZooKeeper");
            review
                .warning(cluster, SETTING, Code::UnsupportedChange, message)
                .help("choose a version that ends in .kraft");
        }
        _ => {}
    }
}

fn fullest_broker(figures: &ClusterFigures) -> u32 {
    figures.brokers.iter().map(|broker| broker.replicas).max().unwrap_or(0)
}

/// Some broker holds at least this many replicas, even if the layout is only an estimate.
fn mean_replicas(figures: &ClusterFigures) -> u64 {
    let total: u64 = figures.brokers.iter().map(|broker| u64::from(broker.replicas)).sum();
    total.div_ceil(figures.brokers.len().max(1) as u64)
}

fn check_smaller_brokers(
    review: &mut Review,
    cluster: ClusterRef,
    figures: &ClusterFigures,
    before: &Msk,
    after: &Msk,
) {
    const SETTING: Attr = Attr::InstanceType;
    let Some((old, new)) = msk::instance_type_of(before).zip(msk::instance_type_of(after)) else { return };
    if !after.has_smaller_brokers_than(before) {
        return;
    }
    let held = fullest_broker(figures);
    let past = |instance: &msk::InstanceType| {
        let most = grouped(instance.most_replicas);
        format!("a broker holds {} replicas, past the {most} that it allows on {}", grouped(held), instance.name)
    };
    if mean_replicas(figures) > old.most_replicas.into() {
        let message = message!("MSK will refuse smaller brokers while {}", past(old));
        review.error(cluster, SETTING, Code::UnsupportedChange, message).help(FEWER_REPLICAS).service_limit();
    } else if held > new.most_replicas {
        let message = message!("MSK is likely to refuse smaller brokers while {}", past(new));
        review.warning(cluster, SETTING, Code::UnsupportedChange, message).help(FEWER_REPLICAS);
    }
}

/// Only Terraform changes the brokers' configuration. In our own HCL, `topic_defaults` just describes it.
fn check_configuration_change(
    review: &mut Review,
    cluster: ClusterRef,
    figures: &ClusterFigures,
    earlier: &Cluster,
    before: &Msk,
) {
    let Some(instance) = msk::instance_type_of(before) else { return };
    let held = fullest_broker(figures);
    let is_same = earlier.origin.provider.configuration == cluster.origin.provider.configuration;
    if is_same || held <= instance.most_replicas {
        return;
    }
    let message = message!(
        "MSK is likely to refuse a new configuration while a broker holds {} replicas, past the {} that it allows on {}",
        grouped(held),
        grouped(instance.most_replicas),
        instance.name
    );
    review.warning(cluster, Attr::Configuration, Code::UnsupportedChange, message).help(FEWER_REPLICAS);
}

fn check_configuration_stays(review: &mut Review, cluster: ClusterRef, earlier: &Cluster) {
    if earlier.origin.provider.configuration.is_some() && cluster.origin.provider.configuration.is_none() {
        let message = message!(
            "MSK has no way to detach a configuration, so the apply will fail without {}",
            Attr::Configuration
        );
        review
            .error(cluster, Attr::Configuration, Code::UnsupportedChange, message)
            .help("keep the block, and take the properties that you don't want out of the configuration");
    }
}

//! MSK's Express brokers: the settings that they fix, and the way to them from Standard brokers.
//!
//! Breaking a fixed setting is an error. The conditions of the upgrade are known only at second hand, so they are a
//! warning.

use super::resource::{ClusterRef, TopicRef};
use super::review::Review;
use crate::knowledge::capacity::services::msk;
use crate::model::{Cluster, Msk, SEGMENT_BYTES, Service, TopicSpec, is_same_config_value};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::{counted, examples, grouped, joined, listed, quoted};

const MOST_NAMED: usize = 5;
const MAX_COMPACTION_LAG: &str = "max.compaction.lag.ms";

pub fn check(review: &mut Review) {
    for cluster in review.clusters() {
        let Service::Msk(service) = &cluster.spec.service else { continue };
        if !service.is_express() {
            continue;
        }
        check_kafka_version(review, cluster, service);
        check_upgrade(review, cluster, service);
        for &topic in review.index.topics_on(cluster.address) {
            check_replication_factor(review, topic.into());
            check_fixed_configs(review, topic.into());
        }
    }
}

fn check_kafka_version(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    if service.version().is_some_and(|version| version.is_before(&msk::EXPRESS_SINCE)) {
        let message = message!("MSK runs Express brokers only with Kafka {} or later", joined(msk::EXPRESS_SINCE, "."));
        review
            .invalid(cluster, Attr::KafkaVersion, message)
            .help("choose a later version, or Standard brokers")
            .service_limit();
    } else if service.uses_kraft() == Some(false)
        && service.version().is_some_and(|version| !version.is_before(&msk::EXPRESS_NEEDS_KRAFT_SINCE))
    {
        let series = joined(msk::EXPRESS_NEEDS_KRAFT_SINCE, ".");
        review
            .invalid(
                cluster,
                Attr::KafkaVersion,
                message!("MSK runs Express brokers on Kafka {series} only with KRaft"),
            )
            .help(message!("set {}", assignment(Attr::KafkaVersion, format!("{series}.x.kraft"))))
            .service_limit();
    }
}

fn check_replication_factor(review: &mut Review, topic: TopicRef) {
    let fixed = msk::EXPRESS_REPLICATION_FACTOR;
    let Some(factor) = topic.spec.replication_factor else { return };
    if factor == fixed || factor == 0 {
        return;
    }
    let message =
        message!("Express brokers keep {fixed} replicas of every partition, and silently ignore a factor of {factor}");
    let finding = review.invalid(topic, Attr::ReplicationFactor, message).service_limit();
    if topic.spec.assignment.is_empty() {
        finding.suggest(Suggestion { replication_factor: Some(fixed), ..Suggestion::default() });
    } else {
        finding.help(message!(
            "set {}, and pin each partition to {fixed} brokers",
            assignment(Attr::ReplicationFactor, fixed)
        ));
    }
}

fn check_fixed_configs(review: &mut Review, topic: TopicRef) {
    for (key, fixed) in msk::EXPRESS_FIXED_CONFIGS {
        if let Some(value) = topic.spec.configs.known(key)
            && !is_same_config_value(value, fixed)
        {
            let message = message!("Express brokers fix {key} at {fixed}, and will refuse {}", quoted(value));
            review
                .error(topic, Attr::Configs, Code::TopicConfig, message)
                .help(format!("remove {key} from the topic"))
                .key(format!("Express {key}={value}"));
        }
    }
    if topic.spec.configs.entries().contains_key(SEGMENT_BYTES) {
        let message = message!("Express brokers choose the size of segments, and will refuse {SEGMENT_BYTES}");
        review
            .error(topic, Attr::Configs, Code::TopicConfig, message)
            .help(format!("remove {SEGMENT_BYTES} from the topic"))
            .key("Express segments");
    }
    let least = msk::EXPRESS_LEAST_MAX_COMPACTION_LAG_MS;
    if let Some(lag) = topic.spec.integer_config(MAX_COMPACTION_LAG).filter(|lag| *lag < least) {
        let message =
            message!("Express brokers will refuse a {MAX_COMPACTION_LAG} of {}, which is under 7 days", grouped(lag));
        review
            .error(topic, Attr::Configs, Code::TopicConfig, message)
            .help(format!("set it to at least {least}"))
            .key(format!("Express {MAX_COMPACTION_LAG}={lag}"));
    }
}

/// The upgrade starts from the cluster as it is, so what the same change repairs doesn't count.
fn check_upgrade(review: &mut Review, cluster: ClusterRef, after: &Msk) {
    let Some(baseline) = review.baseline else { return };
    let Some(earlier_address) = baseline.earlier_address(cluster.address) else { return };
    let Some(earlier) = review.earlier_cluster(cluster.address) else { return };
    let Service::Msk(before) = &earlier.spec.service else { return };
    if !before.becomes_express(after) {
        return;
    }
    let topics: Vec<_> = baseline.index.topics_on(earlier_address).iter().map(|(_, topic)| &topic.spec).collect();
    let obstacles = [obstacles_in_cluster(before), obstacles_in_topics(&topics)].concat();
    let (message, help) = if obstacles.is_empty() {
        let message = message!(
            "going from Standard to Express is no ordinary change of type. Meanwhile the brokers will double, from {} \
             to {}",
            before.brokers,
            before.brokers.saturating_mul(2)
        );
        (message, "run MSK's staged upgrade in place yourself, since brokerplan exports no script for it")
    } else {
        let message = message!("MSK is likely to refuse to go from Standard to Express: {}", joined(obstacles, "; "));
        let help = "change that first, on its own, and then run MSK's staged upgrade in place. Or create an Express \
                    cluster, and replicate the topics to it";
        (message, help)
    };
    review.warning(cluster, Attr::InstanceType, Code::UnsupportedChange, message).help(help);
    note_unchecked_conditions(review, cluster, earlier, before);
}

fn obstacles_in_cluster(cluster: &Msk) -> Vec<String> {
    let mut obstacles = Vec::new();
    if let Some(written) = &cluster.kafka_version
        && let Some(version) = cluster.version()
        && (!version.is_of_series(&msk::EXPRESS_UPGRADE_FROM) || cluster.uses_kraft() == Some(false))
    {
        obstacles.push(format!("it runs Kafka {written}, not {}.x.kraft", joined(msk::EXPRESS_UPGRADE_FROM, ".")));
    }
    if cluster.zone_count() != msk::EXPRESS_ZONES {
        obstacles.push(format!("it has {}, not {}", counted(cluster.zone_count(), "zone"), msk::EXPRESS_ZONES));
    }
    if cluster.is_t3() {
        obstacles.push("it has t3 brokers".to_owned());
    }
    if cluster.tiered_storage == Some(true) {
        obstacles.push("it has tiered storage".to_owned());
    }
    obstacles
}

fn obstacles_in_topics(topics: &[&TopicSpec]) -> Vec<String> {
    let names_of = |is_obstacle: &dyn Fn(&TopicSpec) -> bool| {
        examples(topics.iter().filter(|topic| is_obstacle(topic)).map(|topic| &topic.name), MOST_NAMED)
    };
    let fixed = msk::EXPRESS_REPLICATION_FACTOR;
    let mut obstacles = Vec::new();
    let of_other_factor = names_of(&|topic| topic.replication_factor.is_some_and(|factor| factor != fixed));
    if !of_other_factor.is_empty() {
        obstacles.push(format!("the replication factor is not {fixed} in {of_other_factor}"));
    }
    for key in msk::EXPRESS_UPGRADE_BLOCKING_CONFIGS {
        let overriding = names_of(&|topic| topic.configs.entries().contains_key(key));
        if !overriding.is_empty() {
            obstacles.push(format!("{key} is overridden in {overriding}"));
        }
    }
    obstacles
}

fn note_unchecked_conditions(review: &mut Review, cluster: ClusterRef, earlier: &Cluster, before: &Msk) {
    let mut unknown = Vec::new();
    if before.version().is_none() {
        unknown.push("the Kafka version");
    }
    if !earlier.imported.has_whole_listing {
        unknown.push("the topics that aren't recorded");
    }
    if !unknown.is_empty() {
        let what = format!("Whether the upgrade to Express is possible with {}", listed(unknown, "and"));
        review.not_checked(what, [cluster.address]);
    }
}

//! Topics that keep their older records in remote storage, which MSK calls tiered storage.
//!
//! What Kafka refuses with it is an error. Turning it off without giving up the records there is a warning.

use super::resource::{ClusterRef, TopicRef};
use super::review::Review;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy, gives_up_remote_data};
use crate::knowledge::capacity::services::msk;
use crate::model::{Host, Service, TopicSpec};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::grouped;

const ENABLE: &str = "remote.storage.enable";
const UNLIMITED: i64 = -1;

pub fn check(review: &mut Review) {
    for topic in review.topics().filter(|topic| topic.spec.configs.may_have(ENABLE)) {
        let Some(cluster) = review.cluster_of(topic) else { continue };
        if is_set_to(&topic.spec, "true") {
            check_cluster_has_tiers(review, topic, cluster);
            check_no_compaction(review, topic, cluster);
            check_local_retention(review, topic, "retention.ms");
            check_local_retention(review, topic, "retention.bytes");
            if cluster.spec.service.host() == Host::Msk {
                check_turning_on_again(review, topic);
                check_least_retention(review, topic);
            }
        } else if is_set_to(&topic.spec, "false") {
            check_turning_off(review, topic, cluster);
        }
    }
}

fn is_set_to(topic: &TopicSpec, flag: &str) -> bool {
    topic.configs.known(ENABLE).is_some_and(|value| value.trim().eq_ignore_ascii_case(flag))
}

fn check_cluster_has_tiers(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    let Service::Msk(service) = &cluster.spec.service else { return };
    let address = cluster.address;
    let is_new = review.baseline.is_some() && review.earlier_cluster(address).is_none();
    let finding = match service.tiered_storage {
        Some(false) => {
            let message = message!("MSK will refuse {ENABLE}, because {address} has no tiered storage");
            review.error(topic, Attr::Configs, Code::TopicConfig, message)
        }
        None if is_new && service.instance_type.is_known() && !service.is_express() => {
            let message =
                message!("MSK will refuse {ENABLE} if {address} is created without tiered storage, the default");
            review.warning(topic, Attr::Configs, Code::TopicConfig, message)
        }
        Some(true) | None => return,
    };
    finding.help(message!("set {} on the cluster", assignment(Attr::TieredStorage, true))).key("tiering");
}

fn check_no_compaction(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    if RetentionPolicy::of(&topic.spec, &cluster.spec).is_some_and(|policy| policy.cleanup != Cleanup::Delete) {
        review
            .error(topic, Attr::Configs, Code::TopicConfig, "Kafka will refuse remote storage for a compacted topic")
            .help(format!("set cleanup.policy to \"delete\", or remove {ENABLE}"))
            .key("compaction");
    }
}

/// Only the topic's own total is certain: the brokers may have another default.
fn check_local_retention(review: &mut Review, topic: TopicRef, total_key: &str) {
    let local_key = format!("local.{total_key}");
    let Some(total) = topic.spec.integer_config(total_key) else { return };
    let Some(local) = topic.spec.integer_config(&local_key) else { return };
    if total < 0 || (local <= total && local != UNLIMITED) {
        return;
    }
    let message = message!(
        "Kafka will refuse a {local_key} of {}, which keeps more than the {total_key} of {}",
        grouped(local),
        grouped(total)
    );
    review
        .error(topic, Attr::Configs, Code::TopicConfig, message)
        .help(format!("set {local_key} to at most {total}, or raise {total_key}"))
        .key(total_key);
}

fn check_turning_off(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    let was_on = review.earlier_topic(topic.address).is_some_and(|earlier| is_set_to(&earlier.spec, "true"));
    // With consent it goes ahead, and the plan lists the deleted records under what cannot be undone.
    if !was_on || gives_up_remote_data(&topic.spec) {
        return;
    }
    let consent = match cluster.spec.service.host() {
        Host::Msk => format!("{} to \"Delete\"", msk::DISABLE_POLICY),
        Host::Google | Host::Elsewhere => "remote.log.delete.on.disable to true".to_owned(),
    };
    let message =
        "the brokers are likely to refuse to turn remote storage off, unless they may delete the records there";
    review
        .warning(topic, Attr::Configs, Code::TopicConfig, message)
        .help(format!("leave {ENABLE} on, or give those records up by setting {consent}"))
        .key("turned off");
}

/// A topic that gave its remote records up had tiers once. One that only says `false` may never have had them.
fn check_turning_on_again(review: &mut Review, topic: TopicRef) {
    let Some(earlier) = review.earlier_topic(topic.address).filter(|it| is_set_to(&it.spec, "false")) else { return };
    let finding = if gives_up_remote_data(&earlier.spec) {
        let message = "MSK will refuse to turn tiered storage on again for a topic that has turned it off";
        review.error(topic, Attr::Configs, Code::TopicConfig, message)
    } else {
        let message = "MSK will refuse to turn tiered storage on if this topic has had it before";
        review.warning(topic, Attr::Configs, Code::TopicConfig, message)
    };
    finding.help("create another topic with tiered storage, and move the clients to it").key("turned on again");
}

/// AWS gives the minimum, but doesn't say that it refuses less.
fn check_least_retention(review: &mut Review, topic: TopicRef) {
    let least = msk::TIERED_LEAST_RETENTION_MS;
    if let Some(millis) = topic.spec.integer_config("retention.ms").filter(|millis| (0..least).contains(millis)) {
        let message = message!(
            "MSK keeps a tiered topic for at least 3 days, and may refuse a retention.ms of {}",
            grouped(millis)
        );
        review
            .warning(topic, Attr::Configs, Code::TopicConfig, message)
            .help(format!("set it to at least {least}, or do without tiered storage"))
            .key("least retention");
    }
}

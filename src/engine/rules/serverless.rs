//! The topics of MSK Serverless, which manages most configs itself. What it refuses is an error.

use super::resource::TopicRef;
use super::review::Review;
use crate::knowledge::capacity::services::msk;
use crate::model::{CLEANUP_POLICY, MAX_MESSAGE_BYTES, TopicSpec};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{grouped, listed, quoted};

pub fn check(review: &mut Review) {
    for cluster in review.clusters().filter(|cluster| cluster.spec.service.is_serverless()) {
        for &topic in review.index.topics_on(cluster.address) {
            check_configs_can_be_set(review, topic.into());
            check_message_size(review, topic.into());
            check_cleanup_policy_stays(review, topic.into());
        }
    }
}

fn check_configs_can_be_set(review: &mut Review, topic: TopicRef) {
    for key in topic.spec.configs.entries().keys().filter(|key| !msk::SERVERLESS_CONFIGS.contains(&key.as_str())) {
        review
            .error(
                topic,
                Attr::Configs,
                Code::TopicConfig,
                message!("MSK Serverless will refuse to set {}", quoted(key)),
            )
            .help(format!("remove it, since a topic there takes only {}", listed(msk::SERVERLESS_CONFIGS, "and")))
            .key(format!("Serverless {key}"));
    }
}

fn check_message_size(review: &mut Review, topic: TopicRef) {
    let most = msk::SERVERLESS_MAX_MESSAGE_BYTES;
    let Some(bytes) = topic.spec.integer_config(MAX_MESSAGE_BYTES).filter(|bytes| *bytes > most) else { return };
    let message =
        message!("MSK Serverless will refuse a {MAX_MESSAGE_BYTES} of {}, which is over 8 MiB", grouped(bytes));
    review
        .error(topic, Attr::Configs, Code::TopicConfig, message)
        .help(format!("set it to at most {most}"))
        .key("Serverless messages")
        .magnitude(bytes as f64);
}

/// In order. `None` if it is withheld.
fn cleanup_policies(topic: &TopicSpec) -> Option<Vec<&str>> {
    let written = if topic.configs.may_have(CLEANUP_POLICY) { topic.configs.known(CLEANUP_POLICY)? } else { "delete" };
    Some(["compact", "delete"].into_iter().filter(|policy| written.split(',').any(|it| it.trim() == *policy)).collect())
}

fn check_cleanup_policy_stays(review: &mut Review, topic: TopicRef) {
    let Some(earlier) = review.earlier_topic(topic.address) else { return };
    let Some((old, new)) = cleanup_policies(&earlier.spec).zip(cleanup_policies(&topic.spec)) else { return };
    if old != new {
        let message =
            message!("MSK Serverless sets {CLEANUP_POLICY} only when it creates a topic, and will refuse to change it");
        review
            .error(topic, Attr::Configs, Code::UnsupportedChange, message)
            .help(format!("keep it at \"{}\", or create another topic and move the clients to it", old.join(",")));
    }
}

//! A topic's `configs`, and a cluster's `topic_defaults`.
//!
//! A value that Kafka refuses is an error. An unknown key is a warning, since a newer Kafka may have it.

use foldhash::HashMap;

use super::resource::{ClusterRef, TopicRef};
use super::review::Review;
use crate::knowledge::capacity::services::config_values::{describe, is_valid};
use crate::knowledge::capacity::services::kafka::{
    KAFKA_4_MIN_SEGMENT_BYTES, REMOVED_IN_KAFKA_4, TOPIC_CONFIGS, ValidValues, topic_config_for, values_of,
};
use crate::knowledge::capacity::services::msk;
use crate::model::{ClusterSpec, Host, SEGMENT_BYTES, Service, Text};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::message::{Message, message};
use crate::vocabulary::phrases::{grouped, quoted};

/// How the topic configs of Confluent and Aiven start.
const VENDORS_PREFIXES: [&str; 3] = ["confluent.", "diskless.", "inkless."];

/// The help for each unknown key. It is kept because one misspelt key is often in thousands of topics.
type Hints<'a> = HashMap<&'a str, Message>;

pub fn check(review: &mut Review) {
    let mut hints = Hints::default();
    for topic in review.topics() {
        let Some(cluster) = review.cluster_of(topic) else { continue };
        for (key, value) in topic.resource.spec.configs.entries() {
            match valid_values(key, &cluster.spec) {
                Some(valid) => check_value(review, topic, &cluster.spec, key, value, valid),
                None => report_unknown_key(review, topic, key, &mut hints),
            }
        }
        check_compaction_lags(review, topic);
    }
    for cluster in review.clusters() {
        check_topic_defaults(review, cluster);
    }
}

fn report_unknown_key<'a>(review: &mut Review, topic: TopicRef, key: &'a str, hints: &mut Hints<'a>) {
    let message = match topic_config_for(key) {
        Some(_) => message!("{} is a config of brokers, and Kafka will refuse it on a topic", quoted(key)),
        None => message!("{} is not a known topic config. Kafka will refuse it, unless it is a new one", quoted(key)),
    };
    let help = hints.entry(key).or_insert_with(|| help_for_unknown_key(key));
    review.warning(topic, Attr::Configs, Code::TopicConfig, message).help(help.clone()).key(key);
}

fn help_for_unknown_key(key: &str) -> Message {
    if let Some(of_topics) = topic_config_for(key) {
        let is_in_other_unit = key.ends_with(".hours") || key.ends_with(".minutes");
        return message!("write `{of_topics}` instead{}", if is_in_other_unit { ", in milliseconds" } else { "" });
    }
    match key {
        "num.partitions" | "partitions" => message!("remove it, and set {} on the topic", Attr::Partitions),
        "default.replication.factor" | "replication.factor" => {
            message!("remove it, and set {} on the topic", Attr::ReplicationFactor)
        }
        msk::DISABLE_POLICY => "remove it, since only MSK has this config".into(),
        _ => did_you_mean(key, TOPIC_CONFIGS.map(|(known, _)| known))
            .unwrap_or_else(|| "remove it, or allow `topic-config` if your brokers know it".to_owned())
            .into(),
    }
}

fn check_value(
    review: &mut Review,
    topic: TopicRef,
    cluster: &ClusterSpec,
    key: &str,
    value: &Text,
    valid: ValidValues,
) {
    if let Some(value) = value.known()
        && !is_valid(value, valid)
    {
        let message = message!("Kafka will refuse {} for {key}, which must be {}", quoted(value), describe(valid));
        review.error(topic, Attr::Configs, Code::TopicConfig, message).key(format!("{key}={value}"));
    } else if key == SEGMENT_BYTES && cluster.service.host().fixes_segment_size() {
        let message = "Google chooses the size of segments itself, and may refuse a topic's own segment.bytes";
        review.warning(topic, Attr::Configs, Code::TopicConfig, message).help("remove it").key(key);
    } else if REMOVED_IN_KAFKA_4.contains(&key) && runs_kafka_4_or_later(cluster) {
        let message = message!("Kafka 4 no longer has {key}, and will refuse it when the topic is created or changed");
        review.warning(topic, Attr::Configs, Code::TopicConfig, message).help("remove it").key(key);
    }
}

/// `None` if the key is not a topic config.
fn valid_values(key: &str, cluster: &ClusterSpec) -> Option<ValidValues> {
    if key == msk::DISABLE_POLICY && may_be_on_msk(&cluster.service) {
        return Some(ValidValues::Any);
    }
    if VENDORS_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) && cluster.service.host() == Host::Elsewhere {
        return Some(ValidValues::Any);
    }
    let valid = values_of(key)?;
    if let ValidValues::Integer(_, max) = valid
        && key == SEGMENT_BYTES
        && runs_kafka_4_or_later(cluster)
    {
        return Some(ValidValues::Integer(KAFKA_4_MIN_SEGMENT_BYTES, max));
    }
    Some(valid)
}

/// Someone else's cluster may be known only by its servers, or by nothing at all.
fn may_be_on_msk(service: &Service) -> bool {
    match service.host() {
        Host::Msk => true,
        Host::Google => false,
        Host::Elsewhere => !service.kind().is_ours(),
    }
}

fn runs_kafka_4_or_later(cluster: &ClusterSpec) -> bool {
    cluster.service.kafka_version().is_some_and(|version| !version.is_before(&[4]))
}

fn check_compaction_lags(review: &mut Review, topic: TopicRef) {
    let Some(minimum) = topic.spec.integer_config("min.compaction.lag.ms") else { return };
    let Some(maximum) = topic.spec.integer_config("max.compaction.lag.ms") else { return };
    if minimum <= maximum {
        return;
    }
    let message = message!(
        "Kafka will refuse a min.compaction.lag.ms of {}, which is above the max.compaction.lag.ms of {}",
        grouped(minimum),
        grouped(maximum)
    );
    review
        .error(topic, Attr::Configs, Code::TopicConfig, message)
        .help("lower the minimum, or raise the maximum")
        .key("compaction lags");
}

/// The brokers never see `topic_defaults`, so a mistake there only blinds the checks that read it.
fn check_topic_defaults(review: &mut Review, cluster: ClusterRef) {
    let Some(defaults) = &cluster.spec.topic_defaults else { return };
    if !cluster.origin.wrote(Attr::TopicDefaults) {
        return;
    }
    for (key, value) in defaults {
        let diagnostic = match valid_values(key, &cluster.spec) {
            Some(valid) if is_valid(value, valid) => continue,
            Some(valid) => {
                let message =
                    message!("no broker can have {} for {key}, which must be {}", quoted(value), describe(valid));
                Diagnostic::warning(Code::TopicConfig, message)
            }
            None => {
                let message = message!("{} is not a known topic config, so no check reads it", quoted(key));
                Diagnostic::warning(Code::TopicConfig, message).help(help_for_unknown_default(key))
            }
        };
        review.report(cluster, Attr::TopicDefaults, diagnostic).key(format!("{key}={value}"));
    }
}

fn help_for_unknown_default(key: &str) -> Message {
    if topic_config_for(key).is_some() {
        return help_for_unknown_key(key);
    }
    did_you_mean(key, TOPIC_CONFIGS.map(|(known, _)| known))
        .unwrap_or_else(|| "use the name that the config has on a topic".to_owned())
        .into()
}

//! A topic's `configs`.

use std::collections::HashMap;

use super::review::{Review, Subject};
use crate::capacity::services::google;
use crate::capacity::services::kafka::{KAFKA_4_SEGMENT_BYTES, TOPIC_CONFIGS, Values};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::model::{ClusterSpec, TopicSpec, withheld};
use crate::words::{grouped, joined, quoted};

pub fn check(review: &mut Review) {
    // One misspelt key is often in thousands of topics.
    let mut nearest = HashMap::new();
    for (address, topic) in &review.estate.topics {
        let Some(cluster) = review.estate.clusters.get(&topic.spec.cluster).map(|cluster| &cluster.spec) else {
            continue;
        };
        let subject = Subject::from((address, topic));
        for (key, value) in topic.spec.configs.iter().filter(|(key, _)| withheld::known(key).is_some()) {
            let Some(values) = values_of(key, cluster) else {
                let help =
                    nearest.entry(key).or_insert_with(|| did_you_mean(key, TOPIC_CONFIGS.map(|(known, _)| known)));
                let warning = Diagnostic::warning(
                    Code::TopicConfig,
                    format!("{} is not a known topic config, and Kafka refuses those", quoted(key)),
                );
                review.report(subject, "configs", warning.help_if(help.clone())).detail(key);
                continue;
            };
            if let Some(wanted) = withheld::known(value).and_then(|value| objection(values, value.trim())) {
                review
                    .error(
                        subject,
                        "configs",
                        Code::TopicConfig,
                        format!("{key} is {}, and must be {wanted}", quoted(value)),
                    )
                    .detail(format!("{key}={value}"));
            } else if key == "segment.bytes" && cluster.is_on_google() {
                review
                    .warning(subject, "configs", Code::TopicConfig, "Google may refuse a topic's own segment.bytes")
                    .detail(key);
            }
        }
        check_min_isr(review, subject, &topic.spec, cluster);
    }
}

fn values_of(key: &str, cluster: &ClusterSpec) -> Option<Values> {
    let (_, values) = TOPIC_CONFIGS.into_iter().find(|(known, _)| *known == key)?;
    let is_kafka_4 = || cluster.msk().and_then(|msk| msk.version()).is_some_and(|version| !version.is_before(&[4]));
    Some(match values {
        Values::Integer(_, most) if key == "segment.bytes" && is_kafka_4() => {
            Values::Integer(KAFKA_4_SEGMENT_BYTES, most)
        }
        values => values,
    })
}

/// What the value should have been, if it is not that.
fn objection(values: Values, value: &str) -> Option<String> {
    let listed = |words: &[&str]| joined(words, ", ");
    match values {
        Values::Any => None,
        Values::Boolean => (!["true", "false"].contains(&&*value.to_ascii_lowercase())).then(|| "true or false".into()),
        Values::Fraction => (!value.parse().is_ok_and(|number: f64| (0.0..=1.0).contains(&number)))
            .then(|| "a number from 0 to 1".into()),
        Values::Integer(least, most) if value.parse().is_ok_and(|number| (least..=most).contains(&number)) => None,
        Values::Integer(i64::MIN, _) => Some("a whole number".into()),
        Values::Integer(least, i64::MAX) => Some(format!("a whole number of at least {least}")),
        Values::Integer(least, most) => Some(format!("a whole number from {} to {}", grouped(least), grouped(most))),
        Values::OneOf(words) => (!words.contains(&value)).then(|| format!("one of {}", listed(words))),
        Values::SomeOf(words) => (!value.split(',').all(|word| words.contains(&word.trim())))
            .then(|| format!("one or more of {}", listed(words))),
    }
}

fn check_min_isr(review: &mut Review, subject: Subject, spec: &TopicSpec, cluster: &ClusterSpec) {
    const KEY: &str = "min.insync.replicas";
    let Some(factor) = spec.replication_factor.filter(|&factor| factor > 0).map(i64::from) else { return };
    let (setting, source, needed) = match spec.integer_config(KEY) {
        Some(written) => ("configs", "", written),
        None if spec.configs.keys().any(|key| key == KEY || withheld::known(key).is_none()) => return,
        None if factor < google::DEFAULT_MIN_ISR && cluster.is_on_google() => {
            ("replication_factor", " by Google's default", google::DEFAULT_MIN_ISR)
        }
        None if factor == google::DEFAULT_MIN_ISR && cluster.is_on_google() => {
            let message = format!(
                "{KEY} is {factor} by Google's default, so writes with acks=all fail whenever one of the {factor} replicas is down"
            );
            review
                .warning(subject, "replication_factor", Code::MinIsr, message)
                .help(format!("set \"{KEY}\" = 1 in `configs`, or keep 3 replicas"));
            return;
        }
        None => return,
    };
    if needed > factor {
        let message = format!(
            "{KEY} is {needed}{source} and the replication factor {factor}, so every write with acks=all fails"
        );
        review
            .warning(subject, setting, Code::MinIsr, message)
            .excess((needed - factor) as f64)
            .help(format!("set \"{KEY}\" = {} in `configs`, or raise the replication factor", (factor - 1).max(1)));
    }
}

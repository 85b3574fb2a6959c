//! A topic's name, partitions, replicas and pinned assignments.
//!
//! What Kafka refuses is an error. Where a cluster's brokers aren't known, the plan says what it couldn't check.

use super::finding::Finding;
use super::resource::{ClusterRef, Location, TopicRef};
use super::review::Review;
use crate::knowledge::capacity::services::kafka;
use crate::model::{BrokerId, Partition, Rebalance, Shape, TopicSpec};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::limits;
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::{counted, examples, quoted};

pub fn check(review: &mut Review) {
    for topic in review.topics() {
        let Some(cluster) = review.cluster_of(topic) else { continue };
        if let Some(name) = topic.spec.name.known() {
            check_topic_name(review, topic.into(), Attr::Name, name);
            check_name_is_not_kafkas(review, topic, name);
        }
        check_at_least_one(review, topic, Attr::Partitions, topic.spec.partitions);
        check_at_least_one(review, topic, Attr::ReplicationFactor, topic.spec.replication_factor);
        check_enough_brokers(review, topic, cluster);
        check_pins(review, topic, cluster);
        if let Some(earlier) = review.earlier_topic(topic.address) {
            check_partitions_do_not_decrease(review, topic, &earlier.spec);
            check_reassignment_is_possible(review, topic, &earlier.spec, cluster);
        }
    }
    note_clusters_with_unknown_brokers(review);
}

/// Mappings name topics too, so this takes any resource and setting.
pub fn check_topic_name(review: &mut Review, resource: Location, setting: Attr, name: &str) {
    let is_valid = (1..=kafka::MAX_TOPIC_NAME_LENGTH).contains(&name.len())
        && !matches!(name, "." | "..")
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character));
    if !is_valid {
        review
            .invalid(resource, setting, message!("Kafka will refuse the topic name {}", quoted(name)))
            .help("use up to 249 letters, digits, dots, underscores and hyphens");
    }
}

fn check_name_is_not_kafkas(review: &mut Review, topic: TopicRef, name: &str) {
    if name == kafka::METADATA_TOPIC {
        let message = message!("Kafka will refuse the topic name {name}, which it keeps for its own log");
        review.invalid(topic, Attr::Name, message).help("choose another name");
    } else if name == kafka::OFFSETS_TOPIC && review.baseline.is_some() && review.earlier_topic(topic.address).is_none()
    {
        let message = message!("Kafka creates {name} by itself, and will refuse to create it again");
        review.invalid(topic, Attr::Name, message).help("leave this topic out of the configuration").service_limit();
    }
}

fn check_at_least_one(review: &mut Review, topic: TopicRef, setting: Attr, value: Option<u32>) {
    if value == Some(0) {
        review.invalid(topic, setting, message!("{} is 0, but it must be at least 1", setting));
    }
}

fn check_enough_brokers(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    let Some(factor) = topic.spec.replication_factor else { return };
    let brokers = cluster.fleet.count();
    if brokers == 0 || factor <= brokers {
        return;
    }
    let replication_factor = Some(brokers.min(limits::REPLICATION_FACTOR));
    let mut suggestion = Suggestion { replication_factor, ..Suggestion::default() };
    // If that is the recorded factor, the topic is no longer replaced, so it must also keep its partitions.
    if let Some(recorded) = review.replaced_topic(topic.address)
        && recorded.spec.replication_factor == replication_factor
        && recorded.spec.partitions > topic.spec.partitions
    {
        suggestion.partitions = recorded.spec.partitions;
    }
    let message = message!(
        "Kafka will refuse {factor} replicas: each needs a broker of its own, and {} has {brokers}",
        cluster.address
    );
    review
        .error(topic, Attr::ReplicationFactor, Code::ReplicationExceedsBrokers, message)
        .magnitude(factor - brokers)
        .suggest(suggestion)
        .depends_on_broker_count(cluster);
}

fn check_pins(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    let Some(shape) = topic.spec.shape() else { return };
    for (&partition, pin) in &topic.spec.assignment {
        if let Some(fault) = describe_malformed_pin(partition, pin, shape) {
            report_pin(review, topic, partition, &fault);
        } else if let Some(fault) = describe_missing_broker(pin, cluster) {
            report_pin(review, topic, partition, &fault).depends_on_broker_count(cluster);
        }
    }
}

fn report_pin<'r>(review: &'r mut Review, topic: TopicRef, partition: u32, fault: &str) -> &'r mut Finding {
    let message = message!("the assignment of partition {partition} {fault}");
    review.error(topic, Attr::Assignment, Code::InvalidAssignment, message).key(format!("{partition} {fault}"))
}

fn describe_malformed_pin(partition: u32, pin: &[BrokerId], shape: Shape) -> Option<String> {
    if partition >= shape.partitions {
        Some(format!("has no partition to go with: the topic has {}, numbered from 0", shape.partitions))
    } else if pin.len() != shape.factor as usize {
        Some(format!("lists {}, but the replication factor is {}", counted(pin.len(), "broker"), shape.factor))
    } else if Partition::repeats_a_broker(pin) {
        Some("names a broker twice".to_owned())
    } else {
        None
    }
}

fn describe_missing_broker(pin: &[BrokerId], cluster: ClusterRef) -> Option<String> {
    let fleet = &cluster.fleet;
    let missing = pin.iter().find(|&&id| !fleet.has(id))?;
    if fleet.is_empty() {
        return Some(format!("names broker {missing}, but the brokers of {} are not known", cluster.address));
    }
    let ids = examples(fleet.brokers.iter().map(|broker| broker.id), 12);
    Some(format!("names broker {missing}, but the brokers of {} are {ids}", cluster.address))
}

fn check_partitions_do_not_decrease(review: &mut Review, topic: TopicRef, earlier: &TopicSpec) {
    let Some(old) = earlier.partitions else { return };
    let Some(new) = topic.spec.partitions else { return };
    if new >= old {
        return;
    }
    let message = message!("Kafka never removes partitions, so the topic can't go from {old} to {new}");
    review
        .error(topic, Attr::Partitions, Code::PartitionsDecrease, message)
        .help("create another topic with fewer, and move the clients to it")
        .suggest(Suggestion { partitions: Some(old), ..Suggestion::default() });
}

fn check_reassignment_is_possible(review: &mut Review, topic: TopicRef, earlier: &TopicSpec, cluster: ClusterRef) {
    let blocks_reassignment =
        cluster.spec.service.rebalancing_blocks_reassignments() && cluster.spec.rebalance == Rebalance::Auto;
    if !blocks_reassignment {
        return;
    }
    let has_new_pin = topic.spec.assignment.iter().any(|(number, pin)| earlier.assignment.get(number) != Some(pin));
    let setting = if has_new_pin {
        Attr::Assignment
    } else if earlier.replication_factor != topic.spec.replication_factor {
        Attr::ReplicationFactor
    } else {
        return;
    };
    let message = "this change moves replicas, and Express refuses such moves while it rebalances by itself";
    review
        .warning(topic, setting, Code::UnsupportedChange, message)
        .help(message!("set {} on the cluster", assignment(Attr::Rebalance, "manual")));
}

fn note_clusters_with_unknown_brokers(review: &mut Review) {
    let mut external = Vec::new();
    let mut self_managed = Vec::new();
    for cluster in review.clusters().filter(|cluster| cluster.fleet.is_empty()) {
        let kind = cluster.spec.kind();
        if !kind.is_ours() {
            external.push(cluster.address);
        } else if kind.has_declared_brokers() && !review.index.topics_on(cluster.address).is_empty() {
            self_managed.push(cluster.address);
        }
    }
    review.not_checked("Limits, placement and cost of a cluster that is owned elsewhere", external);
    review.not_checked(message!("Placement and replication on a cluster without {}", Attr::Brokers), self_managed);
}

//! A topic's name, partitions, replicas and pins.

use super::review::{Review, Subject};
use crate::address::Address;
use crate::capacity::services::kafka;
use crate::diagnostic::{Code, Suggestion};
use crate::limits;
use crate::model::{BrokerId, Cluster, ClusterKind, Fleet, Partition, Rebalance, Shape, TopicSpec, withheld};
use crate::words::{counted, examples, quoted};

pub fn check(review: &mut Review) {
    for (address, topic) in &review.estate.topics {
        let (spec, subject) = (&topic.spec, Subject::from((address, topic)));
        let Some(cluster) = review.estate.clusters.get_key_value(&spec.cluster) else { continue };
        check_name(review, subject, "name", &spec.name);
        check_shape(review, subject, spec, cluster);
        check_pins(review, subject, spec, cluster);
        if let Some(earlier) = review.earlier_topic(address) {
            check_update(review, subject, &earlier.spec, spec, cluster.1);
        }
    }
    let (estate, index) = (review.estate, review.index);
    let unplanned = |kind| {
        let clusters =
            estate.clusters.iter().filter(move |(_, cluster)| cluster.spec.kind() == kind && cluster.facts.is_empty());
        clusters.map(|(address, _)| address)
    };
    review.not_checked(
        "Limits, placement and cost of a cluster that is owned elsewhere",
        unplanned(ClusterKind::External),
    );
    let with_topics = unplanned(ClusterKind::SelfManaged).filter(|address| !index.topics_on(address).is_empty());
    review.not_checked("Placement and replication on a cluster without `brokers`", with_topics);
}

pub fn check_name(review: &mut Review, subject: Subject, setting: &str, name: &str) {
    let is_a_name = (1..=kafka::MAX_TOPIC_NAME_LENGTH).contains(&name.len())
        && !matches!(name, "." | "..")
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character));
    if !is_a_name && withheld::known(name).is_some() {
        review
            .invalid(subject, setting, format!("Kafka doesn't take the topic name {}", quoted(name)))
            .help("use 1 to 249 letters, digits, dots, _ and -");
    }
}

fn check_shape(review: &mut Review, subject: Subject, spec: &TopicSpec, cluster: (&Address, &Cluster)) {
    for (setting, value) in [("partitions", spec.partitions), ("replication_factor", spec.replication_factor)] {
        if value == Some(0) {
            review.invalid(subject, setting, format!("`{setting}` must be at least 1"));
        }
    }
    let brokers = cluster.1.facts.count();
    if let Some(factor) = spec.replication_factor.filter(|&factor| brokers > 0 && factor > brokers) {
        let message = format!("{factor} replicas need as many brokers, and {} has {brokers}", cluster.0);
        let replication_factor = Some(brokers.min(limits::REPLICATION_FACTOR));
        // Back at its recorded factor, the topic is no longer replaced, so it must keep its partitions.
        let recorded = review.replaced_topic(subject.address).map(|topic| &topic.spec);
        let kept = recorded.filter(|recorded| recorded.replication_factor == replication_factor);
        let partitions = kept.and_then(|kept| kept.partitions).filter(|&kept| Some(kept) > spec.partitions);
        review
            .error(subject, "replication_factor", Code::ReplicationExceedsBrokers, message)
            .excess(factor - brokers)
            .suggest(Suggestion { replication_factor, partitions, ..Suggestion::default() })
            .rests_on_count_of(cluster);
    }
}

fn check_pins(review: &mut Review, subject: Subject, spec: &TopicSpec, cluster: (&Address, &Cluster)) {
    let (Some(shape), fleet) = (spec.shape(), &cluster.1.facts) else { return };
    for (&partition, pin) in &spec.assignment {
        let missing = pin.iter().find(|&&id| !fleet.has(id));
        let fault = pin_fault(partition, pin, shape);
        let is_about_brokers = fault.is_none();
        let Some(fault) = fault.or_else(|| missing.map(|&id| missing_broker(id, cluster.0, fleet))) else { continue };
        let finding = review.error(
            subject,
            "assignment",
            Code::InvalidAssignment,
            format!("the pin of partition {partition} {fault}"),
        );
        finding.detail(format!("{partition} {fault}"));
        if is_about_brokers {
            finding.rests_on_count_of(cluster);
        }
    }
}

fn pin_fault(partition: u32, pin: &[BrokerId], shape: Shape) -> Option<String> {
    if partition >= shape.partitions {
        Some(format!("is for no partition: they are numbered from 0, and there are {}", shape.partitions))
    } else if pin.len() != shape.factor as usize {
        Some(format!("has {}, and the replication factor is {}", counted(pin.len(), "broker"), shape.factor))
    } else {
        Partition::repeats_a_broker(pin).then(|| "names a broker twice".to_owned())
    }
}

fn missing_broker(id: BrokerId, cluster: &Address, fleet: &Fleet) -> String {
    match examples(fleet.brokers.iter().map(|broker| broker.id), 12) {
        ids if ids.is_empty() => format!("names broker {id}, and the brokers of {cluster} are not known"),
        ids => format!("names broker {id}, and {cluster} has {ids}"),
    }
}

fn check_update(review: &mut Review, subject: Subject, before: &TopicSpec, after: &TopicSpec, cluster: &Cluster) {
    if let Some((old, new)) = before.partitions.zip(after.partitions).filter(|(old, new)| new < old) {
        review
            .error(
                subject,
                "partitions",
                Code::PartitionsDecrease,
                format!("partitions never decrease: there are {old}, and this asks for {new}"),
            )
            .help("for fewer, create another topic and move its clients")
            .suggest(Suggestion { partitions: Some(old), ..Suggestion::default() });
    }
    let repinned = after.assignment.iter().any(|(partition, pin)| before.assignment.get(partition) != Some(pin));
    let setting = if repinned { "assignment" } else { "replication_factor" };
    let reassigns = repinned || before.replication_factor != after.replication_factor;
    if reassigns && cluster.spec.msk().is_some() && cluster.spec.rebalance == Rebalance::Auto {
        review
            .warning(
                subject,
                setting,
                Code::UnsupportedChange,
                "this needs a reassignment, which Express's automatic rebalancing blocks",
            )
            .help("set `rebalance = \"manual\"` on the cluster");
    }
}

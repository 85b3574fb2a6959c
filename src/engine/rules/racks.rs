//! Where the plan can't vouch for the racks of replicas: a broker has none, a provider ignores them, or Confluent's
//! constraints prescribe them.
//!
//! It runs after `availability`, whose findings it qualifies.

use super::resource::{ClusterRef, TopicRef};
use super::review::Review;
use crate::knowledge::capacity::services::confluent::{CONSTRAINTS, Constraints};
use crate::knowledge::placement::gains_random_replicas;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, examples};

pub fn check(review: &mut Review) {
    for cluster in review.clusters() {
        check_every_broker_has_a_rack(review, cluster);
    }
    for topic in review.topics() {
        let Some(cluster) = review.cluster_of(topic) else { continue };
        blame_random_brokers(review, topic);
        check_constraints(review, topic, cluster);
    }
}

/// A cluster with no racks at all counts as one zone.
fn check_every_broker_has_a_rack(review: &mut Review, cluster: ClusterRef) {
    let brokers = &cluster.fleet.brokers;
    let without: Vec<_> = brokers.iter().filter(|broker| !broker.has_rack()).map(|broker| broker.id).collect();
    if without.is_empty() || without.len() == brokers.len() {
        return;
    }
    let message = message!(
        "no rack is known for {} ({}), so Kafka won't place replicas by zone, and the plan counts such a broker as lost \
         with any zone",
        counted(without.len(), "broker"),
        examples(&without, 6)
    );
    review
        .warning(cluster, Attr::Brokers, Code::ZoneLoss, message)
        .key("no rack")
        .magnitude(without.len() as f64)
        .help(message!(
            "set broker.rack on each and import the brokers again, or write their zones in {}",
            Attr::Brokers
        ));
}

/// The weakness may be an old one, but this change was to cure it.
fn blame_random_brokers(review: &mut Review, topic: TopicRef) {
    if !gains_random_replicas(&topic.spec, review.earlier_topic(topic.address)) {
        return;
    }
    let mut about_topic = review.findings.iter_mut().filter(|it| it.diagnostic.address.as_ref() == Some(topic.address));
    let Some(finding) = about_topic.find(|it| it.diagnostic.code == Code::ZoneLoss) else { return };
    finding
        .diagnostic
        .message
        .push(". That is an estimate: the provider picks the added brokers at random, in any zone");
    finding.diagnostic.help.remedies.clear();
    finding.key("random").help("first add the replicas with a reassignment of your own, spread over the zones");
}

fn check_constraints(review: &mut Review, topic: TopicRef, cluster: ClusterRef) {
    if Constraints::text(&topic.spec, &cluster.spec).is_none() {
        return;
    }
    let Some(constraints) = Constraints::of(&topic.spec, &cluster.spec) else {
        let message = message!("brokerplan can't read {CONSTRAINTS}, so a move of this topic may break them");
        review
            .warning(topic, Attr::Configs, Code::TopicConfig, message)
            .help("write them as JSON, with a version and a list of replicas")
            .key(CONSTRAINTS);
        return;
    };
    let needed = constraints.factor() as u32;
    if let Some(factor) = topic.spec.replication_factor.filter(|factor| *factor != needed) {
        let message =
            message!("the placement constraints ask for {needed} replicas, observers included, and not {factor}");
        review
            .error(topic, Attr::ReplicationFactor, Code::InvalidAssignment, message)
            .key(format!("{factor} against {needed}"))
            .suggest(Suggestion { replication_factor: Some(needed), ..Suggestion::default() });
    } else {
        check_moves_keep_constraints(review, topic, cluster, &constraints);
    }
}

/// Placement keeps them wherever it can. That leaves pins, and racks with too few brokers.
fn check_moves_keep_constraints(review: &mut Review, topic: TopicRef, cluster: ClusterRef, constraints: &Constraints) {
    if review.baseline.is_none() || cluster.fleet.is_empty() {
        return;
    }
    let earlier = review.earlier_topic(topic.address).map_or(&[][..], |earlier| &earlier.layout);
    let placed = topic.layout.iter().enumerate();
    let placed = placed.filter(|&(number, new)| earlier.get(number).is_none_or(|old| old.replicas != new.replicas));
    let breaking = placed.clone().filter(|(_, new)| !constraints.are_met_by(&new.replicas, &cluster.fleet)).count();
    let moving = placed.filter(|&(number, _)| number < earlier.len()).count();
    if breaking > 0 {
        let setting = if topic.spec.assignment.is_empty() { Attr::Configs } else { Attr::Assignment };
        let message = message!("{} would break the topic's placement constraints", counted(breaking, "partition"));
        review
            .error(topic, setting, Code::InvalidAssignment, message)
            .help("keep enough brokers in each rack that the constraints name, and pin replicas only to those racks");
    } else if moving > 0 && constraints.observers() > 0 {
        let message = message!(
            "{} would have to move, and an exported reassignment can't say which replicas are observers",
            counted(moving, "partition")
        );
        review
            .error(topic, Attr::Configs, Code::InvalidAssignment, message)
            .help("first move them with Confluent's own tools, and import the new layout");
    }
}

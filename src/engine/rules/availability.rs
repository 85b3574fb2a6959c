//! Whether a topic stays up, and takes writes with `acks=all`, while a broker or a zone is down.
//!
//! A topic gets one warning, for the smallest failure that stops it. A change that restarts the brokers causes such a
//! failure itself, so that is harm of its own, however old the weakness is.

use super::edits;
use super::finding::Finding;
use super::resource::{ClusterRef, Location};
use super::review::Review;
use crate::knowledge::capacity::failure::{Quorum, hardest_zone_for_topic};
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::restart::Restart;
use crate::knowledge::capacity::services::confluent::Constraints;
use crate::knowledge::capacity::services::kafka;
use crate::model::{ClusterSpec, EffectiveConfigs, Host, MIN_ISR, SetBy, Topic, TopicSpec};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Suggestion};
use crate::vocabulary::message::{Message, assignment, message};
use crate::vocabulary::phrases::{counted, examples, grouped, joined};

const SAFE_FACTOR: u32 = TopicSpec::DEFAULT_REPLICATION_FACTOR;
const MOST_NAMED: usize = 20;

pub fn check(review: &mut Review) {
    for (cluster, figures) in review.clusters_with_figures() {
        for &(address, topic) in review.index.all_topics_on(cluster.address) {
            let subject = Subject { address, topic, cluster };
            let is_fragile = cannot_lose_a_broker(&topic.spec, &cluster.spec);
            if is_fragile {
                report_fragile_topic(review, subject);
            }
            if review.reports_lesser_finding(is_fragile) {
                check_zone_loss(review, subject, figures);
            }
        }
        check_restart(review, cluster);
    }
}

/// A declared topic, or one of Kafka's own, whose findings go to its cluster.
#[derive(Clone, Copy)]
struct Subject<'a> {
    address: &'a Address,
    topic: &'a Topic,
    cluster: ClusterRef<'a>,
}

impl<'a> Subject<'a> {
    fn is_internal(self) -> bool {
        self.address == self.cluster.address
    }

    fn configs(self) -> EffectiveConfigs<'a> {
        EffectiveConfigs { topic: &self.topic.spec, cluster: &self.cluster.resource.spec }
    }

    fn warn<'r>(self, review: &'r mut Review, setting: Attr, code: Code, message: Message) -> &'r mut Finding {
        if self.is_internal() {
            let name = &self.topic.spec.name;
            let warning = Diagnostic::warning(code, message!("in Kafka's own topic {name}, {}", message));
            return review.report_at(self.cluster.into(), "", warning).key(name);
        }
        let location = Location { address: self.address, origin: &self.topic.origin };
        review.warning(location, setting, code, message).same_for_any_setting()
    }

    /// How to get a topic with `factor` replicas, without losing the records of this one.
    fn more_replicas(self, review: &Review, factor: u32) -> Message {
        if has_fixed_factor(self.cluster) && review.earlier_topic(self.address).is_some() {
            message!(
                "move its clients to a new topic with {factor} replicas, since Google can't change this one's in place"
            )
        } else {
            message!("give the topic {factor} replicas")
        }
    }

    /// Only where the factor can simply be raised. Google would replace the topic, and pins would no longer fit.
    fn suggest_safe_factor(self, factor: u32, min_isr: u32) -> Option<Suggestion> {
        let can_change =
            !self.is_internal() && self.topic.spec.assignment.is_empty() && !has_fixed_factor(self.cluster);
        if !can_change || factor.max(min_isr) >= SAFE_FACTOR || self.cluster.fleet.count() < SAFE_FACTOR {
            return None;
        }
        Some(Suggestion { replication_factor: Some(SAFE_FACTOR), ..Suggestion::default() })
    }
}

fn cannot_lose_a_broker(topic: &TopicSpec, cluster: &ClusterSpec) -> bool {
    match topic.replication_factor {
        None | Some(0) => false,
        Some(factor) => Quorum::of(topic, cluster).spare(factor as usize) == 0,
    }
}

fn report_fragile_topic(review: &mut Review, subject: Subject) {
    let Some(factor) = subject.topic.spec.replication_factor else { return };
    let min_isr = subject.configs().min_isr().unwrap_or(1);
    let voters = Quorum::of(&subject.topic.spec, &subject.cluster.spec).voters(factor as usize) as u32;
    if voters < factor {
        report_idle_observers(review, subject, voters, min_isr);
    } else if min_isr <= 1 {
        report_single_replica(review, subject);
    } else {
        report_min_isr(review, subject, factor, min_isr);
    }
}

fn report_idle_observers(review: &mut Review, subject: Subject, voters: u32, min_isr: u32) {
    let message = message!(
        "{MIN_ISR} is {min_isr} and each partition has {} besides its observers, so writes with acks=all fail whenever \
         one is down",
        counted(voters, "replica")
    );
    subject.warn(review, Attr::Configs, Code::MinIsr, message).magnitude(min_isr.saturating_sub(voters)).help(
        "ask for another replica in the placement constraints, or write them in version 2, which promotes observers",
    );
}

fn report_single_replica(review: &mut Review, subject: Subject) {
    let message = "each partition has one replica, so it will be offline whenever its broker restarts, and its \
                   records will be lost if that disk fails";
    let suggestion = subject.suggest_safe_factor(1, 1);
    let more_replicas = subject.more_replicas(review, SAFE_FACTOR);
    let finding = subject.warn(review, Attr::ReplicationFactor, Code::SingleReplica, message.into());
    match suggestion {
        Some(suggestion) => finding.suggest(suggestion),
        None => finding.help(message!("{}, or allow `single-replica` if its records don't matter", more_replicas)),
    };
}

fn report_min_isr(review: &mut Review, subject: Subject, factor: u32, min_isr: u32) {
    let (setting, source) =
        match (subject.configs().get(MIN_ISR).map(|it| it.origin), subject.cluster.spec.service.host()) {
            (Some(SetBy::Topic) | None, _) => (Attr::Configs, "".into()),
            (Some(SetBy::Cluster), _) => {
                (Attr::ReplicationFactor, message!(" by the cluster's {}", Attr::TopicDefaults))
            }
            (Some(SetBy::Service), Host::Google) => (Attr::ReplicationFactor, " by Google's default".into()),
            (Some(SetBy::Service), Host::Msk | Host::Elsewhere) => {
                (Attr::ReplicationFactor, " by MSK's default".into())
            }
        };
    let version = subject.cluster.spec.service.kafka_version();
    let since = joined(kafka::CAPS_MIN_ISR_SINCE, ".");
    let when_down = "writes with acks=all fail whenever a replica is down";
    let consequence = match version.map(|version| version.is_before(&kafka::CAPS_MIN_ISR_SINCE)) {
        Some(true) if min_isr > factor => format!("every write with acks=all fails, as always before Kafka {since}"),
        None if min_isr > factor => format!("{when_down}. Before Kafka {since}, they always fail"),
        _ => when_down.to_owned(),
    };
    let message = message!(
        "{MIN_ISR} is {min_isr}{} and the replication factor is {factor}, so {}",
        source,
        Message::from(consequence)
    );

    let suggestion = subject.suggest_safe_factor(factor, min_isr);
    let lower_minimum = message!("set \"{MIN_ISR}\" = {} in {}", factor - 1, Attr::Configs);
    let more_replicas = subject.more_replicas(review, min_isr.saturating_add(1));
    let finding = subject.warn(review, setting, Code::MinIsr, message);
    finding.magnitude(min_isr - factor);
    match (suggestion, factor) {
        (Some(suggestion), 1) => finding.suggest(suggestion),
        (Some(suggestion), _) => finding.help(lower_minimum).suggest(suggestion),
        (None, 1) => finding.help(more_replicas),
        (None, _) => finding.help(message!("{}, or {}", lower_minimum, more_replicas)),
    };
}

fn check_zone_loss(review: &mut Review, subject: Subject, figures: &ClusterFigures) {
    let zones = figures.zone_loss.len();
    if zones < 2 || figures.zone_loss.values().all(|outage| outage.unwritable == 0) {
        return;
    }
    let Subject { topic, cluster, .. } = subject;
    let quorum = Quorum::of(&topic.spec, &cluster.spec);
    let Some((zone, outage)) = hardest_zone_for_topic(&topic.layout, &cluster.fleet, quorum) else { return };
    let effect = match outage.offline {
        0 => "refuse writes with acks=all".to_owned(),
        offline if offline == outage.unwritable => "go offline".to_owned(),
        offline => format!("refuse writes with acks=all, and {} of those go offline", grouped(offline)),
    };
    let partitions = counted(topic.layout.len(), "partition");
    let message =
        message!("if zone {zone} is lost, {} of the topic's {partitions} will {effect}", grouped(outage.unwritable));

    let factor = topic.spec.replication_factor.unwrap_or(1) as usize;
    let in_one_zone_at_best = quorum.voters(factor).div_ceil(zones);
    let setting = if topic.spec.assignment.is_empty() { Attr::ReplicationFactor } else { Attr::Assignment };
    let finding = subject.warn(review, setting, Code::ZoneLoss, message).magnitude(outage.unwritable as f64);
    if in_one_zone_at_best > quorum.spare(factor) {
        finding.help(format!(
            "use more zones or more replicas, or lower {MIN_ISR}. With {zones} zones, one of them always holds \
             {in_one_zone_at_best} of the {factor} replicas"
        ));
    } else if Constraints::text(&topic.spec, &cluster.spec).is_some() {
        finding.help("spread its replicas over more racks in its placement constraints");
    } else if topic.spec.assignment.is_empty() {
        finding
            .help("spread its replicas over the zones")
            .help(message!("let the plan do that, with {} on the cluster", assignment(Attr::Rebalance, "manual")));
    } else {
        finding.help("pin each partition to brokers in different zones");
    }
}

fn check_restart(review: &mut Review, cluster: ClusterRef) {
    let Some(earlier) = review.earlier_cluster(cluster.address) else { return };
    let Some(restart) = Restart::between(earlier, &cluster) else { return };
    let mut names = Vec::new();
    for &(address, topic) in review.index.all_topics_on(cluster.address) {
        // The cluster is updated first. So a new topic isn't there yet, and one that this change repairs is still weak.
        let recorded = if address == cluster.address { Some(topic) } else { review.earlier_topic(address) };
        let Some(recorded) = recorded else { continue };
        if cannot_lose_a_broker(&recorded.spec, &cluster.spec) || cannot_lose_a_broker(&topic.spec, &cluster.spec) {
            let other_team = topic.origin.elsewhere.as_ref().and_then(|_| review.estate.owner(address));
            let name = &topic.spec.name;
            names.push(other_team.map_or_else(|| name.to_string(), |team| format!("{name} ({team})")));
        }
    }
    if names.is_empty() {
        return;
    }
    let restarts = if restart.is_certain() { "restarts" } else { "may restart" };
    let causes = Message::list(&restart.causes, " and ", " and ");
    let message = message!(
        "changing {} {restarts} the brokers one at a time, and {} will refuse writes or be offline meanwhile: {}",
        causes,
        counted(names.len(), "topic"),
        examples(&names, MOST_NAMED),
    );
    let causes = review.baseline.and_then(|baseline| baseline.change(cluster.address));
    let causes = causes.map(|change| edits::edits(change, |it| restart.causes.iter().any(|&cause| it.is(cause))));
    let harm = format!("{}, which stops {}", edits::in_brief(causes.unwrap_or_default()), edits::in_brief(names));
    let repair = if has_fixed_factor(cluster) {
        format!(
            "lower each one's {MIN_ISR} to under its replication factor, or move its clients to a topic with more replicas"
        )
    } else {
        format!("give each of them more replicas than its {MIN_ISR}")
    };
    let finding = if restart.is_certain() {
        review.harm(cluster, restart.causes[0], Code::RestartOutage, message, harm)
    } else {
        review.warning(cluster, restart.causes[0], Code::RestartOutage, message)
    };
    finding.help(format!("first, in a change of its own, {repair}"));
}

/// Google replaces a topic to change its factor, which deletes its records.
fn has_fixed_factor(cluster: ClusterRef) -> bool {
    cluster.spec.service.host().fixed_topic_attributes().contains(&Attr::ReplicationFactor.name())
}

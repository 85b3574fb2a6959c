//! Whether a cluster's brokers carry its declared traffic, both when all are up and when a zone is lost.
//!
//! The figures are estimates from the providers' formulas, so these are warnings.

use super::larger::suggest_larger;
use super::resource::ClusterRef;
use super::review::Review;
use crate::engine::sizing::Strain;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::throughput::{
    BrokerCapacity, Constraint, Flow, OVERLOADED_PERCENT, TARGET_PERCENT, is_over,
};
use crate::model::Service;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::diagnostic::estimates::{about_percent, about_rate};
use crate::vocabulary::message::message;

pub fn check(review: &mut Review) {
    for (cluster, figures) in review.clusters_with_figures() {
        let Some(capacity) = figures.capacity else { continue };
        let Some((busiest, _)) = figures.busiest() else { continue };
        let is_overloaded = Strain::of(figures).is_overloaded();
        if is_overloaded {
            report_overload(review, cluster, figures, capacity, busiest);
        }
        if review.reports_lesser_finding(is_overloaded) {
            check_survivors(review, cluster, figures);
        }
    }
}

fn report_overload<'a>(
    review: &mut Review<'a>,
    cluster: ClusterRef<'a>,
    figures: &ClusterFigures,
    capacity: BrokerCapacity,
    busiest: usize,
) {
    let flow = figures.brokers[busiest].flow;
    let (constraint, utilization) = capacity.tightest(flow);
    let if_even = figures.even_utilization().unwrap_or(utilization);
    let is_whole_cluster = is_over(if_even, OVERLOADED_PERCENT);
    let usage = if let Service::Google(google) = &cluster.spec.service
        && is_whole_cluster
    {
        message!(
            "at peak, {} will use {} of its {} vCPU",
            describe_traffic(figures.total_flow()),
            about_percent(if_even),
            google.vcpu
        )
    } else {
        let (work, resource) = describe_work(constraint, flow);
        let broker = cluster.fleet.brokers[busiest].id;
        message!("at peak, broker {broker} will {work}, which uses {} of its {resource}", about_percent(utilization))
    };
    let message = message!("{}. Plan for {TARGET_PERCENT}%, and stay under {OVERLOADED_PERCENT}%", usage);
    let suggestion = suggest_larger(review, cluster);
    let finding = review.warning(cluster, capacity_setting(cluster), Code::ClusterOverloaded, message);
    finding.magnitude(utilization);
    match (suggestion, &cluster.spec.service) {
        (Some(suggestion), _) => finding.suggest(suggestion),
        (None, Service::Google(_)) => finding.help("no size helps, so rebalance, or spread the hottest partitions"),
        (None, _) if is_whole_cluster => finding.help("add brokers and rebalance"),
        (None, _) => finding.help("the other brokers have room, so rebalance, or spread the hottest partitions"),
    };
    if !is_whole_cluster {
        finding.depends_on_broker_count(cluster);
    }
}

/// `~100 MB/s in and ~200 MB/s out`.
fn describe_traffic(flow: Flow) -> String {
    format!("{} in and {} out", about_rate(flow.produced.get()), about_rate(flow.consumed.get()))
}

/// What a broker does, and what that uses up.
fn describe_work(constraint: Constraint, flow: Flow) -> (String, &'static str) {
    match constraint {
        Constraint::Vcpu => (
            format!(
                "write {} and send {} to consumers",
                about_rate(flow.written.get()),
                about_rate(flow.consumed.get())
            ),
            "vCPU",
        ),
        Constraint::DiskWrites => (format!("write {}", about_rate(flow.written.get())), "disk's throughput"),
        Constraint::NetworkIn => (format!("receive {}", about_rate(flow.written.get())), "network"),
        Constraint::NetworkOut => (format!("send {}", about_rate(flow.sent().get())), "network"),
        Constraint::Ingress => (format!("get {} from producers", about_rate(flow.produced.get())), "ingress"),
        Constraint::Egress => (format!("send {} to consumers", about_rate(flow.consumed.get())), "egress"),
    }
}

fn check_survivors<'a>(review: &mut Review<'a>, cluster: ClusterRef<'a>, figures: &ClusterFigures) {
    let Some((zone, utilization)) = figures.hardest_zone_to_lose() else { return };
    if !Strain::of(figures).needs_every_zone() {
        return;
    }
    let message = message!(
        "if zone {zone} is lost, the other brokers can't carry the traffic: the busiest would need {} of its capacity",
        about_percent(utilization)
    );
    let suggestion = suggest_larger(review, cluster);
    review
        .warning(cluster, capacity_setting(cluster), Code::ZoneLoss, message)
        .magnitude(utilization)
        .help("add brokers and rebalance")
        .suggest(suggestion)
        .depends_on_broker_count(cluster);
}

/// The attribute that says what each broker can carry.
fn capacity_setting(cluster: ClusterRef) -> Attr {
    match cluster.spec.service {
        Service::Google(_) => Attr::Vcpu,
        Service::Msk(_) => Attr::InstanceType,
        Service::SelfManaged(_) | Service::External(_) => Attr::ThroughputPerBroker,
    }
}

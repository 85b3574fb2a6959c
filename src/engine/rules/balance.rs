//! How replicas are spread over brokers.
//!
//! The services accept all of this, so these are warnings: a broker with more replicas than is recommended, and new
//! brokers that won't relieve the old ones.

use super::resource::ClusterRef;
use super::review::Review;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::resize::Resize;
use crate::knowledge::capacity::services::{google, msk};
use crate::model::{Cluster, Rebalance, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Suggestion};
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::phrases::{counted, grouped, listed};

pub fn check(review: &mut Review) {
    for (cluster, figures) in review.clusters_with_figures().filter(|(cluster, _)| !cluster.fleet.is_empty()) {
        let replicas = ReplicaCounts::of(figures);
        check_replicas_per_broker(review, cluster, replicas);
        if let Some(earlier) = review.earlier_cluster(cluster.address)
            && !earlier.fleet.is_empty()
        {
            check_idle_brokers(review, cluster, earlier);
            check_zone_skew(review, cluster, earlier, replicas);
        }
    }
}

#[derive(Clone, Copy)]
struct ReplicaCounts {
    on_fullest_broker: u64,
    total: u64,
}

impl ReplicaCounts {
    fn of(figures: &ClusterFigures) -> Self {
        let per_broker = figures.brokers.iter().map(|broker| u64::from(broker.replicas));
        Self { on_fullest_broker: per_broker.clone().max().unwrap_or(0), total: per_broker.sum() }
    }
}

fn check_replicas_per_broker(review: &mut Review, cluster: ClusterRef, replicas: ReplicaCounts) {
    let (limit, adviser, blocking_limit) = match &cluster.spec.service {
        Service::Google(_) => (google::REPLICAS_PER_BROKER, "Google recommends".to_owned(), None),
        Service::Msk(service) => {
            let Some(instance) = msk::instance_type_of(service) else { return };
            (
                instance.recommended_replicas,
                format!("AWS recommends for {}", instance.name),
                Some(instance.most_replicas),
            )
        }
        Service::SelfManaged(_) | Service::External(_) => return,
    };
    let held = replicas.on_fullest_broker;
    if held <= limit.into() {
        return;
    }
    let mut message =
        message!("a broker will hold {} replicas, over the {} that {adviser}", grouped(held), grouped(limit));
    if let Some(most) = blocking_limit
        && held > most.into()
    {
        message.push(message!(
            ". Past {}, MSK blocks changes of configuration and moves to smaller brokers",
            grouped(most)
        ));
    }
    review
        .warning(cluster, cluster.spec.service.size_attribute(), Code::BrokerReplicaLimit, message)
        .magnitude(held as f64)
        .help("add brokers to each zone and rebalance, or use fewer partitions")
        .depends_on_broker_count(cluster);
}

fn check_idle_brokers(review: &mut Review, cluster: ClusterRef, earlier: &Cluster) {
    let added = cluster.fleet.missing_from(&earlier.fleet);
    if added == 0 || cluster.spec.rebalance != Rebalance::None {
        return;
    }
    let message = message!(
        "the {} will stay idle until partitions are added, since nothing rebalances the cluster",
        counted(added, "new broker")
    );
    let afterwards = if cluster.spec.service.can_rebalance() {
        message!("set {}, or reassign partitions after the apply", assignment(Attr::Rebalance, "auto"))
    } else {
        let tool = review.baseline.map_or("", |baseline| baseline.changes.front_end.name());
        message!("reassign partitions after the apply, since {tool} moves none by itself")
    };
    let by_plan =
        message!("set {}, and run what `brokerplan export reassignment` writes", assignment(Attr::Rebalance, "manual"));
    let help = by_plan.otherwise(afterwards);
    review.warning(cluster, Attr::Rebalance, Code::IdleBrokers, message).help(help).depends_on_broker_count(cluster);
}

/// Replicas are spread across zones, so a zone that gets no new broker gets no relief.
fn check_zone_skew(review: &mut Review, cluster: ClusterRef, earlier: &Cluster, after: ReplicaCounts) {
    let fleet = &cluster.fleet;
    if cluster.spec.rebalance == Rebalance::None || fleet.count() <= earlier.fleet.count() || fleet.has_equal_zones() {
        return;
    }
    let Some(baseline) = review.baseline else { return };
    let Some(earlier_address) = baseline.earlier_address(cluster.address) else { return };
    let Some(earlier_figures) = baseline.figures.get(earlier_address) else { return };
    let mut before = ReplicaCounts::of(earlier_figures);
    if before.total == 0 {
        // An empty cluster counts as evenly loaded.
        before = ReplicaCounts { on_fullest_broker: 1, total: earlier.fleet.count().into() };
    }
    let is_even = after.on_fullest_broker <= after.total.div_ceil(fleet.count().into());
    // The fullest broker's share must fall by at least one replica. Anything less is only rounding.
    let is_relieved = (after.on_fullest_broker + 1) * before.total <= before.on_fullest_broker * after.total;
    if is_even || is_relieved {
        return;
    }
    let zone_sizes = listed(fleet.zone_sizes().values(), "and");
    let percent = (after.on_fullest_broker * 100 + after.total / 2) / after.total;
    let message = message!(
        "the zones will have {zone_sizes} brokers, so the fullest broker will still hold {percent}% of all \
         replicas. A zone's load is shared only among its own brokers"
    );
    let suggestion = suggest_equal_zones(&cluster, earlier);
    let finding = review.warning(cluster, cluster.spec.service.size_attribute(), Code::ZoneSkew, message);
    if suggestion.is_none() {
        finding.help("give every zone the same number of brokers");
    }
    finding.suggest(suggestion).depends_on_broker_count(cluster);
}

fn suggest_equal_zones(cluster: &Cluster, earlier: &Cluster) -> Option<Suggestion> {
    let resize = Resize::new(cluster, Some(earlier))?;
    let size = resize.sizes_from(resize.asked.vcpu).find(|size| size.has_equal_zones())?;
    Some(resize.suggestion(size))
}

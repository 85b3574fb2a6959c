//! How replicas fall on brokers.

use super::review::Review;
use crate::address::Address;
use crate::capacity::load::current_usage;
use crate::capacity::services::{google, msk};
use crate::capacity::sizing::Resize;
use crate::diagnostic::Code;
use crate::model::{Cluster, Index, Rebalance, Service};
use crate::words::{counted, grouped, joined};

type Subject<'a> = (&'a Address, &'a Cluster);

pub fn check(review: &mut Review) {
    for subject @ (address, cluster) in review.estate.clusters.iter().filter(|(_, cluster)| !cluster.facts.is_empty()) {
        let counts = Counts::of(review.index, subject);
        check_limit(review, subject, counts);

        let Some((past, earlier)) = review.past.zip(review.earlier_cluster(address)) else { continue };
        let added = cluster.facts.missing_from(&earlier.facts);
        if added == 0 || earlier.facts.is_empty() {
            continue;
        }
        if cluster.spec.rebalance == Rebalance::None {
            let message =
                format!("nothing rebalances, so the {} added will get only new partitions", counted(added, "broker"));
            let help = match cluster.origin.block {
                Some(_) => "set `rebalance = \"manual\"`, and run what `brokerplan export reassignment` writes",
                None => "reassign partitions after the apply, or turn on the service's rebalancing where it has one",
            };
            review.warning(subject, "rebalance", Code::IdleBrokers, message).help(help).rests_on_count_of(subject);
        } else if let Some(from) = past.change(address).and_then(|change| change.continues())
            && cluster.facts.count() > earlier.facts.count()
        {
            check_skew(review, subject, earlier, Counts::of(past.index, (from, earlier)), counts);
        }
    }
}

#[derive(Clone, Copy)]
struct Counts {
    fullest: u64,
    total: u64,
}

impl Counts {
    fn of(index: &Index, (address, cluster): Subject) -> Self {
        let usage = current_usage(&cluster.facts, index.topics_on(address));
        let replicas = || usage.iter().map(|broker| u64::from(broker.replicas));
        Self { fullest: replicas().max().unwrap_or(0), total: replicas().sum() }
    }
}

fn size_setting(cluster: &Cluster) -> &'static str {
    if cluster.spec.google().is_some() { "vcpu" } else { "brokers" }
}

fn check_limit(review: &mut Review, subject: Subject, counts: Counts) {
    let (limit, whose) = match &subject.1.spec.service {
        Service::Google(_) => (google::REPLICAS_PER_BROKER, "on Google".to_owned()),
        Service::Msk(service) if let Some(listed) = msk::instance_type(&service.instance_type) => {
            (listed.replicas, format!("for {}", listed.name))
        }
        _ => return,
    };
    if counts.fullest > limit.into() {
        let message = format!(
            "a broker holds {} replicas, over the {} recommended {whose}",
            grouped(counts.fullest),
            grouped(limit)
        );
        review
            .warning(subject, size_setting(subject.1), Code::BrokerReplicaLimit, message)
            .excess(counts.fullest as f64)
            .help("add a broker to each zone, and rebalance")
            .rests_on_count_of(subject);
    }
}

fn check_skew(review: &mut Review, subject: Subject, earlier: &Cluster, before: Counts, after: Counts) {
    let fleet = &subject.1.facts;
    // A cluster that was empty would have been even.
    let before = if before.total == 0 { Counts { fullest: 1, total: earlier.facts.count().into() } } else { before };
    let is_uneven = after.fullest > after.total.div_ceil(fleet.count().into());
    // A fall of less than one replica is only rounding.
    let is_relieved = (after.fullest + 1) * before.total <= before.fullest * after.total;
    if fleet.has_equal_zones() || !is_uneven || is_relieved {
        return;
    }
    let message = format!(
        "the zones have {} brokers, so the fullest broker still holds {}% of the replicas",
        joined(fleet.zone_sizes().values(), "/"),
        (after.fullest * 100 + after.total / 2) / after.total
    );
    let suggestion = Resize::new(subject.1, Some(earlier)).and_then(|resize| {
        let equal = resize.sizes_from(resize.asked.vcpu).find(|size| size.brokers.is_multiple_of(google::ZONES))?;
        Some(resize.suggestion(equal))
    });
    review
        .warning(subject, size_setting(subject.1), Code::ZoneSkew, message)
        .help("every zone needs as many brokers before all are relieved")
        .suggest(suggestion)
        .rests_on_count_of(subject);
}

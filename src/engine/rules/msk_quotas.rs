//! MSK's quotas of brokers. Going over one is a warning, because AWS may have raised it.

use std::collections::{BTreeMap, BTreeSet};

use super::resource::{ClusterRef, Location};
use super::review::Review;
use crate::knowledge::capacity::services::msk;
use crate::model::{Arn, Msk, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::grouped;

const HELP: &str = "ask AWS to raise it, and then allow `quota`";

pub fn check(review: &mut Review) {
    let clusters: Vec<(ClusterRef, &Msk)> = review
        .clusters()
        .filter_map(|cluster| match &cluster.resource.spec.service {
            Service::Msk(service) => Some((cluster, service)),
            Service::Google(_) | Service::SelfManaged(_) | Service::External(_) => None,
        })
        .collect();
    let mut version_unknown = Vec::new();
    for &(cluster, service) in &clusters {
        check_cluster_quota(review, cluster, service);
        let depends_on_version = msk::QUOTA_BROKERS_WITH_ZOOKEEPER + 1..=msk::QUOTA_BROKERS_WITH_KRAFT;
        if service.uses_kraft().is_none() && depends_on_version.contains(&service.brokers) {
            version_unknown.push(cluster.address);
        }
    }
    review.not_checked(
        message!("The lower quota of brokers with ZooKeeper, without {}", Attr::KafkaVersion),
        version_unknown,
    );
    check_account_quotas(review, &clusters);
}

fn check_cluster_quota(review: &mut Review, cluster: ClusterRef, service: &Msk) {
    let (quota, applies_to) = match service.uses_kraft() {
        Some(false) => (msk::QUOTA_BROKERS_WITH_ZOOKEEPER, "a cluster with ZooKeeper"),
        Some(true) => (msk::QUOTA_BROKERS_WITH_KRAFT, "a cluster with KRaft"),
        None => (msk::QUOTA_BROKERS_WITH_KRAFT, "a cluster"),
    };
    let brokers = service.brokers;
    if brokers > quota {
        let message =
            message!("it has {} brokers, over MSK's default quota of {quota} for {applies_to}", grouped(brokers));
        review.warning(cluster, Attr::Brokers, Code::Quota, message).help(HELP).magnitude(brokers);
    }
}

fn account(service: &Msk) -> Option<&str> {
    Some(Arn::parse(service.arn.as_ref()?)?.account)
}

/// The one value that occurs, if there is just one.
fn sole<'a>(values: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distinct: BTreeSet<&str> = values.collect();
    if distinct.len() == 1 { distinct.first().copied() } else { None }
}

/// A cluster that doesn't say where it is counts as being with the others, if those are all in one place.
fn check_account_quotas(review: &mut Review, clusters: &[(ClusterRef, &Msk)]) {
    let sole_account = sole(clusters.iter().filter_map(|(_, service)| account(service)));
    let sole_region = sole(clusters.iter().filter_map(|(_, service)| service.region()));
    let mut by_place: BTreeMap<_, (Vec<Location>, u64)> = BTreeMap::new();
    for &(cluster, service) in clusters {
        let place = (account(service).or(sole_account), service.region().or(sole_region));
        let (members, brokers) = by_place.entry(place).or_default();
        members.push(cluster.into());
        *brokers += u64::from(service.brokers);
    }
    for ((account, region), (members, brokers)) in by_place {
        // A single cluster this large is over its own quota already.
        if brokers <= msk::QUOTA_BROKERS_IN_ACCOUNT || members.len() == 1 {
            continue;
        }
        let in_region = region.map(|region| format!(" in {region}")).unwrap_or_default();
        let message = message!(
            "the {} MSK clusters{in_region} have {} brokers together, over the default quota of {} for one account",
            grouped(members.len()),
            grouped(brokers),
            msk::QUOTA_BROKERS_IN_ACCOUNT
        );
        let name = format!("{}{in_region}", account.unwrap_or("the account"));
        let warning = Diagnostic::warning(Code::Quota, message).help(HELP);
        if let Some(finding) = review.report_shared(&members, &name, Attr::Brokers, warning) {
            finding.magnitude(brokers as f64);
        }
    }
}

//! Refuses an estate that is too large to place.

use crate::model::{Cluster, Estate, Index, Shape};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::grouped;

/// `broker_count` says how many brokers each cluster will have, so that this can run before they are listed.
pub fn check_limits(estate: &Estate, broker_count: impl Fn(&Address, &Cluster) -> u32) -> Result<(), Diagnostic> {
    let index = Index::new(estate);
    let mut all_brokers = 0_u64;
    let mut all_replicas = 0_u64;
    let mut has_weighted = false;
    for (address, cluster) in &estate.clusters {
        let brokers = broker_count(address, cluster);
        all_brokers += u64::from(brokers);
        let attribute = cluster.spec.service.size_attribute().name();
        let at_cluster = |error: Diagnostic| cluster.origin.point(error.about(address), attribute);
        check(brokers.into(), limits::BROKERS.into(), "brokers in one cluster").map_err(at_cluster)?;
        check(all_brokers, limits::TOTAL_BROKERS, "brokers in all").map_err(at_cluster)?;

        for (address, topic) in index.all_topics_on(address) {
            let Some(shape) = topic.spec.shape() else { continue };
            if shape.factor > brokers {
                // Such a topic is never placed.
                continue;
            }
            has_weighted |= shape.factor > limits::USUAL_FACTOR;
            all_replicas = all_replicas.saturating_add(weighted_replicas(shape));
            check(shape.factor.into(), limits::REPLICATION_FACTOR.into(), "replicas of a partition")
                .map_err(|error| topic.origin.point(error.about(address), "replication_factor"))?;
            check(all_replicas, limits::REPLICAS, "replicas or more in all").map_err(|error| {
                let weighting =
                    || format!("above factor {}, a replica counts as half its factor", limits::USUAL_FACTOR);
                let error = error.help_if(has_weighted.then(weighting));
                topic.origin.point(error.about(address), "partitions")
            })?;
        }
    }
    Ok(())
}

/// A replica takes longer to move the more others its partition has.
fn weighted_replicas(shape: Shape) -> u64 {
    let weight = if shape.factor > limits::USUAL_FACTOR { shape.factor / 2 } else { 1 };
    shape.replicas().saturating_mul(weight.into())
}

fn check(amount: u64, limit: u64, what: &str) -> Result<(), Diagnostic> {
    if amount <= limit {
        return Ok(());
    }
    let message = format!("{} {what}, and brokerplan plans at most {}", grouped(amount), grouped(limit));
    Err(Diagnostic::error(Code::LimitExceeded, message))
}

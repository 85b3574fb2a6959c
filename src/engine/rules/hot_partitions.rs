//! A topic's busiest partition, by its declared traffic.
//!
//! It gets a warning if balancing by count would overlook it, or if it takes more than one poller can read or Express
//! can write.

use foldhash::HashSet;

use super::resource::TopicRef;
use super::review::Review;
use crate::knowledge::capacity::services::{lambda, msk};
use crate::model::{BalanceBy, TopicSpec, Traffic};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Code;
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::units::Rate;

/// Twice the mean, with a margin for rounding errors.
const MAX_TIMES_MEAN: f64 = 2.0 + 1e-9;

pub fn check(review: &mut Review) {
    let read_in_order = topics_read_in_order(review);
    for topic in review.topics() {
        let Some(busiest) = BusiestPartition::of(&topic.spec, review.traffic_of(topic)) else { continue };
        check_against_mean(review, topic, &busiest);
        check_against_express(review, topic, &busiest);
        if read_in_order.contains(topic.address) {
            check_against_one_poller(review, topic, &busiest);
        }
    }
}

/// The topics that an enabled mapping reads with at most one poller on each partition.
fn topics_read_in_order<'a>(review: &Review<'a>) -> HashSet<&'a Address> {
    let mut topics = HashSet::default();
    for esm in review.esms() {
        if esm.spec.enabled
            && review.capacity_of(esm).partitions.is_some()
            && let Some((address, _)) = review.index.topic_of(&esm.resource.spec)
        {
            topics.insert(address);
        }
    }
    topics
}

struct BusiestPartition {
    number: u32,
    rate: Rate,
    times_mean: f64,
    /// The setting that makes it this busy.
    setting: Attr,
}

impl BusiestPartition {
    fn of(topic: &TopicSpec, traffic: Option<&Traffic>) -> Option<Self> {
        let traffic = traffic?;
        let partitions = topic.partitions?;
        let (number, share) = traffic.busiest(partitions)?;
        Some(Self {
            number,
            rate: Rate::per_second((traffic.produce.get() as f64 * share).round() as u64),
            times_mean: share * f64::from(partitions),
            setting: if traffic.hot_partitions.is_empty() { Attr::Partitions } else { Attr::HotPartitions },
        })
    }
}

fn check_against_mean(review: &mut Review, topic: TopicRef, busiest: &BusiestPartition) {
    let Some(cluster) = review.cluster_of(topic) else { return };
    let is_balanced_by_count = cluster.spec.balance_by == BalanceBy::Count && !cluster.fleet.is_empty();
    if is_balanced_by_count && busiest.times_mean > MAX_TIMES_MEAN {
        let times_mean = busiest.times_mean;
        let message = message!(
            "partition {} gets {times_mean:.1} times the traffic of the topic's average partition. Its brokers may be overloaded, \
             since balancing by count treats all partitions alike",
            busiest.number
        );
        review
            .warning(topic, busiest.setting, Code::HotPartition, message)
            .magnitude(busiest.times_mean)
            .help("choose keys that spread the records")
            .help(message!(
                "set {} and {} on the cluster",
                assignment(Attr::Rebalance, "manual"),
                assignment(Attr::BalanceBy, "traffic")
            ));
    }
}

fn check_against_express(review: &mut Review, topic: TopicRef, busiest: &BusiestPartition) {
    let Some(cluster) = review.cluster_of(topic) else { return };
    let is_express = cluster.spec.service.is_express();
    if !is_express || busiest.rate <= msk::EXPRESS_PARTITION_THROUGHPUT {
        return;
    }
    let message = message!(
        "partition {} gets ~{}, but Express takes at most {} on one partition, so its producers will be throttled",
        busiest.number,
        busiest.rate.rounded(),
        msk::EXPRESS_PARTITION_THROUGHPUT.rounded()
    );
    review
        .warning(topic, busiest.setting, Code::HotPartition, message)
        .key("express")
        .magnitude(busiest.rate.get() as f64)
        .help("add partitions, or choose keys that spread the records");
}

fn check_against_one_poller(review: &mut Review, topic: TopicRef, busiest: &BusiestPartition) {
    if busiest.rate <= lambda::KAFKA.carries {
        return;
    }
    let message = message!(
        "Lambda will fall behind on partition {}: it gets ~{}, and the one poller that reads it carries at most {}",
        busiest.number,
        busiest.rate.rounded(),
        lambda::KAFKA.carries.rounded()
    );
    review
        .warning(topic, busiest.setting, Code::HotPartition, message)
        .key("poller")
        .magnitude(busiest.rate.get() as f64)
        .help("add partitions, or choose keys that spread the records");
}

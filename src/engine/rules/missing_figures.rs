//! Says which figures the checks of disks, throughput and moves lacked, where they bear on this change.

use super::resource::ClusterRef;
use super::review::Review;
use crate::knowledge::capacity::disk::{Outlook, replica_sizes, threshold_percent};
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::model::{Service, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::declared_or_measured;
use crate::vocabulary::message::{attribute, message};

/// The addresses that lack each figure.
#[derive(Default)]
struct Lacking<'a> {
    disk_size: Vec<&'a Address>,
    throughput: Vec<&'a Address>,
    traffic: Vec<&'a Address>,
    any_size: Vec<&'a Address>,
    compacted_size: Vec<&'a Address>,
    growth: Vec<&'a Address>,
    move_size: Vec<&'a Address>,
    move_traffic: Vec<&'a Address>,
}

pub fn check(review: &mut Review) {
    if review.baseline.is_none() {
        return;
    }
    let mut lacking = Lacking::default();
    for (cluster, figures) in review.clusters_with_figures() {
        if !cluster.fleet.is_empty() {
            lacking.add_cluster(review, cluster, figures);
        }
    }
    let traffic = declared_or_measured("traffic");
    for (what, addresses) in [
        (message!("Whether the data fits, without {}", attribute("disk_per_broker")), lacking.disk_size),
        (message!("Utilisation, without {}", attribute("throughput_per_broker")), lacking.throughput),
        (message!("The disk use of compacted topics without imported sizes"), lacking.compacted_size),
        (message!("How long it takes to move partitions of unknown size"), lacking.move_size),
        (message!("The load of topics without {}", traffic), lacking.traffic),
        (message!("The disk use of topics with no imported sizes, and without {}", traffic), lacking.any_size),
        (message!("Where retention is or was unlimited, the growth of topics without {}", traffic), lacking.growth),
        (message!("Whether the move outruns the producers of topics without {}", traffic), lacking.move_traffic),
    ] {
        review.not_checked(what, addresses);
    }
}

impl<'a> Lacking<'a> {
    fn add_cluster(&mut self, review: &Review<'a>, cluster: ClusterRef<'a>, figures: &ClusterFigures) {
        let has_disks = threshold_percent(&cluster.spec.service).is_some();
        let copying = review.copying_on(cluster.address);
        let has_less_room = has_less_room(review, cluster);
        let mut is_affected = has_less_room || copying.is_some() || review.is_changed(cluster.address);
        for &(address, topic) in review.index.topics_on(cluster.address) {
            let placed = PlacedTopic::of(review.index, address, topic);
            let needs_more = may_need_more(review, cluster, address, topic);
            is_affected |= needs_more;
            if has_less_room && placed.traffic.is_none() {
                self.traffic.push(address);
            }
            if has_disks && (has_less_room || needs_more) {
                self.add_disk_use(cluster, address, placed);
            }
        }
        let knows_data = figures.knows_disks_now || figures.knows_disks_later;
        if is_affected && knows_data && figures.disk_limit.is_none() {
            self.disk_size.push(cluster.address);
        }
        // An MSK type with no figures has a caveat of its own.
        let is_self_managed = matches!(cluster.spec.service, Service::SelfManaged(_));
        if is_self_managed && figures.has_traffic && figures.capacity.is_none() {
            self.throughput.push(cluster.address);
        }
        if copying.is_some_and(|copying| copying.lacks_sizes) {
            self.move_size.push(cluster.address);
        }
        if copying.is_some_and(|copying| copying.lacks_traffic) {
            self.move_traffic.push(cluster.address);
        }
    }

    fn add_disk_use(&mut self, cluster: ClusterRef, address: &'a Address, topic: PlacedTopic) {
        if replica_sizes(topic, &cluster.spec).any(|size| size.outlook != Outlook::Unknown) {
            return;
        }
        let policy = RetentionPolicy::of(topic.spec, &cluster.spec);
        if topic.layout.iter().any(|partition| partition.bytes.is_some()) {
            self.growth.push(address);
        } else if policy.is_some_and(|policy| policy.cleanup != Cleanup::Delete) {
            self.compacted_size.push(address);
        } else {
            self.any_size.push(address);
        }
    }
}

/// True if the cluster loses brokers, or they may be smaller. Every topic on it then matters.
fn has_less_room(review: &Review, cluster: ClusterRef) -> bool {
    let Some(earlier) = review.earlier_cluster(cluster.address) else { return false };
    let may_be_smaller = match (&earlier.spec.service, &cluster.spec.service) {
        (Service::Google(old), Service::Google(new)) => new.vcpu < old.vcpu,
        (Service::Msk(old), Service::Msk(new)) => new.instance_type != old.instance_type,
        _ => false,
    };
    may_be_smaller || earlier.fleet.missing_from(&cluster.fleet) > 0
}

/// True if the topic is new, or changes in a way that decides how much it holds.
fn may_need_more(review: &Review, cluster: ClusterRef, address: &Address, topic: &Topic) -> bool {
    if !review.is_changed(address) {
        return false;
    }
    let Some(earlier) = review.earlier_topic(address) else { return true };
    topic.spec.replication_factor > earlier.spec.replication_factor
        || topic.spec.traffic != earlier.spec.traffic
        || RetentionPolicy::of(&topic.spec, &cluster.spec) != RetentionPolicy::of(&earlier.spec, &cluster.spec)
}

//! Says which figures the checks of disks, throughput, restarts and moves lacked, where they bear on this change.
//!
//! Most of these keep the change from being called safe. So a topic is listed only if it may need more than it did, or
//! if its cluster has less room.

use super::resource::{ClusterRef, EsmRef};
use super::review::Review;
use crate::knowledge::capacity::disk::{Outlook, replica_sizes, threshold_percent};
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::restart::Restart;
use crate::knowledge::capacity::retention::{Cleanup, RetentionPolicy};
use crate::model::{Cluster, EffectiveConfigs, EsmSpec, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Figure, declared_or_measured};
use crate::vocabulary::message::message;

/// The addresses that lack each figure.
#[derive(Default)]
struct Lacking<'a> {
    brokers: Vec<&'a Address>,
    topics: Vec<&'a Address>,
    disk_size: Vec<&'a Address>,
    throughput: Vec<&'a Address>,
    traffic: Vec<&'a Address>,
    whole_traffic: Vec<&'a Address>,
    any_size: Vec<&'a Address>,
    compacted_size: Vec<&'a Address>,
    growth: Vec<&'a Address>,
    move_size: Vec<&'a Address>,
    move_traffic: Vec<&'a Address>,
    source_traffic: Vec<&'a Address>,
    duration: Vec<&'a Address>,
}

pub fn check(review: &mut Review) {
    if review.baseline.is_none() {
        return;
    }
    let mut lacking = Lacking::default();
    for (cluster, figures) in review.clusters_with_figures() {
        lacking.add_cluster(review, cluster, figures);
    }
    for esm in review.esms().filter(|&esm| may_fall_behind(review, esm)) {
        let reader = review.capacity_of(esm);
        match reader.traffic {
            None => {
                lacking.source_traffic.push(review.index.topic_of(reader.spec).map_or(esm.address, |(topic, _)| topic))
            }
            Some(_) if reader.duration.is_none() => lacking.duration.push(esm.address),
            Some(_) => {}
        }
    }
    let traffic = declared_or_measured(Attr::Traffic);
    for (figure, what, addresses) in [
        (Figure::Traffic, message!("Whether their readers keep up, without {}", traffic), lacking.source_traffic),
        (
            Figure::Duration,
            message!("Whether the function keeps up, without {}", declared_or_measured(Attr::Duration)),
            lacking.duration,
        ),
        (Figure::Brokers, message!("Whether there is room, on a cluster whose brokers aren't known"), lacking.brokers),
        (Figure::Topics, message!("What the change does to topics, where none is known"), lacking.topics),
        (Figure::DiskSize, message!("Whether the data fits, without {}", Attr::DiskPerBroker), lacking.disk_size),
        (Figure::Throughput, message!("Utilisation, without {}", Attr::ThroughputPerBroker), lacking.throughput),
        (Figure::Sizes, message!("The disk use of compacted topics without imported sizes"), lacking.compacted_size),
        (Figure::Traffic, message!("The load of topics without {}", traffic), lacking.traffic),
        (Figure::Traffic, message!("The whole load of topics whose metrics were partial"), lacking.whole_traffic),
        (
            Figure::Traffic,
            message!("The disk use of topics with no imported sizes, and without {}", traffic),
            lacking.any_size,
        ),
        (
            Figure::Traffic,
            message!("Where retention is or was unlimited, the growth of topics without {}", traffic),
            lacking.growth,
        ),
        (
            Figure::Traffic,
            message!("Whether the move outruns the producers of topics without {}", traffic),
            lacking.move_traffic,
        ),
    ] {
        review.lacks(figure, what, addresses);
    }
    review.not_checked("How long it takes to move partitions of unknown size", lacking.move_size);
}

/// True for a mapping that is new, or that can read less than it could.
fn may_fall_behind(review: &Review, esm: EsmRef) -> bool {
    if !esm.spec.enabled || !review.is_changed(esm.address) {
        return false;
    }
    let Some(earlier) = review.earlier_esm(esm.address) else { return true };
    let limits = |spec: &EsmSpec| {
        let pollers = spec.provisioned.as_ref().map(|provisioned| provisioned.max_pollers);
        [Some(spec.batch_size), pollers, spec.maximum_concurrency, spec.reserved_concurrency]
            .map(|it| it.unwrap_or(u32::MAX))
    };
    limits(&esm.spec).into_iter().zip(limits(&earlier.spec)).any(|(new, old)| new < old)
}

impl<'a> Lacking<'a> {
    fn add_cluster(&mut self, review: &Review<'a>, cluster: ClusterRef<'a>, figures: &ClusterFigures) {
        let topics = review.index.topics_on(cluster.address);
        if cluster.fleet.is_empty() {
            let needs =
                |&(address, topic)| Need::of(review, cluster, address, PlacedTopic::of(review.index, address, topic));
            self.brokers
                .extend(topics.iter().map(needs).any(|need| need.disk || need.throughput).then_some(cluster.address));
            return;
        }
        let copying = review.copying_on(cluster.address);
        let less_room = Need::for_less_room(review, cluster);
        let has_disks = threshold_percent(&cluster.spec.service).is_some();
        let mut total = Need { disk: less_room.disk || copying.is_some(), ..less_room };
        for &(address, topic) in topics {
            let topic = PlacedTopic::of(review.index, address, topic);
            let own = Need::of(review, cluster, address, topic);
            total = Need { disk: total.disk || own.disk, throughput: total.throughput || own.throughput };
            if topic.traffic.is_none() && (less_room.throughput || (own.throughput && !has_disks)) {
                self.traffic.push(address);
            }
            let matters = [own, less_room].iter().any(|need| need.disk || need.throughput);
            if matters && review.index.is_measured_in_part(address) {
                self.whole_traffic.push(address);
            }
            if has_disks && (less_room.disk || own.disk) {
                self.add_disk_use(cluster, address, topic);
            }
        }

        let restarts = review
            .earlier_cluster(cluster.address)
            .is_some_and(|earlier| Restart::between(earlier, &cluster).is_some());
        let knows_no_topic = topics.is_empty() && !cluster.imported.has_whole_listing;
        let knows_data = figures.knows_disks_now || figures.knows_disks_later;
        // An MSK type with no figures has a caveat of its own.
        let lacks_capacity = matches!(cluster.spec.service, Service::SelfManaged(_)) && figures.capacity.is_none();
        for (is_lacking, list) in [
            (knows_no_topic && (less_room.disk || less_room.throughput || restarts), &mut self.topics),
            (total.disk && knows_data && figures.disk_limit.is_none(), &mut self.disk_size),
            (total.throughput && figures.has_traffic && lacks_capacity, &mut self.throughput),
            (copying.is_some_and(|copying| copying.lacks_sizes), &mut self.move_size),
            (copying.is_some_and(|copying| copying.lacks_traffic), &mut self.move_traffic),
        ] {
            list.extend(is_lacking.then_some(cluster.address));
        }
    }

    fn add_disk_use(&mut self, cluster: ClusterRef, address: &'a Address, topic: PlacedTopic) {
        if replica_sizes(topic, &cluster.spec).any(|size| size.outlook != Outlook::Unknown) {
            return;
        }
        let cleanup = Cleanup::under(EffectiveConfigs { topic: topic.spec, cluster: &cluster.spec });
        if topic.layout.iter().any(|partition| partition.bytes.is_some()) {
            self.growth.push(address);
        } else if cleanup.is_some_and(|cleanup| cleanup != Cleanup::Delete) {
            self.compacted_size.push(address);
        } else {
            self.any_size.push(address);
        }
    }
}

/// Which checks a change bears on.
#[derive(Clone, Copy, Default)]
struct Need {
    disk: bool,
    throughput: bool,
}

impl Need {
    /// Where a cluster loses brokers, or they may be smaller, every topic on it matters.
    fn for_less_room(review: &Review, cluster: ClusterRef) -> Self {
        let Some(earlier) = review.earlier_cluster(cluster.address) else { return Self::default() };
        let may_be_slower = match (&earlier.spec.service, &cluster.spec.service) {
            (Service::Google(old), Service::Google(new)) => new.vcpu < old.vcpu,
            (Service::Msk(old), Service::Msk(new)) => {
                new.instance_type != old.instance_type && !old.has_smaller_brokers_than(new)
            }
            _ => false,
        };
        let disk = |cluster: &Cluster| cluster.spec.service.disk_per_broker();
        let has_smaller_disks = disk(&cluster).is_some() && disk(&cluster) < disk(earlier);
        let loses_brokers = earlier.fleet.missing_from(&cluster.fleet) > 0;
        Self { disk: loses_brokers || has_smaller_disks, throughput: loses_brokers || may_be_slower }
    }

    /// What a topic may need more of than it did.
    fn of(review: &Review, cluster: ClusterRef, address: &Address, topic: PlacedTopic) -> Self {
        if !review.is_changed(address) && !review.is_changed(cluster.address) {
            return Self::default();
        }
        let Some(earlier) = review.earlier_topic(address) else { return Self { disk: true, throughput: true } };
        let is_busier = topic.spec.replication_factor > earlier.spec.replication_factor
            || topic
                .spec
                .traffic
                .as_ref()
                .zip(earlier.spec.traffic.as_ref())
                .is_some_and(|(new, old)| new.produce > old.produce || new.consume > old.consume);
        let old = review.earlier_configs(address).and_then(RetentionPolicy::under);
        let keeps_more = match (old, RetentionPolicy::of(topic.spec, &cluster.spec)) {
            (Some(old), Some(new)) => {
                new.may_keep_more_than(old)
                    || (new.total.bytes.is_some() && topic.spec.partitions > earlier.spec.partitions)
            }
            _ => topic.spec.configs != earlier.spec.configs,
        };
        Self { disk: is_busier || keeps_more, throughput: is_busier }
    }
}

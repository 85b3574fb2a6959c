//! Finds the partitions whose replicas change, and works out what copying them takes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cluster_snapshot::in_gib;
use super::moves::{ClusterReport, Move};
use crate::engine::rules::Copying;
use crate::knowledge::capacity::copying::{Reassignment, Transfer};
use crate::knowledge::capacity::disk::{DiskLimit, replica_sizes, threshold_percent};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::throughput::PartitionTraffic;
use crate::knowledge::placement::Cause;
use crate::knowledge::pricing::{Prices, move_cost};
use crate::model::{Basis, BrokerId, Changes, Cluster, Index, Partition, Topic, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;
use crate::vocabulary::units::{Rate, figure};

/// Only for the clusters on which replicas move.
#[derive(Default)]
pub struct Moves {
    /// Their `before` and `after` are left for the caller to fill in.
    pub reports: BTreeMap<Address, ClusterReport>,
    /// Only where the script copies something.
    pub copying: BTreeMap<Address, Copying>,
}

/// `throttle` overrides each cluster's own.
pub fn by_cluster(
    changes: &Changes,
    workload: &Workload,
    causes: &BTreeMap<Address, Cause>,
    throttle: Option<Rate>,
    prices: Prices,
) -> Moves {
    let history = changes.history();
    let index = Index::new(&changes.after).under(workload);
    let mut moves = Moves::default();
    for (address, cluster) in &changes.after.clusters {
        // Topics that the plan deletes are gone before anything moves, so they take no room.
        let topics = index.all_topics_on(address).iter();
        let mut kept: Vec<_> = topics.filter_map(|&(at, after)| Some((at, history.topic(at, after)?, after))).collect();
        let move_count = kept.iter().map(|(_, before, after)| count_moves(before, after)).sum();
        if move_count == 0 {
            continue;
        }
        kept.order_by_key(|&(at, ..)| (at == address, at.reading_order()));

        let mut tally = MoveTally::new(cluster, move_count);
        for (at, before, after) in kept {
            tally.add_topic(before, PlacedTopic::of(&index, at, after));
        }
        let (mut report, copying) = tally.finish(throttle.unwrap_or(cluster.spec.throttle()));
        report.cause = causes.get(address).copied();
        report.move_cost = report.bytes_moved.and_then(|bytes| move_cost(&cluster.spec, bytes, prices));
        moves.reports.insert(address.clone(), report);
        if let Some(copying) = copying {
            moves.copying.insert(address.clone(), copying);
        }
    }
    moves
}

fn count_moves(before: &Topic, after: &Topic) -> usize {
    before.layout.iter().zip(&after.layout).filter(|(old, new)| old.replicas != new.replicas).count()
}

/// A [`Move`] by reference. There may be millions, so they are copied only once their order is known.
struct Moving<'a> {
    topic: Rc<str>,
    partition: u32,
    old: &'a Partition,
    new: &'a Partition,
}

impl Moving<'_> {
    fn is_automatic(&self) -> bool {
        self.new.known == Basis::Estimated
    }

    fn to_move(&self) -> Move {
        Move {
            topic: self.topic.clone(),
            partition: self.partition,
            from: self.old.replicas.clone(),
            to: self.new.replicas.clone(),
            automatic: self.is_automatic(),
        }
    }
}

/// One cluster's moves, gathered topic by topic.
struct MoveTally<'a> {
    cluster: &'a Cluster,
    report: ClusterReport,
    by_service: Vec<Moving<'a>>,
    by_script: Vec<Moving<'a>>,
    /// One for each of `by_script`.
    transfers: Vec<Transfer>,
    brokers: Brokers,
    lacks_traffic: bool,
}

impl<'a> MoveTally<'a> {
    fn new(cluster: &'a Cluster, move_count: usize) -> Self {
        Self {
            cluster,
            report: ClusterReport::default(),
            by_service: Vec::new(),
            by_script: Vec::with_capacity(move_count),
            transfers: Vec::with_capacity(move_count),
            brokers: Brokers::default(),
            lacks_traffic: false,
        }
    }

    fn add_topic(&mut self, before: &'a Topic, after: PlacedTopic<'a>) {
        let name: Rc<str> = after.spec.name.to_string().into();
        let sizes = replica_sizes(PlacedTopic { layout: &before.layout, ..after }, &self.cluster.spec);
        let traffic = PartitionTraffic::of_each(after.traffic, before.layout.len());
        let partitions = before.layout.iter().zip(after.layout).zip(sizes.zip(traffic));
        for (partition, ((old, new), (size, traffic))) in (0..).zip(partitions) {
            let bytes = size.likely();
            self.brokers.hold(old, bytes);
            if old.replicas == new.replicas {
                continue;
            }
            self.count(old, new, bytes);
            let moving = Moving { topic: name.clone(), partition, old, new };
            if moving.is_automatic() {
                self.by_service.push(moving);
                continue;
            }
            let transfer = self.brokers.transfer(&old.replicas, &new.replicas, bytes, traffic.produce);
            self.lacks_traffic |= !transfer.gains.is_empty() && after.traffic.is_none();
            self.transfers.push(transfer);
            self.by_script.push(moving);
        }
    }

    fn count(&mut self, old: &Partition, new: &Partition, bytes: Option<u64>) {
        let report = &mut self.report;
        let copies = new.replicas.iter().filter(|broker| !old.replicas.contains(broker)).count() as u64;
        report.replicas_moved += copies;
        if old.replicas.first() != new.replicas.first() {
            report.leader_changes += 1;
        }
        if old.known == Basis::Estimated || new.known == Basis::Estimated {
            report.moves_estimated = true;
        }
        if let Some(bytes) = bytes {
            let so_far = report.bytes_moved.unwrap_or(0);
            report.bytes_moved = Some(so_far.saturating_add(bytes.saturating_mul(copies)));
        } else {
            report.replicas_of_unknown_size += copies;
        }
    }

    fn finish(self, throttle: Rate) -> (ClusterReport, Option<Copying>) {
        let Self { cluster, mut report, by_service, by_script, transfers, brokers, lacks_traffic } = self;
        let schedule = Reassignment {
            transfers: &transfers,
            held: &brokers.held,
            batch_size: cluster.spec.service.default_batch_size(),
            throttle,
            threshold: DiskLimit::of(&cluster.spec, &cluster.fleet).map(DiskLimit::threshold),
        }
        .schedule();
        let lacks_sizes = transfers.iter().any(|transfer| transfer.bytes.is_none() && !transfer.gains.is_empty());
        drop(transfers);
        let in_order = by_service.iter().chain(schedule.order.iter().map(|&index| &by_script[index]));
        report.moves = in_order.map(Moving::to_move).collect();

        let Some(peak) = schedule.peak else { return (report, None) };
        report.move_seconds = schedule.seconds.map(figure);
        report.throttle_mb_s = Some(throttle.in_mb());
        let mut fullest = None;
        if peak.bytes > 0 && threshold_percent(&cluster.spec.service).is_some() {
            report.move_peak_disk_gib = Some(in_gib(peak.bytes));
            fullest = Some((brokers.ids[peak.broker], peak.bytes));
        }
        let is_estimated = report.moves_estimated;
        (report, Some(Copying { schedule, fullest, lacks_sizes, lacks_traffic, is_estimated }))
    }
}

/// Numbers the brokers of both sides as they are met, and adds up what each holds at the start.
#[derive(Default)]
struct Brokers {
    ids: Vec<BrokerId>,
    held: Vec<u64>,
    /// In order of id.
    positions: Vec<(BrokerId, usize)>,
}

impl Brokers {
    fn position(&mut self, id: BrokerId) -> usize {
        match self.positions.binary_search_by_key(&id, |&(id, _)| id) {
            Ok(found) => self.positions[found].1,
            Err(place) => {
                let position = self.ids.len();
                self.positions.insert(place, (id, position));
                self.ids.push(id);
                self.held.push(0);
                position
            }
        }
    }

    fn hold(&mut self, partition: &Partition, bytes: Option<u64>) {
        let Some(bytes) = bytes else { return };
        for &id in &partition.replicas {
            let position = self.position(id);
            self.held[position] = self.held[position].saturating_add(bytes);
        }
    }

    fn transfer(&mut self, from: &[BrokerId], to: &[BrokerId], bytes: Option<u64>, produce: Rate) -> Transfer {
        let leader = from.first().or(to.first()).map_or(0, |&id| self.position(id));
        let gains = to.iter().filter(|id| !from.contains(id)).map(|&id| self.position(id)).collect();
        let losses = from.iter().filter(|id| !to.contains(id)).map(|&id| self.position(id)).collect();
        Transfer { leader, gains, losses, bytes, produce }
    }
}

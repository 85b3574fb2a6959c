//! How far traffic can grow before each cluster and mapping reaches a limit.
//!
//! The limits are those that a plan warns of. So `plan --load` starts to warn about a resource just above its multiple.

use super::document::{Backlog, Headroom, Limit};
use crate::engine::sizing::Strain;
use crate::knowledge::capacity::backlog::Peak;
use crate::knowledge::capacity::disk::{DiskLimit, DiskUse, replica_sizes};
use crate::knowledge::capacity::figures::{ClusterFigures, Survey};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::pollers::{Bottleneck, EsmCapacity};
use crate::knowledge::capacity::services::msk;
use crate::knowledge::capacity::throughput::OVERLOADED_PERCENT;
use crate::knowledge::capacity::traffic::{multiplied, share_of};
use crate::model::{Cluster, Traffic};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, declared_or_measured};
use crate::vocabulary::message::message;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::counted;
use crate::vocabulary::units::{Rate, figure};

/// A disk that this many times the traffic doesn't fill is taken never to fill.
const HIGHEST_MULTIPLE: f64 = 1e6;
/// The search for the multiple that fills a disk ends when it is known to within this part of itself.
const PRECISION: f64 = 1e-4;

/// One limit, and the multiple of the traffic that reaches it.
pub struct Reached {
    pub limit: Limit,
    pub times: f64,
    pub detail: String,
}

pub fn rank(survey: &Survey, caveats: &mut Caveats) -> Vec<Headroom> {
    let mut ranked = of_clusters(survey, caveats);
    ranked.extend(of_esms(survey, caveats));
    ranked.order_by_key(|headroom| (headroom.times, headroom.address.reading_order()));
    ranked
}

impl Reached {
    fn by(self, address: &Address) -> Headroom {
        let times = figure(self.times);
        let days_left = (self.times < 1.0).then_some(0);
        Headroom {
            address: address.clone(),
            limit: self.limit,
            times,
            detail: self.detail,
            days_left,
            forecast: None,
            backlog: None,
        }
    }

    pub fn disk(disk: DiskLimit, times: f64) -> Self {
        Self { limit: Limit::Disk, times, detail: format!("a disk is {}% full", disk.threshold_percent) }
    }
}

fn first(limits: impl IntoIterator<Item = Option<Reached>>) -> Option<Reached> {
    limits.into_iter().flatten().min_by(|a, b| a.times.total_cmp(&b.times))
}

fn of_clusters(survey: &Survey, caveats: &mut Caveats) -> Vec<Headroom> {
    let mut headroom = Vec::new();
    let mut without_traffic = Vec::new();
    let mut with_some_traffic = Vec::new();
    let mut without_capacity = Vec::new();
    let mut without_disk = Vec::new();
    for (&address, figures) in &survey.figures {
        let cluster = &survey.index.estate.clusters[address];
        if cluster.fleet.is_empty() {
            continue;
        }
        let topics: Vec<PlacedTopic> = PlacedTopic::all_on(&survey.index, address).collect();
        if figures.total_flow().load().get() == 0 {
            // Imported sizes still tell how far its disks can go.
            match full_disk(cluster, &topics, figures) {
                Some(reached) => {
                    with_some_traffic.push(address);
                    headroom.push(reached.by(address));
                }
                None => without_traffic.push(address),
            }
            continue;
        }
        if survey
            .index
            .topics_on(address)
            .iter()
            .any(|(at, topic)| survey.index.traffic(at, &topic.spec.traffic).is_none())
        {
            with_some_traffic.push(address);
        }
        if figures.capacity.is_none() {
            without_capacity.push(address);
        }
        if figures.knows_disks_later && figures.disk_limit.is_none() {
            without_disk.push(address);
        }
        let addressed = survey.index.topics_on(address).iter().map(|&(address, _)| address).zip(topics.iter().copied());
        let limits = [of_brokers(cluster, figures, addressed), full_disk(cluster, &topics, figures)];
        headroom.extend(first(limits).map(|reached| reached.by(address)));
    }
    let not_checked = &mut caveats.not_checked;
    not_checked
        .add(message!("Headroom, without {} on any topic", declared_or_measured(Attr::Traffic)), without_traffic);
    not_checked.add(message!("The load of topics without {}", declared_or_measured(Attr::Traffic)), with_some_traffic);
    not_checked.add("Throughput, without figures for the brokers", without_capacity);
    not_checked.add(message!("Disks, without {}", Attr::DiskPerBroker), without_disk);
    headroom
}

/// The first limit on what the brokers carry.
pub fn of_brokers<'a>(
    cluster: &Cluster,
    figures: &ClusterFigures,
    topics: impl Iterator<Item = (&'a Address, PlacedTopic<'a>)>,
) -> Option<Reached> {
    first([overload(cluster, figures), overload_without_a_zone(figures), hot_partition_on_express(cluster, topics)])
}

fn overload(cluster: &Cluster, figures: &ClusterFigures) -> Option<Reached> {
    let (position, utilization) = figures.busiest()?;
    if utilization <= 0.0 {
        return None;
    }
    Some(Reached {
        limit: Limit::Throughput,
        times: Strain::of(figures).usual.recip(),
        detail: format!("broker {} is {OVERLOADED_PERCENT}% busy", cluster.fleet.brokers[position].id),
    })
}

fn overload_without_a_zone(figures: &ClusterFigures) -> Option<Reached> {
    let (zone, utilization) = figures.hardest_zone_to_lose()?;
    if utilization <= 0.0 {
        return None;
    }
    let detail = format!("it can't afford to lose zone {zone}");
    Some(Reached { limit: Limit::ZoneLoss, times: Strain::of(figures).without_a_zone.recip(), detail })
}

fn hot_partition_on_express<'a>(
    cluster: &Cluster,
    topics: impl Iterator<Item = (&'a Address, PlacedTopic<'a>)>,
) -> Option<Reached> {
    if !cluster.spec.service.is_express() {
        return None;
    }
    let rates = topics
        .filter_map(|(address, topic)| Some((busiest_partition(topic.traffic?, topic.spec.partitions?)?, address)));
    let (rate, address) = rates.max()?;
    let most = msk::EXPRESS_PARTITION_THROUGHPUT;
    let detail = format!("a partition of {address} gets the {} that Express takes", most.rounded());
    Some(Reached { limit: Limit::HotPartition, times: most.get() as f64 / rate.get() as f64, detail })
}

/// What is written to it. `None` if nothing is.
fn busiest_partition(traffic: &Traffic, partitions: u32) -> Option<Rate> {
    let (_, share) = traffic.busiest(partitions)?;
    Some(share_of(traffic.produce, share)).filter(|rate| rate.get() > 0)
}

/// Compacted topics and `retention.bytes` don't grow with the traffic, so the multiple has to be searched for.
fn full_disk(cluster: &Cluster, topics: &[PlacedTopic], figures: &ClusterFigures) -> Option<Reached> {
    let disk = figures.disk_limit?;
    let is_full_at = |times: f64| fullest_disk_at(times, cluster, topics) > disk.threshold();
    if !is_full_at(HIGHEST_MULTIPLE) {
        return None;
    }
    let mut fits = HIGHEST_MULTIPLE.recip();
    let mut overflows = HIGHEST_MULTIPLE;
    while overflows > fits * (1.0 + PRECISION) {
        let middle = (fits * overflows).sqrt();
        if is_full_at(middle) {
            overflows = middle;
        } else {
            fits = middle;
        }
    }
    Some(Reached::disk(disk, fits))
}

/// The most bytes that any broker must hold with this multiple of the traffic.
fn fullest_disk_at(times: f64, cluster: &Cluster, topics: &[PlacedTopic]) -> u64 {
    let mut disks = vec![DiskUse::default(); cluster.fleet.brokers.len()];
    for &topic in topics {
        let traffic = topic.traffic.map(|traffic| multiplied(traffic, times));
        let grown = PlacedTopic { traffic: traffic.as_ref(), growth: topic.growth * times, ..topic };
        let sizes = replica_sizes(grown, &cluster.spec);
        for (partition, size) in topic.layout.iter().zip(sizes) {
            for position in partition.replicas.iter().filter_map(|&id| cluster.fleet.position(id)) {
                disks[position].add(size, partition.known);
            }
        }
    }
    disks.into_iter().map(DiskUse::most).max().unwrap_or(0)
}

fn of_esms(survey: &Survey, caveats: &mut Caveats) -> Vec<Headroom> {
    let mut headroom = Vec::new();
    let mut without_traffic = Vec::new();
    let mut without_duration = Vec::new();
    for (address, esm) in &survey.index.estate.esms {
        if !esm.spec.enabled {
            continue;
        }
        let reader = EsmCapacity::new(&survey.index, address, &esm.spec);
        let peak = Peak::of(&survey.index, address, reader);
        let Some(reached) = of_reader(reader, peak) else {
            without_traffic.push(address);
            continue;
        };
        if reader.duration.is_none() {
            without_duration.push(address);
        }
        let backlog = peak.and_then(|peak| peak.backlog(reader.throughput(reader.most_pollers()))).map(|it| Backlog {
            bytes: it.bytes,
            longest_wait_seconds: figure(it.longest_wait_seconds),
            catch_up_seconds: figure(it.catch_up_seconds),
            loses_records: it.loss.is_some(),
        });
        headroom.push(Headroom { backlog, ..reached.by(address) });
    }
    caveats.not_checked.add(message!("Headroom, without {}", declared_or_measured(Attr::Traffic)), without_traffic);
    caveats.not_checked.add(
        message!("Whether the function keeps up, without {}", declared_or_measured(Attr::Duration)),
        without_duration,
    );
    headroom
}

/// `None` if it has no traffic.
pub fn of_reader(reader: EsmCapacity, peak: Option<Peak>) -> Option<Reached> {
    first([falling_behind(reader, peak), hot_partition_for_one_poller(reader)])
}

/// In a `peak` that passes, it may fall behind as far as its backlog stays bearable.
fn falling_behind(reader: EsmCapacity, peak: Option<Peak>) -> Option<Reached> {
    let produced = reader.traffic?.produce.get();
    if produced == 0 {
        return None;
    }
    let pollers = reader.most_pollers();
    let invocations = counted(reader.concurrency(pollers), "invocation");
    let (limit, held_back_by) = match reader.bottleneck() {
        Bottleneck::Pollers => (Limit::Pollers, counted(pollers, "poller")),
        Bottleneck::Partitions => (Limit::Partitions, counted(reader.partitions.unwrap_or(pollers), "partition")),
        Bottleneck::Concurrency => (Limit::Concurrency, format!("{invocations} at once")),
        Bottleneck::BatchSize => (Limit::BatchSize, format!("batches of {}", reader.spec.batch_size)),
    };
    let capacity = reader.throughput(pollers);
    let reached = |times, what: &str| Reached { limit, times, detail: format!("{what} with {held_back_by}") };
    let Some(peak) = peak else { return Some(reached(capacity.get() as f64 / produced as f64, "it falls behind")) };
    first([
        Some(reached(peak.times_until_behind(capacity), "it falls behind outside the peak too")),
        peak.times_until_unbearable(capacity).map(|times| reached(times, "its backlog outlasts its records")),
    ])
}

/// `None` if the partitions are evenly loaded, since the mapping's throughput then says the same.
fn hot_partition_for_one_poller(reader: EsmCapacity) -> Option<Reached> {
    let traffic = reader.traffic?;
    if traffic.hot_partitions.is_empty() {
        return None;
    }
    let rate = busiest_partition(traffic, reader.partitions?)?;
    let times = reader.poller().carries.get() as f64 / rate.get() as f64;
    Some(Reached {
        limit: Limit::HotPartition,
        times,
        detail: "one poller can't read its hottest partition".to_owned(),
    })
}

//! The workload of an estate: what was measured, wherever the configuration doesn't say.
//!
//! A `traffic` block keeps its `produce` and every other figure that it writes out. A `duration` is kept too.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_decimal::Decimal;

use super::traffic::share_of;
use crate::model::{
    Changes, ClusterName, EsmSpec, Estate, Index, MeasuredTraffic, Origin, Period, Source, Traffic, TrafficSource,
    Usage, Workload, find_named,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::phrases::examples;

/// The blocks of an estate's resources, where those aren't their own origins.
type Blocks<'a> = HashMap<&'a Address, &'a Origin>;

/// The workloads before a change and after it.
#[derive(Default)]
pub struct Workloads {
    pub before: Workload,
    pub after: Workload,
}

impl Workloads {
    /// Both sides get the same figures, since measuring changes nothing. The caveats say what was used.
    pub fn of(changes: &Changes, usage: &Usage, caveats: &mut Caveats) -> Self {
        if usage.is_empty() {
            return Self::default();
        }
        let Changes { before, after, list, .. } = changes;
        // The state can't tell a default from a figure that was written out, so the earlier side goes by today's blocks.
        let blocks = list.iter().filter_map(|change| Some((change.from.as_ref()?, after.origin(change.to.as_ref()?)?)));
        let measured = Measured::of(after, usage, &Blocks::new());
        measured.note_in(caveats);
        note_unknown_topics(after, usage, caveats);
        Self { before: Measured::of(before, usage, &blocks.collect()).workload, after: measured.workload }
    }
}

pub fn workload(estate: &Estate, usage: &Usage) -> Workload {
    Measured::of(estate, usage, &Blocks::new()).workload
}

/// A workload, and the time that its measurements cover.
#[derive(Default)]
struct Measured {
    workload: Workload,
    period: Option<Period>,
}

impl Measured {
    fn of(estate: &Estate, usage: &Usage, blocks: &Blocks) -> Self {
        let mut all = Self::default();
        for (address, topic) in &estate.topics {
            let Some(cluster) = estate.clusters.get(&topic.spec.cluster) else { continue };
            let Some(measured) = usage.topic(&cluster.spec, &topic.spec.name) else { continue };
            let block = blocks.get(address).copied().unwrap_or(&topic.origin);
            let skew = skew_within(measured, topic.spec.partitions);
            all.add(address, combine(topic.spec.traffic.as_ref(), measured, skew, block), measured.period);
        }
        let index = Index::new(estate);
        for (address, esm) in &estate.esms {
            if let Some(measured) = measured_source(&esm.spec, &index, usage) {
                let block = blocks.get(address).copied().unwrap_or(&esm.origin);
                all.add(address, combine(esm.spec.traffic.as_ref(), measured, BTreeMap::new(), block), measured.period);
            }
            if let Some(function) = usage.function(&esm.spec.function).filter(|_| esm.spec.duration.is_none()) {
                all.workload.durations.insert(address.clone(), function.duration.mean);
                all.cover(function.period);
            }
        }
        all
    }

    fn add(&mut self, address: &Address, traffic: Option<Traffic>, period: Option<Period>) {
        if let Some(traffic) = traffic {
            self.workload.traffic.insert(address.clone(), traffic);
            self.cover(period);
        }
    }

    fn cover(&mut self, period: Option<Period>) {
        self.period = match (self.period, period) {
            (Some(so_far), Some(more)) => Some(Period { from: so_far.from.min(more.from), to: so_far.to.max(more.to) }),
            (so_far, more) => so_far.or(more),
        };
    }

    fn note_in(&self, caveats: &mut Caveats) {
        let when = match self.period {
            Some(Period { from, to }) => format!("measured from {from} to {to}"),
            None => "imported, for no stated period".to_owned(),
        };
        let addresses: BTreeSet<&Address> =
            self.workload.traffic.keys().chain(self.workload.durations.keys()).collect();
        let assumption = format!("Usage stays as {when}. Capacity is for its peak, and disks and cost for its mean");
        caveats.assumed.add(assumption, addresses);
    }
}

/// `None` also for a mapping that takes its traffic from its topic.
fn measured_source<'a, 'u>(esm: &'a EsmSpec, index: &Index<'a>, usage: &'u Usage) -> Option<&'u MeasuredTraffic> {
    match &esm.source {
        Source::Queue(queue) => usage.queue(queue),
        Source::Kafka(_) if esm.traffic.is_none() && index.topic_of(esm).is_some() => None,
        Source::Kafka(kafka) => usage.topic(&index.cluster_of(esm)?.spec, &kafka.topic),
    }
}

/// The measured shares, as far as they fit a topic that may have changed since.
fn skew_within(measured: &MeasuredTraffic, partitions: Option<u32>) -> BTreeMap<u32, Decimal> {
    let Some(partitions) = partitions else { return BTreeMap::new() };
    let mut shares = measured.hot_partitions.clone();
    shares.retain(|&partition, _| partition < partitions);
    // The shares are rounded, so one partition has to take whatever is left.
    if shares.len() == partitions as usize {
        shares.pop_last();
    }
    if shares.values().sum::<Decimal>() > Decimal::ONE {
        shares.clear();
    }
    shares
}

/// `None` if nothing measured bears on the traffic.
fn combine(
    written: Option<&Traffic>,
    measured: &MeasuredTraffic,
    skew: BTreeMap<u32, Decimal>,
    block: &Origin,
) -> Option<Traffic> {
    let Some(written) = written else {
        return measured.at_peak().map(|at_peak| Traffic { hot_partitions: skew, ..at_peak });
    };
    let mut declared = written.clone();
    declared.source = TrafficSource::Declared { measured_peak: measured.produce.map(|produce| produce.peak) };
    if !block.wrote("consume")
        && declared.consume == declared.produce
        && let Some(reads) = reads_of_each_byte(measured)
    {
        declared.consume = share_of(declared.produce, reads);
    }
    if !block.wrote("record_size")
        && declared.record_size == Traffic::DEFAULT_RECORD_SIZE
        && let Some(size) = measured.record_size
    {
        declared.record_size = size;
    }
    if !block.wrote("hot_partitions") && declared.hot_partitions.is_empty() {
        declared.hot_partitions = skew;
    }
    (declared != *written).then_some(declared)
}

/// A block may declare more than was measured, to plan for growth. Its consumers then read more too.
fn reads_of_each_byte(measured: &MeasuredTraffic) -> Option<f64> {
    /// Beyond this the topic was all but idle while someone read its backlog, and the ratio says nothing.
    const MOST: f64 = 1_000.0;
    let reads = measured.consume?.peak.get() as f64 / measured.produce?.peak.get() as f64;
    if reads <= MOST { Some(reads) } else { None }
}

/// Without their partitions and replicas, their load can't be put on any broker.
fn note_unknown_topics(estate: &Estate, usage: &Usage, caveats: &mut Caveats) {
    let index = Index::new(estate);
    for (address, cluster) in estate.clusters.iter().filter(|(_, cluster)| cluster.spec.kind().is_ours()) {
        let Some(name) = ClusterName::of(&cluster.spec) else { continue };
        let Some((_, measured)) = find_named(&usage.topics, &name) else { continue };
        let known: BTreeSet<&str> =
            index.topics_on(address).iter().filter_map(|(_, topic)| topic.spec.name.known()).collect();
        let is_unknown = |name: &&String| !known.contains(name.as_str()) && !name.starts_with("__");
        let unknown = examples(measured.keys().filter(is_unknown), 3);
        if !unknown.is_empty() {
            caveats
                .not_checked
                .add_sentence(format!("The measured load on {address} of topics that this plan lacks: {unknown}."));
        }
    }
}

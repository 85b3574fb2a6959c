//! Fills in what was measured, wherever the configuration doesn't say.
//!
//! A `traffic` block keeps its `produce` and every other figure that it writes out. A `duration` is kept too.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_decimal::Decimal;

use super::traffic::share_of;
use crate::model::{
    Caveats, Changes, ClusterName, EsmSpec, Estate, Index, MeasuredTraffic, Origin, Period, Source, Traffic,
    TrafficSource, Usage, find_named,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::examples;

/// The blocks of an estate's resources, where those aren't their own origins.
type Blocks<'a> = HashMap<&'a Address, &'a Origin>;

/// Both sides get the same figures, since measuring changes nothing. The caveats say what was used.
pub fn fill_in_changes(changes: &mut Changes, usage: &Usage) {
    if usage.is_empty() {
        return;
    }
    let Changes { before, after, list, caveats, .. } = changes;
    // The state can't tell a default from a figure that was written out, so the earlier side goes by today's blocks.
    let blocks: Blocks =
        list.iter().filter_map(|change| Some((change.from.as_ref()?, after.origin(change.to.as_ref()?)?))).collect();
    fill_in_estate(before, usage, &blocks);
    let used = fill_in_estate(after, usage, &Blocks::new());
    caveats.assumed.extend(used.sentence());
    note_unknown_topics(after, usage, caveats);
}

pub fn fill_in(estate: &mut Estate, usage: &Usage) {
    fill_in_estate(estate, usage, &Blocks::new());
}

fn fill_in_estate(estate: &mut Estate, usage: &Usage, blocks: &Blocks) -> Used {
    let mut used = Used::default();
    for (address, topic) in &mut estate.topics {
        let Some(cluster) = estate.clusters.get(&topic.spec.cluster) else { continue };
        let Some(measured) = usage.topic(&cluster.spec, &topic.spec.name) else { continue };
        let block = blocks.get(address).copied().unwrap_or(&topic.origin);
        let skew = skew_within(measured, topic.spec.partitions);
        if fill_in_traffic(&mut topic.spec.traffic, measured, skew, block) {
            used.add(address, measured.period);
        }
    }

    let index = Index::new(estate);
    let sources: Vec<Option<&MeasuredTraffic>> =
        estate.esms.values().map(|esm| measured_source(&esm.spec, &index, usage)).collect();
    for ((address, esm), source) in estate.esms.iter_mut().zip(sources) {
        let block = blocks.get(address).copied().unwrap_or(&esm.origin);
        if let Some(measured) = source
            && fill_in_traffic(&mut esm.spec.traffic, measured, BTreeMap::new(), block)
        {
            used.add(address, measured.period);
        }
        if esm.spec.duration.is_none()
            && let Some(function) = usage.function(&esm.spec.function)
        {
            esm.spec.duration = Some(function.duration.mean);
            used.add(address, function.period);
        }
    }
    used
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

/// Returns whether anything measured bears on the traffic.
fn fill_in_traffic(
    traffic: &mut Option<Traffic>,
    measured: &MeasuredTraffic,
    skew: BTreeMap<u32, Decimal>,
    block: &Origin,
) -> bool {
    let Some(declared) = traffic else {
        *traffic = measured.at_peak().map(|at_peak| Traffic { hot_partitions: skew, ..at_peak });
        return traffic.is_some();
    };
    let as_written = declared.clone();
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
    *declared != as_written
}

/// A block may declare more than was measured, to plan for growth. Its consumers then read more too.
fn reads_of_each_byte(measured: &MeasuredTraffic) -> Option<f64> {
    /// Beyond this the topic was all but idle while someone read its backlog, and the ratio says nothing.
    const MOST: f64 = 1_000.0;
    let reads = measured.consume?.peak.get() as f64 / measured.produce?.peak.get() as f64;
    if reads <= MOST { Some(reads) } else { None }
}

/// The resources that got measured figures, and the time that those cover.
#[derive(Default)]
struct Used {
    addresses: BTreeSet<Address>,
    period: Option<Period>,
}

impl Used {
    fn add(&mut self, address: &Address, period: Option<Period>) {
        self.addresses.insert(address.clone());
        self.period = match (self.period, period) {
            (Some(so_far), Some(more)) => Some(Period { from: so_far.from.min(more.from), to: so_far.to.max(more.to) }),
            (so_far, more) => so_far.or(more),
        };
    }

    fn sentence(&self) -> Option<String> {
        if self.addresses.is_empty() {
            return None;
        }
        let when = match self.period {
            Some(Period { from, to }) => format!("measured from {from} to {to}"),
            None => "imported, for no stated period".to_owned(),
        };
        let addresses = examples(&self.addresses, 3);
        Some(format!("Usage stays as {when}. Capacity is for its peak, and disks and cost for its mean: {addresses}."))
    }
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
                .insert(format!("The measured load on {address} of topics that this plan lacks: {unknown}."));
        }
    }
}

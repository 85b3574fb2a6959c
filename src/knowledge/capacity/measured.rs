//! The workload of an estate: the worse of what is declared and what was measured.
//!
//! So a block can suppose growth, but can't hide load.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::succession::{self, Predecessors};
use super::traffic::share_of;
use crate::model::{
    Changes, ClusterName, Estate, Index, MeasuredTraffic, Origin, Period, Source, Traffic, TrafficHistory,
    TrafficSource, Usage, Workload, find_named,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Caveats;
use crate::vocabulary::phrases::examples;

/// The blocks of an estate's resources, where those aren't their own origins.
type Blocks<'a> = HashMap<&'a Address, &'a Origin>;

/// The workloads before a change and after it.
#[derive(Default)]
pub struct Workloads {
    pub before: Workload,
    pub after: Workload,
    /// For the state to record, so that later plans find the same figures.
    pub predecessors: Predecessors,
}

impl Workloads {
    /// Both sides get the same figures, since measuring changes nothing. The caveats say what was used.
    pub fn of(changes: &Changes, usage: &Usage, caveats: &mut Caveats) -> Self {
        let predecessors = succession::predecessors(changes, usage);
        if usage.is_empty() {
            return Self { predecessors, ..Self::default() };
        }
        let Changes { before, after, list, .. } = changes;
        // The state can't tell a default from a figure that was written out, so the earlier side goes by today's blocks.
        let blocks = list.iter().filter_map(|change| Some((change.from.as_ref()?, after.origin(change.to.as_ref()?)?)));
        let measured = Measured::of(after, usage, &Blocks::default(), &predecessors);
        measured.note_in(caveats);
        note_unknown_topics(after, usage, caveats);
        let earlier = Measured::of(before, usage, &blocks.collect(), &Predecessors::new());
        Self { before: earlier.workload, after: measured.workload, predecessors }
    }
}

pub fn workload(estate: &Estate, usage: &Usage) -> Workload {
    Measured::of(estate, usage, &Blocks::default(), &Predecessors::new()).workload
}

/// A workload, and the time that its measurements cover.
#[derive(Default)]
struct Measured {
    workload: Workload,
    period: Option<Period>,
    /// The topics that are judged on their predecessors' figures.
    inheriting: Vec<Address>,
}

impl Measured {
    /// `predecessors` are those that the topics don't have yet.
    fn of(estate: &Estate, usage: &Usage, blocks: &Blocks, predecessors: &Predecessors) -> Self {
        let mut all = Self::default();
        let mut of_topics = HashMap::default();
        for (address, topic) in &estate.topics {
            let Some(cluster) = estate.clusters.get(&topic.spec.cluster) else { continue };
            let own = usage.topic(&cluster.spec, &topic.spec.name);
            let predecessor = predecessors.get(address).or(topic.predecessor.as_deref());
            let inherited = succession::inherited(own, predecessor.and_then(|name| usage.topic_named(name)));
            if inherited.is_some() {
                all.inheriting.push(address.clone());
            }
            let Some(measured) = inherited.map(Cow::Owned).or(own.map(Cow::Borrowed)) else { continue };
            if measured.is_partial() {
                all.workload.partial.insert(address.clone());
            }
            let block = blocks.get(address).copied().unwrap_or(&topic.origin);
            let skew = skew_within(&measured, topic.spec.partitions);
            all.add(address, combine(topic.spec.traffic.as_ref(), &measured, skew, block), measured.period);
            all.add_details(address, &measured, 1.0);
            of_topics.insert(address, measured);
        }
        for (address, cluster) in &estate.clusters {
            for topic in &cluster.imported.internal_topics {
                let Some(measured) = usage.topic(&cluster.spec, &topic.spec.name) else { continue };
                let traffic = combine(None, measured, skew_within(measured, topic.spec.partitions), &topic.origin);
                let of_cluster = all.workload.internal.entry(address.clone()).or_default();
                of_cluster.extend(traffic.map(|traffic| (topic.spec.name.to_string(), traffic)));
            }
        }
        let index = Index::new(estate);
        for (address, esm) in &estate.esms {
            let measured = match (&esm.spec.source, index.topic_of(&esm.spec)) {
                (Source::Queue(queue), _) => usage.queue(queue),
                // Without traffic of its own, it takes that of its topic.
                (_, Some((topic, _))) => esm.spec.traffic.as_ref().and(of_topics.get(topic)).map(Cow::as_ref),
                (Source::Kafka(kafka), None) => {
                    index.cluster_of(&esm.spec).and_then(|cluster| usage.topic(&cluster.spec, &kafka.topic))
                }
            };
            if let Some(measured) = measured {
                let block = blocks.get(address).copied().unwrap_or(&esm.origin);
                all.add(address, combine(esm.spec.traffic.as_ref(), measured, BTreeMap::new(), block), measured.period);
                let message_size = measured.record_size.unwrap_or(Traffic::DEFAULT_RECORD_SIZE).get() as f64;
                all.add_details(address, measured, if esm.spec.kafka().is_some() { 1.0 } else { message_size });
            }
            if let Some(function) =
                usage.function(&esm.spec.function).filter(|it| Some(it.duration.mean) > esm.spec.duration)
            {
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

    /// What counts whatever a block declares.
    fn add_details(&mut self, address: &Address, measured: &MeasuredTraffic, bytes_each: f64) {
        self.workload.record_sizes.extend(measured.record_size.map(|size| (address.clone(), size)));
        let newest = &mut self.workload.measured_until;
        *newest = measured.period.map(|period| period.to).max(*newest);
        if !measured.days.is_empty() {
            self.workload.histories.insert(address.clone(), TrafficHistory { days: measured.days.clone(), bytes_each });
        }
    }

    fn cover(&mut self, period: Option<Period>) {
        self.period = Period::spanning(self.period, period);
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
        caveats.assumed.add(
            "The load is that of the topic it took over from, until it has been measured as long",
            &self.inheriting,
        );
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
    let mut traffic = written.clone();
    if let Some(produce) = measured.produce.filter(|produce| produce.peak > written.produce) {
        traffic.produce = produce.peak;
        traffic.source =
            TrafficSource::Measured { mean: produce.mean.max(written.produce), declared: Some(written.produce) };
    }
    if !block.wrote("consume") && written.consume == written.produce {
        traffic.consume = share_of(traffic.produce, reads_of_each_byte(measured).unwrap_or(1.0));
    }
    if let Some(consume) = measured.consume {
        traffic.consume = traffic.consume.max(consume.peak);
    }
    if let Some(size) = measured.record_size {
        let is_declared = block.wrote(Attr::RecordSize) || written.record_size != Traffic::DEFAULT_RECORD_SIZE;
        // Smaller records take more invocations.
        traffic.record_size = if is_declared { size.min(written.record_size) } else { size };
    }
    if skew.values().max() > written.hot_partitions.values().max() {
        traffic.hot_partitions = skew;
    }
    (traffic != *written).then_some(traffic)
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

//! How near a cluster or a mapping is to its limits on any day ahead, and so when it reaches the first.

use foldhash::HashMap;

use super::disks::{self, Filling};
use crate::engine::plan::Planned;
use crate::engine::report::headroom::{self, Reached};
use crate::knowledge::capacity::disk::DiskLimit;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::forecast::{Case, Trends};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::model::{Cluster, Estate, Index, Workload};
use crate::vocabulary::address::Address;

/// One side of a plan.
pub struct Scene<'a> {
    pub index: Index<'a>,
    pub workload: &'a Workload,
    /// The estate that wrote what the disks hold today.
    earlier: &'a Estate,
    /// The addresses in `earlier` of the resources that get another.
    moved_from: HashMap<&'a Address, &'a Address>,
}

impl<'a> Scene<'a> {
    pub fn before(planned: &'a Planned) -> Self {
        let Planned { before, workload_before: workload, .. } = planned;
        Self { index: Index::new(before).under(workload), workload, earlier: before, moved_from: HashMap::default() }
    }

    pub fn earlier_address<'b>(&self, address: &'b Address) -> &'b Address
    where
        'a: 'b,
    {
        self.moved_from.get(address).copied().unwrap_or(address)
    }

    /// On today's traffic, whatever the plan supposes.
    pub fn after(planned: &'a Planned) -> Self {
        let workload = planned.unsupposed.as_ref().unwrap_or(&planned.workload);
        let moves = planned.plan.changes.iter().filter_map(|it| Some((&it.address, it.previous_address.as_ref()?)));
        let index = Index::new(&planned.after).under(workload);
        Self { index, workload, earlier: &planned.before, moved_from: moves.collect() }
    }
}

/// Each is read in a pass of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gauge {
    Disks,
    Throughput,
}

const GAUGES: [Gauge; 2] = [Gauge::Disks, Gauge::Throughput];

pub enum Subject<'a> {
    Cluster { cluster: &'a Cluster, topics: Vec<Filling<'a>> },
    Mapping { reader: EsmCapacity<'a>, source: &'a Address },
}

pub struct Course<'a> {
    pub subject: Subject<'a>,
    trends: &'a Trends,
}

/// The first day on which a limit is passed.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub days: u32,
    pub gauge: Gauge,
}

impl<'a> Course<'a> {
    /// `None` if it is no cluster, and no mapping that is enabled.
    pub fn of(address: &Address, scene: &Scene<'a>, trends: &'a mut Trends) -> Option<Self> {
        let index = &scene.index;
        let subject = if let Some(cluster) = index.estate.clusters.get(address) {
            let topics = index.all_topics_on(address).iter().map(|&(address, topic)| {
                let earlier = scene.earlier.topics.get(scene.earlier_address(address));
                let earlier = earlier.and_then(|it| Some((it, &scene.earlier.clusters.get(&it.spec.cluster)?.spec)));
                let history = scene.workload.histories.get(address).map(|history| &history.days);
                Filling::new(address, PlacedTopic::of(index, address, topic), history, earlier)
            });
            Subject::Cluster { cluster, topics: topics.collect() }
        } else {
            let (address, esm) = index.estate.esms.get_key_value(address).filter(|(_, esm)| esm.spec.enabled)?;
            let reader = EsmCapacity::new(index, address, &esm.spec);
            Subject::Mapping { reader, source: index.source_of(address, &esm.spec) }
        };
        trends.fit(address, index, scene.workload);
        Some(Self { subject, trends })
    }

    /// Its topics or its queue, if they have traffic, and whether each has a trend.
    pub fn sources(&self) -> Vec<(&'a Address, bool)> {
        let sources = match &self.subject {
            Subject::Cluster { topics, .. } => {
                topics.iter().filter(|it| it.topic.traffic.is_some()).map(|it| it.address).collect()
            }
            Subject::Mapping { source, .. } => vec![*source],
        };
        sources.into_iter().map(|source| (source, self.trends.has(source))).collect()
    }

    pub fn has_trend(&self) -> bool {
        self.sources().into_iter().any(|(_, has_trend)| has_trend)
    }

    /// The nearest of the gauge's limits. `None` if it has none, or nothing counts towards it.
    pub fn read(&self, gauge: Gauge, days: u32, case: Case) -> Option<Reached> {
        self.read_under(self.trends, gauge, days.into(), case)
    }

    /// On the figures that a plan uses, with no trend.
    pub fn used_today(&self, gauge: Gauge) -> f64 {
        self.read_under(&Trends::default(), gauge, 0.0, Case::Expected).map_or(0.0, |reached| reached.times.recip())
    }

    fn read_under(&self, trends: &Trends, gauge: Gauge, days: f64, case: Case) -> Option<Reached> {
        match (&self.subject, gauge) {
            (Subject::Cluster { cluster, topics }, Gauge::Disks) => {
                let disk = DiskLimit::of(&cluster.spec, &cluster.fleet)?;
                let bytes = disks::fullest(cluster, topics, trends, days, case);
                (bytes > 0).then(|| Reached::disk(disk, disk.threshold() as f64 / bytes as f64))
            }
            (Subject::Cluster { cluster, topics }, Gauge::Throughput) => {
                let grown: Vec<_> = topics.iter().map(|topic| topic.traffic(trends, days, case)).collect();
                let placed =
                    topics.iter().zip(&grown).map(|(topic, grown)| (topic.address, topic.with(grown.as_ref())));
                let figures = ClusterFigures::of(&cluster.spec, &cluster.fleet, placed.clone().map(|(_, topic)| topic));
                headroom::of_brokers(cluster, &figures, placed)
            }
            (Subject::Mapping { reader, source }, Gauge::Throughput) => {
                let grown = trends.traffic(source, reader.traffic?, days, case);
                headroom::of_reader(EsmCapacity { traffic: grown.as_ref().or(reader.traffic), ..*reader }, None)
            }
            (Subject::Mapping { .. }, Gauge::Disks) => None,
        }
    }

    /// The part of its limit that is used.
    pub fn used(&self, gauge: Gauge, days: u32, case: Case) -> f64 {
        self.read(gauge, days, case).map_or(0.0, |reached| reached.times.recip())
    }

    pub fn most_used(&self, days: u32) -> Option<Gauge> {
        let used = GAUGES.map(|gauge| (gauge, self.used(gauge, days, Case::Expected)));
        used.into_iter().filter(|&(_, used)| used > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(gauge, _)| gauge)
    }

    pub fn first_crossing(&self, within: u32, case: Case) -> Option<Crossing> {
        let mut first: Option<Crossing> = None;
        for gauge in GAUGES {
            if let Some(days) = self.days_until_over(gauge, first.map_or(within, |first| first.days), case) {
                first = Some(Crossing { days, gauge });
            }
        }
        first
    }

    /// Nothing is forecast to fall, so the day can be found by halving.
    pub fn days_until_over(&self, gauge: Gauge, within: u32, case: Case) -> Option<u32> {
        let is_over = |days| self.used(gauge, days, case) > 1.0;
        if !is_over(within) {
            return None;
        }
        let mut earliest = 0;
        let mut over = within;
        while earliest < over {
            let middle = earliest.midpoint(over);
            if is_over(middle) {
                over = middle;
            } else {
                earliest = middle + 1;
            }
        }
        Some(over)
    }
}

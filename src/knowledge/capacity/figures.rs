//! All that follows from a cluster's layout: what each broker holds and carries, and what a failure does.
//!
//! It takes one pass over the partitions, and is done once for each side of a plan. The cluster need not exist, so the
//! same figures judge a size that is only being tried.

use std::collections::BTreeMap;

use super::disk::{DiskLimit, DiskUse, Outlook, replica_sizes, threshold_percent};
use super::failure::{Failures, Outage, Quorum};
use super::placed::PlacedTopic;
use super::throughput::{BrokerCapacity, Flow, PartitionTraffic};
use crate::model::{Basis, ClusterSpec, Estate, Fleet, Index, Workload};
use crate::vocabulary::address::Address;

/// The figures of every cluster of an estate.
pub type EstateFigures<'a> = BTreeMap<&'a Address, ClusterFigures>;

pub fn of_estate<'a>(index: &Index<'a>) -> EstateFigures<'a> {
    let mut figures = EstateFigures::new();
    for (address, cluster) in &index.estate.clusters {
        figures.insert(address, ClusterFigures::of(&cluster.spec, &cluster.fleet, PlacedTopic::all_on(index, address)));
    }
    figures
}

/// One side of a plan: an estate, and the figures of its clusters.
pub struct Survey<'a> {
    pub index: Index<'a>,
    pub figures: EstateFigures<'a>,
}

impl<'a> Survey<'a> {
    pub fn of(estate: &'a Estate, workload: &'a Workload) -> Self {
        let index = Index::new(estate).under(workload);
        Self { figures: of_estate(&index), index }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BrokerFigures {
    pub replicas: u32,
    pub leaders: u32,
    pub flow: Flow,
    pub disk: DiskUse,
}

#[derive(Clone, Debug, Default)]
pub struct ClusterFigures {
    /// In the fleet's order.
    pub brokers: Vec<BrokerFigures>,
    /// `None` if there are no figures for its brokers, or no topic declares traffic.
    pub capacity: Option<BrokerCapacity>,
    pub disk_limit: Option<DiskLimit>,
    pub has_traffic: bool,
    /// The brokers have disks, and the size of some partition was imported.
    pub knows_disks_now: bool,
    /// The brokers have disks, and it is known where the size of some partition is heading.
    pub knows_disks_later: bool,
    /// Some partition's place was chosen by Kafka or the service.
    pub layout_estimated: bool,
    pub zone_loss: BTreeMap<String, Outage>,
    /// Each figure is the worst over all brokers. `None` if the brokers aren't known.
    pub broker_loss: Option<Outage>,
}

impl ClusterFigures {
    pub fn of<'a>(spec: &ClusterSpec, fleet: &Fleet, topics: impl IntoIterator<Item = PlacedTopic<'a>>) -> Self {
        let brokers = vec![BrokerFigures::default(); fleet.brokers.len()];
        let mut figures = Self { brokers, disk_limit: DiskLimit::of(spec, fleet), ..Self::default() };
        let mut failures = Failures::of(fleet);
        for topic in topics {
            figures.add_topic(topic, spec, fleet, &mut failures);
        }
        if figures.has_traffic {
            figures.capacity = BrokerCapacity::of(spec, fleet);
        }
        if threshold_percent(&spec.service).is_none() {
            figures.knows_disks_now = false;
            figures.knows_disks_later = false;
        }
        let flows: Vec<Flow> = figures.brokers.iter().map(|broker| broker.flow).collect();
        (figures.zone_loss, figures.broker_loss) = failures.outages(&flows, figures.capacity);
        figures
    }

    fn add_topic(&mut self, topic: PlacedTopic, spec: &ClusterSpec, fleet: &Fleet, failures: &mut Failures) {
        self.has_traffic |= topic.traffic.is_some();
        let quorum = Quorum::of(topic.spec, spec);
        let traffic = PartitionTraffic::of_each(topic.traffic, topic.layout.len());
        let mut positions = Vec::new();
        for ((partition, size), traffic) in topic.layout.iter().zip(replica_sizes(topic, spec)).zip(traffic) {
            self.layout_estimated |= partition.known == Basis::Estimated;
            self.knows_disks_now |= size.imported.is_some();
            self.knows_disks_later |= size.outlook != Outlook::Unknown;

            positions.clear();
            positions.extend(partition.replicas.iter().filter_map(|&id| fleet.position(id)));
            let Some(&leader) = positions.first() else { continue };
            for &position in &positions {
                let broker = &mut self.brokers[position];
                broker.replicas += 1;
                broker.flow.hold(traffic);
                broker.disk.add(size, partition.known);
            }
            self.brokers[leader].leaders += 1;
            self.brokers[leader].flow.lead(traffic, positions.len() - 1);
            failures.add_partition(&positions, quorum, traffic);
        }
    }

    /// The flows of all brokers together.
    pub fn total_flow(&self) -> Flow {
        self.brokers.iter().map(|broker| broker.flow).sum()
    }

    /// What each broker would use if the traffic were spread evenly.
    pub fn even_utilization(&self) -> Option<f64> {
        if self.brokers.is_empty() {
            return None;
        }
        Some(self.capacity?.utilization(self.total_flow()) / self.brokers.len() as f64)
    }

    /// The position of the busiest broker, and its utilisation. Of equals, it is the first.
    pub fn busiest(&self) -> Option<(usize, f64)> {
        let capacity = self.capacity?;
        let utilizations = self.brokers.iter().map(|broker| capacity.utilization(broker.flow));
        utilizations.enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The position of the broker that must hold the most, and its data. Of equals, it is the first.
    pub fn fullest(&self) -> Option<(usize, DiskUse)> {
        if !self.knows_disks_now && !self.knows_disks_later {
            return None;
        }
        self.brokers.iter().map(|broker| broker.disk).enumerate().rev().max_by_key(|(_, disk)| disk.most())
    }

    /// The most that some broker must hold. If the layout is a guess, that is what the best layout would give it.
    pub fn surely_on_one_disk(&self) -> u64 {
        let disks = self.brokers.iter().map(|broker| broker.disk);
        if !self.layout_estimated {
            return disks.map(DiskUse::bound_to_hold).max().unwrap_or(0);
        }
        let mean =
            disks.clone().map(DiskUse::bound_to_hold).fold(0, u64::saturating_add) / self.brokers.len().max(1) as u64;
        disks.map(|disk| disk.certain).fold(mean, u64::max)
    }

    /// The zone whose loss leaves the busiest survivor, and that survivor's utilisation.
    pub fn hardest_zone_to_lose(&self) -> Option<(&str, f64)> {
        let zones = self.zone_loss.iter().filter_map(|(zone, outage)| Some((zone.as_str(), outage.utilization?)));
        zones.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

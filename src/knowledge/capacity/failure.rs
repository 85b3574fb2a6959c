//! What happens while some brokers are down.
//!
//! Each of their partitions is led by its first replica that is up.

use std::collections::BTreeMap;

use super::services::confluent::Constraints;
use super::throughput::{BrokerCapacity, Flow, PartitionTraffic};
use crate::model::{Broker, ClusterSpec, EffectiveConfigs, Fleet, Partition, TopicSpec};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::Rate;

/// The effect of losing a zone or a broker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outage {
    /// Partitions with no replica left.
    pub offline: u64,
    /// Partitions that refuse writes with `acks=all`. The offline ones are among them.
    pub unwritable: u64,
    /// Of the busiest broker that is left. `None` if none is, or if the traffic or the capacity isn't known.
    pub utilization: Option<f64>,
}

impl Outage {
    /// The worse of each figure.
    pub fn worst(self, other: Self) -> Self {
        Self {
            offline: self.offline.max(other.offline),
            unwritable: self.unwritable.max(other.unwritable),
            utilization: self.utilization.into_iter().chain(other.utilization).reduce(f64::max),
        }
    }
}

/// How many replicas of a topic must be up for it to take writes with `acks=all`.
#[derive(Clone, Copy, Debug)]
pub struct Quorum {
    min_isr: usize,
    /// The last of each partition's replicas, which neither lead nor count towards the minimum.
    observers: usize,
}

impl Quorum {
    /// Where the minimum isn't known, one replica is taken to be enough.
    pub fn of(topic: &TopicSpec, cluster: &ClusterSpec) -> Self {
        Self {
            min_isr: EffectiveConfigs { topic, cluster }.min_isr().unwrap_or(1).max(1) as usize,
            observers: Constraints::of(topic, cluster).map_or(0, |constraints| constraints.idle_observers()),
        }
    }

    /// How many of a partition's replicas can be in sync.
    pub fn voters(self, replicas: usize) -> usize {
        replicas.saturating_sub(self.observers).max(replicas.min(1))
    }

    /// How many of those may be down. Kafka never asks for more than the partition has.
    pub fn spare(self, replicas: usize) -> usize {
        self.voters(replicas).saturating_sub(self.min_isr)
    }
}

/// The zone whose loss stops the most partitions of one topic, if any stops one.
pub fn hardest_zone_for_topic<'a>(layout: &[Partition], fleet: &'a Fleet, quorum: Quorum) -> Option<(&'a str, Outage)> {
    let mut outages: BTreeMap<&str, Outage> = BTreeMap::new();
    let some_rack = fleet.brokers.iter().find(|broker| broker.has_rack()).map(|broker| broker.zone.as_str());
    let mut zones = Vec::new();
    for partition in layout {
        let voters = &partition.replicas[..quorum.voters(partition.replicas.len())];
        zones.clear();
        zones.extend(voters.iter().filter_map(|&id| fleet.zone_of(id)));
        let placed = zones.len();
        // A broker without a rack may be lost with any zone.
        zones.retain(|zone| *zone != Broker::NO_RACK);
        let without_rack = placed - zones.len();
        zones.sort_unstable();
        let by_zone = zones.chunk_by(|a, b| a == b).map(|together| (together[0], together.len()));
        for (zone, in_zone) in by_zone.chain(some_rack.filter(|_| zones.is_empty()).map(|zone| (zone, 0))) {
            let lost = in_zone + without_rack;
            if lost > quorum.spare(partition.replicas.len()) {
                let outage = outages.entry(zone).or_default();
                outage.unwritable += 1;
                outage.offline += u64::from(lost == placed);
            }
        }
    }
    outages.into_iter().rev().max_by_key(|(_, outage)| (outage.unwritable, outage.offline))
}

/// The loss of each zone and of each broker, worked out in one pass over a cluster's partitions. Brokers are named by
/// their position in the fleet.
pub struct Failures<'a> {
    zones: Vec<&'a str>,
    /// One for each of `zones`, then one for each broker.
    failures: Vec<Failure>,
    /// For each broker, the positions of the failures that it is down in.
    failures_of: Vec<Vec<usize>>,
}

struct Failure {
    is_down: Vec<bool>,
    outage: Outage,
    /// For each broker. It stays empty until a partition has traffic.
    shifts: Vec<Shift>,
}

/// How a failure changes the flow of a broker that stays up.
#[derive(Clone, Copy, Default)]
struct Shift {
    /// For the partitions that it now leads.
    taken_over: Flow,
    /// To followers that are down.
    no_longer_sent: Rate,
}

impl<'a> Failures<'a> {
    pub fn of(fleet: &'a Fleet) -> Self {
        let brokers = fleet.brokers.len();
        let (zones, zone_members): (Vec<_>, Vec<_>) = fleet.zone_members().into_iter().unzip();
        let mut all = Self { zones, failures: Vec::new(), failures_of: vec![Vec::new(); brokers] };
        for down in zone_members.into_iter().chain((0..brokers).map(|broker| vec![broker])) {
            let mut is_down = vec![false; brokers];
            for broker in down {
                is_down[broker] = true;
                all.failures_of[broker].push(all.failures.len());
            }
            all.failures.push(Failure { is_down, outage: Outage::default(), shifts: Vec::new() });
        }
        all
    }

    /// `replicas` has the leader first.
    pub fn add_partition(&mut self, replicas: &[usize], quorum: Quorum, traffic: PartitionTraffic) {
        let voters = quorum.voters(replicas.len());
        let spare = quorum.spare(replicas.len());
        for &broker in replicas {
            for &position in &self.failures_of[broker] {
                let failure = &mut self.failures[position];
                let damage = Damage::to(replicas, voters, &failure.is_down);
                // A partition that is on several of the brokers that are down counts only at the first.
                if damage.first_down != Some(broker) {
                    continue;
                }
                failure.outage.unwritable += u64::from(damage.lost_voters > spare);
                match damage.leader {
                    None => failure.outage.offline += 1,
                    Some(_) if traffic == PartitionTraffic::default() => {}
                    Some(leader) => failure.shift(replicas, leader, damage.lost, traffic),
                }
            }
        }
    }

    /// The outage of each zone, and the worst of any one broker. `flows` are those of the brokers while all are up.
    pub fn outages(
        &self,
        flows: &[Flow],
        capacity: Option<BrokerCapacity>,
    ) -> (BTreeMap<String, Outage>, Option<Outage>) {
        let mut outages = self.failures.iter().map(|failure| Outage {
            utilization: capacity.and_then(|capacity| failure.highest_utilization(flows, capacity)),
            ..failure.outage
        });
        let of_zones = self.zones.iter().map(|&zone| zone.to_owned()).zip(outages.by_ref()).into_map();
        (of_zones, outages.reduce(Outage::worst))
    }
}

impl Failure {
    /// For a partition that has `lost` replicas down, and is now led by `leader`.
    fn shift(&mut self, replicas: &[usize], leader: usize, lost: usize, traffic: PartitionTraffic) {
        self.shifts.resize(self.is_down.len(), Shift::default());
        let shift = &mut self.shifts[leader];
        if leader == replicas[0] {
            shift.no_longer_sent = shift.no_longer_sent + traffic.produce.times(lost as u64);
        } else {
            shift.taken_over.lead(traffic, replicas.len() - lost - 1);
        }
    }

    fn highest_utilization(&self, flows: &[Flow], capacity: BrokerCapacity) -> Option<f64> {
        let utilization = |broker: usize| {
            let shift = self.shifts.get(broker).copied().unwrap_or_default();
            let flow: Flow = [flows[broker], shift.taken_over].into_iter().sum();
            capacity.utilization(flow.replicating_less(shift.no_longer_sent))
        };
        (0..flows.len()).filter(|&broker| !self.is_down[broker]).map(utilization).reduce(f64::max)
    }
}

/// What one partition loses.
#[derive(Default)]
struct Damage {
    lost: usize,
    lost_voters: usize,
    first_down: Option<usize>,
    /// The first voter that is up.
    leader: Option<usize>,
}

impl Damage {
    fn to(replicas: &[usize], voters: usize, is_down: &[bool]) -> Self {
        let mut damage = Self::default();
        for (place, &broker) in replicas.iter().enumerate() {
            let is_voter = place < voters;

            if is_down[broker] {
                damage.lost += 1;
                damage.lost_voters += usize::from(is_voter);
                damage.first_down.get_or_insert(broker);
            } else if is_voter {
                damage.leader.get_or_insert(broker);
            }
        }
        damage
    }
}

//! What happens while some brokers are down.
//!
//! Each of their partitions is led by its first replica that is up. Only the partitions on those brokers are looked at,
//! so trying every broker in turn visits each replica once.

use std::collections::BTreeMap;

use super::services::confluent::Constraints;
use super::throughput::{BrokerCapacity, Flow, PartitionTraffic};
use crate::model::{Broker, ClusterSpec, EffectiveConfigs, Fleet, Partition, TopicSpec};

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

/// A cluster's partitions, found by broker. Brokers are named by their position in the fleet.
pub struct Holdings {
    partitions: Vec<Held>,
    /// The replicas of every partition, one after another.
    replicas: Vec<u32>,
    /// For each broker, indices into `partitions`.
    on_broker: Vec<Vec<u32>>,
}

struct Held {
    replicas: std::ops::Range<u32>,
    quorum: Quorum,
    traffic: PartitionTraffic,
}

impl Holdings {
    pub fn new(brokers: usize) -> Self {
        Self { partitions: Vec::new(), replicas: Vec::new(), on_broker: vec![Vec::new(); brokers] }
    }

    /// `replicas` has the leader first.
    pub fn add(&mut self, replicas: &[usize], quorum: Quorum, traffic: PartitionTraffic) {
        let start = self.replicas.len() as u32;
        for &broker in replicas {
            self.replicas.push(broker as u32);
            self.on_broker[broker].push(self.partitions.len() as u32);
        }
        self.partitions.push(Held { replicas: start..self.replicas.len() as u32, quorum, traffic });
    }

    /// `flows` are those of the brokers while all are up.
    pub fn lose(&self, down: &[usize], flows: &[Flow], capacity: Option<BrokerCapacity>) -> Outage {
        let mut is_down = vec![false; flows.len()];
        for &broker in down {
            is_down[broker] = true;
        }
        let mut flows = flows.to_vec();
        let mut outage = Outage::default();
        for &broker in down {
            for &index in &self.on_broker[broker] {
                let partition = &self.partitions[index as usize];
                let replicas = &self.replicas[partition.replicas.start as usize..partition.replicas.end as usize];
                let damage = Damage::to(replicas, partition.quorum.voters(replicas.len()), &is_down);
                // A partition that is on several of these brokers counts only at the first.
                if damage.first_down != Some(broker) {
                    continue;
                }
                if damage.lost_voters > partition.quorum.spare(replicas.len()) {
                    outage.unwritable += 1;
                }
                match damage.leader {
                    None => outage.offline += 1,
                    Some(leader) if leader == replicas[0] as usize => {
                        flows[leader].lose_followers(partition.traffic, damage.lost);
                    }
                    Some(leader) => flows[leader].lead(partition.traffic, replicas.len() - damage.lost - 1),
                }
            }
        }
        if let Some(capacity) = capacity {
            let survivors = flows.iter().zip(&is_down).filter(|(_, is_down)| !**is_down);
            outage.utilization = survivors.map(|(&flow, _)| capacity.utilization(flow)).reduce(f64::max);
        }
        outage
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
    fn to(replicas: &[u32], voters: usize, is_down: &[bool]) -> Self {
        let mut damage = Self::default();
        for (place, &replica) in replicas.iter().enumerate() {
            let is_voter = place < voters;
            let broker = replica as usize;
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

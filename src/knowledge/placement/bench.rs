//! The parts of placement that the benchmarks call. This is not a supported API.

use super::assignment::Assignment;
use super::bound::load_bound;
use super::problem::{Problem, Scope};
use super::solve::solve;
use super::traffic::balance_load;
use super::zones::{Broker, Zones};
use crate::knowledge::capacity::load::Weight;
use crate::vocabulary::units::Rate;

/// Partitions on brokers that are numbered from 0, and take three zones in turn.
#[derive(Clone)]
pub struct Cluster(Problem);

impl Cluster {
    /// `topics` holds each topic's partitions, and each of those its replicas.
    pub fn new(topics: &[Vec<Vec<Broker>>]) -> Self {
        let mut problem = Problem::default();
        for topic in topics {
            problem.add_topic(topic.iter().map(|replicas| Assignment::unplaced(replicas, replicas.len())));
        }
        Self(problem)
    }

    /// Returns the number of replicas moved.
    pub fn rebalance(&mut self, brokers: usize) -> usize {
        solve(&mut self.0, &three_zones(brokers), Scope::Optimal);
        self.0.partitions.iter().map(replicas_moved).sum()
    }

    /// Takes each partition's load on a replica and on its leader. Returns the busiest broker's load, and the lower
    /// bound on it.
    pub fn balance_traffic(&mut self, brokers: usize, loads: &[(u64, u64)]) -> (u64, u64) {
        let zones = three_zones(brokers);
        let weights: Vec<Weight> = loads
            .iter()
            .map(|&(replica, leader)| Weight { replica: Rate::per_second(replica), leader: Rate::per_second(leader) })
            .collect();
        solve(&mut self.0, &zones, Scope::Spread);
        let peak = balance_load(&mut self.0.partitions, &weights, &zones);
        (peak.after, load_bound(&self.0.partitions, &weights, &zones))
    }
}

fn three_zones(brokers: usize) -> Zones {
    Zones::new((0..brokers).map(|broker| broker % 3))
}

fn replicas_moved(partition: &Assignment) -> usize {
    partition.new.iter().filter(|broker| !partition.old.contains(broker)).count()
}

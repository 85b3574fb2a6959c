//! What the benchmarks need of the engine. It is no API.

use super::bound::load_bound;
use super::problem::{Node, Problem, Row, Scope, Zones};
use super::traffic::balance_load;
use crate::capacity::load::Weight;
use crate::units::Rate;

/// Partitions on brokers that are numbered from 0, and take three zones in turn.
#[derive(Clone)]
pub struct Cluster(Problem);

fn zones(brokers: usize) -> Zones {
    Zones::new((0..brokers).map(|broker| broker % 3))
}

impl Cluster {
    /// `topics` holds each topic's partitions, and each of those its replicas.
    pub fn new(topics: &[Vec<Vec<Node>>]) -> Self {
        let mut problem = Problem::default();
        for topic in topics {
            problem.add_topic(topic.iter().map(|replicas| Row::new(replicas, replicas.len())));
        }
        Self(problem)
    }

    /// Returns the replicas moved.
    pub fn rebalance(&mut self, brokers: usize) -> usize {
        self.0.solve(&zones(brokers), Scope::Optimal);
        self.0.rows.iter().map(|row| row.now.iter().filter(|node| !row.old.contains(node)).count()).sum()
    }

    /// From each partition's load on a replica and on its leader, returns the busiest broker's and its lower bound.
    pub fn balance_traffic(&mut self, brokers: usize, loads: &[(u64, u64)]) -> (u64, u64) {
        let weight =
            |&(replica, leader)| Weight { replica: Rate::per_second(replica), leader: Rate::per_second(leader) };
        let (zones, weights) = (zones(brokers), loads.iter().map(weight).collect::<Vec<_>>());
        self.0.solve(&zones, Scope::Spread);
        (balance_load(&mut self.0.rows, &weights, &zones).1, load_bound(&self.0.rows, &weights, &zones))
    }
}

//! What an estate costs each month, in exact decimals of US dollars.

mod cluster;
mod footprint;
mod pollers;
mod prices;
mod shares;
mod volume;

use std::collections::BTreeMap;

pub use cluster::{ClusterCost, cluster_cost, move_cost};
pub use footprint::Footprint;
pub use pollers::PollerCost;
pub use prices::Prices;
pub use shares::bytes_kept;

use crate::knowledge::capacity::groups::{Group, groups};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::model::Index;
use crate::vocabulary::address::Address;

/// The cost of each cluster that has a price, and of each poller group.
pub struct Bill<'a> {
    pub clusters: BTreeMap<&'a Address, ClusterCost>,
    pub pollers: Vec<(Group<'a>, PollerCost)>,
}

impl<'a> Bill<'a> {
    pub fn new(index: &Index<'a>, prices: Prices) -> Self {
        let mut clusters = BTreeMap::new();
        for (address, cluster) in &index.estate.clusters {
            let topics = PlacedTopic::all_on(index, address);
            if let Some(cost) = cluster_cost(&cluster.spec, cluster.fleet.count(), topics, prices) {
                clusters.insert(address, cost);
            }
        }
        let mut pollers = Vec::new();
        for group in groups(index) {
            let cost = PollerCost::of_group(&group, prices);
            pollers.push((group, cost));
        }
        Self { clusters, pollers }
    }
}

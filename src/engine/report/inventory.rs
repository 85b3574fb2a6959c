//! The estate's resources one by one, for the page and the spreadsheet.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::engine::plan::{ClusterSnapshot, Planned};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::pricing::bytes_kept;
use crate::model::{Index, Kind, Spec, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::Rate;

pub struct Inventory<'a> {
    pub clusters: BTreeMap<&'a Address, &'a ClusterSnapshot>,
    pub topics: Vec<ResourceLine<'a>>,
    pub esms: Vec<ResourceLine<'a>>,
}

/// A topic or a mapping, with whose it is and what it takes.
pub struct ResourceLine<'a> {
    pub kind: Kind,
    pub address: &'a Address,
    /// A mapping has its function's.
    pub name: Text,
    pub owner: Option<&'a str>,
    pub cluster: Option<&'a Address>,
    pub partitions: Option<u32>,
    pub replication_factor: Option<u32>,
    /// This and `consume` are at the peak. A mapping only consumes.
    pub produce: Option<Rate>,
    pub consume: Option<Rate>,
    /// One copy of a topic. `None` with neither traffic nor sizes.
    pub bytes_kept: Option<f64>,
    /// Its share of the bill, in dollars. `None` if it pays for nothing.
    pub monthly: Option<Decimal>,
}

impl<'a> Inventory<'a> {
    pub fn of(Planned { plan, after: estate, workload, .. }: &'a Planned) -> Self {
        let index = Index::new(estate).under(workload);
        let line = |kind, address, name, cluster| ResourceLine {
            kind,
            address,
            name,
            owner: estate.owner(address),
            cluster,
            partitions: None,
            replication_factor: None,
            produce: None,
            consume: None,
            bytes_kept: None,
            monthly: plan.cost.shares.get(address).copied(),
        };
        let topics = estate.topics.iter().map(|(address, topic)| {
            let placed = PlacedTopic::of(&index, address, topic);
            let bytes = estate.clusters.get(&topic.spec.cluster).map(|cluster| bytes_kept(placed, cluster));
            ResourceLine {
                partitions: topic.spec.partitions,
                replication_factor: topic.spec.replication_factor,
                produce: placed.traffic.map(|traffic| traffic.produce),
                consume: placed.traffic.map(|traffic| traffic.consume),
                bytes_kept: bytes.filter(|&bytes| bytes > 0.0),
                ..line(Kind::Topic, address, topic.spec.name.clone(), topic.spec.cluster())
            }
        });
        let esms = estate.esms.iter().map(|(address, esm)| ResourceLine {
            consume: EsmCapacity::new(&index, address, &esm.spec).traffic.map(|traffic| traffic.produce),
            ..line(Kind::Esm, address, esm.spec.function.name(), esm.spec.cluster())
        });
        let clusters = plan.clusters.iter().filter_map(|(address, it)| Some((address, it.after.as_ref()?)));
        Self { clusters: clusters.into_map(), topics: topics.collect(), esms: esms.collect() }
    }
}

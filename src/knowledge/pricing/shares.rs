//! Splits a bill among the resources that cause it.
//!
//! A cluster's topics share its compute by their load, its storage by the bytes that they keep, and its transfer by what
//! is written to them. Where no topic has such a figure, they share by replicas. The mappings of a poller group share
//! its cost by how much of an EPU each one fills.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Bill;
use crate::knowledge::capacity::load::cluster_load;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::retention::RetentionPolicy;
use crate::knowledge::capacity::services::lambda::{EPU_CARRIES, EPU_POLLERS};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::{Cluster, Index};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

/// A topic that keeps its records for ever is priced for a month of them.
const SECONDS_PER_MONTH: f64 = 730.0 * 3_600.0;

/// How much of something each resource uses, in any unit.
type Use<'a> = Vec<(&'a Address, f64)>;

impl<'a> Bill<'a> {
    /// In dollars a month. A cluster pays for itself only if it has no topics.
    pub fn shares(&self, index: &Index<'a>) -> BTreeMap<Address, Decimal> {
        let mut shares: HashMap<&Address, f64> = HashMap::default();
        let mut share = |cost: Decimal, users: &Use<'a>| {
            let for_each_unit = cost.to_f64().unwrap_or_default() / users.iter().map(|(_, used)| used).sum::<f64>();
            for &(address, used) in users.iter().filter(|(_, used)| *used > 0.0 && !cost.is_zero()) {
                *shares.entry(address).or_default() += for_each_unit * used;
            }
        };
        for (&address, cost) in &self.clusters {
            let Some(cluster) = index.estate.clusters.get(address) else { continue };
            let topics = TopicsUse::of(index, address, cluster);
            let itself = vec![(address, 1.0)];
            for (cost, users) in
                [(cost.compute, &topics.load), (cost.storage, &topics.stored), (cost.transfer, &topics.written)]
            {
                let is_known = |users: &&Use| users.iter().any(|(_, used)| *used > 0.0);
                share(cost, [users, &topics.replicas].into_iter().find(is_known).unwrap_or(&itself));
            }
        }
        for (group, cost) in &self.pollers {
            let epus = group.members.iter().map(|member| {
                let demand = member.steady();
                let by_pollers = demand.pollers.max(1) as f64 / EPU_POLLERS as f64;
                (member.address, by_pollers.max(demand.carried.get() as f64 / EPU_CARRIES.get() as f64))
            });
            share(cost.monthly, &epus.collect());
        }
        shares.into_iter().map(|(address, share)| (address.clone(), in_dollars(share))).into_map()
    }
}

/// To twelve places, which is ten times as quick as an exact conversion.
fn in_dollars(amount: f64) -> Decimal {
    Decimal::try_from_i128_with_scale((amount * 1e12).round() as i128, 12).unwrap_or_default()
}

/// What each topic takes of one cluster.
#[derive(Default)]
struct TopicsUse<'a> {
    load: Use<'a>,
    stored: Use<'a>,
    written: Use<'a>,
    replicas: Use<'a>,
}

impl<'a> TopicsUse<'a> {
    fn of(index: &Index<'a>, address: &Address, cluster: &Cluster) -> Self {
        let mut all = Self::default();
        for &(address, topic) in index.topics_on(address) {
            let topic = PlacedTopic::of(index, address, topic);
            let Some(shape) = topic.spec.shape() else { continue };
            let copies = f64::from(shape.factor);
            all.load.push((address, cluster_load([(topic.spec, topic.traffic)]).unwrap_or_default().get() as f64));
            all.stored.push((address, bytes_kept(topic, cluster) * copies));
            all.written.push((address, bytes_per_second(topic) * copies));
            all.replicas.push((address, shape.replicas() as f64));
        }
        all
    }
}

fn bytes_per_second(topic: PlacedTopic) -> f64 {
    topic.traffic.map_or(0.0, |traffic| mean_produce(traffic).get() as f64)
}

/// One copy of the topic: what its retention keeps of its traffic, or else its imported size.
pub fn bytes_kept(topic: PlacedTopic, cluster: &Cluster) -> f64 {
    let imported: f64 = topic.layout.iter().filter_map(|partition| partition.bytes).map(|bytes| bytes as f64).sum();
    let rate = bytes_per_second(topic);
    if rate == 0.0 {
        return imported;
    }
    let Some(policy) = RetentionPolicy::of(topic.spec, &cluster.spec) else { return imported };
    let partitions = f64::from(topic.spec.partitions.unwrap_or(1).max(1));
    match policy.deletes_beyond().settled_size(rate / partitions) {
        Some(of_each_partition) => of_each_partition as f64 * partitions,
        None if imported > 0.0 => imported,
        None => rate * SECONDS_PER_MONTH,
    }
}

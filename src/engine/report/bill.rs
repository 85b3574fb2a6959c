//! Splits the monthly cost by kind, and among owners.
//!
//! A cluster's topics share its compute by their load, its storage by the bytes that they keep, and its transfer by what
//! is written to them. Where no topic has such a figure, they share by replicas. The mappings of a poller group share
//! its cost by how much of an EPU each one fills.

use super::document::Bill;
use super::owners::{Charges, Usage, cents, owner_of};
use crate::engine::plan::Plan;
use crate::knowledge::capacity::groups::{Group, groups};
use crate::knowledge::capacity::load::cluster_load;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::retention::RetentionPolicy;
use crate::knowledge::capacity::services::lambda::{EPU_CARRIES, EPU_POLLERS};
use crate::knowledge::capacity::traffic::mean_produce;
use crate::model::{Cluster, Index};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, declared_or_measured};
use crate::vocabulary::message::message;

/// A topic that keeps its records for ever is priced for a month of them.
const SECONDS_PER_MONTH: f64 = 730.0 * 3_600.0;

pub fn split(plan: &Plan, index: &Index, caveats: &mut Caveats) -> Bill {
    let line_of = |name: &str| plan.cost.resources.get(name)?.after.as_ref();
    let mut charges = for_clusters(plan, index, owner_of);
    let mut with_free_riders = Vec::new();
    for address in index.estate.clusters.keys().filter(|address| line_of(address.as_str()).is_some()) {
        let topics = index.topics_on(address);
        let with_traffic = topics.iter().filter(|(at, topic)| index.traffic(at, &topic.spec.traffic).is_some()).count();
        if 0 < with_traffic && with_traffic < topics.len() {
            with_free_riders.push(address);
        }
    }
    for group in groups(index) {
        if let Some(line) = line_of(&name_on_bill(&group)) {
            charges.share(line.monthly, &epus_by_owner(&group));
        }
    }
    caveats.assumed.add(
        message!("Topics without {} pay for none of the compute", declared_or_measured("traffic")),
        with_free_riders,
    );

    let totals = plan.cost.after.clone().unwrap_or_default();
    let monthly = cents(totals.monthly);
    let storage = cents(totals.storage_monthly);
    let transfer = cents(totals.transfer_monthly);
    let pollers = cents(totals.epu_monthly);
    Bill {
        monthly,
        // The remainder, so that the rounded parts still add up.
        compute: cents(monthly - storage - transfer - pollers),
        storage,
        transfer,
        pollers,
        by_owner: charges.rounded_to(monthly),
        prices: plan.cost.prices.clone(),
        left_out: plan.cost.left_out.clone(),
    }
}

/// Each topic's share of its cluster's cost, under its address.
pub fn by_topic(plan: &Plan, index: &Index) -> Charges {
    for_clusters(plan, index, |address, _| address.to_string())
}

/// Names who pays for a resource, from its address and its `owner`.
type Payer = fn(&Address, Option<&str>) -> String;

fn for_clusters(plan: &Plan, index: &Index, payer: Payer) -> Charges {
    let mut charges = Charges::default();
    for (address, cluster) in &index.estate.clusters {
        let Some(line) = plan.cost.resources.get(address.as_str()).and_then(|it| it.after.as_ref()) else { continue };
        let usage = ClusterUsage::of(index, address, cluster, payer);
        charges.share(line.compute_monthly.unwrap_or_default(), usage.or_by_replicas(&usage.load));
        charges.share(line.storage_monthly.unwrap_or_default(), usage.or_by_replicas(&usage.stored));
        charges.share(line.transfer_monthly.unwrap_or_default(), usage.or_by_replicas(&usage.written));
    }
    charges
}

/// What each payer's topics take of one cluster.
#[derive(Default)]
struct ClusterUsage {
    load: Usage,
    stored: Usage,
    written: Usage,
    replicas: Usage,
    /// The cluster's own owner, who pays if there are no topics.
    whole: Usage,
}

impl ClusterUsage {
    fn of(index: &Index, address: &Address, cluster: &Cluster, payer: Payer) -> Self {
        let mut usage = Self::default();
        usage.whole.add(&payer(address, cluster.spec.owner.as_deref()), 1.0);
        for &(address, topic) in index.topics_on(address) {
            let topic = PlacedTopic::of(index, address, topic);
            let spec = topic.spec;
            let Some(shape) = spec.shape() else { continue };
            let owner = payer(address, spec.owner.as_deref());
            let copies = f64::from(shape.factor);
            usage.load.add(&owner, cluster_load([(spec, topic.traffic)]).unwrap_or_default().get() as f64);
            usage.stored.add(&owner, bytes_kept(topic, cluster) * copies);
            usage.written.add(&owner, bytes_per_second(topic) * copies);
            usage.replicas.add(&owner, shape.replicas() as f64);
        }
        usage
    }

    fn or_by_replicas<'a>(&'a self, usage: &'a Usage) -> &'a Usage {
        usage.or(&self.replicas).or(&self.whole)
    }
}

fn bytes_per_second(topic: PlacedTopic) -> f64 {
    topic.traffic.map_or(0.0, |traffic| mean_produce(traffic).get() as f64)
}

/// One copy of the topic: what its retention keeps of its traffic, or else its imported size.
pub fn bytes_kept(topic: PlacedTopic, cluster: &Cluster) -> f64 {
    let imported: f64 = topic.layout.iter().filter_map(|partition| partition.bytes).map(|bytes| bytes as f64).sum();
    let rate = bytes_per_second(topic);
    let Some(policy) = RetentionPolicy::of(topic.spec, &cluster.spec) else { return imported };
    if rate == 0.0 {
        return imported;
    }
    let partitions = f64::from(topic.spec.partitions.unwrap_or(1).max(1));
    match policy.deletes_beyond().settled_size(rate / partitions) {
        Some(of_each_partition) => of_each_partition as f64 * partitions,
        None if imported > 0.0 => imported,
        None => rate * SECONDS_PER_MONTH,
    }
}

/// A mapping in no group is billed under its address.
fn name_on_bill(group: &Group) -> String {
    match group.label() {
        Some(label) => format!("group {label}"),
        None => group.members.iter().map(|member| member.address.as_str()).collect(),
    }
}

fn epus_by_owner(group: &Group) -> Usage {
    let mut usage = Usage::default();
    for member in &group.members {
        let demand = member.steady();
        let by_pollers = demand.pollers.max(1) as f64 / EPU_POLLERS as f64;
        let by_traffic = demand.carried.get() as f64 / EPU_CARRIES.get() as f64;
        usage.add(&owner_of(member.address, member.esm.spec.owner.as_deref()), by_pollers.max(by_traffic));
    }
    usage
}

//! The monthly cost before and after, and the poller groups that it rests on.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Plan, Sides};
use crate::address::Address;
use crate::capacity::services::{PRICED_REGIONS, PRICES_AS_OF};
use crate::model::{Change, Changes, ClusterKind, ClusterSpec, Index, Price};
use crate::pricing::{Bill, ClusterCost, PollerCost, Prices};
use crate::words::{examples, joined};

/// Estimates, in US dollars. Both sides use today's prices.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cost {
    pub before: Option<Totals>,
    pub after: Option<Totals>,
    /// By address, or as `group NAME` for mappings that share pollers.
    pub resources: BTreeMap<String, Sides<CostLine>>,
    /// The date and the regions that the prices are for.
    pub prices: String,
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub monthly: Decimal,
    pub dcu: Decimal,
    /// For Kafka and for SQS. A lower bound.
    pub epus: u64,
    /// Google's DCU and MSK's brokers.
    pub compute_monthly: Decimal,
    pub storage_monthly: Decimal,
    pub transfer_monthly: Decimal,
    pub epu_monthly: Decimal,
    /// With every mapping at its usable maximum, and each poller at full throughput.
    pub epu_monthly_max: Decimal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CostLine {
    pub monthly: Decimal,
    /// Only for pollers.
    pub monthly_max: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupSnapshot {
    pub members: Vec<Address>,
    pub min_pollers: u64,
    pub max_pollers: u64,
    /// An estimate of how many run.
    pub pollers: u64,
    /// A lower bound.
    pub epus: u64,
}

impl Cost {
    pub fn monthly(&self) -> Sides<Decimal> {
        self.totals(|totals| totals.monthly)
    }

    pub fn totals(&self, part: impl Fn(&Totals) -> Decimal) -> Sides<Decimal> {
        Sides { before: self.before.as_ref().map(&part), after: self.after.as_ref().map(&part) }
    }
}

fn exact(amount: Decimal) -> Decimal {
    amount.round_dp(6).normalize()
}

/// One side of the plan.
struct Side {
    totals: Totals,
    lines: Vec<(String, CostLine)>,
    groups: Vec<(String, GroupSnapshot)>,
}

impl Side {
    /// `written` gives a resource's address as the plan writes it.
    fn new(bill: &Bill, written: &dyn Fn(&Address) -> Address) -> Self {
        let sum = |part: fn(&ClusterCost) -> Decimal| exact(bill.clusters.values().map(part).sum());
        let pollers: PollerCost = bill.pollers.iter().map(|(_, cost)| *cost).sum();
        let totals = Totals {
            monthly: exact(sum(|cost| cost.monthly()) + pollers.monthly),
            dcu: sum(|cost| cost.dcu),
            epus: pollers.epus,
            compute_monthly: sum(|cost| cost.compute),
            storage_monthly: sum(|cost| cost.storage),
            transfer_monthly: sum(|cost| cost.transfer),
            epu_monthly: exact(pollers.monthly),
            epu_monthly_max: exact(pollers.monthly_max),
        };
        let clusters = bill.clusters.iter();
        let lines = clusters.map(|(address, cost)| {
            (written(address).to_string(), CostLine { monthly: exact(cost.monthly()), monthly_max: None })
        });
        let mut side = Self { totals, lines: lines.collect(), groups: Vec::new() };
        for (group, cost) in &bill.pollers {
            let mut members: Vec<Address> = group.members.iter().map(|member| written(member.address)).collect();
            members.sort();
            let name = group.label().map_or_else(|| joined(&members, ""), |label| format!("group {label}"));
            side.lines
                .push((name, CostLine { monthly: exact(cost.monthly), monthly_max: Some(exact(cost.monthly_max)) }));
            let minimums = group.members.iter().filter_map(|member| member.esm.spec.provisioned.as_ref());
            let min_pollers = minimums.map(|provisioned| u64::from(provisioned.min_pollers)).sum();
            let snapshot = GroupSnapshot {
                members,
                min_pollers,
                max_pollers: group.max_pollers(),
                pollers: cost.pollers,
                epus: cost.epus,
            };
            side.groups.extend(group.label().map(|label| (label, snapshot)));
        }
        side
    }
}

fn pair<T>(before: Vec<(String, T)>, after: Vec<(String, T)>) -> BTreeMap<String, Sides<T>> {
    let mut pairs: BTreeMap<String, Sides<T>> = BTreeMap::new();
    before.into_iter().for_each(|(name, value)| pairs.entry(name).or_default().before = Some(value));
    after.into_iter().for_each(|(name, value)| pairs.entry(name).or_default().after = Some(value));
    pairs
}

pub fn price(plan: &mut Plan, changes: &Changes, (before, after): (&Index, &Index), prices: Prices) {
    let renamed = |change: &&Change| change.from.as_ref() != Some(&change.address);
    let written: BTreeMap<&Address, &Address> = changes
        .list
        .iter()
        .filter(renamed)
        .filter_map(|change| Some((change.from.as_ref()?, &change.address)))
        .collect();
    let (earlier, bill) = (Bill::new(before, prices), Bill::new(after, prices));
    let old = Side::new(&earlier, &|address| written.get(address).copied().unwrap_or(address).clone());
    let new = Side::new(&bill, &Address::clone);
    plan.groups = pair(old.groups, new.groups);
    plan.cost = Cost {
        before: Some(old.totals),
        after: Some(new.totals),
        resources: pair(old.lines, new.lines),
        prices: basis(prices),
        left_out: left_out(after, &bill),
    };
}

fn basis(prices: Prices) -> String {
    let overridden = !prices.0.prices.is_empty() || !prices.0.msk_broker_hour.is_empty();
    format!(
        "list prices of {PRICES_AS_OF} for {PRICED_REGIONS}{}, at {} hours a month",
        if overridden { " under the pricing block" } else { "" },
        prices.get(Price::HoursPerMonth)
    )
}

fn left_out(index: &Index, bill: &Bill) -> Vec<String> {
    let (estate, mut left_out) = (index.estate, vec!["discounts".to_owned(), "transfer to consumers".to_owned()]);
    let mut add = |what: &str, addresses: Vec<&Address>| {
        left_out.extend((!addresses.is_empty()).then(|| format!("{what} ({})", examples(addresses, 2))));
    };
    let clusters = |test: &dyn Fn(&Address, &ClusterSpec) -> bool| {
        estate
            .clusters
            .iter()
            .filter(|(address, cluster)| test(address, &cluster.spec))
            .map(|(address, _)| address)
            .collect()
    };
    let has_quiet_topic =
        |address: &Address| index.topics_on(address).iter().any(|(_, topic)| topic.spec.traffic.is_none());
    add(
        "clusters with no known price",
        clusters(&|address, spec| spec.kind() != ClusterKind::External && !bill.clusters.contains_key(address)),
    );
    add(
        "retention and replication of topics without traffic",
        clusters(&|address, spec| spec.google().is_some() && has_quiet_topic(address)),
    );
    add(
        "records kept beyond a month where retention has no end",
        clusters(&|address, _| bill.clusters.get(address).is_some_and(|cost| cost.grows_without_end)),
    );
    add("Express's storage and ingest", clusters(&|_, spec| spec.msk().is_some_and(|msk| msk.is_express())));
    add(
        "storage without disk_per_broker",
        clusters(&|_, spec| spec.msk().is_some_and(|msk| !msk.is_express() && msk.disk_per_broker.is_none())),
    );
    left_out.extend((!estate.esms.is_empty()).then(|| "the functions".to_owned()));
    left_out
}

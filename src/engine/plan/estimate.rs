//! Prices the estate on each side of a plan, and says what the prices leave out.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use super::cost::{Cost, CostLine, GroupSnapshot, NO_OWNER, Totals};
use super::report::Plan;
use super::sides::Sides;
use crate::knowledge::capacity::groups::Group;
use crate::knowledge::capacity::measured::Workloads;
use crate::knowledge::capacity::services::{PRICED_REGIONS, PRICES_AS_OF};
use crate::knowledge::pricing::{Bill, ClusterCost, PollerCost, Prices};
use crate::model::{Action, Changes, Index, Price, Service, Workload};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{examples, joined};

/// The address that the plan shows for a resource, by its address in the estate. Only those that differ are listed.
type Renames<'a> = BTreeMap<&'a Address, &'a Address>;

pub fn add_cost(plan: &mut Plan, changes: &Changes, before: &Index, after: &Index, prices: Prices) {
    let mut old_bill = Bill::new(before, prices);
    let forgotten = leave_out_forgotten(&mut old_bill, changes);
    let new_bill = Bill::new(after, prices);
    let old = Itemized::of(&old_bill, &renames(changes));
    let new = Itemized::of(&new_bill, &Renames::new());
    plan.groups = pair_by_name(old.groups, new.groups);
    let shares = new_bill.shares(after);
    plan.cost = Cost {
        by_owner: pair_by_name(by_owner(&old_bill.shares(before), before), by_owner(&shares, after)),
        shares,
        before: Some(totals(&old_bill)),
        after: Some(totals(&new_bill)),
        resources: pair_by_name(old.lines, new.lines),
        prices: describe_prices(prices),
        left_out: left_out(after, &new_bill).into_iter().chain(forgotten).collect(),
    };
}

/// Traffic that is declared for the first time is no new spending, so the earlier side is priced with it too. `None` if
/// there is none.
pub fn with_learned_traffic(changes: &Changes, workloads: &Workloads) -> Option<Workload> {
    let mut as_priced = None;
    for (from, to) in changes.list.iter().filter_map(|change| change.from.as_ref().zip(change.to.as_ref())) {
        if let Some(declared) = changes.after.traffic(to)
            && changes.before.traffic(from).is_none()
        {
            let learned = workloads.after.traffic.get(to).unwrap_or(declared);
            as_priced.get_or_insert_with(|| workloads.before.clone()).traffic.insert(from.clone(), learned.clone());
        }
    }
    as_priced
}

/// What is forgotten is still paid for, so it is no saving. Returns a phrase for the list of what is left out.
fn leave_out_forgotten(bill: &mut Bill, changes: &Changes) -> Option<String> {
    let forgets = changes.list.iter().filter(|change| change.action == Some(Action::Forget));
    let forgotten: BTreeSet<&Address> = forgets.filter_map(|change| change.from.as_ref()).collect();
    let lines = bill.clusters.len() + bill.pollers.len();
    bill.clusters.retain(|address, _| !forgotten.contains(address));
    bill.pollers.retain(|(group, _)| !group.members.iter().all(|member| forgotten.contains(member.address)));
    if bill.clusters.len() + bill.pollers.len() == lines {
        return None;
    }
    Some("what is forgotten but still runs".to_owned())
}

fn renames(changes: &Changes) -> Renames<'_> {
    let mut renames = Renames::new();
    for change in &changes.list {
        if let Some(from) = &change.from
            && *from != change.address
        {
            renames.insert(from, &change.address);
        }
    }
    renames
}

fn shown_address<'a>(address: &'a Address, renames: &Renames<'a>) -> &'a Address {
    renames.get(address).copied().unwrap_or(address)
}

/// Amounts in the JSON have at most six decimal places, and no trailing zeros.
fn rounded(amount: Decimal) -> Decimal {
    amount.round_dp(6).normalize()
}

fn totals(bill: &Bill) -> Totals {
    let pollers: PollerCost = bill.pollers.iter().map(|(_, cost)| *cost).sum();
    Totals {
        monthly: rounded(sum_over_clusters(bill, ClusterCost::monthly) + pollers.monthly),
        dcu: sum_over_clusters(bill, |cost| cost.dcu),
        epus: pollers.epus,
        compute_monthly: sum_over_clusters(bill, |cost| cost.compute),
        storage_monthly: sum_over_clusters(bill, |cost| cost.storage),
        transfer_monthly: sum_over_clusters(bill, |cost| cost.transfer),
        epu_monthly: rounded(pollers.monthly),
        epu_monthly_max: rounded(pollers.monthly_max),
    }
}

fn by_owner(shares: &BTreeMap<Address, Decimal>, index: &Index) -> Vec<(String, Decimal)> {
    let mut sums: BTreeMap<&str, Decimal> = BTreeMap::new();
    for (address, share) in shares {
        *sums.entry(index.estate.owner(address).unwrap_or(NO_OWNER)).or_default() += share;
    }
    sums.into_iter().map(|(owner, sum)| (owner.to_owned(), rounded(sum))).collect()
}

fn sum_over_clusters(bill: &Bill, part: fn(&ClusterCost) -> Decimal) -> Decimal {
    rounded(bill.clusters.values().map(part).sum())
}

/// A bill's lines and poller groups, under the names that the plan shows.
#[derive(Default)]
struct Itemized {
    lines: Vec<(String, CostLine)>,
    groups: Vec<(String, GroupSnapshot)>,
}

impl Itemized {
    fn of(bill: &Bill, renames: &Renames) -> Self {
        let mut items = Self::default();
        for (address, cost) in &bill.clusters {
            let line = CostLine {
                monthly: rounded(cost.monthly()),
                monthly_max: None,
                compute_monthly: Some(rounded(cost.compute)),
                storage_monthly: Some(rounded(cost.storage)),
                transfer_monthly: Some(rounded(cost.transfer)),
            };
            items.lines.push((shown_address(address, renames).to_string(), line));
        }
        for (group, cost) in &bill.pollers {
            let line = CostLine {
                monthly: rounded(cost.monthly),
                monthly_max: Some(rounded(cost.monthly_max)),
                ..CostLine::default()
            };
            let snapshot = group_snapshot(group, cost, renames);
            if let Some(label) = group.label() {
                items.lines.push((format!("group {label}"), line));
                items.groups.push((label, snapshot));
            } else {
                // A mapping in no group is the only member, and its line has its address.
                items.lines.push((joined(&snapshot.members, ""), line));
            }
        }
        items
    }
}

fn group_snapshot(group: &Group, cost: &PollerCost, renames: &Renames) -> GroupSnapshot {
    let mut members: Vec<Address> =
        group.members.iter().map(|member| shown_address(member.address, renames).clone()).collect();
    members.sort();
    let settings = group.members.iter().filter_map(|member| member.esm.spec.provisioned.as_ref());
    let min_pollers = settings.map(|provisioned| u64::from(provisioned.min_pollers)).sum();
    GroupSnapshot { members, min_pollers, max_pollers: group.max_pollers(), pollers: cost.pollers, epus: cost.epus }
}

fn pair_by_name<T>(before: Vec<(String, T)>, after: Vec<(String, T)>) -> BTreeMap<String, Sides<T>> {
    let mut pairs: BTreeMap<String, Sides<T>> = BTreeMap::new();
    for (name, value) in before {
        pairs.entry(name).or_default().before = Some(value);
    }
    for (name, value) in after {
        pairs.entry(name).or_default().after = Some(value);
    }
    pairs
}

fn describe_prices(prices: Prices) -> String {
    let overrides = if prices.has_overrides() { " under the pricing block" } else { "" };
    let hours = prices.get(Price::HoursPerMonth);
    format!("list prices of {PRICES_AS_OF} for {PRICED_REGIONS}{overrides}, at {hours} hours a month")
}

fn left_out(index: &Index, bill: &Bill) -> Vec<String> {
    let mut without_price = Vec::new();
    let mut without_traffic = Vec::new();
    let mut unlimited_retention = Vec::new();
    let mut express = Vec::new();
    let mut tiered = Vec::new();
    let mut without_disk = Vec::new();
    for (address, cluster) in &index.estate.clusters {
        let cost = bill.clusters.get(address);
        if cost.is_none() && cluster.spec.kind().is_ours() {
            without_price.push(address);
        }
        let topics = index.topics_on(address);
        let lacks_traffic = topics.iter().any(|(address, topic)| index.traffic(address, &topic.spec.traffic).is_none());
        if cluster.spec.service.charges_for_replication() && lacks_traffic {
            without_traffic.push(address);
        }
        if cost.is_some_and(|cost| cost.has_unlimited_retention) {
            unlimited_retention.push(address);
        }
        if let Service::Msk(msk) = &cluster.spec.service {
            if msk.is_express() && lacks_traffic {
                express.push(address);
            }
            if msk.tiered_storage == Some(true) && lacks_traffic {
                tiered.push(address);
            }
            if !msk.is_express() && msk.disk_per_broker.is_none() {
                without_disk.push(address);
            }
        }
    }

    let mut left_out = vec!["discounts".to_owned(), "transfer to consumers".to_owned()];
    for (what, mut clusters) in [
        ("clusters with no known price", without_price),
        ("retention and replication of topics without traffic", without_traffic),
        ("records kept beyond a month where retention has no end", unlimited_retention),
        ("Express's storage and ingest for topics without traffic", express),
        ("tiered storage of topics without traffic", tiered),
        ("disks of unstated size", without_disk),
    ] {
        if !clusters.is_empty() {
            clusters.order_by_key(|address| address.reading_order());
            left_out.push(format!("{what} ({})", examples(clusters, 2)));
        }
    }
    if !index.estate.esms.is_empty() {
        left_out.push("the functions".to_owned());
    }
    left_out
}

//! The report's sentences and rows, in words that both formats use.

use std::cmp::Reverse;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::engine::plan::OutageSnapshot;
use crate::engine::report::{Bill, Headroom, Report};
use crate::output::render::figures::{money, percent};
use crate::output::render::folding::gathered;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{counted, grouped, joined};

/// Unless `--verbose`, a table stops after this many rows.
const MOST_ROWS: usize = 15;
const BAR_WIDTH: usize = 10;

/// Some rows, and a line for those that are left out.
pub struct Table<Row> {
    pub rows: Vec<Row>,
    pub rest: Option<String>,
}

pub fn headline(report: &Report) -> String {
    let traffic = match report.load {
        Some(load) => format!("At {load} times today's traffic"),
        None => "At today's traffic".to_owned(),
    };
    let past_a_limit = report.headroom.iter().filter(|headroom| headroom.times < Decimal::ONE).count();
    let verdict = match (report.headroom.first(), past_a_limit) {
        (None, _) => "No traffic or no limits are known, so nothing is ranked.".to_owned(),
        (Some(first), 0) => format!("{traffic}, everything fits, with room for ~{} times as much.", times(first)),
        (Some(_), 1) => format!("{traffic}, 1 resource is past a limit."),
        (Some(_), count) => format!("{traffic}, {} are past a limit.", counted(count, "resource")),
    };
    let refusal = if report.refused { "The plan has errors, so this estate can't be had yet. " } else { "" };
    format!("{refusal}{verdict} The bill is {} a month.", dollars(report.cost.monthly))
}

pub struct HeadroomRow<'a> {
    pub address: &'a Address,
    pub is_past_limit: bool,
    /// How much of the limit is used.
    pub bar: String,
    pub times: String,
    pub detail: &'a str,
}

pub fn headroom_heading(report: &Report) -> &'static str {
    if report.load.is_some() { "times this load" } else { "times today" }
}

pub fn headroom(report: &Report, verbose: bool) -> Table<HeadroomRow<'_>> {
    let (shown, rest) = split(&report.headroom, verbose);
    let rows = shown.iter().map(|headroom| HeadroomRow {
        address: &headroom.address,
        is_past_limit: headroom.times < Decimal::ONE,
        bar: bar(Decimal::ONE.checked_div(headroom.times).unwrap_or(Decimal::ONE)),
        times: format!("~{}", times(headroom)),
        detail: &headroom.detail,
    });
    let rest = rest.first().map(|next| format!("and {} more, from ~{} times up", grouped(rest.len()), times(next)));
    Table { rows: rows.collect(), rest }
}

/// Rounded down, so that a resource just past its limit never shows as 1.
fn times(headroom: &Headroom) -> String {
    let places = if headroom.times < Decimal::TWO { 2 } else { u32::from(headroom.times < Decimal::TEN) };
    grouped(headroom.times.round_dp_with_strategy(places, RoundingStrategy::ToZero).normalize())
}

pub struct ZoneRow<'a> {
    pub cluster: &'a Address,
    /// Zones whose loss has the same effect share a row.
    pub zones: Vec<&'a str>,
    pub is_harmful: bool,
    pub effect: String,
}

/// Harmful losses come first.
pub fn zone_losses(report: &Report, verbose: bool) -> Table<ZoneRow<'_>> {
    let mut rows = Vec::new();
    for (cluster, zones) in &report.zone_loss {
        for alike in gathered(zones, |(_, outage)| (is_harmful(outage), effect(outage))) {
            let (_, outage) = alike[0];
            let zones = alike.iter().map(|(zone, _)| zone.as_str()).collect();
            rows.push(ZoneRow { cluster, zones, is_harmful: is_harmful(outage), effect: effect(outage) });
        }
    }
    rows.sort_by_key(|row| !row.is_harmful);
    if verbose || rows.len() <= MOST_ROWS {
        return Table { rows, rest: None };
    }
    let rest = rows.split_off(MOST_ROWS);
    let zones: usize = rest.iter().map(|row| row.zones.len()).sum();
    Table { rows, rest: Some(format!("and {}", counted(zones, "more zone"))) }
}

fn is_harmful(outage: &OutageSnapshot) -> bool {
    outage.unwritable > 0 || outage.utilization > Some(Decimal::ONE)
}

fn effect(outage: &OutageSnapshot) -> String {
    let mut effects = Vec::new();
    if outage.offline > 0 {
        effects.push(format!("{} offline", counted(outage.offline, "partition")));
    }
    let only_unwritable = outage.unwritable.saturating_sub(outage.offline);
    if only_unwritable > 0 {
        effects.push(format!("{} readable, but refusing acks=all writes", counted(only_unwritable, "partition")));
    }
    if effects.is_empty() {
        effects.push("every partition takes writes".to_owned());
    }
    if let Some(utilization) = outage.utilization {
        effects.push(format!("the busiest broker is ~{} busy", percent(utilization)));
    }
    joined(effects, "; ")
}

pub struct CostRow<'a> {
    pub name: &'a str,
    pub monthly: String,
    pub bar: String,
    pub share: String,
}

impl<'a> CostRow<'a> {
    fn new(name: &'a str, monthly: Decimal, bill: &Bill) -> Self {
        let share = monthly.checked_div(bill.monthly).unwrap_or_default();
        Self { name, monthly: dollars(monthly), bar: bar(share), share: percent(share) }
    }
}

pub fn cost_by_kind(bill: &Bill) -> Table<CostRow<'_>> {
    let kinds =
        [("compute", bill.compute), ("storage", bill.storage), ("transfer", bill.transfer), ("pollers", bill.pollers)];
    Table { rows: kinds.map(|(name, monthly)| CostRow::new(name, monthly, bill)).into(), rest: None }
}

/// Those who pay most come first.
pub fn cost_by_owner(bill: &Bill, verbose: bool) -> Table<CostRow<'_>> {
    let mut owners: Vec<(&String, &Decimal)> = bill.by_owner.iter().collect();
    owners.sort_by_key(|&(_, monthly)| Reverse(monthly));
    let (shown, rest) = split(&owners, verbose);
    let rows = shown.iter().map(|&(owner, &monthly)| CostRow::new(owner, monthly, bill)).collect();
    if rest.is_empty() {
        return Table { rows, rest: None };
    }
    let together = dollars(rest.iter().map(|&(_, monthly)| monthly).sum());
    Table { rows, rest: Some(format!("and {}, {together} in all", counted(rest.len(), "more owner"))) }
}

pub fn cost_basis(bill: &Bill) -> String {
    format!("At {}. Left out: {}.", bill.prices, joined(&bill.left_out, ", "))
}

/// What is shown, and what is left out.
fn split<T>(items: &[T], verbose: bool) -> (&[T], &[T]) {
    items.split_at(if verbose { items.len() } else { items.len().min(MOST_ROWS) })
}

fn dollars(amount: Decimal) -> String {
    if amount.is_zero() { "$0".to_owned() } else { format!("~{}", money(amount)) }
}

/// It is full from 1 up.
fn bar(fraction: Decimal) -> String {
    let cells = fraction.clamp(Decimal::ZERO, Decimal::ONE) * Decimal::from(BAR_WIDTH);
    let filled = cells.round().to_usize().unwrap_or(0);
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

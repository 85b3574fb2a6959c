//! The report as a document: what runs out first, what the loss of a zone does, and the bill.

mod outlook;
mod page;

use std::cmp::Reverse;

use rust_decimal::{Decimal, RoundingStrategy};

pub use self::page::html;
use super::document::{Cell, Column, Fragment, Line, Node, Section, Table, Tone};
use super::figures::{cost_basis, money, percent};
use super::folding::gathered;
use super::terminal::{self, TextStyle};
use super::{forecast, markdown};
use crate::engine::plan::OutageSnapshot;
use crate::engine::report::{Bill, Headroom, Report};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, grouped, joined};

/// Unless `--verbose`, a table stops after this many rows.
const MOST_ROWS: usize = 15;

pub fn text(report: &Report, style: TextStyle) -> String {
    terminal::write(&document(report, style.verbose), style)
}

/// It is read away from the command that made it, so it says what it is.
pub fn markdown(report: &Report, verbose: bool) -> String {
    let mut document = document(report, verbose);
    document.insert(0, Node::Heading(vec!["Capacity and cost".into()]));
    markdown::write(&document)
}

fn document(report: &Report, verbose: bool) -> Vec<Node<'static>> {
    let section = |title, table| Node::Section(Section::titled(title, Node::Table(table)));
    let bill = &report.cost;
    let mut document = vec![
        Node::paragraph(Tone::Strong.of(headline(report))),
        section("What runs out first", headroom(report, verbose)),
        Node::Section(forecast::section(&report.headroom, if verbose { usize::MAX } else { MOST_ROWS })),
        section("If a zone is lost", zone_losses(report, verbose)),
    ];
    if !bill.monthly.is_zero() {
        document.push(section("Cost per month", cost_by_kind(bill)));
        document.push(section("By owner", cost_by_owner(bill, verbose)));
    }
    let basis = Node::SmallPrint(vec![Tone::Faint.of(cost_basis(&bill.prices, &bill.left_out))]);
    document.extend([Node::Gap, basis.indented(2), Node::caveats(&report.caveats)]);
    document
}

fn headline(report: &Report) -> String {
    let traffic = match &report.supposed {
        Some(supposed) => format!("At {}", supposed.describe("today's traffic")),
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

fn headroom(report: &Report, verbose: bool) -> Table {
    let (shown, rest) = split(&report.headroom, verbose);
    let rows = shown.iter().map(|headroom| {
        let tone = if headroom.times < Decimal::ONE { Tone::Danger } else { Tone::Plain };
        let used = Fragment::Bar(Decimal::ONE.checked_div(headroom.times).unwrap_or(Decimal::ONE));
        let times = format!("~{}", times(headroom));
        vec![Cell::name(&headroom.address), tone.of(used), tone.of(times), headroom.detail.to_string().into()]
    });
    let times_what = if report.supposed.is_some() { "times this load" } else { "times today" };
    let columns = [Column::obvious("resource"), "used".into(), Column::figures(times_what), "then".into()];
    let rest = rest.first().map(|next| format!("and {} more, from ~{} times up", grouped(rest.len()), times(next)));
    Table::new(columns, rows).with_rest(rest)
}

/// Rounded down, so that a resource just past its limit never shows as 1.
fn times(headroom: &Headroom) -> String {
    let places = if headroom.times < Decimal::TWO { 2 } else { u32::from(headroom.times < Decimal::TEN) };
    grouped(headroom.times.round_dp_with_strategy(places, RoundingStrategy::ToZero).normalize())
}

/// The zones of a cluster whose loss has the same effect.
struct ZoneLoss<'a> {
    cluster: &'a Address,
    zones: Vec<&'a String>,
    outage: &'a OutageSnapshot,
}

/// Harmful losses come first.
fn zone_losses(report: &Report, verbose: bool) -> Table {
    let mut losses = Vec::new();
    for (cluster, zones) in &report.zone_loss {
        for alike in gathered(zones, |(_, outage)| (is_harmful(outage), effect(outage))) {
            losses.push(ZoneLoss { cluster, zones: alike.iter().map(|&(zone, _)| zone).collect(), outage: alike[0].1 });
        }
    }
    losses.order_by_key(|loss| !is_harmful(loss.outage));
    let (shown, rest) = split(&losses, verbose);
    let others: usize = rest.iter().map(|loss| loss.zones.len()).sum();
    let table = Table::new(["cluster", "zone", "then"].map(Column::obvious), shown.iter().map(zone_row));
    table.with_rest((others > 0).then(|| format!("and {}", counted(others, "more zone"))))
}

fn zone_row(ZoneLoss { cluster, zones, outage }: &ZoneLoss) -> Line {
    let zones =
        zones.iter().flat_map(|&zone| [Fragment::Words(" or ".to_owned()), Fragment::Name(zone.clone())]).skip(1);
    let tone = if is_harmful(outage) { Tone::Warning } else { Tone::Plain };
    vec![Cell::name(cluster), zones.fold(Cell::default(), Cell::then), tone.of(effect(outage))]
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

fn cost_by_kind(bill: &Bill) -> Table {
    let kinds =
        [("compute", bill.compute), ("storage", bill.storage), ("transfer", bill.transfer), ("pollers", bill.pollers)];
    shares("for", kinds.map(|(kind, monthly)| (kind.into(), monthly)), bill)
}

/// Those who pay most come first.
fn cost_by_owner(bill: &Bill, verbose: bool) -> Table {
    let mut owners: Vec<(&String, &Decimal)> = bill.by_owner.iter().collect();
    owners.order_by_key(|&(_, monthly)| Reverse(monthly));
    let (shown, rest) = split(&owners, verbose);
    let together = dollars(rest.iter().map(|&(_, monthly)| monthly).sum());
    let table = shares("owner", shown.iter().map(|&(owner, &monthly)| (Cell::name(owner), monthly)), bill);
    table.with_rest((!rest.is_empty()).then(|| format!("and {}, {together} in all", counted(rest.len(), "more owner"))))
}

/// What each of `parts` costs, and how much of the bill that is.
fn shares(heading: &str, parts: impl IntoIterator<Item = (Cell, Decimal)>, bill: &Bill) -> Table {
    let rows = parts.into_iter().map(|(name, monthly)| {
        let share = monthly.checked_div(bill.monthly).unwrap_or_default();
        vec![name, Fragment::Bar(share).into(), dollars(monthly).into(), percent(share).into()]
    });
    let columns = [heading.into(), "".into(), Column::figures("per month"), Column::figures("share")];
    Table::new(columns.map(Column::obvious), rows)
}

/// What is shown, and what is left out.
fn split<T>(items: &[T], verbose: bool) -> (&[T], &[T]) {
    items.split_at(if verbose { items.len() } else { items.len().min(MOST_ROWS) })
}

fn dollars(amount: Decimal) -> String {
    if amount.is_zero() { "$0".to_owned() } else { format!("~{}", money(amount)) }
}

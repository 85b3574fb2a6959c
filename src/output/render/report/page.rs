//! The report as a page, for a reader who has neither the command nor the configuration.

use std::cmp::Reverse;

use foldhash::HashMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::outlook::{self, Ending};
use super::{cost_by_kind, cost_by_owner, dollars, headline, headroom, is_harmful, times, zone_losses};
use crate::engine::plan::{NO_OWNER, Sides};
use crate::engine::report::{Bill, Inventory, Report, ResourceLine};
use crate::output::render::document::{Cell, Column, Field, Fragment, KeyFigure, Listing, Node, Section, Tone, Visual};
use crate::output::render::figures::cost_basis;
use crate::output::render::folding::Findings;
use crate::output::render::html::Page;
use crate::output::render::zones;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::estimates::{about_size, rough};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, grouped};

const MOST_KEY_FIGURES: usize = 4;

/// `state` is the state's path from the repository's root. `alarm` says why `--fail-within` fails, if it does.
pub fn html(report: &Report, inventory: &Inventory, state: &str, alarm: Option<&str>) -> String {
    let endings = Ending::all_in(report);
    let sections = [
        Section::titled("Errors", Node::Findings(Findings::of(&report.diagnostics, false))),
        outlook::section(report, &endings),
        Section::titled("What runs out first", Node::Table(headroom(report, true))),
        clusters(report, inventory),
        Section::titled("If a zone is lost", Node::Table(zone_losses(report, true))),
        bill(&report.cost),
        Section::titled("Topics", Node::Visual(Visual::Listing(topics(inventory)))),
        Section::titled("What this rests on", Node::caveats(&report.caveats)),
    ];
    let first = endings.first();
    let mut verdict = vec![tone(report, first, alarm).of(headline(report))];
    verdict.extend(first.map(Ending::sentence).into_iter().chain(alarm.map(Cell::from)));
    let mut document =
        vec![Node::Heading(verdict), Node::Visual(Visual::KeyFigures(key_figures(report, inventory, first)))];
    document.extend(sections.map(Node::Section));
    Page { title: "Kafka capacity and cost", state }.write(&document)
}

/// Good only if something was judged, and nothing is amiss.
fn tone(report: &Report, first: Option<&Ending>, alarm: Option<&str>) -> Tone {
    let urgency = first.map(Ending::tone);
    let is_past_a_limit = report.headroom.iter().any(|headroom| headroom.times < Decimal::ONE);
    if report.refused || alarm.is_some() || is_past_a_limit || urgency == Some(Tone::Danger) {
        Tone::Danger
    } else if report.headroom.is_empty() || clusters_harmed_by_a_zone(report) > 0 || urgency == Some(Tone::Warning) {
        Tone::Warning
    } else {
        Tone::Good
    }
}

fn clusters_harmed_by_a_zone(report: &Report) -> usize {
    report.zone_loss.values().filter(|zones| zones.values().any(is_harmful)).count()
}

fn key_figures(report: &Report, inventory: &Inventory, first: Option<&Ending>) -> Vec<KeyFigure> {
    let figures = [first.map(Ending::key_figure), room(report), zone_loss(report), monthly_bill(&report.cost)];
    figures.into_iter().flatten().chain([size(inventory)]).take(MOST_KEY_FIGURES).collect()
}

fn room(report: &Report) -> Option<KeyFigure> {
    let first = report.headroom.first()?;
    let tone = if first.times < Decimal::ONE { Tone::Danger } else { Tone::Plain };
    Some(KeyFigure {
        label: "Room for traffic",
        figure: tone.of(format!("~{}×", times(first))),
        remark: Cell::name(&first.address).then(Fragment::Words(" has the least".to_owned())),
    })
}

fn zone_loss(report: &Report) -> Option<KeyFigure> {
    let judged = counted(report.zone_loss.len(), "cluster");
    let (figure, remark) = match clusters_harmed_by_a_zone(report) {
        _ if report.zone_loss.is_empty() => return None,
        0 => ("Survives".into(), format!("{judged} checked")),
        harmed => (Tone::Warning.of("An outage"), format!("on {} of {judged}", grouped(harmed))),
    };
    Some(KeyFigure { label: "If a zone is lost", figure, remark: remark.into() })
}

fn monthly_bill(bill: &Bill) -> Option<KeyFigure> {
    let remark = format!("shared by {}", counted(bill.by_owner.len(), "owner")).into();
    let figure = KeyFigure { label: "Bill per month", figure: dollars(bill.monthly).into(), remark };
    (!bill.monthly.is_zero()).then_some(figure)
}

fn size(Inventory { clusters, topics, esms }: &Inventory) -> KeyFigure {
    KeyFigure {
        label: "Estate",
        figure: counted(topics.len(), "topic").into(),
        remark: format!("{}, {}", counted(clusters.len(), "cluster"), counted(esms.len(), "ESM")).into(),
    }
}

/// Those with the least room come first.
fn clusters(report: &Report, inventory: &Inventory) -> Section<'static> {
    let mut clusters: Vec<_> = inventory.clusters.iter().filter(|(_, it)| !it.brokers.is_empty()).collect();
    if clusters.is_empty() {
        return Section::default();
    }
    let headroom: HashMap<_, _> = report.headroom.iter().map(|it| (&it.address, it)).collect();
    clusters.order_by_key(|(address, _)| headroom.get(*address).map_or(Decimal::MAX, |it| it.times));
    let card = |(&address, &cluster): (&&Address, _)| {
        let chart = headroom.get(address).and_then(|it| outlook::chart(it));
        zones::card(address, &Sides { before: None, after: Some(cluster) }, chart.into_iter().collect())
    };
    let mut section = Section::titled("Clusters", Node::Cards(clusters.into_iter().map(card).collect()));
    section.nodes.push(Node::SmallPrint(vec![zones::KEY.into()]));
    section
}

fn bill(bill: &Bill) -> Section<'static> {
    if bill.monthly.is_zero() {
        return Section::default();
    }
    let part = |title, table| Node::Section(Section::titled(title, Node::Table(table)));
    let nodes = vec![
        part("By owner", cost_by_owner(bill, true)),
        part("By kind", cost_by_kind(bill)),
        Node::SmallPrint(vec![cost_basis(&bill.prices, &bill.left_out).into()]),
    ];
    Section { title: "Who pays".into(), nodes, ..Section::default() }
}

/// The dearest come first, and among those that have no price, the busiest.
fn topics(inventory: &Inventory) -> Listing {
    let mut topics: Vec<&ResourceLine> = inventory.topics.iter().collect();
    topics.order_by_key(|topic| (Reverse((topic.monthly, topic.produce)), topic.cluster));
    let mut columns = Vec::from(["topic", "cluster", "owner"].map(Column::from));
    columns.extend(["partitions", "copies", "peak MB/s", "keeps", "per month"].map(Column::figures));
    Listing { noun: "topic", columns, rows: topics.into_iter().map(topic_row).collect() }
}

fn topic_row(topic: &ResourceLine) -> Vec<Field> {
    vec![
        Field::text(Cell::name(&topic.name)),
        Field::text(Cell::name(topic.cluster.map_or("", Address::as_str))),
        Field::text(Cell::name(topic.owner.unwrap_or(NO_OWNER))),
        Field::figure(topic.partitions.map(f64::from), grouped),
        Field::figure(topic.replication_factor.map(f64::from), grouped),
        Field::figure(topic.produce.and_then(|rate| rate.in_mb().to_f64()), rough),
        Field::figure(topic.bytes_kept.map(f64::round), |bytes| about_size(bytes as u64)),
        Field {
            cell: topic.monthly.map(dollars).unwrap_or_default().into(),
            amount: topic.monthly.and_then(|monthly| monthly.round_dp(4).to_f64()),
        },
    ]
}

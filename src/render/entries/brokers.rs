//! The table of a cluster's brokers, before and after.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::model::{Action, BrokerId};
use crate::plan::{BrokerSnapshot, ClusterSnapshot, Sides};
use crate::render::figures::{about, percent, rounded, transition};
use crate::render::page::{Cell, Line, Tone};
use crate::words::counted;

/// With more brokers than this, a line stands for all that fare alike in one zone.
const MOST_LISTED: usize = 12;
const MOST_LINES: usize = 24;

type Broker<'a> = Sides<&'a BrokerSnapshot>;

pub fn broker_table(cluster: &Sides<&ClusterSnapshot>, verbose: bool) -> Vec<Line> {
    let mut brokers: BTreeMap<BrokerId, Broker> = BTreeMap::new();
    cluster
        .before
        .iter()
        .flat_map(|side| &side.brokers)
        .for_each(|broker| brokers.entry(broker.id).or_default().before = Some(broker));
    cluster
        .after
        .iter()
        .flat_map(|side| &side.brokers)
        .for_each(|broker| brokers.entry(broker.id).or_default().after = Some(broker));
    let Some(latest) = cluster.latest().filter(|_| !brokers.is_empty()) else { return Vec::new() };

    let is_listed = verbose || brokers.len() <= MOST_LISTED;
    let mut groups: BTreeMap<_, Vec<Broker>> = BTreeMap::new();
    for (id, broker) in brokers {
        let zone = broker.latest().map(|side| side.zone.as_str());
        groups
            .entry((is_listed.then_some(id), broker.before.is_none(), broker.after.is_none(), zone))
            .or_default()
            .push(broker);
    }
    let vcpu = if latest.vcpu.is_some() { "vCPU" } else { "" };
    let load = if latest.load_mb_s.is_none() {
        ""
    } else if latest.utilization.is_some() {
        "load"
    } else {
        "load MB/s"
    };
    let mut table =
        vec![["", "broker", "zone", vcpu, "replicas", "leaders", load].map(|title| Tone::Faint.of(title)).to_vec()];
    let shown = if is_listed { groups.len() } else { MOST_LINES };
    table.extend(groups.values().take(shown).map(|alike| line(cluster, alike)));
    let rest: usize = groups.values().skip(shown).map(Vec::len).sum();
    table.extend(
        (rest > 0).then(|| vec![Cell::default(), Tone::Faint.of(format!("and {}", counted(rest, "more broker")))]),
    );
    table
}

fn line(cluster: &Sides<&ClusterSnapshot>, alike: &[Broker]) -> Line {
    let Some((first, broker)) = alike.first().and_then(|first| Some((first, *first.latest()?))) else {
        return Line::new();
    };
    let column = |figure: &dyn Fn(&ClusterSnapshot, &[&BrokerSnapshot]) -> Option<String>| {
        let side = |cluster: Option<&ClusterSnapshot>, brokers: Vec<&BrokerSnapshot>| {
            figure(cluster.filter(|_| !brokers.is_empty())?, &brokers)
        };
        let before = side(cluster.before, alike.iter().filter_map(|broker| broker.before).collect());
        Cell::from(transition(&Sides {
            before,
            after: side(cluster.after, alike.iter().filter_map(|broker| broker.after).collect()),
        }))
    };
    let count = |part: fn(&BrokerSnapshot) -> u32| {
        column(&|side, brokers| {
            Some(about(side.layout_estimated, range(brokers.iter().map(|broker| part(broker).into()), rounded)?))
        })
    };
    let load = column(&|side, brokers| {
        let share = range(brokers.iter().filter_map(|broker| broker.utilization), percent);
        Some(about(
            true,
            share.or_else(|| {
                range(brokers.iter().map(|broker| broker.load_mb_s), rounded).filter(|_| side.load_mb_s.is_some())
            })?,
        ))
    });
    let changes = alike.iter().any(Sides::differ) || cluster.map(|side| side.vcpu_per_broker).differ();
    vec![
        if changes {
            Cell::sign(if first.both().is_some() { Action::Update } else { super::action_between(first) })
        } else {
            Cell::default()
        },
        if alike.len() == 1 { broker.id.to_string() } else { counted(alike.len(), "broker") }.into(),
        broker.zone.as_str().into(),
        column(&|side, _| side.vcpu_per_broker.map(rounded)),
        count(|broker| broker.replicas),
        count(|broker| broker.leaders),
        load,
        Tone::Faint.of(remark(cluster, first)),
    ]
}

/// `30`, or `30..31`.
fn range(figures: impl Iterator<Item = Decimal> + Clone, write: fn(Decimal) -> String) -> Option<String> {
    let (least, most) = (write(figures.clone().min()?), write(figures.max()?));
    Some(if least == most { least } else { format!("{least}..{most}") })
}

fn remark(cluster: &Sides<&ClusterSnapshot>, broker: &Broker) -> &'static str {
    let all = cluster.after.map_or(&[][..], |side| &side.brokers);
    let Some(this) = broker.after else { return "drained, then removed" };
    let is_alone = all.iter().filter(|other| other.zone == this.zone).count() == 1;
    match this.replicas {
        0 if all.iter().any(|other| other.replicas > 0) => "stays empty",
        replicas if is_alone && all.iter().any(|other| other.replicas + 1 < replicas) => "alone in its zone",
        _ => "",
    }
}

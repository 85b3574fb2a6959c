//! A cluster's brokers by zone, with how full and how busy each one is.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::document::{Broker, Card, Cell, Gauge, Node, Tone, Visual, Zone, Zones};
use super::figures::{about, percent, roughly, rounded, transition};
use crate::engine::plan::{BrokerSnapshot, ClusterSnapshot, Sides};
use crate::knowledge::capacity::disk::threshold_percent_on;
use crate::knowledge::capacity::throughput::OVERLOADED_PERCENT;
use crate::model::{Action, BrokerId};
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{grouped, joined};

pub const KEY: &str = "A disk is shown at its fullest, now or once retention is reached. A bar's mark is the limit.";
const MOST_GAUGES: usize = 2;

/// A broker, with the cluster that it is in at the time.
type Placed<'a> = (&'a ClusterSnapshot, &'a BrokerSnapshot);

/// A card with `nodes` above the zones. Where `cluster` has both sides, each broker is compared.
pub fn card(address: &Address, cluster: &Sides<&ClusterSnapshot>, mut nodes: Vec<Node<'static>>) -> Card {
    nodes.push(Node::Visual(Visual::Zones(zones(cluster))));
    let facts = [
        cluster.map(|side| Some(side.kind.to_string())),
        cluster.map(|side| side.location.clone()),
        cluster.map(|side| side.instance_type.clone()),
        cluster.map(|side| Some(format!("{} vCPU", side.vcpu?))),
        cluster.map(|side| Some(format!("disks of {} GiB", rounded(side.disk_gib_per_broker?)))),
    ];
    let facts = joined(facts.iter().map(transition).filter(|fact| !fact.is_empty()), " · ");
    Card { title: vec![Tone::Strong.of(Cell::name(address))], aside: Tone::Faint.of(facts), nodes, ..Card::default() }
}

fn zones(cluster: &Sides<&ClusterSnapshot>) -> Zones {
    let measures = Measure::all_known_of(cluster);
    let mut zones: BTreeMap<&str, BTreeMap<BrokerId, Sides<Placed>>> = BTreeMap::new();
    for placed @ (_, broker) in brokers_of(cluster.before) {
        zones.entry(&broker.zone).or_default().entry(broker.id).or_default().before = Some(placed);
    }
    for placed @ (_, broker) in brokers_of(cluster.after) {
        zones.entry(&broker.zone).or_default().entry(broker.id).or_default().after = Some(placed);
    }
    let broker = |(id, sides): (BrokerId, Sides<Placed>)| {
        let action = match (sides.before, sides.after) {
            (None, _) if cluster.before.is_some() => Some(Action::Create),
            (_, None) => Some(Action::Destroy),
            _ => None,
        };
        Broker { name: id.to_string(), action, gauges: measures.iter().map(|it| it.gauge(&sides)).collect() }
    };
    let zone = |(name, brokers): (&str, BTreeMap<_, _>)| Zone {
        name: name.to_owned(),
        brokers: brokers.into_iter().map(broker).collect(),
    };
    Zones { measures: measures.iter().map(|it| it.label()).collect(), zones: zones.into_iter().map(zone).collect() }
}

fn brokers_of(cluster: Option<&ClusterSnapshot>) -> impl Iterator<Item = Placed<'_>> {
    cluster.into_iter().flat_map(|cluster| cluster.brokers.iter().map(move |broker| (cluster, broker)))
}

#[derive(Clone, Copy)]
enum Measure {
    Disk,
    Load,
    /// Its bar is full at `most`.
    Replicas {
        most: u32,
    },
}

impl Measure {
    /// Replicas stand in where disks or load aren't known.
    fn all_known_of(cluster: &Sides<&ClusterSnapshot>) -> Vec<Self> {
        let all = || brokers_of(cluster.before).chain(brokers_of(cluster.after));
        let disk = all().any(|(_, broker)| held(broker).or(broker.disk_gib_per_day).is_some()).then_some(Self::Disk);
        let load = all().any(|(cluster, _)| cluster.load_mb_s.is_some()).then_some(Self::Load);
        let replicas = all().map(|(_, broker)| broker.replicas).max().map(|most| Self::Replicas { most });
        [disk, load, replicas].into_iter().flatten().take(MOST_GAUGES).collect()
    }

    fn label(self) -> &'static str {
        match self {
            Self::Disk => "Disk",
            Self::Load => "Peak load",
            Self::Replicas { .. } => "Replicas",
        }
    }

    fn gauge(self, sides: &Sides<Placed>) -> Gauge {
        match self {
            Self::Disk => disk(sides),
            Self::Load => load(sides),
            Self::Replicas { most } => replicas(sides, most),
        }
    }
}

/// The most that it holds in GiB, now or once retention is reached.
fn held(broker: &BrokerSnapshot) -> Option<Decimal> {
    broker.disk_gib.max(broker.disk_gib_settled)
}

fn replicas(sides: &Sides<Placed>, most: u32) -> Gauge {
    let counts = sides.map(|(cluster, broker)| Some(about(cluster.layout_estimated, grouped(broker.replicas))));
    let share = sides.map(|(_, broker)| Decimal::from(broker.replicas).checked_div(most.into()));
    Gauge { reading: transition(&counts).into(), share, limit: None }
}

fn disk(sides: &Sides<Placed>) -> Gauge {
    let share = sides.map(|(cluster, broker)| held(broker)?.checked_div(cluster.disk_gib_per_broker?));
    let limit = sides.latest().and_then(|(cluster, _)| threshold_percent_on(cluster.kind));
    let gauge = gauge(share, limit, &sides.map(|(_, broker)| Some(format!("~{} GiB", roughly(held(broker)?)))));
    match sides.after.and_then(|(_, broker)| broker.disk_gib_per_day) {
        Some(daily) => Gauge { reading: Tone::Warning.of(format!("~{} GiB more each day", roughly(daily))), ..gauge },
        None => gauge,
    }
}

fn load(sides: &Sides<Placed>) -> Gauge {
    let rate = sides.map(|(cluster, broker)| cluster.load_mb_s.map(|_| format!("~{} MB/s", roughly(broker.load_mb_s))));
    gauge(sides.map(|(_, broker)| broker.utilization), Some(OVERLOADED_PERCENT), &rate)
}

/// It reads as a share if the capacity is known, and otherwise as the `amount`.
fn gauge(share: Sides<Decimal>, limit_percent: Option<u32>, amount: &Sides<String>) -> Gauge {
    let limit = limit_percent.map(|percent| Decimal::from(percent) / Decimal::ONE_HUNDRED);
    let is_past_limit = share.after.zip(limit).is_some_and(|(used, limit)| used > limit);
    let reading = if share.latest().is_some() {
        let tone = if is_past_limit { Tone::Danger } else { Tone::Plain };
        tone.of(transition(&share.map(|&used| Some(format!("~{}", percent(used))))))
    } else if amount.latest().is_some() {
        transition(amount).into()
    } else {
        Tone::Faint.of("not known")
    };
    Gauge { reading, share, limit }
}

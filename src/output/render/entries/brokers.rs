//! The table of a cluster's brokers, before and after.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::entry::action_between;
use crate::engine::plan::{BrokerSnapshot, ClusterSnapshot, Sides};
use crate::model::BrokerId;
use crate::output::render::document::{Cell, Line, Table, Tone};
use crate::output::render::figures::{about, percent, roughly, rounded, transition};
use crate::output::render::folding::gathered;
use crate::vocabulary::phrases::counted;

/// With more brokers than this, those in one zone that are all kept, all added or all removed share a line.
const MOST_LISTED: usize = 12;
const MOST_LINES: usize = 24;

type BrokerSides<'a> = Sides<&'a BrokerSnapshot>;

/// Brokers with the same key share a line.
#[derive(PartialEq, Eq, Hash)]
struct LineKey<'a> {
    /// Set if every broker gets a line of its own.
    id: Option<BrokerId>,
    is_added: bool,
    is_removed: bool,
    zone: Option<&'a str>,
}

impl<'a> LineKey<'a> {
    fn of(broker: &BrokerSides<'a>, is_listed: bool) -> Self {
        let latest = broker.latest().copied();
        Self {
            id: if is_listed { latest.map(|side| side.id) } else { None },
            is_added: broker.before.is_none(),
            is_removed: broker.after.is_none(),
            zone: latest.map(|side| side.zone.as_str()),
        }
    }
}

pub fn broker_table(cluster: &Sides<&ClusterSnapshot>, verbose: bool) -> Table {
    let mut brokers: BTreeMap<BrokerId, BrokerSides> = BTreeMap::new();
    for broker in cluster.before.iter().flat_map(|side| &side.brokers) {
        brokers.entry(broker.id).or_default().before = Some(broker);
    }
    for broker in cluster.after.iter().flat_map(|side| &side.brokers) {
        brokers.entry(broker.id).or_default().after = Some(broker);
    }
    let Some(latest) = cluster.latest() else { return Table::default() };

    let is_listed = verbose || brokers.len() <= MOST_LISTED;
    let groups = gathered(brokers.into_values(), |broker| LineKey::of(broker, is_listed));
    let vcpu = if latest.vcpu.is_some() { "vCPU" } else { "" };
    let load = if latest.load_mb_s.is_none() {
        ""
    } else if latest.utilization.is_some() {
        "load"
    } else {
        "load MB/s"
    };
    let columns = DiskColumns::of(latest);
    let held = if columns.now { "GiB" } else { "" };
    let settled = if columns.settled { "GiB settled" } else { "" };
    let titles = ["", "broker", "zone", vcpu, "replicas", "leaders", load, held, settled, ""];
    let shown = if is_listed { groups.len() } else { MOST_LINES };
    let mut table = Table::new(titles, groups.iter().take(shown).map(|alike| line(cluster, alike, columns)));
    let rest: usize = groups.iter().skip(shown).map(Vec::len).sum();
    if rest > 0 {
        table.footer.push(vec![Cell::default(), Tone::Faint.of(format!("and {}", counted(rest, "more broker")))]);
    }
    table
}

/// Which figures of the disks are worth a column.
#[derive(Clone, Copy)]
struct DiskColumns {
    now: bool,
    settled: bool,
}

impl DiskColumns {
    fn of(cluster: &ClusterSnapshot) -> Self {
        let adds_something = |it: &BrokerSnapshot| it.disk_gib_settled.is_some() && it.disk_gib_settled != it.disk_gib;
        Self {
            now: cluster.brokers.iter().any(|broker| broker.disk_gib.is_some()),
            settled: cluster.brokers.iter().any(adds_something),
        }
    }
}

fn line(cluster: &Sides<&ClusterSnapshot>, alike: &[BrokerSides], columns: DiskColumns) -> Line {
    let Some(first) = alike.first() else { return Line::new() };
    let Some(broker) = first.latest() else { return Line::new() };
    let groups = Sides {
        before: BrokerGroup::new(cluster.before, alike.iter().filter_map(|broker| broker.before).collect()),
        after: BrokerGroup::new(cluster.after, alike.iter().filter_map(|broker| broker.after).collect()),
    };
    let changes = alike.iter().any(Sides::differ) || cluster.map(|side| side.vcpu_per_broker).differ();
    let sign = if changes { Cell::sign(action_between(first)) } else { Cell::default() };
    let name = if alike.len() == 1 { broker.id.to_string() } else { counted(alike.len(), "broker") };
    let vcpu = groups.map(|group| group.cluster.vcpu_per_broker.map(rounded));
    let replicas = groups.map(|group| group.count(|broker| broker.replicas));
    let leaders = groups.map(|group| group.count(|broker| broker.leaders));
    let load = groups.map(BrokerGroup::load);
    let held = groups.map(|group| if columns.now { group.gib(|broker| broker.disk_gib) } else { None });
    let settled = groups.map(|group| if columns.settled { group.settled_gib() } else { None });
    vec![
        sign,
        name.into(),
        broker.zone.as_str().into(),
        transition(&vcpu).into(),
        transition(&replicas).into(),
        transition(&leaders).into(),
        transition(&load).into(),
        transition(&held).into(),
        transition(&settled).into(),
        Tone::Faint.of(remark(cluster, first)),
    ]
}

/// The brokers of one line, either before or after the change.
struct BrokerGroup<'a> {
    cluster: &'a ClusterSnapshot,
    brokers: Vec<&'a BrokerSnapshot>,
}

impl<'a> BrokerGroup<'a> {
    fn new(cluster: Option<&'a ClusterSnapshot>, brokers: Vec<&'a BrokerSnapshot>) -> Option<Self> {
        if brokers.is_empty() {
            return None;
        }
        Some(Self { cluster: cluster?, brokers })
    }

    fn count(&self, count_of: fn(&BrokerSnapshot) -> u32) -> Option<String> {
        let counts = range(self.brokers.iter().map(|broker| count_of(broker).into()), rounded)?;
        Some(about(self.cluster.layout_estimated, counts))
    }

    fn gib(&self, gib_of: fn(&BrokerSnapshot) -> Option<Decimal>) -> Option<String> {
        Some(format!("~{}", range(self.brokers.iter().filter_map(|broker| gib_of(broker)), roughly)?))
    }

    fn settled_gib(&self) -> Option<String> {
        if self.brokers.iter().any(|broker| broker.disk_gib_per_day.is_some()) {
            return Some("never".to_owned());
        }
        self.gib(|broker| broker.disk_gib_settled)
    }

    /// As a share of capacity if that is known, and otherwise in MB/s.
    fn load(&self) -> Option<String> {
        let load = match range(self.brokers.iter().filter_map(|broker| broker.utilization), percent) {
            Some(share) => share,
            None if self.cluster.load_mb_s.is_none() => return None,
            None => range(self.brokers.iter().map(|broker| broker.load_mb_s), roughly)?,
        };
        Some(format!("~{load}"))
    }
}

/// `30`, or `30..31`.
fn range(figures: impl Iterator<Item = Decimal> + Clone, write: fn(Decimal) -> String) -> Option<String> {
    let least = write(figures.clone().min()?);
    let most = write(figures.max()?);
    Some(if least == most { least } else { format!("{least}..{most}") })
}

fn remark(cluster: &Sides<&ClusterSnapshot>, broker: &BrokerSides) -> &'static str {
    let all = cluster.after.map_or(&[][..], |side| &side.brokers);
    let Some(this) = broker.after else { return "drained, then removed" };
    let is_alone = all.iter().filter(|other| other.zone == this.zone).count() == 1;
    match this.replicas {
        0 if all.iter().any(|other| other.replicas > 0) => "stays empty",
        replicas if is_alone && all.iter().any(|other| other.replicas + 1 < replicas) => "alone in its zone",
        _ => "",
    }
}

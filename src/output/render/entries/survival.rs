//! The rows that say whether a cluster copes: its traffic, its disks, and the loss of a zone.

use rust_decimal::Decimal;

use super::row::Row;
use crate::engine::plan::{ClusterSnapshot, Sides};
use crate::output::render::figures::{about, percent, roughly, transition};
use crate::vocabulary::phrases::{counted, grouped};

pub type Snapshots<'a> = Sides<&'a ClusterSnapshot>;

pub fn traffic_row(sides: &Snapshots) -> Option<Row> {
    let after = sides.after?;
    after.produce_mb_s?;
    let produce = sides.map(|side| side.produce_mb_s.map(roughly));
    let consume = sides.map(|side| side.consume_mb_s.map(roughly));
    let mut row = Row::new("traffic", format!("{} MB/s in, {} out", transition(&produce), transition(&consume)));
    if after.utilization.is_some() {
        let used = sides.map(|side| Some(format!("~{}", percent(side.utilization?))));
        row.remark = format!("using {} of the cluster", transition(&used));
    }
    Some(row)
}

/// The data on a cluster's fullest broker. Each figure is the largest over all brokers.
#[derive(PartialEq)]
struct Fullest {
    now: Option<String>,
    settled: Option<String>,
    daily_growth: Option<String>,
}

impl Fullest {
    fn of(cluster: &ClusterSnapshot) -> Self {
        let brokers = || cluster.brokers.iter();
        let describe = |gib: Decimal| match cluster.disk_gib_per_broker {
            Some(disk) if !disk.is_zero() => format!("~{} GiB ({})", roughly(gib), percent(gib / disk)),
            _ => format!("~{} GiB", roughly(gib)),
        };
        let daily_growth = brokers().filter_map(|broker| broker.disk_gib_per_day).max();
        Self {
            now: brokers().filter_map(|broker| broker.disk_gib).max().map(describe),
            settled: brokers().filter_map(|broker| broker.disk_gib_settled).max().map(describe),
            daily_growth: daily_growth.map(|gib| format!("~{} GiB a day", roughly(gib))),
        }
    }
}

pub fn disks_change(sides: &Snapshots) -> bool {
    sides.map(|side| Some(Fullest::of(side))).differ()
}

pub fn disk_rows(sides: &Snapshots) -> Vec<Row> {
    let fullest = sides.map(|side| Some(Fullest::of(side)));
    let now = fullest.map(|side| side.now.clone());
    let settled = fullest.map(|side| side.settled.clone());
    let growth = fullest.map(|side| side.daily_growth.clone());
    let mut rows = Vec::new();
    if now.after.is_some() {
        rows.push(Row::new("fullest disk", transition(&now)).remark("by the imported sizes"));
    }
    if growth.after.is_some() {
        rows.push(Row::new("disk growth", transition(&growth)).remark("without end, since nothing limits retention"));
    } else if settled.after.is_some() && settled != now {
        rows.push(Row::new("disk settles at", transition(&settled)).remark("once retention is reached"));
    }
    rows
}

/// Each figure is the worst over all zones.
pub fn zone_loss_row(sides: &Snapshots) -> Option<Row> {
    let after = sides.after?;
    if after.zone_loss.len() < 2 || after.brokers.iter().all(|broker| broker.replicas == 0) {
        return None;
    }
    let stopped = sides.map(|side| side.zone_loss.values().map(|outage| outage.unwritable).max());
    let mut value = if stopped.before.unwrap_or(0) == 0 && stopped.after == Some(0) {
        "no partition stops".to_owned()
    } else {
        let count = counted(stopped.after?, "partition");
        let count = match stopped.before {
            Some(before) if stopped.differ() => format!("{} -> {count}", grouped(before)),
            _ => count,
        };
        format!("{} unwritable", about(after.layout_estimated, count))
    };
    let offline = after.zone_loss.values().map(|outage| outage.offline).max()?;
    if offline > 0 {
        value += &format!(", {} offline", grouped(offline));
    }
    let mut row = Row::new("zone lost", value);
    let busiest = sides.map(|side| side.zone_loss.values().filter_map(|outage| outage.utilization).max());
    if busiest.after.is_some() {
        row.remark =
            format!("busiest broker {}", transition(&busiest.map(|&used| Some(format!("~{}", percent(used))))));
    }
    Some(row)
}

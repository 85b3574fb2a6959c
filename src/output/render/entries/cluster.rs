//! A cluster's entry: its size, what each broker gets, and what moves.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::brokers::broker_table;
use super::entry::Entry;
use super::row::Row;
use super::survival::{Snapshots, disk_rows, disks_change, traffic_row, zone_loss_row};
use crate::engine::plan::{ChangeReport, ClusterReport, ClusterSnapshot, Move, Sides};
use crate::knowledge::placement::Cause;
use crate::model::{Action, Kind, Rebalance};
use crate::output::render::document::{Line, Table, Tone};
use crate::output::render::figures::{about, about_money, rounded, transition};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::estimates::{about_size, about_time};
use crate::vocabulary::phrases::{clipped, counted, grouped, joined};

pub fn entry(address: &Address, change: Option<&ChangeReport>, report: &ClusterReport, verbose: bool) -> Option<Entry> {
    let sides = report.sides();
    let latest = *sides.latest()?;
    let use_changes = sides.map(|side| side.utilization).differ() || disks_change(&sides);
    if change.is_none() && report.moves.is_empty() && !use_changes {
        return None;
    }
    let described: &[&str] = if latest.kind.has_declared_brokers() {
        &["disk_per_broker"]
    } else {
        &["vcpu", "memory", "brokers", "disk_per_broker"]
    };
    let mut entry = Entry::of_resource(Kind::Cluster, address, change, described, verbose);
    if entry.action == Some(Action::Create) && latest.kind.has_declared_brokers() {
        entry.rows.retain(|row| row.label != "brokers");
    }
    entry.facts.push(latest.kind.to_string());
    entry.facts.extend(latest.location.clone());
    if matches!(entry.action, Some(Action::Move | Action::Forget)) && report.moves.is_empty() {
        return Some(entry);
    }

    if !latest.kind.is_ours() && report.changes_ownership(entry.action) {
        entry.rows.push(Row::new("brokers", "").remark("they stay as they are, and their history is forgotten"));
        return Some(entry);
    }

    let size = size_rows(&sides, change);
    if let Some(ids) = entry.rows.iter_mut().find(|row| row.label == "brokers") {
        ids.label = "ids and zones".into();
    }
    let is_resized = !size.is_empty();
    entry.rows.splice(0..0, size);
    let shows_brokers = report.after.is_some() && (is_resized || !report.moves.is_empty() || use_changes);
    entry.rows.extend(traffic_row(&sides));
    if shows_brokers {
        entry.rows.extend(disk_rows(&sides));
        entry.rows.extend(zone_loss_row(&sides));
    }
    entry.rows.extend(move_rows(report, latest));
    if entry.action == Some(Action::Update) {
        entry.rows.extend(restart_row(report));
    }
    let brokers_change = sides.map(|side| Some((&side.brokers, side.vcpu_per_broker))).differ();
    if shows_brokers && (brokers_change || verbose || entry.action == Some(Action::Replace)) {
        // A replaced cluster keeps none of its brokers, so there is nothing to compare with.
        let before = if entry.action == Some(Action::Replace) { None } else { sides.before };
        entry.tables.push(broker_table(&Sides { before, after: sides.after }, verbose));
    }
    Some(entry)
}

/// One measure of a cluster's size, before and after.
struct Size {
    attribute: &'static str,
    total: Sides<String>,
    /// How the total is split: `per broker` or `zones`.
    split_label: &'static str,
    split: Sides<String>,
}

/// A row for each of vCPU, memory, brokers and disk that changes, in total or per broker.
fn size_rows(sides: &Snapshots, change: Option<&ChangeReport>) -> Vec<Row> {
    let sizes = [
        Size {
            attribute: "vcpu",
            total: sides.map(|side| side.vcpu.map(grouped)),
            split_label: "per broker",
            split: sides.map(|side| Some(about(side.broker_count_estimated, rounded(side.vcpu_per_broker?)))),
        },
        Size {
            attribute: "memory",
            total: sides.map(|side| side.memory_gib.map(gib)),
            split_label: "per broker",
            split: sides.map(|side| Some(about(side.broker_count_estimated, gib(side.memory_gib_per_broker?)))),
        },
        Size {
            attribute: "brokers",
            total: sides.map(|side| broker_count(side)),
            split_label: "zones",
            split: sides.map(|side| brokers_per_zone(side)),
        },
        Size {
            attribute: "disk_per_broker",
            total: sides.map(|side| side.disk_gib_per_broker.map(gib)),
            split_label: "",
            split: Sides { before: None, after: None },
        },
    ];
    let mut rows = Vec::new();
    for Size { attribute, total, split_label, split } in sizes {
        let is_edited = change.is_some_and(|change| change.attributes.iter().any(|edited| edited.name == attribute));
        let changes = total.differ() || split.differ() || is_edited;
        if !changes || total.latest().is_none() {
            continue;
        }
        let mut row = Row::new(attribute, transition(&total));
        if split.latest().is_some() {
            row.remark = format!("{split_label} {}", transition(&split));
        }
        rows.push(row);
    }
    rows
}

fn gib(amount: Decimal) -> String {
    format!("{} GiB", rounded(amount))
}

fn broker_count(cluster: &ClusterSnapshot) -> Option<String> {
    if cluster.brokers.is_empty() {
        return None;
    }
    Some(about(cluster.broker_count_estimated, cluster.brokers.len()))
}

/// `3/3/2`.
fn brokers_per_zone(cluster: &ClusterSnapshot) -> Option<String> {
    if cluster.brokers.is_empty() {
        return None;
    }
    let mut zones: Vec<&str> = cluster.brokers.iter().map(|broker| broker.zone.as_str()).collect();
    zones.sort_unstable();
    let counts = zones.chunk_by(|a, b| a == b).map(|zone| zone.len());
    Some(clipped(&joined(counts, "/"), 30))
}

fn restart_row(report: &ClusterReport) -> Option<Row> {
    if let Some(minutes) = report.restart_minutes {
        let least = about_time(minutes.least as f64 * 60.0);
        let most = about_time(minutes.most as f64 * 60.0);
        return Some(Row::new("restarts", format!("{least} to {most}")).remark("one broker at a time"));
    }
    if report.sides().map(|side| Some((side.vcpu?, side.memory_gib))).differ() {
        return Some(Row::new("restarts", "likely").remark("one broker at a time"));
    }
    None
}

fn move_rows(report: &ClusterReport, cluster: &ClusterSnapshot) -> Vec<Row> {
    if report.moves.is_empty() {
        return Vec::new();
    }
    let count = |count, noun| about(report.moves_estimated && count > 0, counted(count, noun));
    let why = match report.cause {
        Some(Cause::BrokersChanged) if cluster.rebalance == Rebalance::Auto => "made by the service",
        Some(Cause::BrokersChanged) => "to follow the brokers",
        Some(Cause::ZoneSpread) => "to repair the spread over zones",
        Some(Cause::Imbalance) => "to even out the brokers",
        Some(Cause::Traffic) => "to even out the load",
        None => "only those that the change needs",
    };
    let moves = format!("{}, {}", count(report.replicas_moved, "replica"), count(report.leader_changes, "leader"));
    let mut rows = vec![Row::new("moves", moves).remark(why)];
    if let Some(bytes) = report.bytes_moved
        && bytes > 0
    {
        let mut remarks = Vec::new();
        if let Some(cost) = report.move_cost {
            remarks.push(format!("for {}, once", about_money(cost)));
        }
        if report.replicas_of_unknown_size > 0 {
            remarks.push(format!("without {} of unknown size", counted(report.replicas_of_unknown_size, "replica")));
        }
        rows.push(Row::new("copied", about_size(bytes)).remark(remarks.join(", ")));
    }
    if let Some(seconds) = report.move_seconds.and_then(|seconds| seconds.to_f64())
        && let Some(throttle) = report.throttle_mb_s
        && seconds > 0.0
    {
        let at_least = if report.replicas_of_unknown_size > 0 { "at least " } else { "" };
        let remark = format!("at a throttle of {} MB/s", rounded(throttle));
        rows.push(Row::new("takes", format!("{at_least}{}", about_time(seconds))).remark(remark));
    }
    rows
}

/// A line for each of the first `most`.
pub fn move_table(moves: &[Move], most: usize) -> Table {
    let mut table = Table::list(moves.iter().take(most).map(move_line));
    if moves.len() > most {
        let rest = counted(moves.len() - most, "more move");
        table.footer.push(vec![Tone::Faint.of(format!("and {rest}; `--format json` lists them all"))]);
    }
    table
}

fn move_line(Move { topic, partition, from, to, automatic }: &Move) -> Line {
    let only_reordered = from.len() == to.len() && to.iter().all(|broker| from.contains(broker));
    vec![
        format!("{topic}-{partition}").into(),
        format!("[{}] -> {}", joined(from, ", "), about(*automatic, format!("[{}]", joined(to, ", ")))).into(),
        Tone::Faint.of(if only_reordered { "copies nothing" } else { "" }),
    ]
}

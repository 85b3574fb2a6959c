//! A cluster's entry: its size, what each broker gets, and what moves.

use super::{Entry, Row, broker_table};
use crate::address::Address;
use crate::model::{Action, ClusterKind, Kind, Rebalance};
use crate::placement::Cause;
use crate::plan::{ChangeReport, ClusterReport, ClusterSnapshot, Move, Sides};
use crate::render::figures::{about, money, percent, rounded, transition};
use crate::render::page::{Line, Tone};
use crate::units::Bytes;
use crate::words::{counted, grouped, joined};

type Snapshots<'a> = Sides<&'a ClusterSnapshot>;

pub fn entry(address: &Address, change: Option<&ChangeReport>, report: &ClusterReport, verbose: bool) -> Option<Entry> {
    let sides = report.sides();
    let latest = *sides.latest()?;
    if change.is_none() && report.moves.is_empty() && !sides.map(|side| side.utilization).differ() {
        return None;
    }
    let described: &[&str] =
        if latest.kind == ClusterKind::SelfManaged { &[] } else { &["vcpu", "memory", "brokers", "disk_per_broker"] };
    let mut entry = Entry::of_resource(Kind::Cluster, address, change, described, verbose);
    if entry.action == Some(Action::Create) && latest.kind == ClusterKind::SelfManaged {
        entry.rows.retain(|row| row.label != "brokers");
    }
    let remarks = [
        Some(latest.kind.to_string()),
        latest.location.clone(),
        (!entry.remark.is_empty()).then(|| entry.remark.clone()),
    ];
    entry.remark = joined(remarks.into_iter().flatten(), ", ");
    if matches!(entry.action, Some(Action::Move | Action::Forget)) && report.moves.is_empty() {
        return Some(entry);
    }

    if latest.kind == ClusterKind::External && report.changes_hands(entry.action) {
        entry.rows.push(Row::new("brokers", "").remark("they stay as they are, and their history is forgotten"));
        return Some(entry);
    }

    let size = size_rows(&sides, change);
    if let Some(ids) = entry.rows.iter_mut().find(|row| row.label == "brokers") {
        ids.label = "ids and zones".into();
    }
    let is_resized = !size.is_empty();
    entry.rows.splice(0..0, size);
    entry.rows.extend(load_row(&sides).into_iter().chain(move_rows(report, latest)));
    if entry.action == Some(Action::Update) && sides.map(|side| Some((side.vcpu?, side.memory_gib))).differ() {
        entry.rows.push(Row::new("restarts", "").remark("the brokers may restart, one by one"));
    }
    if report.after.is_some() && (is_resized || !report.moves.is_empty() || sides.map(|side| side.utilization).differ())
    {
        let continued =
            Sides { before: sides.before.filter(|_| entry.action != Some(Action::Replace)), after: sides.after };
        entry.tables.push(broker_table(&continued, verbose));
    }
    if verbose {
        entry.tables.push(report.moves.iter().map(move_line).collect());
    }
    Some(entry)
}

/// Those of vCPU, memory, brokers and disk that change, in total or for each broker.
fn size_rows(sides: &Snapshots, change: Option<&ChangeReport>) -> Vec<Row> {
    type Part<'a> = &'a dyn Fn(&ClusterSnapshot) -> Option<String>;
    let gib = |amount| format!("{} GiB", rounded(amount));
    let guessed = |side: &ClusterSnapshot, figure: String| about(side.broker_count_estimated, figure);
    let zones = |side: &ClusterSnapshot| {
        let mut zones: Vec<&str> = side.brokers.iter().map(|broker| broker.zone.as_str()).collect();
        zones.sort_unstable();
        Some(crate::words::clipped(&joined(zones.chunk_by(|a, b| a == b).map(<[_]>::len), "/"), 30))
    };
    let parts: [(&str, Part, &str, Part); 4] = [
        ("vcpu", &|side| side.vcpu.map(grouped), "per broker", &|side| {
            Some(guessed(side, rounded(side.vcpu_per_broker?)))
        }),
        ("memory", &|side| side.memory_gib.map(gib), "per broker", &|side| {
            Some(guessed(side, gib(side.memory_gib_per_broker?)))
        }),
        (
            "brokers",
            &|side| (!side.brokers.is_empty()).then(|| guessed(side, side.brokers.len().to_string())),
            "zones",
            &zones,
        ),
        ("disk_per_broker", &|side| side.disk_gib_per_broker.map(gib), "", &|_| None),
    ];
    let is_written =
        |name: &str| change.is_some_and(|change| change.attributes.iter().any(|attribute| attribute.name == name));
    let row = |(label, total, each_label, each): (&str, Part, &str, Part)| {
        let (total, each) = (sides.map(|side| total(side)), sides.map(|side| each(side)));
        let remark = each.latest().map(|_| format!("{each_label} {}", transition(&each))).unwrap_or_default();
        let changes = total.differ() || each.differ() || is_written(label);
        (changes && total.latest().is_some()).then(|| Row::new(label, transition(&total)).remark(remark))
    };
    parts.into_iter().filter_map(row).collect()
}

fn load_row(sides: &Snapshots) -> Option<Row> {
    let load = sides.map(|side| Some(format!("~{} MB/s", rounded(side.load_mb_s?))));
    let used = sides.map(|side| Some(format!("~{}", percent(side.utilization?))));
    let remark = used.latest().map(|_| format!("of the vCPU {}", transition(&used))).unwrap_or_default();
    load.after.as_ref().map(|_| Row::new("load", transition(&load)).remark(remark))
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
        None => "all of them forced",
    };
    let moves = format!("{}, {}", count(report.replicas_moved, "replica"), count(report.leader_changes, "leader"));
    let copied = report.bytes_moved.filter(|&bytes| bytes > 0).map(|bytes| {
        let cost = report.move_cost.map(|cost| format!("~{} once", money(cost)));
        let unknown = report.replicas_of_unknown_size;
        let unknown = (unknown > 0).then(|| format!("without {} of unknown size", counted(unknown, "replica")));
        Row::new("copied", format!("~{}", Bytes::rounded(bytes))).remark(joined(cost.into_iter().chain(unknown), ", "))
    });
    [Row::new("moves", moves).remark(why)].into_iter().chain(copied).collect()
}

fn move_line(Move { topic, partition, from, to, automatic }: &Move) -> Line {
    let only_reordered = from.len() == to.len() && to.iter().all(|broker| from.contains(broker));
    vec![
        format!("{topic}-{partition}").into(),
        format!("[{}] -> {}", joined(from, ", "), about(*automatic, format!("[{}]", joined(to, ", ")))).into(),
        Tone::Faint.of(if only_reordered { "copies nothing" } else { "" }),
    ]
}

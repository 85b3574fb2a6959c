//! What a comment shows before anything is unfolded: a row for each change, with what it does.

use rust_decimal::prelude::ToPrimitive;

use crate::engine::plan::{ChangeReport, ClusterReport, ClusterSnapshot, EsmSnapshot, Plan, Sides};
use crate::model::{Action, Kind};
use crate::output::render::document::{Cell, Fragment, Item, Node, Section, Table};
use crate::output::render::entries::edits_in_brief;
use crate::output::render::figures::{percent, roughly, transition};
use crate::output::render::folding::gathered;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::estimates::about_time;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{clipped, counted, grouped};

const MOST_ROWS: usize = 10;
const MOST_EDITS: usize = 3;
const MOST_NAMED: usize = 2;

const LONGEST_EDIT: usize = 80;

struct Row<'a> {
    addresses: Vec<&'a Address>,
    change: Cell,
    effects: Vec<String>,
    /// Of its topics, if they share one.
    cluster: Option<&'a Address>,
}

/// Changes that read the same share a row. What is destroyed comes first.
pub fn changes(plan: &Plan) -> Section<'static> {
    let mut changes: Vec<&ChangeReport> = plan.changes.iter().collect();
    changes.order_by_key(|change| !matches!(change.action, Action::Destroy | Action::Replace));
    let row = |change| row(plan, change);
    let alike = gathered(changes.into_iter().map(row), |row| (row.change.clone(), row.effects.clone(), row.cluster));
    let mut rows: Vec<Row> = alike.into_iter().filter_map(|rows| rows.into_iter().reduce(merged)).collect();
    let others: usize = rows.drain(MOST_ROWS.min(rows.len())..).map(|row| row.addresses.len()).sum();

    // What topics do to their cluster goes beside them if one row is the cause, and otherwise in a row of its own.
    for (address, report) in
        plan.clusters.iter().filter(|(address, _)| !plan.changes.iter().any(|it| it.address == **address))
    {
        let effects = cluster_effects(report);
        let mut causes = rows.iter_mut().filter(|row| row.cluster == Some(address));
        match (causes.next(), causes.next()) {
            _ if effects.is_empty() => {}
            (Some(only), None) if others == 0 => only.effects.extend(effects),
            _ => rows.push(Row { addresses: vec![address], change: Cell::default(), effects, cluster: None }),
        }
    }
    let has_effects = rows.iter().any(|row| !row.effects.is_empty());
    let columns = if has_effects { &["", "change", "effect"][..] } else { &["", "change"] };
    let table = Table::new(columns.iter().copied(), rows.into_iter().map(item));
    let rest = (others > 0).then(|| format!("and {}, in the details", counted(others, "more change")));
    Section::titled("Changes", Node::Table(table.with_rest(rest)))
}

fn merged<'a>(mut all: Row<'a>, next: Row<'a>) -> Row<'a> {
    all.addresses.extend(next.addresses);
    all
}

fn item(Row { addresses, change, effects, .. }: Row) -> Item {
    let names = Fragment::Examples(addresses.iter().map(ToString::to_string).collect(), MOST_NAMED);
    Item { count: addresses.len(), ..vec![names.into(), change, with_arrows(&effects.join(", ")).into()].into() }
}

fn row<'a>(plan: &'a Plan, change: &'a ChangeReport) -> Row<'a> {
    let address = &change.address;
    let effects = match change.kind {
        Kind::Cluster => plan.clusters.get(address).map(cluster_effects),
        Kind::Esm => plan.esms.get(address).map(esm_effects),
        Kind::Topic => None,
    };
    let cluster = plan.topics.get(address).and_then(Sides::latest).map(|topic| &topic.cluster);
    Row { addresses: vec![address], change: describe(plan, change), effects: effects.unwrap_or_default(), cluster }
}

/// `retention.ms 7d → 30d`, or `added, with 6 partitions`.
pub fn describe(plan: &Plan, change: &ChangeReport) -> Cell {
    let mut edits = edits_in_brief(change);
    let lead = match change.action {
        Action::Create => return format!("added{}", first_fact(plan, &change.address).unwrap_or_default()).into(),
        Action::Destroy => return "destroyed".into(),
        Action::Forget => return "forgotten".into(),
        Action::Move => {
            return Cell::from("renamed from ")
                .then(Fragment::Name(change.previous_address.as_ref().map(ToString::to_string).unwrap_or_default()));
        }
        Action::Update if edits.is_empty() => return "changed".into(),
        Action::Replace if edits.is_empty() => return "replaced".into(),
        Action::Update => "",
        Action::Replace => "replaced: ",
    };
    let others = edits.drain(MOST_EDITS.min(edits.len())..).count();
    let mut cell = Cell::from(lead);
    for (position, (name, value)) in edits.into_iter().enumerate() {
        let comma = if position > 0 { ", " } else { "" };
        let value = if value.is_empty() { "changes".to_owned() } else { with_arrows(&clipped(&value, LONGEST_EDIT)) };
        cell.fragments.extend([
            Fragment::Words(comma.to_owned()),
            Fragment::Name(name),
            Fragment::Words(format!(" {value}")),
        ]);
    }
    if others > 0 { cell.then(Fragment::Words(format!(" and {} more", grouped(others)))) } else { cell }
}

fn with_arrows(text: &str) -> String {
    text.replace(" -> ", " → ")
}

/// What tells most about a new resource.
fn first_fact(plan: &Plan, address: &Address) -> Option<String> {
    if let Some(topic) = plan.topics.get(address) {
        return Some(format!(", with {}", counted(topic.after.as_ref()?.partitions?, "partition")));
    }
    if let Some(esm) = plan.esms.get(address) {
        return Some(format!(", reading {}", clipped(esm.after.as_ref()?.topic.as_ref()?, LONGEST_EDIT)));
    }
    let brokers = plan.clusters.get(address)?.after.as_ref()?.brokers.len();
    (brokers > 0).then(|| format!(", with {}", counted(brokers, "broker")))
}

/// `fullest disk ~28% -> ~47%`, for a figure that changes.
fn effect(name: &str, figure: &Sides<String>) -> Option<String> {
    (figure.after.is_some() && figure.differ()).then(|| format!("{name} {}", transition(figure)))
}

fn cluster_effects(report: &ClusterReport) -> Vec<String> {
    let sides = report.sides();
    let mut effects = Vec::new();
    effects.extend(effect("fullest disk", &sides.map(|side| fullest_disk(side))));
    effects.extend(effect("load", &sides.map(|side| Some(format!("~{}", percent(side.utilization?))))));
    let stopped = sides.map(|side| side.zone_loss.values().map(|outage| outage.unwritable).max());
    if sides.after.is_some_and(|after| after.zone_loss.len() > 1)
        && stopped.before.unwrap_or(0) != stopped.after.unwrap_or(0)
    {
        effects.extend(effect("partitions that a lost zone stops", &stopped.map(|&count| Some(grouped(count)))));
    }
    if let Some(minutes) = report.restart_minutes {
        effects.push(format!(
            "brokers restart for up to {}",
            about_time(minutes.most.to_f64().unwrap_or_default() * 60.0)
        ));
    }
    effects
}

/// Once retention is reached, if that is known.
fn fullest_disk(cluster: &ClusterSnapshot) -> Option<String> {
    if cluster.brokers.iter().any(|broker| broker.disk_gib_per_day.is_some()) {
        return Some("never settles".to_owned());
    }
    let gib = cluster.brokers.iter().filter_map(|broker| broker.disk_gib_settled.or(broker.disk_gib)).max()?;
    Some(match cluster.disk_gib_per_broker.filter(|disk| !disk.is_zero()) {
        Some(disk) => format!("~{}", percent(gib / disk)),
        None => format!("~{} GiB", roughly(gib)),
    })
}

fn esm_effects(sides: &Sides<EsmSnapshot>) -> Vec<String> {
    let capacity = effect("can read", &sides.map(|side| Some(format!("~{}", roughly(side.capacity_mb_s?)))));
    let traffic = sides.after.as_ref().and_then(|after| after.traffic_mb_s);
    Vec::from_iter(
        capacity.zip(traffic).map(|(capacity, traffic)| format!("{capacity} MB/s, of {} produced", roughly(traffic))),
    )
}

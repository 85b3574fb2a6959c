//! One entry of a plan, and the card that shows it.

use super::attributes;
use super::rates::RateChange;
use super::row::Row;
use crate::engine::plan::{ChangeReport, Sides};
use crate::model::{Action, Kind, Ownership};
use crate::output::render::document::{Card, Cell, Node, Table, Tone};
use crate::vocabulary::address::Address;
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{examples, joined};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryKind {
    Resource(Kind),
    Group,
    Output,
}

#[derive(Clone)]
pub struct Entry {
    pub kind: EntryKind,
    /// `None` if the resource's own block is unchanged, and another change affects it.
    pub action: Option<Action>,
    pub title: String,
    /// Such as a cluster's service and region. Unlike `remark`, they don't keep entries from being merged.
    pub facts: Vec<String>,
    pub remark: String,
    pub place: String,
    /// The titles of the entries that it stands for, if they were merged.
    pub members: Vec<String>,
    pub rows: Vec<Row>,
    pub tables: Vec<Table>,
}

impl Entry {
    pub fn new(kind: EntryKind, action: Option<Action>, title: impl Into<String>) -> Self {
        Self {
            kind,
            action,
            title: title.into(),
            facts: Vec::new(),
            remark: String::new(),
            place: String::new(),
            members: Vec::new(),
            rows: Vec::new(),
            tables: Vec::new(),
        }
    }

    /// An entry with a row for each changed attribute. The caller writes its own rows for those in `described`.
    pub fn of_resource(
        kind: Kind,
        address: &Address,
        change: Option<&ChangeReport>,
        described: &[&str],
        verbose: bool,
    ) -> Self {
        let mut entry = Self::new(EntryKind::Resource(kind), change.map(|change| change.action), address.as_str());
        let Some(change) = change else { return entry };
        if let Some(file) = &change.file
            && let Some(line) = change.line
        {
            entry.place = format!("{file}:{line}");
        }
        entry.remark = match (change.action, &change.because_of) {
            (Action::Replace, Some(cluster)) => format!("replaced along with {cluster}"),
            (_, Some(cluster)) => format!("destroyed along with {cluster}"),
            (Action::Replace, None) => Dialect::of(address).order_of_replacement().to_owned(),
            (Action::Forget, None) => "forgotten, and not destroyed".to_owned(),
            _ => match change.new_ownership() {
                Some(Ownership::Managed) => "adopted by this block".to_owned(),
                Some(Ownership::Observed) => "someone else's from now on".to_owned(),
                None => String::new(),
            },
        };
        if let Some(previous) = &change.previous_address {
            entry.rows.push(Row::new("moved from", previous.as_str()));
        }
        entry.rows.extend(attributes::rows(change, described, verbose));
        reword_rates(&mut entry.rows, change);
        entry
    }

    /// True if a resource or a poller group is destroyed or replaced.
    pub fn is_destructive(&self) -> bool {
        self.kind != EntryKind::Output && matches!(self.action, Some(Action::Destroy | Action::Replace))
    }

    /// How much it matters to a reviewer. 0 matters most.
    fn rank(&self) -> u8 {
        match (self.kind, self.action) {
            (EntryKind::Output, _) => 6,
            (_, Some(Action::Destroy | Action::Replace)) => 0,
            (EntryKind::Resource(Kind::Cluster), _) => 1,
            (_, Some(Action::Update)) => 2,
            (_, Some(Action::Create)) => 3,
            (_, Some(Action::Forget) | None) => 4,
            (_, Some(Action::Move)) => 5,
        }
    }

    pub fn into_card(self) -> Card {
        let rank = self.rank();
        let sign = self.action.map_or(Cell::gap(1), Cell::sign);
        let remarks = joined(self.facts.iter().chain([&self.remark]).filter(|remark| !remark.is_empty()), ", ");
        let remark = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
        let mut nodes = Vec::new();
        if !self.members.is_empty() {
            let named = if self.is_destructive() { 20 } else { 3 };
            nodes.push(Node::paragraph(Tone::Faint.of(examples(&self.members, named))));
        }
        if self.action == Some(Action::Update) && self.rows.is_empty() && self.tables.is_empty() {
            nodes.push(Node::paragraph(Tone::Faint.of("only in settings that brokerplan doesn't read")));
        }
        nodes.push(Node::Table(Table::list(self.rows.into_iter().map(Row::into_item))));
        for table in self.tables.into_iter().filter(|table| !table.is_empty()) {
            nodes.extend([Node::Gap, Node::Table(table)]);
        }
        Card {
            title: vec![sign, Cell::gap(1), Tone::Strong.of(self.title), remark.into()],
            aside: Tone::Faint.of(self.place),
            nodes: vec![Node::Indented(2, nodes)],
            count: self.members.len().max(1),
            rank,
        }
    }
}

/// The name of each attribute that changes, and `3 -> 6`. What forces replacement comes first.
pub fn edits_in_brief(change: &ChangeReport) -> Vec<(String, String)> {
    let mut rows = if change.action == Action::Create { Vec::new() } else { attributes::rows(change, &[], false) };
    reword_rates(&mut rows, change);
    rows.order_by_key(|row| !row.forces_replacement);
    rows.into_iter().map(|row| (row.heading().to_owned(), row.value)).collect()
}

/// Gives each row that is about a rate of traffic a reader's units.
fn reword_rates(rows: &mut Vec<Row>, change: &ChangeReport) {
    for attribute in &change.attributes {
        if let Some(rate) = RateChange::of(attribute)
            && let Some(row) = rows.iter_mut().find(|row| row.label == attribute.name)
        {
            row.rate = Some(rate);
            if rate.survives_rounding() {
                row.value = rate.describe();
            }
        }
    }
    // Unless it is written, what is consumed follows what is produced.
    let produced = rows.iter().find(|row| row.label == "traffic.produce").and_then(|row| row.rate);
    if produced.is_some() {
        rows.retain(|row| row.label != "traffic.consume" || row.rate != produced);
    }
}

pub fn action_between<T>(sides: &Sides<T>) -> Action {
    match (&sides.before, &sides.after) {
        (None, _) => Action::Create,
        (_, None) => Action::Destroy,
        _ => Action::Update,
    }
}

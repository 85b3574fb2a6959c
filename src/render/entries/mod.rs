//! What a plan says about each resource, poller group and output.

mod attributes;
mod brokers;
mod cluster;
mod diff;
mod esm;
mod fold;
mod groups;

use super::figures::{literal, transition};
use super::page::{Cell, Columns, Line, Page, Tone};
use crate::address::Address;
use crate::model::{Action, Kind};
use crate::plan::{ChangeReport, Plan};

pub use brokers::broker_table;
pub use diff::diff_lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Resource(Kind),
    Group,
    Output,
}

pub struct Entry {
    pub subject: Subject,
    /// `None` for a resource that stays as it is written, and is affected by another.
    pub action: Option<Action>,
    pub title: String,
    pub remark: String,
    pub place: String,
    /// The titles of the entries that it stands for, if it is folded.
    pub members: Vec<String>,
    pub rows: Vec<Row>,
    pub tables: Vec<Vec<Line>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub label: String,
    pub value: String,
    pub remark: String,
    pub forces_replacement: bool,
    pub diff: Vec<Line>,
}

impl Row {
    fn new(label: &str, value: impl Into<String>) -> Self {
        Self { label: label.to_owned(), value: value.into(), ..Self::default() }
    }

    fn remark(self, remark: impl Into<String>) -> Self {
        Self { remark: remark.into(), ..self }
    }

    fn cells(&self) -> Line {
        let remark =
            if self.forces_replacement { Tone::Danger.of("forces replacement") } else { Tone::Faint.of(&self.remark) };
        vec![self.label.as_str().into(), self.value.as_str().into(), remark]
    }
}

impl Entry {
    fn new(subject: Subject, action: Option<Action>, title: impl Into<String>) -> Self {
        let (remark, place, title) = (String::new(), String::new(), title.into());
        Self { subject, action, title, remark, place, members: Vec::new(), rows: Vec::new(), tables: Vec::new() }
    }

    /// With a row for each of its attributes, but for those that the caller has `described` in a better way.
    fn of_resource(
        kind: Kind,
        address: &Address,
        change: Option<&ChangeReport>,
        described: &[&str],
        verbose: bool,
    ) -> Self {
        let mut entry = Self::new(Subject::Resource(kind), change.map(|change| change.action), address.as_str());
        let Some(change) = change else { return entry };
        entry.place =
            change.file.as_ref().zip(change.line).map(|(file, line)| format!("{file}:{line}")).unwrap_or_default();
        entry.remark = match (change.action, &change.because_of) {
            (Action::Replace, Some(cluster)) => format!("replaced along with {cluster}"),
            (_, Some(cluster)) => format!("destroyed along with {cluster}"),
            (Action::Replace, None) => "destroyed, then created".to_owned(),
            (Action::Forget, None) => "forgotten, and not destroyed".to_owned(),
            _ => String::new(),
        };
        entry.rows.extend(change.previous_address.iter().map(|previous| Row::new("moved from", previous.as_str())));
        entry.rows.extend(attributes::rows(change, described, verbose));
        entry
    }

    /// How many resources, groups or outputs it stands for.
    pub fn count(&self) -> usize {
        self.members.len().max(1)
    }

    /// Lower for what a reviewer can less afford to miss.
    pub fn rank(&self) -> u8 {
        match (self.subject, self.action) {
            (Subject::Output, _) => 6,
            (_, Some(Action::Destroy | Action::Replace)) => 0,
            (Subject::Resource(Kind::Cluster), _) => 1,
            (_, Some(Action::Update)) => 2,
            (_, Some(Action::Create)) => 3,
            (_, Some(Action::Forget) | None) => 4,
            (_, Some(Action::Move)) => 5,
        }
    }

    pub fn write(&self, page: &mut Page) {
        let sign = self.action.map_or(Cell::gap(1), Cell::sign);
        let remark = if self.remark.is_empty() { String::new() } else { format!(" ({})", self.remark) };
        page.justified(
            vec![sign, Cell::gap(1), Tone::Strong.of(&self.title), remark.into()],
            Tone::Faint.of(&self.place),
        );
        if !self.members.is_empty() {
            let named = if self.rank() == 0 { 20 } else { 3 };
            page.paragraph(4, Tone::Faint.of(crate::words::examples(&self.members, named)));
        }
        let cells: Vec<Line> = self.rows.iter().map(Row::cells).collect();
        let columns = Columns::of(&cells);
        for (row, cells) in self.rows.iter().zip(cells) {
            page.row(4, &columns, cells);
            row.diff.iter().for_each(|line| page.line([Cell::gap(6)].into_iter().chain(line.iter().cloned())));
        }
        if self.action == Some(Action::Update) && self.rows.is_empty() && self.tables.is_empty() {
            page.paragraph(4, Tone::Faint.of("only in settings that brokerplan doesn't read"));
        }
        for table in self.tables.iter().filter(|table| !table.is_empty()) {
            page.space();
            page.table(4, table.clone());
        }
    }
}

/// Clusters, topics, mappings, groups and outputs, in that order. Unless `verbose`, repeats are folded.
pub fn entries(plan: &Plan, verbose: bool) -> Vec<Entry> {
    let changes = plan.actions();
    let change = |address| changes.get(address).copied();
    let clusters =
        plan.clusters.iter().filter_map(|(address, report)| cluster::entry(address, change(address), report, verbose));
    let topics =
        plan.changes.iter().filter(|change| change.kind == Kind::Topic).map(|change| topic(plan, change, verbose));
    let mut esms: Vec<_> = plan.esms.iter().collect();
    esms.sort_by_cached_key(|(address, _)| address.reading_order());
    let esms = esms.into_iter().filter_map(|(address, sides)| esm::entry(address, change(address), sides, verbose));
    let groups = plan.groups.iter().filter_map(|(name, sides)| groups::entry(name, sides));
    let all = clusters.chain(topics).chain(esms).chain(groups).chain(outputs(plan, verbose)).collect();
    if verbose { all } else { fold::fold(all) }
}

fn topic(plan: &Plan, change: &ChangeReport, verbose: bool) -> Entry {
    let mut entry = Entry::of_resource(Kind::Topic, &change.address, Some(change), &[], verbose);
    let before = plan.topics.get(&change.address).and_then(|topic| topic.before.as_ref());
    if let Some(topic) = before.filter(|_| change.action == Action::Destroy) {
        entry.rows.extend([Row::new("name", &topic.name), Row::new("cluster", topic.cluster.as_str())]);
    }
    entry
}

fn action_between<T>(sides: &crate::plan::Sides<T>) -> Action {
    match (&sides.before, &sides.after) {
        (None, _) => Action::Create,
        (_, None) => Action::Destroy,
        _ => Action::Update,
    }
}

fn outputs(plan: &Plan, verbose: bool) -> impl Iterator<Item = Entry> {
    plan.outputs.iter().filter(|(_, sides)| sides.differ()).map(move |(name, sides)| {
        let is_long = |data: &crate::model::Data| !data.is_string() && data.to_string().len() > 60;
        let row = if sides.before.iter().chain(&sides.after).any(is_long) {
            let lines = sides.map(|data| Some(format!("{data:#}")));
            Row {
                diff: diff_lines(&lines.before.unwrap_or_default(), &lines.after.unwrap_or_default(), verbose),
                ..Row::new("value", "")
            }
        } else {
            Row::new("value", transition(&sides.map(|data| Some(literal(data)))))
        };
        Entry { rows: vec![row], ..Entry::new(Subject::Output, Some(action_between(sides)), format!("output.{name}")) }
    })
}

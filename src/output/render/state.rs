//! The recorded state as a document.

use super::document::{Cell, Column, Frame, Line, Node, Section, Table, Tone};
use super::entries::broker_table;
use super::figures::{first_few, literal, poller_range, rounded};
use super::html::Page;
use super::markdown::{Comment, MOST_BYTES, Subject};
use super::terminal::{self, TextStyle};
use crate::engine::plan::{ClusterSnapshot, EsmSnapshot, Sides, StateView, TopicSnapshot};
use crate::vocabulary::phrases::{counted, joined};

const MOST_LISTED: usize = 50;

pub fn text(view: &StateView, style: TextStyle) -> String {
    if view.clusters.is_empty() && view.esms.is_empty() && view.outputs.is_empty() {
        let hint = "`brokerplan apply` records the configuration, and `brokerplan import` what exists already.";
        let heading = Node::Heading(vec![Tone::Strong.of("Nothing is recorded yet.")]);
        return terminal::write(&[heading, Node::paragraph(hint)], style);
    }
    let clusters = counted(view.clusters.len(), "cluster");
    let topics = counted(view.topics.len(), "topic");
    let esms = counted(view.esms.len(), "ESM");
    let mut document = vec![Node::Heading(vec![Tone::Strong.of(format!("Recorded: {clusters}, {topics}, {esms}."))])];
    let observed = view.clusters.values().filter(|cluster| cluster.observed).count()
        + view.topics.values().filter(|topic| topic.observed).count()
        + view.esms.values().filter(|esm| esm.observed).count();
    if observed > 0 {
        let observed = counted(observed, "resource");
        document.push(Node::paragraph(format!("No plan changes the {observed} marked as observed.")));
    }
    for (address, cluster) in &view.clusters {
        let title = vec![Tone::Strong.of(format!("{address} ")), format!("({})", describe_cluster(cluster)).into()];
        let brokers = broker_table(&Sides { before: Some(cluster), after: Some(cluster) }, style.verbose);
        document.extend([Node::Gap, Node::Paragraph(title), Node::Table(brokers).indented(4)]);
    }
    let topics = view.topics.iter().flat_map(|(address, topic)| topic_lines(address.as_str(), topic, style.verbose));
    let esms = view.esms.iter().map(|(address, esm)| esm_line(address.as_str(), esm));
    let outputs = view.outputs.iter().map(|(name, value)| vec![name.into(), literal(value).into()]);
    let tables: [(&[&str], Vec<Line>); 3] = [
        (&["topic", "cluster", "partitions", "replication", "layout"], topics.collect()),
        (&["ESM", "reads", "pollers", "usable max", "group"], esms.collect()),
        (&["output", "value"], outputs.collect()),
    ];
    for (headings, rows) in tables.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        let (rows, rest) = first_few(rows, if style.verbose { usize::MAX } else { MOST_LISTED });
        let table = Table::new(headings.iter().copied().map(Column::strong), rows);
        document.extend([Node::Gap, Node::Table(table.with_rest(rest))]);
    }
    terminal::write(&document, style)
}

/// The state at the path `state`, or some of its resources, from their `text` for a terminal.
pub fn markdown(text: &str, state: &str) -> String {
    let lines = preformatted(text);
    let section = Section::titled("Recorded state", lines).framed(Frame::Expanded).given_room(1, MOST_BYTES, "line");
    Comment { subject: Subject::State, state }.write(&[section])
}

pub fn html(text: &str, state: &str) -> String {
    Page { title: "Recorded state", state }.write(&[preformatted(text)])
}

fn preformatted(text: &str) -> Node<'static> {
    Node::Preformatted(text.lines().map(|line| vec![line.into()]).collect())
}

pub(super) fn describe_cluster(cluster: &ClusterSnapshot) -> String {
    let parts = [
        Some(cluster.kind.to_string()),
        cluster.observed.then(|| "observed".to_owned()),
        cluster.location.clone(),
        cluster.instance_type.clone(),
        cluster.vcpu.map(|vcpu| format!("{vcpu} vCPU")),
        cluster.memory_gib.map(|memory| format!("{} GiB", rounded(memory))),
        cluster.disk_gib_per_broker.map(|disk| format!("disks of {} GiB", rounded(disk))),
        cluster.broker_count_estimated.then(|| "the broker count is an estimate".to_owned()),
    ];
    joined(parts.into_iter().flatten(), ", ")
}

fn topic_lines(address: &str, topic: &TopicSnapshot, verbose: bool) -> Vec<Line> {
    let mut lines = vec![vec![
        address_cell(address, topic.observed),
        topic.cluster.as_str().into(),
        optional_cell(topic.partitions),
        optional_cell(topic.replication_factor),
        optional_cell(topic.layout),
    ]];
    if verbose && let Some(assignment) = &topic.assignment {
        for (number, replicas) in assignment.iter().enumerate() {
            lines.push(vec![Tone::Faint.of(format!("  partition {number}: [{}]", joined(replicas, ", ")))]);
        }
    }
    lines
}

fn esm_line(address: &str, esm: &EsmSnapshot) -> Line {
    let source = match (&esm.topic, &esm.queue) {
        (Some(topic), _) => topic.as_str(),
        (None, Some(queue_arn)) => queue_arn.rsplit(':').next().unwrap_or_default(),
        (None, None) => "",
    };
    vec![
        address_cell(address, esm.observed),
        source.into(),
        poller_range(esm).into(),
        optional_cell(esm.usable_max_pollers),
        optional_cell(esm.group.as_ref()),
    ]
}

fn address_cell(address: &str, is_observed: bool) -> Cell {
    if is_observed { format!("{address} (observed)").into() } else { address.into() }
}

fn optional_cell(value: Option<impl ToString>) -> Cell {
    value.map(|value| value.to_string()).unwrap_or_default().into()
}

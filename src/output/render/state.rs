//! The recorded state, for a terminal.

use super::entries::broker_table;
use super::figures::{literal, poller_range, rounded};
use super::page::{Cell, Line, Page, TextStyle, Tone};
use crate::engine::plan::{ClusterSnapshot, EsmSnapshot, Sides, StateView, TopicSnapshot};
use crate::vocabulary::phrases::{counted, grouped, joined};

const MOST_LISTED: usize = 50;

pub fn text(view: &StateView, style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    if view.clusters.is_empty() && view.esms.is_empty() && view.outputs.is_empty() {
        page.line([Tone::Strong.of("Nothing is recorded yet.")]);
        page.paragraph(0, "`brokerplan apply` records the configuration, and `brokerplan import` what exists already.");
        return page.finish(style.color);
    }
    let clusters = counted(view.clusters.len(), "cluster");
    let topics = counted(view.topics.len(), "topic");
    let esms = counted(view.esms.len(), "ESM");
    page.line([Tone::Strong.of(format!("Recorded: {clusters}, {topics}, {esms}."))]);
    let observed = view.clusters.values().filter(|cluster| cluster.observed).count()
        + view.topics.values().filter(|topic| topic.observed).count()
        + view.esms.values().filter(|esm| esm.observed).count();
    if observed > 0 {
        page.line([
            Tone::Plain.of(format!("No plan changes the {} marked as observed.", counted(observed, "resource")))
        ]);
    }
    for (address, cluster) in &view.clusters {
        page.space();
        page.hanging(vec![Tone::Strong.of(format!("{address} "))], format!("({})", describe_cluster(cluster)).into());
        page.table(4, broker_table(&Sides { before: Some(cluster), after: Some(cluster) }, style.verbose));
    }
    let topics = view.topics.iter().flat_map(|(address, topic)| topic_lines(address.as_str(), topic, style.verbose));
    section(&mut page, &["topic", "cluster", "partitions", "replication", "layout"], topics.collect(), style);
    let esms = view.esms.iter().map(|(address, esm)| esm_line(address.as_str(), esm));
    section(&mut page, &["ESM", "reads", "pollers", "usable max", "group"], esms.collect(), style);
    let outputs = view.outputs.iter().map(|(name, value)| vec![name.into(), literal(value).into()]);
    section(&mut page, &["output", "value"], outputs.collect(), style);
    page.finish(style.color)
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

fn section(page: &mut Page, titles: &[&str], mut rows: Vec<Line>, style: TextStyle) {
    if rows.is_empty() {
        return;
    }
    let shown = if style.verbose { rows.len() } else { rows.len().min(MOST_LISTED) };
    let rest = rows.len() - shown;
    rows.truncate(shown);
    rows.insert(0, titles.iter().map(|title| Tone::Strong.of(title)).collect());
    page.space();
    page.table(0, rows);
    if rest > 0 {
        page.line([Tone::Faint.of(format!("and {} more; --verbose lists them", grouped(rest)))]);
    }
}

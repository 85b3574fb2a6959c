//! The recorded state, for a terminal.

use super::entries::broker_table;
use super::figures::{literal, rounded};
use super::page::{Line, Look, Page, Tone};
use crate::plan::{ClusterSnapshot, EsmSnapshot, Sides, TopicSnapshot, View};
use crate::words::{counted, joined};

const MOST_LISTED: usize = 50;

pub fn text(view: &View, look: Look) -> String {
    let mut page = Page::new(look.width);
    let counts = [(view.clusters.len(), "cluster"), (view.topics.len(), "topic"), (view.esms.len(), "ESM")];
    page.line([
        Tone::Strong.of(format!("Recorded: {}.", joined(counts.map(|(count, noun)| counted(count, noun)), ", ")))
    ]);
    for (address, cluster) in &view.clusters {
        page.space();
        page.hanging(vec![Tone::Strong.of(format!("{address} "))], format!("({})", describe(cluster)).into());
        page.table(4, broker_table(&Sides { before: Some(cluster), after: Some(cluster) }, look.verbose));
    }
    let topics = view.topics.iter().flat_map(|(address, topic)| topic_lines(address.as_str(), topic, look.verbose));
    section(&mut page, &["topic", "cluster", "partitions", "factor", "layout"], topics.collect(), look);
    let esms = view.esms.iter().map(|(address, esm)| esm_line(address.as_str(), esm));
    section(&mut page, &["ESM", "reads", "pollers", "usable", "group"], esms.collect(), look);
    let outputs = view.outputs.iter().map(|(name, value)| vec![name.into(), literal(value).into()]);
    section(&mut page, &["output", "value"], outputs.collect(), look);
    page.finish(look.color)
}

fn describe(cluster: &ClusterSnapshot) -> String {
    let parts = [
        Some(cluster.kind.to_string()),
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
    let figures = [joined(topic.partitions, ""), joined(topic.replication_factor, ""), joined(topic.layout, "")];
    let line = [address.into(), topic.cluster.as_str().into()].into_iter().chain(figures.map(Into::into)).collect();
    let partitions = topic.assignment.iter().flatten().filter(|_| verbose).enumerate();
    let partitions = partitions
        .map(|(number, replicas)| vec![Tone::Faint.of(format!("  partition {number}: [{}]", joined(replicas, ", ")))]);
    [line].into_iter().chain(partitions).collect()
}

fn esm_line(address: &str, esm: &EsmSnapshot) -> Line {
    let source = esm.topic.as_deref().or_else(|| esm.queue.as_deref()?.rsplit(':').next()).unwrap_or_default();
    let pollers = esm.pollers().map_or("on-demand".to_owned(), |(min, max, _)| format!("{min}..{max}"));
    vec![
        address.into(),
        source.into(),
        pollers.into(),
        joined(esm.usable_max_pollers, "").into(),
        joined(&esm.group, "").into(),
    ]
}

fn section(page: &mut Page, titles: &[&str], mut rows: Vec<Line>, look: Look) {
    if rows.is_empty() {
        return;
    }
    let rest = rows.split_off(if look.verbose { rows.len() } else { rows.len().min(MOST_LISTED) }).len();
    rows.insert(0, titles.iter().map(|title| Tone::Strong.of(title)).collect());
    page.space();
    page.table(0, rows);
    if rest > 0 {
        page.line([Tone::Faint.of(format!("and {} more; --verbose lists them", crate::words::grouped(rest)))]);
    }
}

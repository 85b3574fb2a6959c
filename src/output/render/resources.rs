//! Recorded resources in full, for a terminal.

use super::entries::broker_table;
use super::page::{Line, Page, TextStyle, Tone};
use super::state::describe_cluster;
use crate::engine::plan::{Sides, StateView};
use crate::model::{Data, Estate, Leads, Manager, Partition, Resource, Spec, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{counted, joined};
use crate::vocabulary::units::Bytes;

const INDENT: usize = 4;

/// Each resource that `view` has. Among several, a topic's partitions are listed only with `--verbose`.
pub fn text(view: &StateView, estate: &Estate, style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    let in_full = style.verbose || view.clusters.len() + view.topics.len() + view.esms.len() == 1;
    for (address, snapshot) in &view.clusters {
        let Some(cluster) = estate.clusters.get(address) else { continue };
        write_settings(&mut page, address, cluster, Some(describe_cluster(snapshot)));
        write_other_settings(&mut page, cluster.imported.other_settings.iter().flatten());
        page.space();
        page.table(INDENT, broker_table(&Sides { before: Some(snapshot), after: Some(snapshot) }, in_full));
    }
    for (address, topic) in estate.topics.iter().filter(|(address, _)| view.topics.contains_key(address)) {
        write_settings(&mut page, address, topic, remark_if_observed(topic));
        if let Some(id) = &topic.id {
            page.paragraph(INDENT, Tone::Faint.of(format!("Kafka's id for it is {id}.")));
        }
        if in_full && !topic.layout.is_empty() {
            page.space();
            page.table(INDENT, partition_table(topic));
        }
    }
    for (address, esm) in estate.esms.iter().filter(|(address, _)| view.esms.contains_key(address)) {
        write_settings(&mut page, address, esm, remark_if_observed(esm));
        write_other_settings(&mut page, &esm.other_settings);
    }
    if !in_full && !view.topics.is_empty() {
        page.space();
        let topics = counted(view.topics.len(), "topic");
        page.paragraph(0, Tone::Faint.of(format!("--verbose lists the partitions of {topics}.")));
    }
    page.finish(style.color).trim_end().to_owned() + "\n"
}

fn remark_if_observed(resource: &impl Resource) -> Option<String> {
    (*resource.manager() == Manager::Nobody).then(|| "observed".to_owned())
}

fn write_settings(page: &mut Page, address: &Address, resource: &impl Resource, remark: Option<String>) {
    page.space();
    let remark = remark.map(|remark| format!("({remark})")).unwrap_or_default();
    page.hanging(vec![Tone::Strong.of(format!("{address} "))], remark.into());
    let attributes = resource.spec().attributes();
    let mut settings: Vec<(String, Data)> = resource.settings().0.into_iter().collect();
    settings.sort_by_key(|(name, _)| attributes.rank(name, Leads::InConfiguration));
    page.table(INDENT, settings.iter().flat_map(|(name, value)| rows(name, value)).collect());
}

fn write_other_settings<'a>(page: &mut Page, settings: impl IntoIterator<Item = (&'a String, &'a Data)>) {
    let rows: Vec<Line> = settings.into_iter().flat_map(|(name, value)| rows(name, value)).collect();
    if !rows.is_empty() {
        page.space();
        page.paragraph(INDENT, Tone::Faint.of("Imported, and not modelled:"));
        page.table(INDENT, rows);
    }
}

/// Each entry of a map or a list has a row of its own, so that nothing is cut short.
fn rows(name: &str, value: &Data) -> Vec<Line> {
    let values = match value {
        Data::Object(fields) if !fields.is_empty() => {
            fields.iter().map(|(key, value)| format!("{key} = {}", whole(value))).collect()
        }
        Data::Array(items) if !items.is_empty() => items.iter().map(whole).collect(),
        other => vec![whole(other)],
    };
    let names = std::iter::once(name).chain(std::iter::repeat(""));
    names.zip(values).map(|(name, value)| vec![name.into(), value.into()]).collect()
}

fn whole(value: &Data) -> String {
    match value {
        Data::String(text) if !text.is_empty() => text.clone(),
        other => other.to_string(),
    }
}

fn partition_table(topic: &Topic) -> Vec<Line> {
    let has_sizes = topic.layout.iter().any(|partition| partition.bytes.is_some());
    let titles = ["partition", "replicas", "layout", if has_sizes { "size" } else { "" }];
    let row = |(number, Partition { replicas, known, bytes }): (usize, &Partition)| {
        let size = bytes.map(|bytes| Bytes::rounded(bytes).to_string()).unwrap_or_default();
        [number.to_string(), joined(replicas, ", "), known.to_string(), size].map(Into::into).to_vec()
    };
    let titles = titles.map(|title| Tone::Faint.of(title)).to_vec();
    std::iter::once(titles).chain(topic.layout.iter().enumerate().map(row)).collect()
}

//! Recorded resources in full, as a document.

use super::document::{Line, Node, Table, Tone};
use super::entries::broker_table;
use super::state::describe_cluster;
use super::terminal::{self, TextStyle};
use crate::engine::plan::{Sides, StateView};
use crate::model::{
    Data, Estate, Leads, MAX_MESSAGE_BYTES, MIN_ISR, Manager, Partition, Resource, SetBy, Spec, Topic, UNCLEAN_ELECTION,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, joined};
use crate::vocabulary::units::{Bytes, spoken};

const DECISIVE: [&str; 8] = [
    "cleanup.policy",
    MAX_MESSAGE_BYTES,
    MIN_ISR,
    "retention.bytes",
    "retention.ms",
    "segment.bytes",
    "segment.ms",
    UNCLEAN_ELECTION,
];

/// Each resource that `view` has. Among several, a topic's partitions are listed only with `--verbose`.
pub fn text(view: &StateView, estate: &Estate, style: TextStyle) -> String {
    let mut document = Vec::new();
    let in_full = style.verbose || view.clusters.len() + view.topics.len() + view.esms.len() == 1;
    for (address, snapshot) in &view.clusters {
        let Some(cluster) = estate.clusters.get(address) else { continue };
        let mut details = other_settings(cluster.imported.other_settings.iter().flatten());
        let brokers = broker_table(&Sides { before: Some(snapshot), after: Some(snapshot) }, in_full);
        details.extend([Node::Gap, Node::Table(brokers)]);
        document.extend(in_detail(address, cluster, Some(describe_cluster(snapshot)), details));
    }
    for (address, topic) in estate.topics.iter().filter(|(address, _)| view.topics.contains_key(address)) {
        let mut details = Vec::new();
        if let Some(id) = &topic.id {
            details.push(Node::paragraph(Tone::Faint.of(format!("Kafka's id for it is {id}."))));
        }
        if let Some(configs) = view.effective_configs.get(address).filter(|_| in_full) {
            // Of the defaults that nobody chose, only those that decide the fate of a record are worth a row.
            let shown = configs
                .iter()
                .filter(|(key, it)| style.verbose || it.origin != SetBy::Service || DECISIVE.contains(&key.as_str()));
            let rows = shown
                .map(|(key, it)| vec![key.as_str().into(), it.value.as_str().into(), it.origin.to_string().into()]);
            details.extend([Node::Gap, Node::Table(Table::new(["config in force", "value", "set by"], rows))]);
        }
        if in_full && !topic.layout.is_empty() {
            details.extend([Node::Gap, Node::Table(partition_table(topic))]);
        }
        document.extend(in_detail(address, topic, remark_if_observed(topic), details));
    }
    for (address, esm) in estate.esms.iter().filter(|(address, _)| view.esms.contains_key(address)) {
        document.extend(in_detail(address, esm, remark_if_observed(esm), other_settings(&esm.other_settings)));
    }
    if !in_full && !view.topics.is_empty() {
        let hint = format!("--verbose lists the partitions of {}.", counted(view.topics.len(), "topic"));
        document.extend([Node::Gap, Node::paragraph(Tone::Faint.of(hint))]);
    }
    terminal::write(&document, style).trim_end().to_owned() + "\n"
}

fn remark_if_observed(resource: &impl Resource) -> Option<String> {
    (*resource.manager() == Manager::Nobody).then(|| "observed".to_owned())
}

/// Its address and its settings, and then `details`.
fn in_detail<'a>(
    address: &Address,
    resource: &impl Resource,
    remark: Option<String>,
    details: Vec<Node<'a>>,
) -> [Node<'a>; 4] {
    let remark = remark.map(|remark| format!("({remark})")).unwrap_or_default();
    let title = Node::Paragraph(vec![Tone::Strong.of(format!("{address} ")), remark.into()]);
    let attributes = resource.spec().attributes();
    let mut settings: Vec<(String, Data)> = resource.settings().0.into_iter().collect();
    settings.order_by_key(|(name, _)| attributes.rank(name, Leads::InConfiguration));
    let settings = Table::list(settings.iter().flat_map(|(name, value)| rows(name, value)));
    [Node::Gap, title, Node::Table(settings).indented(4), Node::Indented(4, details)]
}

fn other_settings<'a>(settings: impl IntoIterator<Item = (&'a String, &'a Data)>) -> Vec<Node<'static>> {
    let list = Table::list(settings.into_iter().flat_map(|(name, value)| rows(name, value)));
    if list.is_empty() {
        return Vec::new();
    }
    vec![Node::Gap, Node::paragraph(Tone::Faint.of("Imported, and not modelled:")), Node::Table(list)]
}

/// Each entry of a map or a list has a row of its own, so that nothing is cut short.
fn rows(name: &str, value: &Data) -> Vec<Line> {
    let values = match value {
        Data::Object(fields) if !fields.is_empty() => fields
            .iter()
            .map(|(key, value)| format!("{key} = {}", spoken(key, &whole(value)).unwrap_or_else(|| whole(value))))
            .collect(),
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

fn partition_table(topic: &Topic) -> Table {
    let has_sizes = topic.layout.iter().any(|partition| partition.bytes.is_some());
    let titles = ["partition", "replicas", "layout", if has_sizes { "size" } else { "" }];
    let row = |(number, Partition { replicas, known, bytes }): (usize, &Partition)| {
        let size = bytes.map(|bytes| Bytes::rounded(bytes).to_string()).unwrap_or_default();
        [number.to_string(), joined(replicas, ", "), known.to_string(), size].map(Into::into).to_vec()
    };
    Table::new(titles, topic.layout.iter().enumerate().map(row))
}

//! Blocks for recorded resources, written so that the next plan is empty.

use std::collections::BTreeMap;

use hcl::format::Formatter;

use crate::address::Address;
use crate::capacity::sizing::default_memory;
use crate::model::{ClusterSpec, Data, EsmSpec, Estate, Fallback, Index, Pairing, Provisioned, Settings, TopicSpec};
use crate::words::joined;

/// These come first, in this order; the rest follow by name.
const LEADING: [&str; 16] = [
    "name",
    "function",
    "cluster",
    "topic",
    "queue",
    "project",
    "location",
    "region",
    "vcpu",
    "memory",
    "instance_type",
    "brokers",
    "partitions",
    "replication_factor",
    "min_pollers",
    "max_pollers",
];
/// A longer list or map has one element to a line.
const LONGEST_INLINE: usize = 70;

/// Writes a block for each of `wanting` that can have one, and leaves the others in it: an instance of a `for_each` or
/// of a module can't be written by itself.
pub fn blocks(estate: &Estate, declared: &Estate, wanting: &mut Vec<Address>) -> String {
    let pairing = Pairing::new(estate, declared, Fallback::PairByAddress);
    let declared_as =
        pairing.clusters.iter().chain(&pairing.topics).map(|(declared, recorded)| (recorded, declared)).collect();
    let writer = Writer { index: Index::new(estate), declared_as };
    let mut blocks = Vec::new();
    wanting.retain(|address| writer.block(address).map(|block| blocks.push(block)).is_none());
    blocks.join("\n")
}

struct Writer<'a> {
    index: Index<'a>,
    declared_as: BTreeMap<&'a Address, &'a Address>,
}

/// Attributes that are references, by name.
type References = Vec<(&'static str, String)>;

impl Writer<'_> {
    fn block(&self, address: &Address) -> Option<String> {
        let estate = self.index.estate;
        let (header, settings, references) = if let Some(cluster) = estate.clusters.get(address) {
            let label = address.root_label("cluster")?;
            (
                format!("cluster \"{}\" \"{label}\"", cluster.spec.kind()),
                without(cluster.settings(), cluster_defaults(&cluster.spec, label)),
                Vec::new(),
            )
        } else if let Some(topic) = estate.topics.get(address) {
            let label = address.root_label("topic")?;
            let defaults =
                serde_json::json!({ "name": label, "replication_factor": TopicSpec::DEFAULT_REPLICATION_FACTOR });
            (
                format!("topic \"{label}\""),
                without(topic.settings(), defaults),
                vec![("cluster", self.reference(&topic.spec.cluster, "cluster")?)],
            )
        } else {
            let esm = estate.esms.get(address)?;
            let (settings, references) = self.mapping(&esm.spec, esm.settings())?;
            (format!("esm \"{}\"", address.root_label("esm")?), settings, references)
        };
        Some(format!("{header} {{\n{}}}\n", body(settings, &references, 1)))
    }

    /// `None` for what the root module can't refer to.
    fn reference(&self, address: &Address, kind: &str) -> Option<String> {
        let address = self.declared_as.get(address).copied().unwrap_or(address);
        address.without_own_key().root_label(kind).map(|_| address.to_string())
    }

    fn mapping(&self, spec: &EsmSpec, settings: Settings) -> Option<(Settings, References)> {
        let defaults = EsmSpec::new(spec.function.clone(), spec.source.clone());
        let mut settings =
            without(settings, serde_json::json!({ "enabled": defaults.enabled, "batch_size": defaults.batch_size }));
        // The state keeps it, and in a block it would outlive a replacement. So too an MSK cluster's `arn`.
        settings.0.remove("uuid");
        if let Some(Data::Object(pollers)) = settings.0.get_mut("provisioned") {
            pollers.retain(|name, value| !(name == "max_pollers" && *value == Provisioned::DEFAULT_MAX_POLLERS));
        }
        let topic = self.index.topic_of(spec).and_then(|(address, _)| self.reference(address, "topic"));
        let references = match (topic, spec.kafka()) {
            (Some(topic), _) => {
                settings.0.remove("cluster");
                vec![("topic", topic)]
            }
            (None, Some(source)) => vec![("cluster", self.reference(&source.cluster, "cluster")?)],
            (None, None) => Vec::new(),
        };
        Some((settings, references))
    }
}

fn cluster_defaults(spec: &ClusterSpec, label: &str) -> Data {
    let plain = ClusterSpec::new(label.replace('_', "-"), spec.service.clone());
    let mut defaults = Settings::of(&plain).0;
    defaults
        .retain(|name, _| ["name", "kind", "rebalance", "balance_by", "rebalance_tolerance"].contains(&name.as_str()));
    defaults.extend(spec.google().map(|google| ("memory".to_owned(), default_memory(google.vcpu).to_string().into())));
    defaults.extend(spec.msk().and_then(|msk| msk.arn.clone()).map(|arn| ("arn".to_owned(), arn.into())));
    Data::Object(defaults)
}

fn without(mut settings: Settings, defaults: Data) -> Settings {
    settings.0.retain(|name, value| defaults.get(name) != Some(value));
    settings
}

/// Laid out as `terraform fmt` would: attributes with their `=` aligned, then what spans lines, then blocks.
fn body(settings: Settings, references: &References, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let is_block = |(name, _): &(String, Data)| Settings::BLOCKS.contains(&name.as_str()) || name == "source_access";
    let (blocks, mut attributes): (Vec<_>, Vec<_>) = settings.0.into_iter().partition(is_block);
    attributes.sort_by_key(|(name, _)| LEADING.iter().position(|leading| leading == name).unwrap_or(LEADING.len()));
    let written = attributes.iter().map(|(name, value)| {
        let reference =
            references.iter().find(|(referring, _)| referring == name).map(|(_, reference)| reference.clone());
        (name, reference.unwrap_or_else(|| expression(value, &indent)))
    });
    let (long, short): (Vec<_>, Vec<_>) = written.partition(|(_, value)| value.contains('\n'));

    let mut paragraphs = vec![aligned(&short, &indent)];
    paragraphs.extend(long.iter().map(|(name, value)| format!("{indent}{name} = {value}\n")));
    for (name, value) in blocks {
        for block in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            paragraphs
                .push(format!("{indent}{name} {{\n{}{indent}}}\n", body(Settings::of(block), &Vec::new(), depth + 1)));
        }
    }
    joined(paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()), "\n")
}

fn aligned(pairs: &[(impl AsRef<str>, String)], indent: &str) -> String {
    let width = pairs.iter().map(|(name, _)| name.as_ref().chars().count()).max().unwrap_or(0);
    pairs.iter().map(|(name, value)| format!("{indent}{:width$} = {value}\n", name.as_ref())).collect()
}

fn expression(value: &Data, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let (inline, spread) = match value {
        Data::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| expression(item, &inner)).collect();
            (
                format!("[{}]", items.join(", ")),
                format!("[\n{}{indent}]", items.iter().map(|item| format!("{inner}{item},\n")).collect::<String>()),
            )
        }
        Data::Object(fields) => {
            let pairs: Vec<_> = fields.iter().map(|(key, value)| (string(key), expression(value, &inner))).collect();
            (
                format!("{{ {} }}", joined(pairs.iter().map(|(key, value)| format!("{key} = {value}")), ", ")),
                format!("{{\n{}{indent}}}", aligned(&pairs, &inner)),
            )
        }
        Data::String(text) => return string(text),
        other => return other.to_string(),
    };
    if inline.len() <= LONGEST_INLINE { inline } else { spread }
}

/// Quoted, with `${` and `%{` escaped.
fn string(text: &str) -> String {
    hcl::format::Format::format_string(&hcl::Expression::String(text.to_owned()), &mut Formatter::default())
        .unwrap_or_default()
}

//! One reader for each tool, and the choice among them, which goes by content alone.
//!
//! A reader's error continues a sentence that starts with the file's name, as in "is empty".

mod api_versions;
mod describe;
mod gcloud;
mod kafka_configs;
mod kafka_json;
mod lambda;
mod msk;
mod msk_topics;
mod stray_lines;
mod unmodelled;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::listings::Listings;
use crate::language;
use crate::model::{BrokerId, Data};
use crate::vocabulary::phrases::clipped;
use crate::vocabulary::{json, limits};

type Read = Result<(), String>;

const UNKNOWN: &str = "is not the output of a tool that import reads";
/// The fields in which the clouds' tools put what they describe.
const WRAPPERS: [&str; 7] =
    ["ClusterInfo", "ClusterInfoList", "NodeInfoList", "EventSourceMappings", "Topics", "clusters", "topics"];

/// Where the description of a resource stands in its file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Alone,
    InList,
}

pub fn read(text: &str, listings: &mut Listings) -> Read {
    if text.trim().is_empty() {
        return Err("is empty".into());
    }
    if kafka_json::is_plain_kcat(text) {
        return Err("is kcat's listing for people to read; add -J, as in `kcat -L -J`".into());
    }
    let has_lines_of_kafka = read_lines_of_kafka(text, listings)?;
    match start_of_json(text) {
        Some(start) if !has_lines_of_kafka && is_in_folded_yaml(text, start) => read_yaml(text, listings),
        Some(start) => read_json(text, start, listings),
        None if has_lines_of_kafka => Ok(()),
        None => read_yaml(text, listings),
    }
}

/// Reads what Kafka's tools print as text, and returns whether there was any. One file may hold the output of several.
fn read_lines_of_kafka(text: &str, listings: &mut Listings) -> Result<bool, String> {
    // A terminal adds colors, and a paste from a web page has no-break spaces.
    let text = &anstream::adapter::strip_str(text).to_string().replace('\u{a0}', " ");
    let has_topics = describe::is_in(text);
    let has_configs = kafka_configs::is_in(text);
    let has_brokers = api_versions::is_in(text);
    if has_topics || has_configs {
        stray_lines::check(text, has_brokers, listings)?;
    }
    if has_topics {
        describe::read(text, listings)?;
    }
    if has_configs {
        kafka_configs::read(text, listings)?;
    }
    if has_brokers {
        api_versions::read(text, listings)?;
    }
    Ok(has_topics || has_configs || has_brokers)
}

/// YAML folds a long string onto indented lines, and one of those may start with a brace, as in a filter's pattern.
fn is_in_folded_yaml(text: &str, start: usize) -> bool {
    text[..start].ends_with(' ') && has_yaml_key(&text[..start])
}

/// Whether a line starts with a field that the clouds' tools print for every resource.
fn has_yaml_key(text: &str) -> bool {
    let keys = ["capacityConfig:", "partitionCount:", "ClusterArn:", "TopicArn:", "BatchSize:"];
    text.lines().any(|line| keys.iter().any(|key| line.trim_start_matches([' ', '-']).starts_with(key)))
}

/// The offset at which JSON starts, after any lines of prose.
fn start_of_json(text: &str) -> Option<usize> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let trimmed = line.trim_start();
        if opens_json(trimmed) {
            return Some(offset + line.len() - trimmed.len());
        }
        offset += line.len();
    }
    None
}

fn opens_json(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('[') else { return line.starts_with('{') };
    // A log line starts with a bracket too, so what follows the bracket decides.
    let rest = rest.trim_start();
    rest.is_empty() || rest.starts_with(['{', ']'])
}

/// Reads documents from `start` until prose follows.
fn read_json(text: &str, start: usize, listings: &mut Listings) -> Read {
    let prose = text.to_ascii_lowercase();
    if prose[..start].contains("proposed partition reassignment") {
        return Err("holds a proposed assignment, and not the current one".into());
    } else if prose.contains("save this to use as the --reassignment-json-file") {
        listings.note(
            "holds the layout from before a reassignment",
            Some("once that has finished, import `kafka-topics.sh --describe`"),
        );
    }
    // Blank lines in place of the prose keep the line numbers.
    let padded = "\n".repeat(text[..start].matches('\n').count()) + &text[start..];
    let mut documents = serde_json::Deserializer::from_str(&padded).into_iter::<&RawValue>();
    while padded[documents.byte_offset()..].trim_start().starts_with(['{', '['])
        && let Some(document) = documents.next()
    {
        read_document(document.map_err(|error| json::fault(&padded, &error, "JSON file"))?, Position::Alone, listings)?;
    }
    Ok(())
}

/// What `gcloud` prints by default, and `aws` with `--output yaml`.
fn read_yaml(text: &str, listings: &mut Listings) -> Read {
    if text.len() as u64 > limits::CONFIG_BYTES {
        return Err(UNKNOWN.into());
    }
    let documents = match language::yaml_documents(text) {
        Ok(documents) if !documents.is_empty() => documents,
        Err(why) if has_yaml_key(text) => return Err(format!("is not valid YAML: {}", clipped(&why, 300))),
        Ok(_) | Err(_) => return Err(UNKNOWN.into()),
    };
    // gcloud prints a list as a series of documents, and marks the start of each.
    let position = if text.lines().any(|line| line == "---") { Position::InList } else { Position::Alone };
    for document in &documents {
        let document = serde_json::value::to_raw_value(document).map_err(|error| error.to_string())?;
        read_document(&document, position, listings)?;
    }
    Ok(())
}

fn read_document(document: &RawValue, position: Position, listings: &mut Listings) -> Read {
    if !document.get().starts_with('[') {
        return read_object(document, position, listings);
    }
    let items: Vec<&RawValue> = parse(document, "list")?;
    if items.is_empty() {
        listings.note("is an empty list", None);
    }
    for item in items {
        read_object(item, Position::InList, listings)?;
    }
    Ok(())
}

fn read_object(object: &RawValue, position: Position, listings: &mut Listings) -> Read {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(object.get()).map_err(|_| UNKNOWN)?;
    let has = |name: &str| fields.get(name).is_some_and(|value| !matches!(value.get(), "null" | "\"\""));
    let is_partial = ["NextToken", "NextMarker", "nextPageToken"].into_iter().any(has);
    if is_partial {
        listings.paged_files.push(listings.file.clone());
        listings.note(
            "is partial: it ends with a token for the next page",
            Some("import the other pages too, or list without a limit"),
        );
    }
    listings.lists_mappings |= has("EventSourceMappings") && !is_partial;
    if is_partial && has("NodeInfoList") {
        return Err("is only one page of the brokers; list them without a limit".into());
    }
    if has("brokers") && has("topics") {
        return kafka_json::kcat(parse(object, "kcat listing")?, listings);
    }
    // A mapping has `Topics` too.
    if has("UUID") {
        return read_item(object, position, listings);
    }
    for wrapper in WRAPPERS {
        if has(wrapper)
            && let Some(inner) = fields.get(wrapper)
        {
            return read_items(inner, listings);
        }
    }
    if has("partitions") {
        kafka_json::reassignment(parse(object, "reassignment")?, listings)
    } else if has("Partitions") {
        msk_topics::partitions(parse(object, "list of partitions")?, is_partial, listings)
    } else if has("brokers") {
        kafka_json::log_dirs(parse(object, "listing of log directories")?, listings)
    } else if has("terraform_version") {
        Err("is Terraform's; its plans are read by `brokerplan plan --terraform`".into())
    } else {
        read_item(object, position, listings)
    }
}

/// A list of resources, or a single one.
fn read_items(value: &RawValue, listings: &mut Listings) -> Read {
    if !value.get().starts_with('[') {
        return read_item(value, Position::Alone, listings);
    }
    for item in parse::<Vec<&RawValue>>(value, "list")? {
        read_item(item, Position::InList, listings)?;
    }
    Ok(())
}

/// One resource, as a cloud's tool describes it.
fn read_item(item: &RawValue, position: Position, listings: &mut Listings) -> Read {
    if json::values(item.get()) > limits::DESCRIPTION_VALUES {
        return Err("holds too many values to describe one resource".into());
    }
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(item.get()).map_err(|_| UNKNOWN)?;
    let has = |name: &str| fields.contains_key(name);
    if has("capacityConfig") {
        gcloud::cluster(parse(item, "description of a cluster")?, parse(item, "description of a cluster")?, listings)?;
        mark_last_cluster(position, listings);
        Ok(())
    } else if has("partitionCount") {
        gcloud::topic(parse(item, "description of a topic")?, position, listings)
    } else if has("TopicArn") {
        msk_topics::topic(parse(item, "description of a topic")?, position, listings)
    } else if has("ClusterArn") {
        msk::cluster(parse(item, "description of a cluster")?, item, listings)?;
        mark_last_cluster(position, listings);
        Ok(())
    } else if has("NodeType") || has("BrokerNodeInfo") {
        msk::node(parse(item, "list of nodes")?, listings)
    } else if has("UUID") {
        lambda::mapping(parse(item, "event source mapping")?, parse(item, "event source mapping")?, position, listings)
    } else {
        Err(UNKNOWN.into())
    }
}

fn mark_last_cluster(position: Position, listings: &mut Listings) {
    if position == Position::InList
        && let Some(cluster) = listings.clusters.last()
    {
        listings.clusters_in_lists.push(cluster.spec.locator());
    }
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, what: &str) -> Result<T, String> {
    serde_json::from_str(raw.get()).map_err(|error| {
        // The error's line and column count from the start of `raw` and not of the file, so they are dropped.
        let error = error.to_string();
        let why = match error.rsplit_once(" at line ") {
            Some((why, _position)) => why,
            None => &error,
        };
        format!("is not a valid {what}: {}", clipped(why, 300))
    })
}

/// Google writes a whole number as a string, and AWS sometimes as `4.0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Data")]
struct Whole(u64);

impl TryFrom<Data> for Whole {
    type Error = String;

    fn try_from(data: Data) -> Result<Self, String> {
        let text = data.as_str().map_or_else(|| data.to_string(), str::to_owned);
        text.strip_suffix(".0").unwrap_or(&text).parse().map(Self).map_err(|_| format!("{data} is not a whole number"))
    }
}

impl Whole {
    fn count(self) -> Result<u32, String> {
        i32::try_from(self.0).map(i32::unsigned_abs).map_err(|_| format!("has {}, which is too large a count", self.0))
    }

    fn broker(self) -> Result<BrokerId, String> {
        BrokerId::new(self.0).ok_or_else(|| format!("has {}, which is not a broker id", self.0))
    }
}

//! One reader for each tool, and the choice among them, which goes by content alone.
//!
//! A reader's error continues a sentence that starts with the file's name, as in "is empty".

mod api_versions;
mod describe;
mod gcloud;
mod kafka_configs;
mod kafka_json;
mod kafka_text;
mod lambda;
mod msk;
mod msk_topics;
mod unmodelled;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::listings::Listings;
use crate::language;
use crate::model::{BrokerId, Data};
use crate::vocabulary::phrases::{clipped, quoted};
use crate::vocabulary::units::Bytes;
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
    let has_lines_of_kafka = kafka_text::is_in(text);
    let has_json = start_of_json(text).is_some_and(|start| has_lines_of_kafka || !is_in_folded_yaml(text, start));
    if !has_json && !has_lines_of_kafka {
        return read_yaml(text, listings);
    }
    let lines = read_json(text, listings)?;
    kafka_text::read(&lines, listings)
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
    let mut unread = text.trim_start();
    while !opens_json(unread) {
        unread = unread.split_once('\n')?.1.trim_start();
    }
    Some(text.len() - unread.len())
}

fn opens_json(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('[') else { return text.starts_with('{') };
    // A log line starts with a bracket too, so what follows the bracket decides.
    let rest = rest.trim_start_matches([' ', '\t']);
    rest.is_empty() || rest.starts_with(['{', ']', '\n'])
}

/// Reads each document, and gives the text around them, with every line where it was.
fn read_json(text: &str, listings: &mut Listings) -> Result<String, String> {
    let line_breaks = |text: &str| "\n".repeat(text.matches('\n').count());
    let mut around = String::new();
    let mut unread = text;
    let mut has_read_one = false;
    while let Some(start) = start_of_json(unread) {
        let (before, json) = unread.split_at(start);
        around += before;
        let document = first_document(json).map_err(|error| {
            // With blank lines for what comes before it, the error has the line of the file.
            let padded = line_breaks(&around) + json;
            json::fault(json, &first_document(&padded).err().unwrap_or(error), "JSON file")
        })?;
        if !before.to_ascii_lowercase().contains("proposed partition reassignment") {
            read_document(document, Position::Alone, listings)?;
        } else if !has_read_one {
            return Err("holds a proposed assignment, and not the current one".into());
        }
        has_read_one = true;
        around += &line_breaks(document.get());
        unread = &json[document.get().len()..];
    }
    around += unread;
    if around.to_ascii_lowercase().contains("save this to use as the --reassignment-json-file") {
        listings.note(
            "holds the layout from before a reassignment",
            Some("once that has finished, import `kafka-topics.sh --describe`"),
        );
    }
    Ok(around)
}

fn first_document(json: &str) -> serde_json::Result<&RawValue> {
    Deserialize::deserialize(&mut serde_json::Deserializer::from_str(json))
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
        gcloud::cluster(item, listings)?;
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
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(raw.get())).map_err(|error| {
        // The error's line and column count from the start of `raw` and not of the file, so they are dropped.
        let error = error.to_string();
        let why = match error.rsplit_once(" at line ") {
            Some((why, _position)) => why,
            None => &error,
        };
        format!("is not a valid {what}: {}", clipped(why, 300))
    })
}

/// The meaning of `word`, which is the value of `field`. A word that is newer than this code is never taken for another.
fn known<T>(field: &str, word: &str, meaning: impl Fn(&str) -> Option<T>) -> Result<T, String> {
    meaning(word).ok_or_else(|| format!("has an unknown {field}, {}", quoted(word)))
}

/// Like [`known`], for a field that may be left out or empty.
fn known_if_given<T>(
    field: &str,
    word: Option<&str>,
    meaning: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    word.filter(|word| !word.is_empty()).map(|word| known(field, word, meaning)).transpose()
}

/// Whether `word` is among `yes`, or among `no`.
fn flag(field: &str, word: Option<&str>, yes: &[&str], no: &[&str]) -> Result<Option<bool>, String> {
    known_if_given(field, word, |word| (yes.contains(&word) || no.contains(&word)).then(|| yes.contains(&word)))
}

/// Google writes a whole number as a string, and AWS sometimes as `4.0`.
#[derive(Clone, Copy, Default, Deserialize)]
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

    fn gib(self) -> Result<Bytes, String> {
        self.count().map(Bytes::gib)
    }

    fn broker(self) -> Result<BrokerId, String> {
        BrokerId::new(self.0).ok_or_else(|| format!("has {}, which is not a broker id", self.0))
    }
}

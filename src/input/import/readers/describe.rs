//! `kafka-topics.sh --describe`, of any version. It is read by field name, since a paste turns its tabs into spaces.

use std::collections::BTreeMap;

use super::Read;
use crate::input::import::listings::{Configs, Extent, ListedTopic, Listings, Tool};
use crate::knowledge::capacity::services::config_values::is_printable;
use crate::model::{BrokerId, Replicas};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::quoted;

/// What Kafka prints for a topic that has no id.
const NO_ID: &str = "AAAAAAAAAAAAAAAAAAAAAA";

/// A longer name comes before one that it ends with.
const FIELDS: [&str; 15] = [
    "Topic",
    "TopicId",
    "PartitionCount",
    "ReplicationFactor",
    "Configs",
    "MarkedForDeletion",
    "Partition",
    "Leader",
    "Adding Replicas",
    "Removing Replicas",
    "Replicas",
    "Isr",
    "Elr",
    "LastKnownElr",
    "Observers",
];

/// The field that `text` starts with, and what follows its colon.
fn field_at(text: &str) -> Option<(&'static str, &str)> {
    let bytes = text.as_bytes();
    let is_there =
        |name: &&str| bytes.get(name.len()) == Some(&b':') && bytes[..name.len()].eq_ignore_ascii_case(name.as_bytes());
    let name = FIELDS.into_iter().find(is_there)?;
    Some((name, &text[name.len() + 1..]))
}

/// Splits `text` at the next field into the value before it and the rest of the line.
fn split_at_next_field(text: &str) -> (&str, &str) {
    for (offset, space) in text.match_indices(char::is_whitespace) {
        let rest = &text[offset + space.len()..];
        if field_at(rest).is_some() {
            return (&text[..offset], rest);
        }
    }
    (text, "")
}

pub fn is_described(line: &str) -> bool {
    field_at(line.trim_start()).is_some_and(|(name, _)| name == "Topic")
}

/// A line of YAML may start with `topic:` too, so it takes a second field.
pub fn is_in(text: &str) -> bool {
    text.lines().filter(|line| is_described(line)).map(Line::new).any(|line| line.0.len() > 1)
}

struct Line<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let mut fields = Vec::new();
        let mut unread = line.trim_start();
        while let Some((name, after_colon)) = field_at(unread) {
            let (value, rest) = split_at_next_field(after_colon);
            fields.push((name, value.trim()));
            unread = rest;
        }
        Self(fields)
    }

    fn get(&self, field: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| *name == field).map(|(_, value)| *value)
    }

    /// A field's value, up to any field that this reader doesn't know.
    fn value(&self, field: &str) -> &'a str {
        let text = self.get(field).unwrap_or_default();
        let text = text.split_once('\t').map_or(text, |(value, _)| value);
        match text.split_once(':') {
            Some((with_next_name, _)) => with_next_name.trim_end_matches(char::is_alphabetic).trim_end(),
            None => text.trim_end(),
        }
    }

    fn number(&self, field: &str) -> Result<u32, String> {
        self.value(field).parse().map_err(|_| format!("has no number for {field}"))
    }

    /// A pager may have chopped the line before its configs, or within their name.
    fn check_header_ends_well(&self) -> Read {
        let ends_with_factor = self.get("ReplicationFactor").is_some_and(|factor| factor.parse::<u32>().is_ok());
        if self.get("Configs").is_none() && !ends_with_factor {
            return Err("is cut short: there are no Configs".into());
        }
        Ok(())
    }

    fn brokers(&self, field: &str) -> Result<Replicas, String> {
        let broker = |id: &str| {
            id.parse()
                .ok()
                .and_then(BrokerId::new)
                .ok_or_else(|| format!("has {} in {field}, which is not a broker id", quoted(id)))
        };
        self.value(field).split_terminator(',').map(str::trim).map(broker).collect()
    }
}

pub fn read(text: &str, listings: &mut Listings) -> Read {
    let mut topics = BTreeMap::<&str, ListedTopic>::new();
    let mut deleted = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if !is_described(line) {
            continue;
        }
        let line = Line::new(line);
        let topic = topics.entry(line.value("Topic")).or_insert_with_key(|name| ListedTopic::new(Tool::Describe, name));
        read_line(&line, topic).map_err(|why| format!("{why}, on line {number}"))?;
        let is_header = line.get("Partition").is_none();
        if is_header && line.value("MarkedForDeletion").eq_ignore_ascii_case("true") {
            deleted.push(topic.name.clone());
        }
    }
    listings.add_layout_listing(topics.keys().map(|&name| name.to_owned()).collect(), Extent::Unstated);
    for name in &deleted {
        topics.remove(name.as_str());
    }
    listings.note_skipped("topic", "marked for deletion", &deleted);
    for topic in topics.into_values() {
        if topic.partitions.is_none() {
            return Err(format!(
                "is cut short or filtered: it has no line with the PartitionCount of {}",
                quoted(&topic.name)
            ));
        }
        topic.check_complete()?;
        listings.topics.push(topic);
    }
    Ok(())
}

fn read_line(line: &Line, topic: &mut ListedTopic) -> Read {
    if line.get("PartitionCount").is_some() {
        topic.partitions = Some(line.number("PartitionCount")?);
        line.check_header_ends_well()?;
        topic.configs = line.get("Configs").map(configs).transpose()?;
        topic.id = match line.value("TopicId") {
            "" | NO_ID => None,
            id => Some(id.to_owned()),
        };
        return Ok(());
    }
    // Every version prints Isr after Replicas, so a line without it may have lost some replicas too.
    if line.get("Isr").is_none() {
        return Err("is cut short: there is no Isr".into());
    }
    // During a move, Replicas lists both the old brokers and the new.
    let mut replicas = line.brokers("Replicas")?;
    let leaving = line.brokers("Removing Replicas")?;
    let arriving = line.brokers("Adding Replicas")?;
    let in_sync = line.brokers("Isr")?;
    let has_leader = !matches!(line.value("Leader"), "none" | "-1");
    // Confluent's observers are normally outside the ISR.
    let observers = line.brokers("Observers")?;
    let is_in_sync =
        replicas.iter().all(|broker| [&in_sync, &arriving, &observers].iter().any(|it| it.contains(broker)));
    topic.health.count_partition(has_leader, is_in_sync);
    if !arriving.is_empty() || !leaving.is_empty() {
        topic.health.moving_partitions += 1;
    }
    replicas.retain(|broker| !leaving.contains(broker));
    topic.add_partition(line.number("Partition")?, replicas)
}

pub fn is_config_name(text: &str) -> bool {
    text.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
}

/// A value may hold commas, so a part that doesn't start with `NAME=` belongs to the one before it.
pub fn configs(list: &str) -> Result<Configs, String> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in list.split(',').filter(|_| !list.is_empty()) {
        match (part.split_once('=').filter(|(key, _)| is_config_name(key.trim())), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.trim().to_owned(), value.to_owned())),
            (None, Some((_, value))) => value.extend([",", part]),
            (None, None) => return Err(format!("has the config {}, which is not NAME=VALUE", quoted(part))),
        }
    }
    if let Some((key, value)) = pairs.last().filter(|(key, value)| !is_printable(key, value)) {
        return Err(format!("is cut short or broken into: Kafka never prints {} for {key}", quoted(value)));
    }
    Ok(pairs.into_iter().into_map())
}

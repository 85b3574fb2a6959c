//! `kafka-topics.sh --describe`, of any version. It is read by field name, since a paste turns its tabs into spaces.

use std::collections::BTreeMap;

use super::Read;
use crate::import::seen::{Seen, SeenTopic, Witness};
use crate::model::{BrokerId, Replicas};
use crate::words::quoted;

/// A longer name comes before one that it ends with.
const FIELDS: [&str; 14] = [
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
];

/// The field that `text` starts with, and what follows its colon.
fn field_at(text: &str) -> Option<(&'static str, &str)> {
    FIELDS.into_iter().find_map(|name| {
        Some((
            name,
            text.get(name.len()..)?.strip_prefix(':').filter(|_| text[..name.len()].eq_ignore_ascii_case(name))?,
        ))
    })
}

fn is_described(line: &str) -> bool {
    field_at(line.trim_start()).is_some_and(|(name, _)| name == "Topic")
}

pub fn is_in(text: &str) -> bool {
    text.lines().any(is_described)
}

struct Line<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let (mut fields, mut next) = (Vec::new(), field_at(line.trim_start()));
        while let Some((name, rest)) = next {
            let mut gaps = rest.char_indices().filter(|(_, character)| character.is_whitespace());
            let following = gaps.find_map(|(at, gap)| Some((at, field_at(&rest[at + gap.len_utf8()..])?)));
            fields.push((name, rest[..following.map_or(rest.len(), |(at, _)| at)].trim()));
            next = following.map(|(_, field)| field);
        }
        Self(fields)
    }

    fn get(&self, field: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| *name == field).map(|(_, value)| *value)
    }

    /// Without whatever unknown field may follow it.
    fn word(&self, field: &str) -> &'a str {
        self.get(field)
            .and_then(|value| value.split_whitespace().next())
            .filter(|word| !word.ends_with(':'))
            .unwrap_or_default()
    }

    fn number(&self, field: &str) -> Result<u32, String> {
        self.word(field).parse().map_err(|_| format!("has no number for {field}"))
    }

    fn brokers(&self, field: &str) -> Result<Replicas, String> {
        let broker = |id: &str| {
            id.parse()
                .ok()
                .and_then(BrokerId::new)
                .ok_or_else(|| format!("has {} in {field}, which is not a broker id", quoted(id)))
        };
        self.word(field).split_terminator(',').map(broker).collect()
    }
}

pub fn read(text: &str, seen: &mut Seen) -> Read {
    let (mut topics, mut deleted) = (BTreeMap::<&str, SeenTopic>::new(), Vec::new());
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| is_described(line)) {
        let line = Line::new(line);
        let topic = topics.entry(line.word("Topic")).or_insert_with_key(|name| SeenTopic::new(Witness::Describe, name));
        read_line(&line, topic).map_err(|why| format!("{why}, on line {number}"))?;
        deleted.extend(
            (line.word("MarkedForDeletion").eq_ignore_ascii_case("true") && line.get("Partition").is_none())
                .then(|| topic.name.clone()),
        );
    }
    deleted.iter().for_each(|name| drop(topics.remove(name.as_str())));
    seen.pass_over("topic", "marked for deletion", &deleted);
    for topic in topics.into_values() {
        if topic.partitions.is_none() {
            return Err(format!(
                "is cut short or filtered: it has no line with the PartitionCount of {}",
                quoted(&topic.name)
            ));
        }
        topic.check_whole()?;
        seen.topics.push(topic);
    }
    Ok(())
}

fn read_line(line: &Line, topic: &mut SeenTopic) -> Read {
    if line.get("PartitionCount").is_some() {
        (topic.partitions, topic.configs) = (Some(line.number("PartitionCount")?), line.get("Configs").map(configs));
        return Ok(());
    }
    // Every version prints it after the replicas, so without it they may be only the first few.
    if line.get("Isr").is_none() {
        return Err("is cut short: there is no Isr".into());
    }
    // During a move, the replicas are those of both ends.
    let (mut replicas, leaving) = (line.brokers("Replicas")?, line.brokers("Removing Replicas")?);
    replicas.retain(|broker| !leaving.contains(broker));
    topic.add_partition(line.number("Partition")?, replicas)
}

/// A value may hold commas, so a part without `=` belongs to the one before it.
fn configs(list: &str) -> BTreeMap<String, String> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in list.split(',') {
        match (part.split_once('='), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.trim().to_owned(), value.to_owned())),
            (None, Some((_, value))) => value.extend([",", part]),
            (None, None) => {}
        }
    }
    pairs.into_iter().collect()
}

//! `kafka-configs.sh --describe --entity-type topics`, with or without `--all`.

use super::{Read, describe, known};
use crate::input::import::listings::{BrokerDefault, Configs, ListedTopic, Listings, Tool};
use crate::model::{is_same_config_value, kafkas_default};
use crate::vocabulary::phrases::quoted;

const FAILURE: &str = "Error while executing";
const SENSITIVE: &str = "sensitive=";
const AFTER_SOURCE: &str = "_CONFIG:";

/// The line that opens an entity's configs.
struct Heading<'a> {
    /// As in `topic orders are:`.
    entity: &'a str,
    /// With `--all`, it lists the configs that the entity doesn't set too.
    lists_all: bool,
}

impl<'a> Heading<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let openings = ["Dynamic configs for ", "All configs for ", "Default configs for ", "Configs for "];
        let entity = openings.into_iter().find_map(|opening| line.strip_prefix(opening))?;
        Some(Self { entity, lists_all: line.starts_with("All") })
    }

    fn topic(&self) -> Result<ListedTopic, String> {
        let Some(rest) = self.entity.strip_prefix("topic ") else {
            return Err("has other configs than those of topics; describe with `--entity-type topics`".into());
        };
        let (name, rest) = rest
            .split_once(" are")
            .filter(|(name, rest)| !rest.is_empty() || name.starts_with('\''))
            .ok_or("is cut short: a heading doesn't end")?;
        // With `--zookeeper`, the name is quoted and the configs follow on the same line.
        let configs = describe::configs(rest.trim_start_matches(':').trim())?;
        Ok(ListedTopic { configs: Some(configs), ..ListedTopic::new(Tool::KafkaConfigs, name.trim_matches('\'')) })
    }
}

/// `KEY=VALUE sensitive=false synonyms={SOURCE_CONFIG:NAME=VALUE, …}`.
struct Entry<'a> {
    key: &'a str,
    value: &'a str,
    is_sensitive: bool,
    /// Each place that gives it a value, starting with the one in force.
    synonyms: Vec<Synonym<'a>>,
}

struct Synonym<'a> {
    source: Source,
    name: &'a str,
    value: &'a str,
}

#[derive(PartialEq)]
enum Source {
    Topic,
    Broker,
    BuiltIn,
}

impl Source {
    fn named(name: &str) -> Option<Self> {
        match name {
            "DYNAMIC_TOPIC" => Some(Self::Topic),
            "DYNAMIC_BROKER" | "DYNAMIC_DEFAULT_BROKER" | "STATIC_BROKER" => Some(Self::Broker),
            "DEFAULT" => Some(Self::BuiltIn),
            _ => None,
        }
    }
}

impl<'a> Entry<'a> {
    /// `None` for a line of something else, such as a log.
    fn of(line: &'a str) -> Result<Option<Self>, String> {
        let Some((key, rest)) = line.split_once('=').filter(|(key, _)| describe::is_config_name(key)) else {
            return if line.contains(SENSITIVE) { Err("has a config without a name".into()) } else { Ok(None) };
        };
        let cut_short = || format!("is cut short: {} has no synonyms", quoted(key));
        let (value, rest) = rest.split_once(SENSITIVE).ok_or_else(cut_short)?;
        let (sensitive, rest) = rest.split_once("synonyms={").ok_or_else(cut_short)?;
        let is_sensitive = known("value of `sensitive`", sensitive.trim(), |word| word.parse().ok())?;
        let synonyms = synonyms(rest.strip_suffix('}').ok_or_else(cut_short)?)?;
        Ok(Some(Self { key, value: value.trim(), is_sensitive, synonyms }))
    }

    fn is_own(&self, heading_lists_all: bool) -> bool {
        match self.synonyms.first() {
            Some(in_force) => in_force.source == Source::Topic,
            None => !heading_lists_all,
        }
    }

    /// `None` if the entry doesn't tell.
    fn broker_default(&self, is_own: bool) -> Option<BrokerDefault> {
        let Some(synonym) = self.synonyms.iter().find(|synonym| synonym.source != Source::Topic) else {
            // A default such as `log.retention.hours` is in force without being listed as a synonym.
            return match kafkas_default(self.key)? {
                _ if is_own => None,
                built_in if is_same_config_value(built_in, self.value) => Some(BrokerDefault::BuiltIn),
                _ => Some(BrokerDefault::Set(self.value.to_owned())),
            };
        };
        let has_other_unit = synonym.name.ends_with(".hours") || synonym.name.ends_with(".minutes");
        if synonym.source == Source::BuiltIn {
            Some(BrokerDefault::BuiltIn)
        } else if !is_own {
            Some(BrokerDefault::Set(self.value.to_owned()))
        } else if has_other_unit {
            None
        } else {
            Some(BrokerDefault::Set(synonym.value.to_owned()))
        }
    }
}

/// A value may hold commas, so each ends only where the next source starts.
fn synonyms(list: &str) -> Result<Vec<Synonym<'_>>, String> {
    let mut synonyms = Vec::new();
    let mut unread = list.trim();
    while !unread.is_empty() {
        let unreadable = || format!("has {}, which is not SOURCE_CONFIG:NAME=VALUE", quoted(unread));
        let (source, rest) = unread.split_once(AFTER_SOURCE).ok_or_else(unreadable)?;
        let next_source = rest.find(AFTER_SOURCE).and_then(|end| rest[..end].rfind(','));
        let (setting, rest) = rest.split_at(next_source.unwrap_or(rest.len()));
        let (name, value) = setting.split_once('=').ok_or_else(unreadable)?;
        let source = known("source of a config", source, Source::named)?;
        synonyms.push(Synonym { source, name, value });
        unread = rest.trim_start_matches([',', ' ']);
    }
    Ok(synonyms)
}

pub fn is_in(text: &str) -> bool {
    text.lines().any(|line| Heading::of(line.trim()).is_some())
}

pub fn is_its_line(line: &str) -> bool {
    Heading::of(line).is_some() || line.contains(SENSITIVE) || line.starts_with(FAILURE)
}

pub fn read(text: &str, listings: &mut Listings) -> Read {
    let mut topics = Vec::new();
    let mut hidden = Vec::new();
    let mut lists_all = false;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let on_line = |why: String| format!("{why}, on line {number}");
        if let Some(heading) = Heading::of(line) {
            topics.push(heading.topic().map_err(on_line)?);
            lists_all = heading.lists_all;
        } else if line.starts_with(FAILURE) {
            return Err(on_line("is cut short: the tool failed".into()));
        } else if let Some(topic) = topics.last_mut() {
            match Entry::of(line).map_err(on_line)? {
                Some(entry) if entry.is_sensitive => hidden.push(format!("{} of {}", entry.key, topic.name)),
                Some(entry) => add(topic, &entry, lists_all),
                None => {}
            }
        } else if line.contains(SENSITIVE) {
            return Err(on_line("is cut short: a config comes before any topic".into()));
        }
    }
    listings.note_skipped("config", "that Kafka marks as sensitive", &hidden);
    listings.topics.extend(topics);
    Ok(())
}

fn add(topic: &mut ListedTopic, entry: &Entry, lists_all: bool) {
    let is_own = entry.is_own(lists_all);
    if is_own {
        topic.configs.get_or_insert_with(Configs::new).insert(entry.key.to_owned(), entry.value.to_owned());
    }
    if let Some(default) = entry.broker_default(is_own) {
        topic.broker_defaults.insert(entry.key.to_owned(), default);
    }
}

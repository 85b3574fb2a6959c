//! The function and the queue of a mapping, where the plan has them too.
//!
//! A name or an ARN that is known finds them by value, however it was written. Only one that is unknown is followed
//! through references. Those may lead to several resources, and then a value counts if they all have the same.

use super::instance::{Instance, Side, Type};
use super::reader::Reader;
use super::value::Value;
use crate::model::{Action, Arn, Function, NewQueue, Text, may_agree};

const UNPUBLISHED: &str = "$LATEST";

/// A mapping's function, and the resources that may be it.
pub struct Invoked<'a> {
    pub function: Function,
    pub candidates: Vec<&'a Instance>,
    /// The mapping invokes the version that the plan describes. An older one keeps the timeout that it was published with.
    pub is_current_version: bool,
}

pub fn function<'a>(reader: &mut Reader<'_, 'a>) -> Invoked<'a> {
    let function = Function(reader.required_text("function"));
    if function.0 != Text::UNKNOWN {
        return known_function(reader, function);
    }
    let path = reader.path("function");
    let found = reader.follow(path);
    let invoked = match reader.referent(path, Type::Alias) {
        Some(alias) => new_alias(&alias),
        None if found.mentions.iter().any(|it| it.resource_type == Type::Alias.to_string()) => unknown(Vec::new()),
        // With a version it is another function, whose name isn't known yet.
        None if found.mentions.iter().any(|it| it.attribute.contains("qualified") || it.attribute == "version") => {
            unknown(reader.among(&found, Type::Function))
        }
        None => new_function(reader, reader.among(&found, Type::Function)),
    };
    if !invoked.candidates.is_empty() {
        reader.note_followed("function");
    }
    invoked
}

fn unknown(candidates: Vec<&Instance>) -> Invoked<'_> {
    Invoked { function: Function(Text::UNKNOWN), candidates, is_current_version: true }
}

/// The ARN of a new function is unknown, but its name is not.
fn new_function<'a>(reader: &Reader, candidates: Vec<&'a Instance>) -> Invoked<'a> {
    let name = agreed(reader, &candidates, "function_name").map_or(Text::UNKNOWN, |name| name.required_text(""));
    Invoked { function: Function(name), ..unknown(candidates) }
}

fn new_alias<'a>(alias: &Reader<'_, 'a>) -> Invoked<'a> {
    let target = match alias.values.known("function_name") {
        Some(name) => known_function(alias, Function(name.into())),
        None => new_function(alias, alias.referents("function_name", Type::Function)),
    };
    let name = target.function.known_name().zip(alias.values.known("name"));
    Invoked {
        function: Function(name.map_or(Text::UNKNOWN, |(function, alias)| format!("{function}:{alias}").into())),
        is_current_version: is_current(alias, &target.candidates, alias.values.at("function_version")),
        candidates: target.candidates,
    }
}

fn known_function<'a>(reader: &Reader<'_, 'a>, function: Function) -> Invoked<'a> {
    let Some(qualified) = function.known_name() else { return Invoked { function, ..unknown(Vec::new()) } };
    let (name, qualifier) = qualified.split_once(':').unwrap_or((qualified, UNPUBLISHED));
    let candidates = named(reader, Type::Function, name, function.arn());
    let is_of_function = |alias: &&Value| {
        let target = Function(alias.required_text("function_name"));
        target.known_name() == Some(name)
    };
    let aliases = reader.references.named(reader.side, Type::Alias, qualifier);
    let is_current_version = match aliases.iter().filter_map(|alias| alias.values(reader.side)).find(is_of_function) {
        Some(alias) => is_current(reader, &candidates, alias.at("function_version")),
        None => is_current(reader, &candidates, &Value::String(qualifier.to_owned())),
    };
    Invoked { function, candidates, is_current_version }
}

fn is_current(reader: &Reader, functions: &[&Instance], version: &Value) -> bool {
    version.known("") == Some(UNPUBLISHED) || agreed(reader, functions, "version") == Some(version)
}

/// The resources that may be the mapping's queue.
pub fn queues<'a>(reader: &mut Reader<'_, 'a>) -> Vec<&'a Instance> {
    let path = reader.path("queue");
    if let Some(arn) = reader.values.known(path).and_then(Arn::parse) {
        let queues = named(reader, Type::Queue, arn.resource, Some(arn));
        let is_deleted = |queue: &&&Instance| matches!(queue.action, Some(Action::Destroy | Action::Replace));
        if reader.side == Side::Before {
            reader.origin.provider.deleted_queue = queues.iter().find(is_deleted).map(|queue| queue.address.clone());
        }
        return queues;
    }
    if !reader.values.is_unknown(path) {
        return Vec::new();
    }
    let mut queues = reader.referents(path, Type::Queue);
    queues.retain(|queue| queue.values(reader.side).is_some_and(|values| values.is_unknown("arn")));
    if let Some(is_fifo) = agreed(reader, &queues, "fifo_queue").and_then(|flag| flag.flag("")) {
        let address = if let [only] = queues[..] { Some(only.address.clone()) } else { None };
        reader.origin.provider.new_queue = Some(NewQueue { address, is_fifo });
    }
    if agreed(reader, &queues, reader.path("visibility_timeout")).is_some() {
        reader.note_followed("queue");
    }
    queues
}

/// The functions or queues called `name` that are in the right account and region, as far as that can be told.
fn named<'a>(reader: &Reader<'_, 'a>, kind: Type, name: &str, arn: Option<Arn>) -> Vec<&'a Instance> {
    let region = arn.map(|arn| arn.region).or(reader.values.known("region"));
    let is_same_place = |other: &Reader| match arn.zip(other.values.known("arn").and_then(Arn::parse)) {
        Some((wanted, actual)) => (wanted.account, wanted.region) == (actual.account, actual.region),
        None => {
            let providers = reader.block().zip(other.block());
            providers.is_none_or(|(own, other)| own.provider_config_key == other.provider_config_key)
                && may_agree(region, other.values.known("region"))
        }
    };
    let mut candidates = reader.references.named(reader.side, kind, name);
    candidates.retain(|&candidate| reader.of(candidate).is_some_and(|other| is_same_place(&other)));
    // A data source was read before the change, so it may be behind the resource.
    if candidates.iter().any(|candidate| candidate.is_managed) {
        candidates.retain(|candidate| candidate.is_managed);
    }
    candidates
}

/// The value at `path`, if all the candidates have the same one.
pub fn agreed<'a>(reader: &Reader, candidates: &[&'a Instance], path: &str) -> Option<&'a Value> {
    let mut values = candidates.iter().filter_map(|candidate| Some(candidate.values(reader.side)?.at(path)));
    let first = values.next().filter(|value| !value.is_unset())?;
    values.all(|value| value == first).then_some(first)
}

/// A number that is written on the function or the queue. `None` for −1, which means that it is unset.
pub fn number<'a>(reader: &mut Reader<'_, 'a>, setting: &'static str, candidates: &[&'a Instance]) -> Option<u32> {
    if let [only] = candidates {
        reader.locate_on(setting, only);
    }
    let value = agreed(reader, candidates, reader.path(setting))?;
    if let Some(reason) = value.why_withheld("") {
        reader.origin.withheld.push((setting, reason));
    }
    reader.integer_in(setting, value)?.try_into().ok()
}

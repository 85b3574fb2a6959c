//! What another dialect calls one of our attributes, and the unit that it writes the value in.

use serde_json::Value as Json;

use crate::vocabulary::units::{Bytes, Duration, Rate};

/// The response type by which Lambda and its tools spell `report_batch_item_failures`.
pub const ITEM_FAILURES: &str = "ReportBatchItemFailures";

/// A value for an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Size(Bytes),
    Rate(Rate),
    Time(Duration),
    /// One without a unit.
    Plain(Json),
}

impl Value {
    /// As our HCL has it. Disks and memory stay in GiB, and rates in MB/s, which is how the services count them.
    pub fn ours(&self) -> Json {
        match self {
            Self::Size(size) => format!("{}GiB", size.whole_gib()).into(),
            Self::Rate(rate) => format!("{}MB/s", rate.in_mb()).into(),
            Self::Time(time) => time.to_string().into(),
            Self::Plain(value) => value.clone(),
        }
    }
}

pub struct Term {
    /// As in a plan's JSON, such as `provisioned.max_pollers`.
    pub ours: &'static str,
    /// Through nested blocks. There are several where the dialect has several places for it, the usual one first.
    pub paths: &'static [&'static str],
    unit: Unit,
    /// The type of the resource that has the argument, if that is another one.
    pub written_on: Option<&'static str>,
    /// What must be written beside it, for it to take effect.
    pub together_with: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    SameAsOurs,
    Gib,
    Bytes,
    MbPerSecond,
    Seconds,
    /// Our words, each with the dialect's. It can't say any other.
    Words(&'static [(&'static str, &'static str)]),
    ListOfOne,
    /// Our flag is true if the dialect's list has this word.
    Listed(&'static str),
}

pub(super) const fn term(ours: &'static str, paths: &'static [&'static str]) -> Term {
    Term { ours, paths, unit: Unit::SameAsOurs, written_on: None, together_with: None }
}

impl Term {
    pub(super) const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub(super) const fn written_on(self, resource: &'static str) -> Self {
        Self { written_on: Some(resource), ..self }
    }

    pub(super) const fn together_with(self, assignment: &'static str) -> Self {
        Self { together_with: Some(assignment), ..self }
    }

    /// Our name without its block, which is how rules name it.
    pub fn setting(&self) -> &'static str {
        last_name(self.ours)
    }

    /// `name` is ours, with or without its block.
    pub fn is_for(&self, name: &str) -> bool {
        self.ours == name || self.setting() == name
    }

    pub fn usual_path(&self) -> &'static str {
        self.paths.first().copied().unwrap_or(self.ours)
    }

    /// The dialect's name for it, in a sentence.
    pub fn name(&self) -> &'static str {
        short_name(self.usual_path())
    }

    /// The dialect has words of its own for the values.
    pub fn has_own_words(&self) -> bool {
        matches!(self.unit, Unit::Words(_))
    }

    /// `None` if the dialect has no word for the value.
    pub fn write(&self, value: &Value) -> Option<Json> {
        let written = match (self.unit, value) {
            (_, Value::Plain(Json::Null)) => Json::Null,
            (Unit::Gib, Value::Size(size)) => size.whole_gib().into(),
            (Unit::Bytes, Value::Size(size)) => size.get().into(),
            (Unit::MbPerSecond, Value::Rate(rate)) => rate.get().div_ceil(Rate::mb(1).get()).into(),
            (Unit::Seconds, Value::Time(time)) => time.in_micros().div_ceil(1_000_000).into(),
            (Unit::Words(words), Value::Plain(ours)) => {
                let ours = ours.as_str().map_or_else(|| ours.to_string(), str::to_owned);
                words.iter().find(|(word, _)| *word == ours)?.1.into()
            }
            (Unit::ListOfOne, _) => vec![value.ours()].into(),
            (Unit::Listed(word), Value::Plain(Json::Bool(is_listed))) => Json::from_iter(is_listed.then_some(word)),
            _ => value.ours(),
        };
        Some(written)
    }

    /// [`Self::write`], for a value as a plan's JSON has it. A placeholder stays as it is.
    pub fn convert(&self, ours: &Json) -> Option<Json> {
        let text = ours.as_str().unwrap_or_default();
        let quantity = match self.unit {
            Unit::Gib | Unit::Bytes => text.parse().ok().map(Value::Size),
            Unit::MbPerSecond => text.parse().ok().map(Value::Rate),
            Unit::Seconds => text.parse().ok().map(Value::Time),
            Unit::SameAsOurs | Unit::Words(_) | Unit::ListOfOne | Unit::Listed(_) => None,
        };
        self.write(&quantity.unwrap_or_else(|| Value::Plain(ours.clone())))
    }
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The argument's own name, with its block where the name alone says too little.
pub fn short_name(path: &str) -> &str {
    match last_name(path) {
        "mode" | "status" | "Status" | "Arn" => path,
        name => name,
    }
}

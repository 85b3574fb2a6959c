//! A sentence whose attributes and quantities are still data, so that each dialect can spell them its own way.
//!
//! ```text
//! message!("{} is {}, but Lambda takes only whole seconds", Attr::BatchingWindow, window)
//! ```
//!
//! [`message!`] is written like `format!`. Its arguments stay [`Part`]s, and what it captures by name becomes text.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::{self, Write};

use rust_decimal::Decimal;

use super::address::Address;
use super::attr::Attr;
use super::dialect::{Dialect, Value};
use super::units::{Bytes, Duration, Rate};

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// The sentence as it stands in the code. `None` if the message was made from finished text.
    template: Option<&'static str>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Attribute(Attr),
    Assignment(Attr, Value),
    EmptyBlock(Attr),
    Duration(Duration),
    Clause(Message),
    /// The second is for a dialect that can't write the first.
    Either(Message, Message),
}

/// `name = value`
pub fn assignment(name: Attr, value: impl Into<serde_json::Value>) -> Part {
    Part::Assignment(name, Value::Plain(value.into()))
}

macro_rules! message {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        let draft = $crate::vocabulary::message::Draft::default();
        draft.finish($template, format_args!($template $(, draft.hold(&$argument))*))
    }};
}
pub(crate) use message;

impl Message {
    /// For the text of a saved plan, which no longer says what raised it. All such messages have one reason.
    pub fn recalled(text: String) -> Self {
        Self { template: Some(""), parts: vec![Part::Text(text)] }
    }

    /// `a, b and c`, where `last` is " and ".
    pub fn list<P: Phrase>(items: impl IntoIterator<Item = P>, between: &str, last: &str) -> Self {
        let mut items = items.into_iter().peekable();
        let mut parts = Vec::new();
        while let Some(item) = items.next() {
            if !parts.is_empty() {
                parts.push(Part::Text(if items.peek().is_some() { between } else { last }.to_owned()));
            }
            parts.push(item.to_part());
        }
        Self { template: Some(""), parts }
    }

    /// Adds to the end of the sentence.
    pub fn push(&mut self, more: impl Into<Self>) {
        self.parts.push(Part::Clause(more.into()));
    }

    /// Gives `other` to a dialect that has no way to write this.
    pub fn otherwise(self, other: impl Into<Self>) -> Self {
        Self { template: Some(""), parts: vec![Part::Either(self, other.into())] }
    }

    /// Two messages have the same reason if they differ only in names and figures.
    pub fn reason(&self) -> Vec<&str> {
        let mut reason = Vec::from_iter(self.template);
        for part in &self.parts {
            match part {
                Part::Text(text) if self.template.is_none() => reason.push(text),
                Part::Attribute(it) | Part::Assignment(it, _) | Part::EmptyBlock(it) => reason.push(it.name()),
                Part::Clause(clause) | Part::Either(clause, _) => reason.extend(clause.reason()),
                Part::Text(_) | Part::Duration(_) => {}
            }
        }
        reason
    }

    /// Whether the dialect has every attribute and value that this names.
    pub fn can_be_written_in(&self, dialect: Dialect) -> bool {
        self.parts.iter().all(|part| match part {
            Part::Text(_) | Part::Duration(_) => true,
            Part::Attribute(it) | Part::EmptyBlock(it) => dialect.name(it.name()).is_some(),
            Part::Assignment(name, value) => dialect.argument(*name, value).is_some(),
            Part::Clause(clause) => clause.can_be_written_in(dialect),
            Part::Either(one, other) => one.can_be_written_in(dialect) || other.can_be_written_in(dialect),
        })
    }

    pub fn spelled(&self, dialect: Dialect) -> String {
        self.parts.iter().map(|part| part.spelled(dialect)).collect()
    }
}

impl Part {
    /// An attribute that the dialect lacks becomes plain words, so that nobody looks for it.
    fn spelled(&self, dialect: Dialect) -> Cow<'_, str> {
        let in_words = |attr: &Attr| attr.name().replace('_', " ");
        let spelled = match self {
            Self::Text(text) => return text.into(),
            Self::Attribute(name) => {
                dialect.name(name.name()).map_or_else(|| in_words(name), |name| format!("`{name}`"))
            }
            Self::EmptyBlock(name) => {
                dialect.name(name.name()).map_or_else(|| in_words(name), |it| format!("`{}`", dialect.empty_block(it)))
            }
            Self::Assignment(name, value) => match dialect.argument(*name, value) {
                Some(argument) => {
                    let beside = argument.together_with.map(|other| format!(" with `{other}`")).unwrap_or_default();
                    format!("`{}`{beside}", dialect.assignment(argument.name, &argument.value))
                }
                None => format!("{} = {}", in_words(name), value.ours()),
            },
            Self::Duration(duration) => match duration.whole_seconds() {
                Some(seconds) if dialect.counts_seconds() => format!("{seconds}s"),
                _ => duration.to_string(),
            },
            Self::Clause(clause) => clause.spelled(dialect),
            Self::Either(one, other) => if one.can_be_written_in(dialect) { one } else { other }.spelled(dialect),
        };
        spelled.into()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { template: None, parts: vec![Part::Text(text)] }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// What can be an argument of [`message!`].
pub trait Phrase {
    fn to_part(&self) -> Part;
}

impl<P: Phrase + ?Sized> Phrase for &P {
    fn to_part(&self) -> Part {
        (**self).to_part()
    }
}

impl Phrase for Part {
    fn to_part(&self) -> Part {
        self.clone()
    }
}

impl Phrase for Attr {
    fn to_part(&self) -> Part {
        Part::Attribute(*self)
    }
}

impl Phrase for Message {
    fn to_part(&self) -> Part {
        Part::Clause(self.clone())
    }
}

impl Phrase for Duration {
    fn to_part(&self) -> Part {
        Part::Duration(*self)
    }
}

/// For the types that every dialect writes alike.
macro_rules! plain_phrases {
    ($($type:ty),+) => {$(
        impl $crate::vocabulary::message::Phrase for $type {
            fn to_part(&self) -> $crate::vocabulary::message::Part {
                $crate::vocabulary::message::Part::Text(self.to_string())
            }
        }
    )+};
}
pub(crate) use plain_phrases;

plain_phrases!(str, String, u32, u64, usize, Decimal, Address, Bytes, Rate);

/// A message while [`message!`] formats it. Text is written to it, and an argument adds itself where it would print.
#[derive(Default)]
pub struct Draft(RefCell<Vec<Part>>);

impl Draft {
    pub fn hold<'a>(&'a self, argument: &'a dyn Phrase) -> impl fmt::Display {
        fmt::from_fn(|_| {
            let part = argument.to_part();
            self.0.borrow_mut().push(part);
            Ok(())
        })
    }

    pub fn finish(mut self: &Self, template: &'static str, sentence: fmt::Arguments) -> Message {
        // Writing to a draft never fails.
        let _ = Write::write_fmt(&mut self, sentence);
        Message { template: Some(template), parts: self.0.take() }
    }
}

impl Write for &Draft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut parts = self.0.borrow_mut();
        match parts.last_mut() {
            Some(Part::Text(so_far)) => so_far.push_str(text),
            _ => parts.push(Part::Text(text.to_owned())),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::dialect::terraform::Type;

    const MAPPING: Dialect = Dialect::Terraform(Type::Mapping);

    #[test]
    fn a_dialect_has_its_own_names_and_units() {
        let window = message!("{} is {}", Attr::BatchingWindow, Duration::seconds(360));
        assert_eq!(window.spelled(Dialect::Ours), "`batching_window` is 6m");
        assert_eq!(window.spelled(MAPPING), "`maximum_batching_window_in_seconds` is 360s");

        let memory = message!("{} works", Part::Assignment(Attr::Memory, Value::Size(Bytes::gib(2))));
        assert_eq!(memory.spelled(Dialect::Ours), "`memory = \"2GiB\"` works");
        assert_eq!(memory.spelled(Dialect::Terraform(Type::GoogleCluster)), "`memory_bytes = 2147483648` works");
    }

    #[test]
    fn a_users_text_is_never_taken_for_an_attribute() {
        let name = "`function`; or 5m {}";
        assert_eq!(message!("{name} and {}", name).spelled(MAPPING), format!("{name} and {name}"));
    }

    #[test]
    fn a_dialect_gets_the_wording_that_it_can_write() {
        let manual = message!("set {}", assignment(Attr::Rebalance, "manual"));
        assert!(!manual.can_be_written_in(Dialect::Terraform(Type::MskCluster)));
        let help = manual.otherwise("reassign");
        assert_eq!(help.spelled(Dialect::Ours), "set `rebalance = \"manual\"`");
        assert_eq!(help.spelled(Dialect::Terraform(Type::MskCluster)), "reassign");
    }

    #[test]
    fn a_reason_leaves_out_names_and_figures() {
        let about = |setting: Attr, topic: &str| message!("{} of {topic} is {}", setting, topic.len());
        assert_eq!(about(Attr::Partitions, "orders").reason(), about(Attr::Partitions, "logs").reason());
        assert_ne!(about(Attr::Partitions, "orders").reason(), about(Attr::Name, "orders").reason());
        assert_ne!(Message::from("one").reason(), Message::from("another").reason());
    }
}

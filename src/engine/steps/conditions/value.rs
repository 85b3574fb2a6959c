//! What one setting may be when a step begins.

use std::fmt::{self, Display};

use crate::model::{Text, is_sealed};
use crate::vocabulary::phrases::joined;

/// The live value must be `before`, `after`, or one of `also`.
pub struct Expected<S> {
    pub setting: S,
    pub before: Value,
    pub after: Value,
    /// What the same script makes it on the way, or what does no more harm than the plan showed.
    pub also: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// As the service prints it. Lists and JSON are compared without regard to order.
    Is(String),
    /// The resource exists, without this setting.
    Unset,
    /// The resource doesn't exist.
    Absent,
    /// The plan never knew it. No live value matches this.
    Unknown,
    /// A number within these, which are included.
    Range {
        least: Option<i64>,
        most: Option<i64>,
    },
    /// A version of Kafka up to this one.
    VersionUpTo {
        major: u32,
        minor: u32,
    },
    Any,
}

impl Value {
    pub fn of(value: impl Display) -> Self {
        Self::Is(value.to_string())
    }

    pub fn or_unset(value: Option<impl Display>) -> Self {
        value.map_or(Self::Unset, Self::of)
    }

    pub fn or_unknown(value: Option<impl Display>) -> Self {
        value.map_or(Self::Unknown, Self::of)
    }

    pub fn of_text(text: &Text) -> Self {
        Self::of_texts([text])
    }

    /// Unknown if any of them is withheld, or is only a digest.
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        match texts.into_iter().map(|text| text.known().filter(|text| !is_sealed(text))).collect::<Option<Vec<_>>>() {
            Some(all) => Self::list(all),
            None => Self::Unknown,
        }
    }

    pub fn list(items: impl IntoIterator<Item = impl Display>) -> Self {
        Self::or_unset(Some(joined(items, ",")).filter(|list| !list.is_empty()))
    }

    pub fn up_to(most: impl TryInto<i64>) -> Self {
        Self::Range { least: Some(0), most: most.try_into().ok() }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(text) if !text.is_empty() => f.write_str(text),
            Self::Is(_) | Self::Unset => f.write_str("(unset)"),
            Self::Absent => f.write_str("(absent)"),
            Self::Unknown => f.write_str("(unknown)"),
            Self::Range { least, most } => write!(f, "({} to {})", joined(least, ""), joined(most, "")),
            Self::VersionUpTo { major, minor } => write!(f, "(0 to {major}.{minor})"),
            Self::Any => f.write_str("(any)"),
        }
    }
}

impl<S> Expected<S> {
    pub fn change(setting: S, before: Value, after: Value) -> Self {
        Self { setting, before, after, also: Vec::new() }
    }

    /// `None` if the plan leaves the setting to the service.
    pub fn creation(setting: S, planned: Value) -> Option<Self> {
        (planned != Value::Unknown).then(|| Self::change(setting, Value::Absent, planned))
    }

    /// For a setting that tells a resource which goes from others. `successor` is that of one which takes its name.
    pub fn deletion(setting: S, recorded: Value, successor: Option<Value>) -> Self {
        let known = |value| if value == Value::Unknown { Value::Any } else { value };
        match successor {
            Some(successor) => Self::change(setting, known(recorded), known(successor)).or([Value::Absent]),
            None => Self::change(setting, known(recorded), Value::Absent),
        }
    }

    /// With another id, the resource that was recorded is gone.
    pub fn deletion_by_id(setting: S, id: impl Display) -> Self {
        Self::change(setting, Value::of(id), Value::Absent).or([Value::Any])
    }

    pub fn or(mut self, others: impl IntoIterator<Item = Value>) -> Self {
        for other in others {
            if other != self.before && other != self.after && !self.also.contains(&other) {
                self.also.push(other);
            }
        }
        self
    }

    /// Where the plan never knew the earlier value, it may be whatever is `harmless` to start from.
    pub fn if_unknown(self, harmless: impl IntoIterator<Item = Value>) -> Self {
        if self.before == Value::Unknown { self.or(harmless) } else { self }
    }
}

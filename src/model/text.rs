//! Text that another tool may withhold, because it doesn't know it yet or marks it as sensitive.
//!
//! A withheld value is a case of its own, so no text that a user writes can be taken for one, and no rule can judge
//! one by accident. People and the plan's JSON see a placeholder in its place.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::vocabulary::message::plain_phrases;
use crate::vocabulary::order::IntoMap;

/// In order of key. Each topic has one, mostly of a few entries, for which a `BTreeMap` takes ten times the room.
type Entries = litemap::LiteMap<String, Text>;

/// Why a value is not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Withheld {
    Unknown,
    Sensitive,
    /// The earlier side of a sensitive value that changes.
    SensitiveBefore,
}

impl Withheld {
    pub const ALL: [Self; 3] = [Self::Unknown, Self::Sensitive, Self::SensitiveBefore];

    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Unknown => "(known after apply)",
            Self::Sensitive => "(sensitive)",
            Self::SensitiveBefore => "(sensitive) as it was",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Known(String),
    Withheld(Withheld),
    /// A withheld member of a set. Its position keeps it apart from the others, so that the set keeps its size.
    WithheldMember(Withheld, u32),
    /// A template's expression, with `${…}` for each part that isn't known. In one stack, equal ones have one value.
    Symbol(String),
}

impl Text {
    pub const UNKNOWN: Self = Self::Withheld(Withheld::Unknown);

    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Known(text) => Some(text),
            Self::Withheld(_) | Self::WithheldMember(..) | Self::Symbol(_) => None,
        }
    }

    /// What tells it from other values, even if it is a symbol.
    pub fn identity(&self) -> Option<&str> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { self.known() }
    }

    /// Whether text that is known to be possibly withheld is shown with a symbol in it.
    pub fn shows_symbol(shown: &str) -> bool {
        shown.contains("${")
    }

    pub fn is_known(&self) -> bool {
        self.known().is_some()
    }

    /// Reads what [`fmt::Display`] wrote. Only for text that is known to be possibly withheld, since a user may write
    /// the same words.
    pub fn from_placeholder(shown: &str) -> Option<Self> {
        if Self::shows_symbol(shown) {
            return Some(Self::Symbol(shown.to_owned()));
        }
        for reason in Withheld::ALL {
            let Some(rest) = shown.strip_prefix(reason.placeholder()) else { continue };
            if rest.is_empty() {
                return Some(Self::Withheld(reason));
            }
            if let Some(position) = rest.strip_prefix(' ').and_then(|number| number.parse().ok()) {
                return Some(Self::WithheldMember(reason, position));
            }
        }
        None
    }

    /// Sorts as it is shown.
    fn sort_key(&self) -> (&str, bool, Option<u32>) {
        match self {
            Self::Known(text) => (text, false, None),
            Self::Symbol(symbol) => (symbol, true, Some(0)),
            Self::Withheld(reason) => (reason.placeholder(), true, None),
            Self::WithheldMember(reason, position) => (reason.placeholder(), true, Some(*position)),
        }
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Known(text)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::Known(text.to_owned())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(text) | Self::Symbol(text) => f.write_str(text),
            Self::Withheld(reason) => f.write_str(reason.placeholder()),
            Self::WithheldMember(reason, position) => write!(f, "{} {position}", reason.placeholder()),
        }
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Labels or topic configs. Terraform may withhold single values, or the whole map with its keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextMap {
    Listed(Entries),
    Withheld(Withheld),
}

impl TextMap {
    /// Empty if the whole map is withheld.
    pub fn entries(&self) -> &Entries {
        static NONE: Entries = Entries::new();
        match self {
            Self::Listed(entries) => entries,
            Self::Withheld(_) => &NONE,
        }
    }

    /// `None` if `key` is not set, or its value is withheld.
    pub fn known(&self, key: &str) -> Option<&str> {
        self.entries().get(key)?.known()
    }

    /// Whether `key` is set, or could be among keys that are withheld.
    pub fn may_have(&self, key: &str) -> bool {
        match self {
            Self::Listed(entries) => entries.contains_key(key),
            Self::Withheld(_) => true,
        }
    }

    /// With placeholders for what is withheld.
    pub fn shown(&self) -> BTreeMap<String, String> {
        match self {
            Self::Listed(entries) => entries.iter().map(|(key, value)| (key.clone(), value.to_string())).into_map(),
            Self::Withheld(reason) => [(reason.placeholder().to_owned(), reason.placeholder().to_owned())].into(),
        }
    }
}

impl Default for TextMap {
    fn default() -> Self {
        Self::Listed(Entries::new())
    }
}

impl From<BTreeMap<String, String>> for TextMap {
    fn from(entries: BTreeMap<String, String>) -> Self {
        entries.into_iter().map(|(key, value)| (key, Text::Known(value))).collect()
    }
}

impl FromIterator<(String, Text)> for TextMap {
    fn from_iter<I: IntoIterator<Item = (String, Text)>>(entries: I) -> Self {
        // Through a vector, so that the map's sort is compiled once.
        Self::Listed(Vec::from_iter(entries).into_iter().into_map())
    }
}

impl Serialize for TextMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Listed(entries) => serializer.collect_map(entries),
            Self::Withheld(_) => self.shown().serialize(serializer),
        }
    }
}

plain_phrases!(Text);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_is_known_whatever_it_says() {
        let written = Text::from("(sensitive)");
        assert_eq!(written.known(), Some("(sensitive)"));
        assert_ne!(written.cmp(&Text::Withheld(Withheld::Sensitive)), Ordering::Equal);
    }

    #[test]
    fn a_placeholder_reads_back_and_nothing_else_does() {
        for reason in Withheld::ALL {
            for text in [Text::Withheld(reason), Text::WithheldMember(reason, 12)] {
                assert_eq!(Text::from_placeholder(&text.to_string()), Some(text));
            }
        }
        assert_eq!(Text::from_placeholder("(sensitive) data"), None);
        assert_eq!(Text::from_placeholder("HR (sensitive)"), None);
    }
}

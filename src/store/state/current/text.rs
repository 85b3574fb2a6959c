//! Text that Terraform may withhold. What is withheld has another JSON type than the text, so neither can be taken for
//! the other.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{self, Withheld, is_default};
use crate::vocabulary::order::IntoMap;

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string")]
pub enum Text {
    Known(String),
    Withheld {
        withheld: Reason,
        /// In a set, it keeps withheld members apart.
        #[serde(skip_serializing_if = "is_default")]
        position: Option<u32>,
    },
    Symbol {
        /// A template's value, with `${…}` for each part that isn't known or is secret.
        expression: String,
    },
}

/// Why Terraform didn't give a value.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Unknown,
    Sensitive,
    SensitiveBefore,
}

impl From<Withheld> for Reason {
    fn from(reason: Withheld) -> Self {
        match reason {
            Withheld::Unknown => Self::Unknown,
            Withheld::Sensitive => Self::Sensitive,
            Withheld::SensitiveBefore => Self::SensitiveBefore,
        }
    }
}

impl From<Reason> for Withheld {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Unknown => Self::Unknown,
            Reason::Sensitive => Self::Sensitive,
            Reason::SensitiveBefore => Self::SensitiveBefore,
        }
    }
}

impl From<model::Text> for Text {
    fn from(text: model::Text) -> Self {
        match text {
            model::Text::Known(text) => Self::Known(text),
            model::Text::Symbol(expression) => Self::Symbol { expression },
            model::Text::Withheld(reason) => Self::Withheld { withheld: reason.into(), position: None },
            model::Text::WithheldMember(reason, position) => {
                Self::Withheld { withheld: reason.into(), position: Some(position) }
            }
        }
    }
}

impl From<Text> for model::Text {
    fn from(text: Text) -> Self {
        match text {
            Text::Known(text) => Self::Known(text),
            Text::Symbol { expression } => Self::Symbol(expression),
            Text::Withheld { withheld, position: None } => Self::Withheld(withheld.into()),
            Text::Withheld { withheld, position: Some(position) } => Self::WithheldMember(withheld.into(), position),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct TextSet(Vec<Text>);

impl From<BTreeSet<model::Text>> for TextSet {
    fn from(set: BTreeSet<model::Text>) -> Self {
        Self(set.into_iter().map(Text::from).collect())
    }
}

impl From<TextSet> for BTreeSet<model::Text> {
    fn from(set: TextSet) -> Self {
        set.0.into_iter().map(model::Text::from).collect()
    }
}

/// The entries, or why the whole map is withheld.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a map of strings")]
pub enum TextMap {
    Listed(BTreeMap<String, Text>),
    Withheld(Reason),
}

impl Default for TextMap {
    fn default() -> Self {
        Self::Listed(BTreeMap::new())
    }
}

impl From<model::TextMap> for TextMap {
    fn from(map: model::TextMap) -> Self {
        match map {
            model::TextMap::Listed(all) => Self::Listed(all.into_iter().map(|(key, it)| (key, it.into())).into_map()),
            model::TextMap::Withheld(reason) => Self::Withheld(reason.into()),
        }
    }
}

impl From<TextMap> for model::TextMap {
    fn from(map: TextMap) -> Self {
        match map {
            TextMap::Listed(all) => all.into_iter().map(|(key, it)| (key, it.into())).collect(),
            TextMap::Withheld(reason) => Self::Withheld(reason.into()),
        }
    }
}

//! Any resource's settings as one tree, for comparing, referring to and writing out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::withheld;

/// A plain value with no type of ours: an output, or a setting on its way to be shown.
pub type Data = serde_json::Value;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttributeChange {
    /// As in the configuration. Inside a block it is `block.name`, such as `provisioned.max_pollers`.
    pub name: String,
    pub before: Data,
    pub after: Data,
    pub forces_replacement: bool,
}

impl AttributeChange {
    /// Whether both sides have a value that may be compared.
    pub fn is_between_known_values(&self) -> bool {
        fn is_known(value: &Data) -> bool {
            match value {
                Data::Null => false,
                Data::String(text) => withheld::known(text).is_some(),
                Data::Array(items) => items.iter().all(is_known),
                _ => true,
            }
        }
        is_known(&self.before) && is_known(&self.after)
    }
}

/// In the order of their names; a setting that is unset is absent.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub serde_json::Map<String, Data>);

impl Settings {
    /// The settings that are written as nested blocks.
    pub const BLOCKS: [&str; 4] = ["traffic", "provisioned", "schema_registry", "lifecycle"];

    pub fn of(spec: &impl Serialize) -> Self {
        match serde_json::to_value(spec) {
            Ok(Data::Object(fields)) => Self(fields),
            _ => Self::default(),
        }
    }

    pub fn with_block(mut self, name: &str, block: &impl Serialize) -> Self {
        let Self(fields) = Self::of(block);
        if !fields.is_empty() {
            self.0.insert(name.to_owned(), Data::Object(fields));
        }
        self
    }

    fn flattened(self) -> serde_json::Map<String, Data> {
        let mut flat = serde_json::Map::new();
        for (name, value) in self.0 {
            match value {
                Data::Object(fields) if Self::BLOCKS.contains(&name.as_str()) => {
                    flat.extend(fields.into_iter().map(|(field, value)| (format!("{name}.{field}"), value)));
                }
                value => drop(flat.insert(name, value)),
            }
        }
        flat
    }

    pub fn changes_to(self, after: Self) -> Vec<AttributeChange> {
        let (mut before, after) = (self.flattened(), after.flattened());
        let change = |name, before, after| AttributeChange { name, before, after, forces_replacement: false };
        let mut changes = Vec::new();
        for (name, after) in after {
            let before = before.remove(&name).unwrap_or_default();
            if before != after {
                changes.push(change(name, before, after));
            }
        }
        changes.extend(before.into_iter().map(|(name, before)| change(name, before, Data::Null)));
        changes.sort_by(|a, b| a.name.cmp(&b.name));
        changes
    }
}

//! Any resource's settings as one tree, for comparing, referring to and writing out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attribute::{Attributes, Nesting};
use super::data::{Data, is_default};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::dialect::short_name;
use crate::vocabulary::order::Order;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttributeChange {
    /// As in the configuration. Inside a block it is `block.name`, such as `provisioned.max_pollers`.
    pub name: String,
    pub before: Data,
    pub after: Data,
    pub forces_replacement: bool,
    /// `before` holds a placeholder for something that Terraform doesn't know or marks as sensitive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before_withheld: bool,
    /// The same for `after`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after_withheld: bool,
    /// The same change in the provider's words, for a resource of Terraform's that has an argument for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terraform: Option<Box<ProviderAttribute>>,
    /// The same in a template's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cloudformation: Option<Box<ProviderAttribute>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProviderAttribute {
    /// Such as `volume_size`.
    pub name: String,
    /// With the blocks that it is in, parted by dots.
    pub path: String,
    /// This and `after` are in the provider's unit.
    pub before: Data,
    pub after: Data,
    /// The type of the resource that has the argument, if that is another one, such as `aws_sqs_queue`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_on: Option<String>,
}

impl ProviderAttribute {
    pub fn at(path: &str, before: Data, after: Data) -> Self {
        Self { name: short_name(path).to_owned(), path: path.to_owned(), before, after, written_on: None }
    }
}

impl AttributeChange {
    pub fn new(name: String, before: Data, after: Data) -> Self {
        Self {
            name,
            before,
            after,
            forces_replacement: false,
            before_withheld: false,
            after_withheld: false,
            terraform: None,
            cloudformation: None,
        }
    }

    /// In the words of the tool that declares the resource, if that has any for it.
    pub fn theirs(&self) -> Option<&ProviderAttribute> {
        self.terraform.as_deref().or(self.cloudformation.as_deref())
    }

    pub fn is(&self, attr: Attr) -> bool {
        self.name == attr.name()
    }

    pub fn is_withheld(&self) -> bool {
        self.before_withheld || self.after_withheld
    }

    /// Whether both sides have a value that may be compared.
    pub fn is_between_known_values(&self) -> bool {
        !self.before.is_null() && !self.after.is_null() && !self.is_withheld()
    }
}

/// In the order of their names; a setting that is unset is absent.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub serde_json::Map<String, Data>);

impl Settings {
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

    /// With each attribute of a nested block under `block.name`.
    fn flattened(self, attributes: &Attributes) -> serde_json::Map<String, Data> {
        let is_block = |name: &str| attributes.named(name).is_some_and(|it| matches!(it.nesting, Nesting::Block(_)));
        let Self(mut flat) = self;
        let mut nested = Vec::new();
        flat.retain(|name, value| {
            let Some(fields) = value.as_object_mut().filter(|_| is_block(name)) else { return true };
            nested.extend(std::mem::take(fields).into_iter().map(|(field, value)| (format!("{name}.{field}"), value)));
            false
        });
        flat.extend(nested);
        flat
    }

    /// In order of name.
    pub fn changes_to(self, after: Self, attributes: &Attributes) -> Vec<AttributeChange> {
        let mut earlier = self.flattened(attributes);
        let later = after.flattened(attributes);
        let mut changes = Vec::with_capacity(later.len());
        for (name, after) in later {
            let before = earlier.remove(&name).unwrap_or_default();
            if before != after {
                changes.push(AttributeChange::new(name, before, after));
            }
        }
        for (name, before) in earlier {
            changes.push(AttributeChange::new(name, before, Data::Null));
        }
        changes.order_by(|a, b| a.name.cmp(&b.name));
        changes
    }
}

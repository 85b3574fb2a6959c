//! The name of a resource in plans and in the state, spelled as Terraform spells it.

use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// For example `module.team.topic.all["orders"]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Address(Rc<str>);

/// What tells apart the instances of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstanceKey {
    Only,
    Index(usize),
    Name(Rc<str>),
}

impl Address {
    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub fn block(module: Option<&Address>, kind: &str, label: &str) -> Self {
        match module {
            Some(module) => Self::new(&format!("{module}.{kind}.{label}")),
            None => Self::new(&format!("{kind}.{label}")),
        }
    }

    pub fn instance(&self, key: &InstanceKey) -> Self {
        match key {
            InstanceKey::Only => self.clone(),
            InstanceKey::Index(index) => Self::new(&format!("{self}[{index}]")),
            InstanceKey::Name(name) => Self::new(&format!("{self}[{}]", serde_json::Value::from(&**name))),
        }
    }

    /// How a resource is written while another takes over its address.
    pub fn departing(&self) -> Self {
        Self::new(&format!("{self} (old)"))
    }

    /// Whether `other` is this resource, one of its instances, or inside this module.
    pub fn covers(&self, other: &Address) -> bool {
        let widened = other.without_keys();
        [other, &widened].iter().any(|address| {
            address.0.strip_prefix(&*self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })
    }

    /// The block that made this instance: every `[key]` is dropped.
    pub fn without_keys(&self) -> Self {
        let (mut in_key, mut in_quotes, mut escaped) = (false, false, false);
        let mut block = String::new();
        for character in self.0.chars() {
            match character {
                _ if escaped => escaped = false,
                '\\' if in_quotes => escaped = true,
                '"' if in_key => in_quotes = !in_quotes,
                '[' | ']' if !in_quotes => in_key = character == '[',
                _ if !in_key => block.push(character),
                _ => {}
            }
        }
        Self::new(&block)
    }

    /// The label of a block of this `kind` that is in the root module and has no instances.
    pub fn root_label(&self, kind: &str) -> Option<&str> {
        self.0.strip_prefix(kind)?.strip_prefix('.').filter(|label| !label.contains(['.', '[']))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_instances_and_module_contents_but_not_longer_labels() {
        let covers = |outer, inner| Address::new(outer).covers(&Address::new(inner));
        assert!(covers("topic.t", r#"topic.t["a"]"#));
        assert!(covers("module.m", "module.m[0].topic.t"));
        assert!(covers("module.m.topic.t", r#"module.m["a\"]"].topic.t"#));
        assert!(!covers("topic.t", "topic.two"));
        assert!(!covers("topic.t[0]", "topic.t[1]"));
    }
}

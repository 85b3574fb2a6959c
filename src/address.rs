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

    /// As it is typed on the command line, where a bare label will do.
    pub fn typed(kind: &str, text: &str) -> Self {
        if Self::parts(text).len() > 1 { Self::new(text) } else { Self::block(None, kind, text) }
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

    /// Undoes [`Self::departing`].
    pub fn before_departing(&self) -> Self {
        self.0.strip_suffix(" (old)").map_or_else(|| self.clone(), Self::new)
    }

    /// Whether `other` is this resource, one of its instances, or inside this module.
    pub fn covers(&self, other: &Address) -> bool {
        let widened = other.without_keys();
        [other, &widened].iter().any(|address| {
            address.0.strip_prefix(&*self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })
    }

    /// Splits an address or a reference at each dot that is not inside a key.
    pub fn parts(path: &str) -> Vec<&str> {
        let (mut in_quotes, mut escaped) = (false, false);
        let separates = |character| {
            in_quotes ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
            character == '.' && !in_quotes
        };
        path.split_terminator(separates).collect()
    }

    /// The block that made this instance: every `[key]` is dropped.
    pub fn without_keys(&self) -> Self {
        Self::new(&Self::parts(&self.0).into_iter().map(without_key).collect::<Vec<_>>().join("."))
    }

    /// Its block in this instance of its module.
    pub fn without_own_key(&self) -> Self {
        let key = Self::parts(&self.0).last().map_or(0, |last| last.len() - without_key(last).len());
        Self::new(self.0.get(..self.0.len() - key).unwrap_or_default())
    }

    /// `kind.label`, with a label that is made from `name`, and numbered if it must be.
    pub fn unused(kind: &str, name: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        let label = name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
        let stem = format!(
            "{kind}.{}{label}",
            if label.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') { "" } else { "_" }
        );
        let (mut address, mut number) = (Self::new(&stem), 1);
        while is_taken(&address) {
            number += 1;
            address = Self::new(&format!("{stem}_{number}"));
        }
        address
    }

    /// The label of a block of this `kind` that is in the root module and has no instances.
    pub fn root_label(&self, kind: &str) -> Option<&str> {
        self.0.strip_prefix(kind)?.strip_prefix('.').filter(|label| !label.contains(['.', '[']))
    }

    /// A key that sorts as people count: `t[2]` before `t[10]`.
    pub fn reading_order(&self) -> String {
        let padded = |piece: &str| {
            let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
            if digits == 0 { piece.to_owned() } else { "0".repeat(20_usize.saturating_sub(digits)) + piece }
        };
        self.0.split_inclusive('[').map(padded).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn without_key(part: &str) -> &str {
    part.split_once('[').map_or(part, |(name, _)| name)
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

//! The name of a resource in plans and in the state, spelled as Terraform spells it.

use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const EXTERNAL: &str = "external";
const DEPARTING_SUFFIX: &str = " (old)";

/// For example `module.team.topic.all["orders"]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "String")]
pub struct Address {
    written: Rc<str>,
    role: Role,
}

/// What an address stands for. Only this file knows how each is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A block of ours or of Terraform's, or a module.
    Resource,
    /// A cluster that Terraform's resources use, but that has no block anywhere: `external.NAME`.
    External,
    /// A resource that goes while another takes over its address: `ADDRESS (old)`.
    Departing,
}

/// What tells apart the instances of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstanceKey {
    Only,
    Index(usize),
    Name(Rc<str>),
}

impl Address {
    /// Reads an address as it is written. No block's address can be spelled like those of the other roles.
    pub fn new(written: &str) -> Self {
        let role = if written.ends_with(DEPARTING_SUFFIX) {
            Role::Departing
        } else if written.split_once('.').is_some_and(|(first, _)| first == EXTERNAL) {
            Role::External
        } else {
            Role::Resource
        };
        Self { written: written.into(), role }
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

    /// `kind.label`, with a label that is made from `name`, and numbered if it must be.
    pub fn unused(kind: &str, name: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        let mut label = name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
        if !label.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            label.insert(0, '_');
        }
        let mut address = Self::block(None, kind, &label);
        let mut number = 1;
        while is_taken(&address) {
            number += 1;
            address = Self::block(None, kind, &format!("{label}_{number}"));
        }
        address
    }

    /// For an external cluster that is known by `name`.
    pub fn external_named(name: &str, is_taken: impl Fn(&Self) -> bool) -> Self {
        Self::unused(EXTERNAL, name, is_taken)
    }

    /// For an external cluster of which nothing is known but its `user`: a resource, or a provider.
    pub fn external_used_by(user: &str) -> Self {
        Self::block(None, EXTERNAL, user)
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// The address of this resource while another takes over its own.
    pub fn departing(&self) -> Self {
        Self::new(&format!("{self}{DEPARTING_SUFFIX}"))
    }

    /// Undoes [`Self::departing`].
    pub fn before_departing(&self) -> Self {
        match self.role {
            Role::Departing => Self::new(self.written.trim_end_matches(DEPARTING_SUFFIX)),
            Role::Resource | Role::External => self.clone(),
        }
    }

    /// Whether `other` is this resource, one of its instances, or inside this module.
    ///
    /// A block or a module that is written without a key stands for all of its instances.
    pub fn covers(&self, other: &Address) -> bool {
        let own_parts = Self::parts(&self.written);
        let other_parts = Self::parts(&other.written);
        own_parts.len() <= other_parts.len()
            && own_parts.into_iter().zip(other_parts).all(|(own, other)| own == other || own == without_key(other))
    }

    /// Splits an address or a reference at each dot that is not inside a key.
    pub fn parts(path: &str) -> Vec<&str> {
        let mut in_quotes = false;
        let mut is_escaped = false;
        let separates = |character| {
            if character == '"' && !is_escaped {
                in_quotes = !in_quotes;
            }
            is_escaped = character == '\\' && !is_escaped;
            character == '.' && !in_quotes
        };
        path.split_terminator(separates).collect()
    }

    /// The block that made this instance: every `[key]` is dropped.
    pub fn without_keys(&self) -> Self {
        let parts: Vec<&str> = Self::parts(&self.written).into_iter().map(without_key).collect();
        Self::new(&parts.join("."))
    }

    /// Its block in this instance of its module.
    pub fn without_own_key(&self) -> Self {
        let key_length = Self::parts(&self.written).last().map_or(0, |last| last.len() - without_key(last).len());
        Self::new(self.written.get(..self.written.len() - key_length).unwrap_or_default())
    }

    /// The type of its block, such as `topic` or `aws_msk_topic`.
    pub fn block_type(&self) -> &str {
        let parts = Self::parts(&self.written);
        let outside_modules = parts.chunks(2).find(|pair| pair[0] != "module");
        outside_modules.map_or("module", |pair| pair[0])
    }

    /// The label of a block of this `kind` that is in the root module and has no instances.
    pub fn root_label(&self, kind: &str) -> Option<&str> {
        self.written.strip_prefix(kind)?.strip_prefix('.').filter(|label| !label.contains(['.', '[']))
    }

    /// A key that sorts as people count: `t[2]` before `t[10]`.
    pub fn reading_order(&self) -> String {
        const WIDEST_INDEX: usize = 20;
        let mut key = String::new();
        for piece in self.written.split_inclusive('[') {
            let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
            if digits > 0 {
                key += &"0".repeat(WIDEST_INDEX.saturating_sub(digits));
            }
            key += piece;
        }
        key
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }
}

fn without_key(part: &str) -> &str {
    part.split_once('[').map_or(part, |(name, _)| name)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.written)
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|written| Self::new(&written))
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
        assert!(covers("module.m.topic.t[1]", "module.m[0].topic.t[1]"));
        assert!(!covers("topic.t", "topic.two"));
        assert!(!covers("topic.t[0]", "topic.t[1]"));
    }

    #[test]
    fn a_users_key_or_label_never_changes_the_role() {
        for written in [r#"topic.t["a (old)"]"#, "cluster.external", "module.external.cluster.c"] {
            let address = Address::new(written);
            assert_eq!(address.role(), Role::Resource);
            assert_eq!(address.departing().role(), Role::Departing);
            assert_eq!(address.departing().before_departing(), address);
        }
        assert_eq!(Address::external_named("9092", |_| false).role(), Role::External);
    }
}

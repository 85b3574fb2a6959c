//! Who manages a resource.

use std::fmt;
use std::mem::discriminant;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Only its manager's plans change or destroy a resource. To every other plan it is observed: it counts in every rule,
/// layout and bill, and stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Manager {
    /// It has a block of ours, or is meant to have one.
    #[default]
    Configuration,
    Terraform {
        root: RootName,
    },
    /// A stack of CloudFormation's.
    Stack {
        name: RootName,
    },
    /// Nobody who records in this state.
    Nobody,
}

impl Manager {
    /// It is a tool that makes its own changes, from files of its own. So it needs no script, has no way to write what
    /// only brokerplan knows, and really owns each cluster that it declares.
    pub fn deploys_by_itself(&self) -> bool {
        self.root().is_some()
    }

    /// It makes all that is new, replacements too, before it deletes anything.
    pub fn creates_before_deleting(&self) -> bool {
        matches!(self, Self::Stack { .. })
    }

    /// Whether a resource can stay itself under another address. If not, a deletion and a creation are how it is renamed.
    pub fn can_rename(&self) -> bool {
        !matches!(self, Self::Stack { .. })
    }

    /// Another root or stack of the same tool.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        self != other && discriminant(self) == discriminant(other)
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Configuration => "configuration",
            Self::Terraform { .. } => "Terraform root",
            Self::Stack { .. } => "stack",
            Self::Nobody => "owner",
        }
    }

    pub fn root(&self) -> Option<&RootName> {
        match self {
            Self::Terraform { root } | Self::Stack { name: root } => Some(root),
            Self::Configuration | Self::Nobody => None,
        }
    }

    /// What stands before the addresses of its resources in the plans of `planner`, whose own are written plainly.
    /// A root and a stack may share a name, since their addresses never look alike.
    pub fn qualifier_for(&self, planner: &Self) -> Option<&str> {
        self.root().filter(|&name| Some(name) != planner.root()).map(RootName::as_str)
    }

    /// The state, and every plan of the configuration, has the addresses that this root's plans have.
    pub fn default_root() -> Self {
        Self::Terraform { root: RootName::default() }
    }
}

/// What the user calls one of the Terraform roots or stacks that share a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct RootName(Arc<str>);

impl RootName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for RootName {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for RootName {
    type Err = &'static str;

    /// A name goes in front of addresses, so it has nothing that an address gives a meaning to.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        if name.split('/').all(is_word) {
            Ok(Self(name.into()))
        } else {
            Err("a root's name has letters, digits, - and _, and may have / between them, as in envs/prod")
        }
    }
}

impl TryFrom<String> for RootName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<RootName> for String {
    fn from(name: RootName) -> Self {
        name.to_string()
    }
}

impl fmt::Display for RootName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

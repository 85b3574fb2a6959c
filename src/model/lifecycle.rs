//! The `lifecycle` block, which every kind of resource has.

use std::collections::BTreeSet;

use serde::Serialize;

use super::attribute::{Attribute, Leads, Nesting, Tabled, attributes};
use super::data::is_default;
use super::field::Field;
use crate::vocabulary::diagnostic::FindingName;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Lifecycle {
    #[serde(skip_serializing_if = "is_default")]
    pub prevent_destroy: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub allow: BTreeSet<FindingName>,
}

attributes!(Lifecycle {
    prevent_destroy.local(),
    allow.local(),
});

impl Field for FindingName {}

impl Lifecycle {
    /// The block as an attribute of its resource.
    pub const BLOCK: Attribute = Attribute {
        name: "lifecycle",
        is_local: true,
        may_be_unrecorded: false,
        is_cloud_id: false,
        is_fixed: false,
        leads: Leads::Nowhere,
        nesting: Nesting::Block(Self::attributes),
    };

    pub fn allows(&self, name: &FindingName) -> bool {
        self.allow.iter().any(|allowed| allowed.covers(name))
    }
}

/// `ignore_changes`. It says how to read a block, so it is never recorded, and adding it is no change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ignored {
    All,
    Listed(Vec<AttributePath>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributePath {
    pub name: String,
    /// An attribute of a nested block, or a key of a map.
    pub part: Option<String>,
}

impl Ignored {
    /// A resource always follows its block's cluster, since the recorded one may be gone.
    pub const NEVER: &str = "cluster";

    pub fn has_whole(&self, name: &str) -> bool {
        match self {
            Self::All => name != Self::NEVER,
            Self::Listed(paths) => paths.iter().any(|path| path.name == name && path.part.is_none()),
        }
    }
}

impl Default for Ignored {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

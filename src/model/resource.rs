//! What clusters, topics and mappings have in common.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::is_default;
use super::{Kind, Settings};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic, Span};

/// The settings of one kind of resource.
pub trait Spec: Clone + PartialEq + Serialize {
    const KIND: Kind;

    /// The cluster that it belongs to.
    fn cluster(&self) -> Option<&Address> {
        None
    }

    fn set_cluster(&mut self, _cluster: Address) {}

    /// Fills what was left out from what is `recorded`, and takes its spelling of values that are the same.
    fn inherit(&mut self, _recorded: &Self) {}
}

/// Settings, and the `facts` that follow from history and not from them.
#[derive(Clone, Debug)]
pub struct Resource<S, F> {
    pub spec: S,
    pub lifecycle: Lifecycle,
    pub facts: F,
    pub origin: Origin,
}

impl<S: Spec, F: Default> Resource<S, F> {
    pub fn new(spec: S) -> Self {
        Self { spec, lifecycle: Lifecycle::default(), facts: F::default(), origin: Origin::default() }
    }

    pub fn settings(&self) -> Settings {
        Settings::of(&self.spec).with_block("lifecycle", &self.lifecycle)
    }
}

/// Where a resource was written is no part of what it is.
impl<S: PartialEq, F: PartialEq> PartialEq for Resource<S, F> {
    fn eq(&self, other: &Self) -> bool {
        (&self.spec, &self.lifecycle, &self.facts) == (&other.spec, &other.lifecycle, &other.facts)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lifecycle {
    #[serde(default, skip_serializing_if = "is_default")]
    pub prevent_destroy: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: BTreeSet<Code>,
}

/// Which settings the user wrote, and where. Empty for a recorded resource.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub block: Option<Span>,
    written: Vec<Written>,
    /// Settings that have a value, which Terraform doesn't give: each with its stand-in.
    pub withheld: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Debug)]
struct Written {
    setting: &'static str,
    at: Option<Span>,
    /// The variable, local or `for_each` that the value came through.
    from: Option<Span>,
}

impl Origin {
    pub fn record(&mut self, setting: &'static str, at: Option<Span>, from: Option<Span>) {
        self.written.push(Written { setting, at, from });
    }

    fn find(&self, setting: &str) -> Option<&Written> {
        self.written.iter().find(|written| written.setting == setting)
    }

    pub fn wrote(&self, setting: &str) -> bool {
        self.find(setting).is_some()
    }

    pub fn withholds(&self, setting: &str) -> bool {
        self.withheld.iter().any(|(withheld, _)| *withheld == setting)
    }

    /// The expression of `setting`, or else the block's first line.
    pub fn span(&self, setting: &str) -> Option<&Span> {
        self.find(setting).and_then(|written| written.at.as_ref()).or(self.block.as_ref())
    }

    pub fn point(&self, diagnostic: Diagnostic, setting: &str) -> Diagnostic {
        let from = self.find(setting).and_then(|written| written.from.as_ref());
        diagnostic.at(self.span(setting)).also(from, "the value comes from here")
    }
}

//! The words in which a resource is written: our own, or those of one of Terraform's providers.
//!
//! Everything else names an attribute as our HCL does. A dialect spells it for the reader, on the way out.

mod term;
pub mod terraform;

pub use term::{Term, Value, last_name, short_name};

use self::terraform::Type;
use super::address::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ours,
    Terraform(Type),
}

/// One of our attributes with a value, as a dialect writes it.
pub struct Argument {
    /// Our name for it.
    pub setting: &'static str,
    pub name: &'static str,
    pub path: &'static str,
    pub value: serde_json::Value,
    /// An assignment that must be written beside it.
    pub together_with: Option<&'static str>,
}

impl Dialect {
    pub fn of(address: &Address) -> Self {
        Type::at(address).map_or(Self::Ours, Self::Terraform)
    }

    /// For a sentence about several resources: ours if any of them is, since that can say the most.
    pub fn shared_by(addresses: &[Address]) -> Self {
        match addresses {
            [first, ..] if addresses.iter().all(|address| Self::of(address) != Self::Ours) => Self::of(first),
            _ => Self::Ours,
        }
    }

    /// `None` if this dialect has no way to write the attribute.
    pub fn name(self, attribute: &str) -> Option<&str> {
        match self {
            Self::Ours => Some(attribute),
            Self::Terraform(resource) => resource.term_nearby(attribute).map(Term::name),
        }
    }

    /// `None` if this dialect has no way to write the attribute, or this value of it.
    pub fn argument(self, setting: &'static str, value: &Value) -> Option<Argument> {
        let Self::Terraform(resource) = self else {
            return Some(Argument { setting, name: setting, path: setting, value: value.ours(), together_with: None });
        };
        let term = resource.term_nearby(setting)?;
        let (name, path) = (term.name(), term.usual_path());
        Some(Argument { setting, name, path, value: term.write(value)?, together_with: term.together_with })
    }

    /// Where a provider has one of our attributes, such as `capacity_config.vcpu_count`. Empty if it has no place for it.
    pub fn paths(self, attribute: &str) -> &'static [&'static str] {
        match self {
            Self::Ours => &[],
            Self::Terraform(resource) => resource.term(attribute).map_or(&[], |term| term.paths),
        }
    }

    /// Whether every length of time is written as a number of seconds, as for a mapping, its function and its queue.
    pub fn counts_seconds(self) -> bool {
        self == Self::Terraform(Type::Mapping)
    }
}

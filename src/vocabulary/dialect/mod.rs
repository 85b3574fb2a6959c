//! The words in which a resource is written: our own, those of one of Terraform's providers, or a template's.
//!
//! Everything else names an attribute as our HCL does. A dialect spells it for the reader, on the way out.

pub mod cloudformation;
mod term;
pub mod terraform;

pub use term::{ITEM_FAILURES, Term, Value, last_name, short_name};

use self::terraform::Type;
use super::address::Address;
use super::attr::Attr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ours,
    Terraform(Type),
    CloudFormation(cloudformation::Type),
}

/// One of our attributes with a value, as a dialect writes it.
pub struct Argument {
    /// Our name for it.
    pub setting: Attr,
    pub name: &'static str,
    pub path: &'static str,
    pub value: serde_json::Value,
    /// An assignment that must be written beside it.
    pub together_with: Option<&'static str>,
}

impl Dialect {
    pub fn of(address: &Address) -> Self {
        match address.declaration() {
            Some(declaration) => Self::CloudFormation(declaration.kind),
            None => Type::at(address).map_or(Self::Ours, Self::Terraform),
        }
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
        if self == Self::Ours { Some(attribute) } else { self.term_nearby(attribute).map(Term::name) }
    }

    /// For an attribute of the resource itself. Our own dialect has no need of one.
    pub fn term(self, attribute: &str) -> Option<&'static Term> {
        match self {
            Self::Ours => None,
            Self::Terraform(resource) => resource.term(attribute),
            Self::CloudFormation(resource) => resource.term(attribute),
        }
    }

    fn term_nearby(self, attribute: &str) -> Option<&'static Term> {
        match self {
            Self::Ours => None,
            Self::Terraform(resource) => resource.term_nearby(attribute),
            Self::CloudFormation(resource) => resource.term_nearby(attribute),
        }
    }

    /// `name = value`
    pub fn assignment(self, name: &str, value: &serde_json::Value) -> String {
        match self {
            Self::Ours | Self::Terraform(_) => format!("{name} = {value}"),
            Self::CloudFormation(_) => format!("{name}: {value}"),
        }
    }

    pub fn empty_block(self, name: &str) -> String {
        match self {
            Self::Ours | Self::Terraform(_) => format!("{name} {{}}"),
            Self::CloudFormation(_) => name.to_owned(),
        }
    }

    /// What to do about a resource that would be destroyed because it is no longer declared.
    pub fn how_to_keep(self) -> &'static str {
        match self {
            Self::Ours | Self::Terraform(_) => "restore its block, or give it up with a `removed` block",
            Self::CloudFormation(_) => {
                "restore it under its logical id. To give it up, first deploy it with `DeletionPolicy: Retain`"
            }
        }
    }

    /// The order in which a resource and its replacement usually come and go.
    pub fn order_of_replacement(self) -> &'static str {
        match self {
            Self::Ours | Self::Terraform(_) => "destroyed, then created",
            Self::CloudFormation(_) => "created anew, then the old one destroyed",
        }
    }

    /// `None` if this dialect has no way to write the attribute, or this value of it.
    pub fn argument(self, setting: Attr, value: &Value) -> Option<Argument> {
        if self == Self::Ours {
            let name = setting.name();
            return Some(Argument { setting, name, path: name, value: value.ours(), together_with: None });
        }
        let term = self.term_nearby(setting.name())?;
        let (name, path) = (term.name(), term.usual_path());
        Some(Argument { setting, name, path, value: term.write(value)?, together_with: term.together_with })
    }

    /// Where a provider has one of our attributes, such as `capacity_config.vcpu_count`. Empty if it has no place for it.
    pub fn paths(self, attribute: &str) -> &'static [&'static str] {
        self.term(attribute).map_or(&[], |term| term.paths)
    }

    /// Whether every length of time is written as a number of seconds, as for a mapping, its function and its queue.
    pub fn counts_seconds(self) -> bool {
        use cloudformation::Type::{Event, Mapping};
        matches!(self, Self::Terraform(Type::Mapping) | Self::CloudFormation(Mapping | Event))
    }
}

/// Whether one path is the other, or leads into it.
pub fn overlaps(one: &str, other: &str) -> bool {
    one.split('.').zip(other.split('.')).all(|(one, other)| one == other)
}

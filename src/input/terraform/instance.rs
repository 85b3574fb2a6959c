//! One of Terraform's resources, and what Terraform will do to it.

use super::value::{Masked, Value};
pub use crate::input::history::{BySide, Side};
use crate::model::{Action, Kind};
use crate::vocabulary::address::Address;
pub use crate::vocabulary::dialect::terraform::Type;

impl Type {
    pub const TOPICS: [Self; 5] =
        [Self::GoogleTopic, Self::MskTopic, Self::KafkaTopic, Self::ConfluentTopic, Self::AivenTopic];

    /// What a resource of this type is in a plan of ours, if anything.
    pub fn planned_as(self) -> Option<Kind> {
        match self {
            Self::GoogleCluster | Self::MskCluster | Self::MskServerless => Some(Kind::Cluster),
            _ if Self::TOPICS.contains(&self) => Some(Kind::Topic),
            Self::Mapping => Some(Kind::Esm),
            _ => None,
        }
    }

    /// The attribute by which the values of other resources name it.
    pub fn naming_attribute(self) -> Option<&'static str> {
        match self {
            Self::Function => Some("function_name"),
            Self::Alias | Self::Queue => Some("name"),
            Self::Subnet | Self::ConfluentCluster => Some("id"),
            Self::AivenCluster => Some("service_name"),
            Self::MskConfiguration => Some("arn"),
            _ => None,
        }
    }
}

/// Google's `deletion_policy` or Aiven's `termination_protection`, which decides what deleting a resource does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeletionPolicy {
    Delete,
    Abandon,
    Prevent,
}

impl DeletionPolicy {
    pub fn of(values: Option<&Value>) -> Self {
        let Some(values) = values else { return Self::Delete };
        match values.known("deletion_policy") {
            Some("ABANDON") => Self::Abandon,
            Some("PREVENT") => Self::Prevent,
            _ if values.flag("termination_protection") == Some(true) => Self::Prevent,
            _ => Self::Delete,
        }
    }
}

pub struct Instance {
    pub address: Address,
    pub previous_address: Option<Address>,
    pub kind: Type,
    /// It is not a data source.
    pub is_managed: bool,
    pub action: Option<Action>,
    /// It is replaced, with `create_before_destroy`.
    pub is_created_first: bool,
    /// The attributes that force its replacement, as `block.name` without indices.
    pub replace_paths: Vec<String>,
    pub values: Masked,
}

impl Instance {
    pub fn values(&self, side: Side) -> Option<&Value> {
        match side {
            Side::Before => self.values.before.as_ref(),
            Side::After => self.values.after.as_ref(),
        }
    }

    pub fn address_on(&self, side: Side) -> &Address {
        match (side, &self.previous_address) {
            (Side::Before, Some(previous)) => previous,
            _ => &self.address,
        }
    }

    /// What it is in a plan of ours, if anything.
    pub fn planned_as(&self) -> Option<Kind> {
        self.kind.planned_as().filter(|_| self.is_managed)
    }

    /// The arguments whose change forces its replacement. Where Terraform blames a block, they are those inside it.
    pub fn replacing_arguments(&self) -> Vec<String> {
        let Masked { before: Some(before), after: Some(after) } = &self.values else { return Vec::new() };
        let mut arguments = Vec::new();
        for path in &self.replace_paths {
            let inside = before.at(path).differences(after.at(path));
            if inside.is_empty() {
                arguments.push(path.clone());
            }
            arguments.extend(inside.into_iter().map(|inner| format!("{path}.{inner}")));
        }
        arguments.dedup();
        arguments
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Kind, attributes_of};
    use crate::vocabulary::keyword::Keyword;

    /// They have no argument: they are worked out, or belong to clusters that Terraform doesn't create.
    const NOT_ARGUMENTS: [&str; 5] = ["zones", "vpc", "bootstrap_servers", "resource_name", "serverless"];

    #[test]
    fn every_attribute_that_a_cloud_is_told_of_has_a_term() {
        for &kind in Kind::ALL {
            for attribute in attributes_of(kind).0 {
                let mut types = Type::ALL.iter().filter(|it| it.planned_as() == Some(kind));
                let has_term = types.any(|it| it.term(attribute.name).is_some());
                assert!(
                    has_term || attribute.is_local || NOT_ARGUMENTS.contains(&attribute.name),
                    "{}",
                    attribute.name
                );
            }
        }
    }

    #[test]
    fn every_term_is_for_an_attribute() {
        for resource in Type::ALL {
            let Some(attributes) = resource.planned_as().map(attributes_of) else { continue };
            // An MSK cluster's configuration is named only in findings.
            for term in resource.terms().iter().filter(|term| term.ours != "configuration") {
                let attribute = attributes.innermost(term.ours).or(attributes.inside("lifecycle").named(term.ours));
                assert!(attribute.is_some(), "{resource} has {}", term.ours);
            }
        }
    }
}

//! What a plan has to do with a resource.

use crate::vocabulary::keyword::keywords;

keywords! {
    /// Whether the one who plans is the manager of a resource.
    pub enum Ownership {
        Managed = "managed",
        Observed = "observed",
    }
}

impl Ownership {
    /// Its name among the attributes of a change.
    pub const ATTRIBUTE: &str = "ownership";
}

/// Who declares the resources, and so who carries the change out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FrontEnd {
    #[default]
    Hcl,
    Terraform,
    CloudFormation,
}

impl FrontEnd {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hcl => "brokerplan",
            Self::Terraform => "Terraform",
            Self::CloudFormation => "CloudFormation",
        }
    }

    /// It is a tool that makes its own changes, and moves no partitions. Some of its values may not be known.
    pub fn deploys_by_itself(self) -> bool {
        self != Self::Hcl
    }

    /// As help writes it. Empty for the configuration.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Hcl => "",
            Self::Terraform => "--terraform PLAN.json",
            Self::CloudFormation => "--cloudformation TEMPLATE",
        }
    }
}

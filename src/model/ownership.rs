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
}

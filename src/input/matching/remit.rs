//! Which recorded resources a plan destroys when they have no block.

use crate::model::{Manager, Ownership, Resource};
use crate::vocabulary::address::Address;

pub struct Remit<'a> {
    /// `--destroy` also covers what `apply --terraform` recorded.
    pub covers_terraform: bool,
    /// The blocks and modules that `removed` forgets.
    pub removed: &'a [Address],
}

impl Remit<'_> {
    /// Whether the plan manages the resource, or only observes it.
    pub fn ownership(&self, resource: &impl Resource) -> Ownership {
        match resource.manager() {
            Manager::Configuration => Ownership::Managed,
            Manager::Terraform { .. } if self.covers_terraform => Ownership::Managed,
            Manager::Terraform { .. } | Manager::Nobody => Ownership::Observed,
        }
    }

    pub fn forgets(&self, address: &Address) -> bool {
        self.removed.iter().any(|block| block.covers(address))
    }

    /// Whether the resource stays in the state without a block.
    pub fn keeps(&self, address: &Address, resource: &impl Resource) -> bool {
        self.ownership(resource) == Ownership::Observed && !self.forgets(address)
    }
}

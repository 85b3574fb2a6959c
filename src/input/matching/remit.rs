//! Which recorded resources a plan destroys when they have no block.

use crate::model::{Manager, Ownership, Resource};
use crate::vocabulary::address::Address;

pub struct Remit<'a> {
    /// `--destroy` also covers what was recorded for Terraform or for a stack.
    pub covers_other_tools: bool,
    /// The blocks and modules that `removed` forgets.
    pub removed: &'a [Address],
}

impl Remit<'_> {
    /// Whether the plan manages the resource, or only observes it.
    pub fn ownership(&self, resource: &impl Resource) -> Ownership {
        match resource.manager() {
            Manager::Configuration => Ownership::Managed,
            Manager::Terraform { .. } | Manager::Stack { .. } if self.covers_other_tools => Ownership::Managed,
            Manager::Terraform { .. } | Manager::Stack { .. } | Manager::Nobody => Ownership::Observed,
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

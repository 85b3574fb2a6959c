//! Which recorded resources a plan destroys when they have no block.

use crate::model::{FrontEnd, Ownership, Resource};
use crate::vocabulary::address::Address;

pub struct Scope<'a> {
    /// `--destroy` also covers what `apply --terraform` recorded.
    pub covers_terraform: bool,
    /// The blocks and modules that `removed` forgets.
    pub removed: &'a [Address],
}

impl Scope<'_> {
    /// Whether the plan manages the resource, or only observes it.
    pub fn ownership(&self, address: &Address, resource: &impl Resource) -> Ownership {
        if self.covers_terraform || FrontEnd::of(address) == FrontEnd::Hcl {
            resource.ownership()
        } else {
            Ownership::Observed
        }
    }

    pub fn forgets(&self, address: &Address) -> bool {
        self.removed.iter().any(|block| block.covers(address))
    }

    /// Whether the resource stays in the state without a block.
    pub fn keeps(&self, address: &Address, resource: &impl Resource) -> bool {
        self.ownership(address, resource) == Ownership::Observed && !self.forgets(address)
    }
}

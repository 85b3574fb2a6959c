//! Who manages a resource.

use super::kind::Kind;
use super::resource::Resource;
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::{Keyword, keywords};

keywords! {
    #[derive(Default)]
    pub enum Ownership {
        /// It has a block, or is meant to have one. Its address says whether that is brokerplan's or Terraform's.
        #[default]
        Managed = "managed",
        /// It is someone else's. It counts in every rule, layout and bill, but no plan changes or destroys it.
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

impl FrontEnd {
    /// Whose kind of address this is: `topic.orders` is a block of ours, and `kafka_topic.orders` one of Terraform's.
    pub fn of(address: &Address) -> Self {
        let is_ours = Kind::spellings().any(|kind| kind == address.block_type());
        if is_ours { Self::Hcl } else { Self::Terraform }
    }

    /// Whether a recorded resource is this front end's to change and destroy. If not, its plans only observe it.
    pub fn manages(self, address: &Address, resource: &impl Resource) -> bool {
        resource.ownership() == Ownership::Managed && Self::of(address) == self
    }
}

/// How these resources could get `traffic` or `duration`, to follow "without". Terraform's have no block to write it in.
pub fn ways_to_give(setting: &str, addresses: &[&Address]) -> String {
    if addresses.iter().any(|address| FrontEnd::of(address) == FrontEnd::Hcl) {
        format!("`{setting}` or imported metrics")
    } else {
        format!("{setting} from imported metrics")
    }
}

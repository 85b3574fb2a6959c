//! What a plan has to do with a resource.

use super::kind::Kind;
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::{Keyword, keywords};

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

impl FrontEnd {
    /// Whose kind of address this is: `topic.orders` is a block of ours, and `kafka_topic.orders` one of Terraform's.
    pub fn of(address: &Address) -> Self {
        let is_ours = Kind::spellings().any(|kind| kind == address.block_type());
        if is_ours { Self::Hcl } else { Self::Terraform }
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

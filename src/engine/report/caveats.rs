//! Names the resources that a caveat is about.

use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::examples;

/// `None` if it is about no resource.
pub fn caveat(what: &str, addresses: Vec<&Address>) -> Option<String> {
    if addresses.is_empty() {
        return None;
    }
    Some(format!("{what}: {}.", examples(addresses, 3)))
}

//! Says which resources got no advice, and why.

use crate::model::Caveats;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::examples;

pub fn note_not_checked(caveats: &mut Caveats, what: &str, addresses: Vec<&Address>) {
    if !addresses.is_empty() {
        caveats.not_checked.insert(format!("{what}: {}.", examples(addresses, 3)));
    }
}

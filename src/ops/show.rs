//! Finds what `show` was asked for.

use std::collections::BTreeSet;
use std::path::Path;

use crate::engine::plan::StateView;
use crate::host::{self, Found};
use crate::model::Estate;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::clipped;

/// Whether `subject` is a saved plan, and not an address.
pub fn is_file(subject: &Path) -> bool {
    host::at(subject) == Found::File || subject == host::STANDARD_INPUT
}

pub fn resources(typed: &str, estate: &Estate) -> Result<StateView, Diagnostic> {
    Ok(StateView::of_resources(estate, &recorded_at(typed, estate)?))
}

/// The resources that `typed` covers. It fails if there are none.
fn recorded_at<'a>(typed: &str, estate: &'a Estate) -> Result<BTreeSet<&'a Address>, Diagnostic> {
    // A shell takes the quotes out of `topic.all["orders"]`.
    let with_quotes = typed.replace('[', "[\"").replace(']', "\"]");
    for wanted in [typed, &with_quotes].map(Address::new) {
        let covered: BTreeSet<&Address> = estate.addresses().filter(|address| wanted.covers(address)).collect();
        if !covered.is_empty() && !typed.is_empty() {
            return Ok(covered);
        }
    }
    let message = format!("{} is neither a file nor the address of anything recorded", clipped(typed, 200));
    let error = Diagnostic::error(Code::InvalidInput, message).help("`brokerplan show` lists what is recorded");
    Err(error.help_if(did_you_mean(typed, estate.addresses().map(Address::as_str))))
}

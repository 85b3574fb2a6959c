//! What the user says about how findings count.

use crate::model::{Consent, Estate};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, FindingName, Severity};

/// `--allow CODE[:ADDRESS]`
#[derive(Clone, Debug)]
pub struct Allow {
    pub name: FindingName,
    /// Also covers a block's instances and a module's contents.
    pub address: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ReviewOptions {
    pub allow: Vec<Allow>,
    pub consents: Vec<Consent>,
    /// Harm of these codes is only a warning, in a run that asks a question and changes nothing.
    pub hypothetical: Vec<Code>,
    /// Without a state, Google's broker count is unknown, so findings that depend on it are left out.
    pub is_stateless: bool,
}

impl ReviewOptions {
    /// A finding that is about no resource is allowed only by a flag without an address.
    pub fn allows(&self, name: &FindingName, address: Option<&Address>) -> bool {
        let covers = |allow: &Allow| match &allow.address {
            Some(outer) => address.is_some_and(|address| Address::new(outer).covers(address)),
            None => true,
        };
        self.allow.iter().any(|allow| allow.name.covers(name) && covers(allow))
    }

    /// For a warning that arises after the plan, as an export's does.
    pub fn downgrade_if_allowed(&self, mut warning: Diagnostic, estate: &Estate) -> Diagnostic {
        let Some(address) = &warning.address else { return warning };
        let is_allowed_by_block = estate.lifecycle(address).is_some_and(|it| it.allows(&warning.name()));
        if is_allowed_by_block || self.allows(&warning.name(), Some(address)) {
            warning.severity = Severity::Note;
            warning.allowed = true;
        }
        warning
    }
}

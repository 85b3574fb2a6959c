//! Lets harm pass where someone has consented to it, once.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::finding::Finding;
use crate::model::{Changes, Consent};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Harm, Severity};
use crate::vocabulary::message::message;

pub struct Consents<'a> {
    given: HashMap<&'a Harm, &'a Consent>,
    used_earlier: &'a BTreeSet<Harm>,
    /// The state holds this very change already, so the consent that it used still holds.
    is_repeated_plan: bool,
}

impl<'a> Consents<'a> {
    pub fn new(given: &'a [Consent], changes: &'a Changes) -> Self {
        Self {
            given: given.iter().map(|consent| (&consent.harm, consent)).collect(),
            used_earlier: &changes.before.past.accepted,
            is_repeated_plan: changes.already_recorded,
        }
    }

    /// Gives the harm the words of its next occurrence, and makes it a note if a block has those.
    pub fn settle(&self, finding: &mut Finding) {
        let diagnostic = &mut finding.diagnostic;
        let Some(harm) = diagnostic.harm.take() else { return };
        let times_used = harm.occurrences().take_while(|it| self.used_earlier.contains(it)).count();
        let this_time = harm.occurrences().nth(times_used.saturating_sub(self.is_repeated_plan.into()));
        if let Some(consent) = this_time.as_ref().and_then(|harm| self.given.get(harm)) {
            diagnostic.severity = Severity::Note;
            diagnostic.accepted = Some(consent.reason.clone());
        }
        diagnostic.harm = this_time.map(Box::new);
    }
}

/// A note for each consent that none of the `findings` needs.
pub fn unused(given: &[Consent], findings: &[Diagnostic], used_earlier: &BTreeSet<Harm>) -> Vec<Diagnostic> {
    let needed: HashSet<&Harm> = findings.iter().filter_map(|finding| finding.harm.as_deref()).collect();
    let note = |consent: &Consent| {
        let address = &consent.harm.address;
        let message = if used_earlier.contains(&consent.harm) {
            message!("the consent for {address} was used by an earlier apply, and can be deleted")
        } else {
            message!("the consent for {address} matches nothing in this plan, and can be deleted")
        };
        Diagnostic::note(Code::UnusedConsent, message).at(&consent.place)
    };
    given.iter().filter(|consent| !needed.contains(&consent.harm)).map(note).collect()
}

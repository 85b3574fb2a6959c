//! Harm that a change does, and the block that consents to it.

use std::collections::BTreeMap;

use super::code::Code;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::hcl_string;

pub const CONSENT_FILE: &str = "brokerplan.accept.hcl";

/// One change that harms one resource. Consent is to exactly this.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Harm {
    pub code: Code,
    pub address: Address,
    /// From what to what, in words for a reviewer. No estimate is among them, so they are the same in every run.
    pub change: String,
}

impl Harm {
    /// The codes of the findings that can be harm.
    pub const CODES: [Code; 8] = [
        Code::DataLoss,
        Code::OffsetsLost,
        Code::BreaksConsumer,
        Code::RestartOutage,
        Code::MoveStalls,
        Code::DiskFull,
        Code::FlowStops,
        Code::TopicRole,
    ];

    /// This harm, and then its repetitions. Each has words of its own, so that no consent serves twice.
    pub fn occurrences(&self) -> impl Iterator<Item = Self> {
        let again = |time| Self { change: format!("{} (time {time})", self.change), ..self.clone() };
        std::iter::once(self.clone()).chain((2_u64..).map(again))
    }
}

/// One block for each code, with a reason to fill in. `None` if there is no harm.
pub fn consent_text<'a>(harms: impl IntoIterator<Item = &'a Harm>) -> Option<String> {
    let mut by_code: BTreeMap<Code, String> = BTreeMap::new();
    for harm in harms {
        let entry = format!("    {} = {}\n", literal(harm.address.as_str()), literal(&harm.change));
        by_code.entry(harm.code).or_default().push_str(&entry);
    }
    let block = |(code, entries)| format!("accept \"{code}\" {{\n  changes = {{\n{entries}  }}\n  reason = \"\"\n}}\n");
    by_code.into_iter().map(block).reduce(|all, next| format!("{all}\n{next}"))
}

/// All ASCII, so that it comes through any terminal or comment unchanged.
fn literal(text: &str) -> String {
    hcl_string(text, |character| character.is_ascii())
}

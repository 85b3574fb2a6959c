//! Which findings still hold while the configuration has mistakes.
//!
//! One run reports every mistake. But a block that failed looks as if it were gone, and a value that failed as if it
//! were unset, so the findings that follow only from that are left out.

use foldhash::HashSet;

use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const ABOUT_ABSENCE: [Code; 9] = [
    Code::WrongState,
    Code::UnusedConsent,
    Code::BreaksConsumer,
    Code::DataLoss,
    Code::OffsetsLost,
    Code::UnknownTopic,
    Code::PreventDestroy,
    Code::ProbableRename,
    Code::NetworkChange,
];

#[derive(PartialEq, Eq, Hash)]
struct Position {
    address: Option<Address>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
}

impl Position {
    fn of(found: &Diagnostic) -> Self {
        Self { address: found.address.clone(), file: found.file.clone(), line: found.line, column: found.column }
    }
}

/// The `mistakes`, followed by those of the `findings` that they didn't cause.
pub fn with_independent_findings(mut mistakes: Vec<Diagnostic>, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let reported: HashSet<Position> = mistakes.iter().map(Position::of).collect();
    findings.retain(|found| !ABOUT_ABSENCE.contains(&found.code) && !reported.contains(&Position::of(found)));
    mistakes.append(&mut findings);
    mistakes
}

//! Describes the estate that a plan would leave.

use super::failure::Outcome;
use super::plan;
use super::proposal::Request;
use crate::engine::plan::{Planned, WhatIf};
use crate::engine::report::{self, Report};
use crate::knowledge::capacity::supposition::Supposition;
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Code, Diagnostic, Harm};

/// With the plan that it describes.
pub fn report(request: Request, recorded: &Estate, traffic: Supposition) -> Outcome<(Report, Planned)> {
    let mut request = request.or_states_alone(recorded);
    // A report describes an estate, however harmful the way there.
    request.options.hypothetical = Harm::CODES.into();
    let planned = plan::make(&request, recorded, WhatIf { traffic, ..WhatIf::default() })?;
    let mut report = report::report(&planned);
    // Warnings are for `plan` to show. An error means that the estate described here can't be had.
    // Two states that claim one thing are seen nowhere so well as here.
    let is_shown = |finding: &&Diagnostic| {
        finding.is_error() || [Code::Duplicate, Code::DuplicateConsumerGroup].contains(&finding.code)
    };
    report.diagnostics = planned.plan.diagnostics.iter().filter(is_shown).cloned().collect();
    for finding in &mut report.diagnostics {
        finding.existing = false;
    }
    Ok((report, planned))
}

//! Describes the estate that a plan would leave.

use super::failure::Outcome;
use super::plan;
use super::proposal::Request;
use crate::engine::plan::WhatIf;
use crate::engine::report::{self, Report};
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Diagnostic, Harm};

pub fn report(mut request: Request, recorded: &Estate, load: Option<LoadFactor>) -> Outcome<Report> {
    // A report describes an estate, however harmful the way there.
    request.options.hypothetical = Harm::CODES.into();
    let planned = plan::make(&request, recorded, WhatIf { load, ..WhatIf::default() })?;
    let mut report = report::report(&planned);
    // Warnings are for `plan` to show. An error means that the estate described here can't be had.
    report.diagnostics = planned.plan.diagnostics.into_iter().filter(Diagnostic::is_error).collect();
    Ok(report)
}

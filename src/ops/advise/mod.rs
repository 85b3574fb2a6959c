//! Works out advice for any input, and for our own HCL the edits that follow it.

mod edited;

use std::collections::BTreeSet;

use self::edited::{Edited, EditedFile};
use super::failure::{Failure, Outcome};
use super::plan;
use super::proposal::{Input, Proposal, Request, Sources};
use crate::engine::advise::{self, Advice, Objection, Report, Trial};
use crate::engine::plan::WhatIf;
use crate::host;
use crate::knowledge::capacity::supposition::Supposition;
use crate::language::Amendment;
use crate::model::Estate;
use crate::vocabulary::diagnostic::Diagnostic;

/// Which advice is to become edits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Editing {
    Nothing,
    Reversible,
    All,
}

/// With the files as the edits would leave them. Nothing is written.
///
/// It goes on whatever the services would say of the change, since the advice may be what mends that.
pub fn advise(
    request: Request,
    recorded: &Estate,
    supposed: &Supposition,
    editing: Editing,
) -> Outcome<(Report, Vec<EditedFile>)> {
    let request = &request.or_states_alone(recorded);
    let Proposal { changes, prices, usage, .. } = read(request, Sources::Checkout, recorded)?;
    let is_wanted = |piece: &Advice| editing != Editing::Reversible || piece.irreversible.is_none();
    let mut report = advise::advise(&changes, &usage, &prices, supposed, is_wanted)?;
    if report.advice.is_empty() || !matches!(request.input, Input::Configuration { .. }) {
        return Ok((report, Vec::new()));
    }

    // Only edits that are to be made are worth a plan.
    let errors_in =
        |sources: Sources| if editing == Editing::Nothing { Vec::new() } else { errors(request, sources, recorded) };
    let identity = |error: &Diagnostic| (error.name(), error.address.clone());
    let present: BTreeSet<_> = errors_in(Sources::Checkout).iter().map(identity).collect();
    let run_trial = |amendments: &[&Amendment]| {
        let edited = Edited::with(amendments)?;
        let proposal = read(request, Sources::Edited(&edited), recorded).map_err(|Failure(found)| {
            found.iter().filter(|it| it.is_error()).map(Objection::of_error).collect::<Vec<_>>()
        })?;
        let mut new_errors = errors_in(Sources::Edited(&edited));
        new_errors.retain(|error| !present.contains(&identity(error)));
        Ok((Trial { estate: proposal.changes.after, new_errors }, edited))
    };
    let (chosen, edited) = advise::select(&mut report.advice, &changes.after, is_wanted, run_trial);
    let Some(Edited(files)) = edited.filter(|_| editing != Editing::Nothing) else { return Ok((report, Vec::new())) };
    for piece in chosen {
        report.advice[piece].edited = true;
    }
    Ok((report, files.into_values().collect()))
}

pub fn write(files: &[EditedFile]) -> Result<(), Diagnostic> {
    host::rewrite(&files.iter().map(EditedFile::edit).collect::<Vec<_>>())
}

/// Under `--with`, its changes and usage are those of all the states.
fn read(request: &Request, sources: Sources, recorded: &Estate) -> Outcome<Proposal> {
    let mut proposal = Proposal::read(request, sources, recorded)?;
    if proposal.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(proposal.diagnostics));
    }
    if proposal.changes.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(proposal.changes.diagnostics));
    }
    if let Some(joint) = proposal.joint.take() {
        (proposal.changes, proposal.usage) = joint;
    }
    Ok(proposal)
}

/// Those of the plan at today's traffic, which is the one that will be applied.
fn errors(request: &Request, sources: Sources, recorded: &Estate) -> Vec<Diagnostic> {
    let mut findings = match plan::make_from(request, sources, recorded, WhatIf::default()) {
        Ok(planned) => planned.plan.diagnostics,
        Err(Failure(findings)) => findings,
    };
    findings.retain(Diagnostic::is_error);
    findings
}

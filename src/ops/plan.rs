//! Makes a plan, saves it, and reads it back.

use std::path::Path;

use super::failure::{Failure, Outcome};
use super::proposal::{Proposal, Request, Sources};
use super::workspace::Workspace;
use crate::engine::plan::{self, Plan, Planned, SavedPlan, WhatIf};
use crate::engine::policy::Review;
use crate::engine::{report, rules, steps};
use crate::host::{self, Disk};
use crate::model::{Changes, Estate, Usage};
use crate::vocabulary::diagnostic::{Code, Diagnostic, Harm};
use crate::vocabulary::limits;

pub fn make(request: &Request, recorded: &Estate, what_if: WhatIf) -> Outcome<Planned> {
    make_from(request, Sources::Checkout, recorded, what_if)
}

pub(super) fn make_from(request: &Request, sources: Sources, recorded: &Estate, what_if: WhatIf) -> Outcome<Planned> {
    let mut proposal = Proposal::read(request, sources, recorded)?;
    let joint = proposal.joint.take();
    let alone = (std::mem::take(&mut proposal.changes), std::mem::take(&mut proposal.usage));
    let judged = |(changes, usage): (Changes, Usage), what_if: WhatIf| {
        let review = Review::new(&proposal.policies, &changes);
        let mut planned = work_out(changes, &usage, &proposal, recorded, what_if)?;
        planned.set_steps(steps::report(&planned));
        planned.plan.limit_shifts = report::limit_shifts(&planned);
        review.judge(&planned, &request.options, sources.files()).add_to(&mut planned.plan);
        Ok::<_, Failure>(planned)
    };
    let mut what_if_alone = what_if.clone();
    what_if_alone.traffic.is_for_part = joint.is_some();
    let alone = judged(alone, what_if_alone)?;
    let Some(joint) = joint else { return Ok(alone) };
    let mut planned = judged(joint, what_if)?;
    planned.take_in(alone, recorded);
    Ok(planned)
}

/// The findings that need no state, and the estate that they are about.
pub fn validate(mut request: Request) -> Outcome<(Plan, Estate)> {
    request.options.is_stateless = true;
    // Without the state, old harm can't be told from new.
    request.options.hypothetical = Harm::CODES.into();
    let nothing = Estate::default();
    let mut proposal = Proposal::read(&request, Sources::Checkout, &nothing)?;
    let changes = std::mem::take(&mut proposal.changes);
    let review = Review::new(&proposal.policies, &changes);
    let planned = work_out(changes, &proposal.usage, &proposal, &nothing, WhatIf::default())?;
    let verdict = review.judge(&planned, &request.options, &Disk);
    let mut findings = Plan::of_diagnostics(planned.plan.diagnostics);
    verdict.add_to(&mut findings);
    Ok((findings, planned.after))
}

/// The plan, which policies are yet to judge.
fn work_out(
    changes: Changes,
    usage: &Usage,
    proposal: &Proposal,
    recorded: &Estate,
    what_if: WhatIf,
) -> Outcome<Planned> {
    let mut options = proposal.options.clone();
    let mut diagnostics = proposal.diagnostics.clone();
    if !what_if.traffic.is_empty() {
        options.hypothetical.extend([Code::DiskFull, Code::MoveStalls]);
    }
    // What could be read is planned even after an error, so that one run shows every mistake.
    let mut planned = match plan::plan(changes, recorded, &proposal.prices, usage, &options, what_if) {
        Ok(planned) => planned,
        Err(error) => {
            diagnostics.push(error);
            return Err(Failure(diagnostics));
        }
    };
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(rules::with_independent_findings(diagnostics, planned.plan.diagnostics)));
    }
    planned.plan.add_diagnostics(diagnostics);
    Ok(planned)
}

pub fn save(workspace: &Workspace, path: &Path, planned: &Planned, recorded: &Estate) -> Result<(), Diagnostic> {
    if planned.plan.pending_errors() > 0 {
        let message = "the plan was not saved, because an error in what was pending keeps it from being applied";
        return Err(Diagnostic::error(Code::InvalidInput, message).help("leave out --out to review the branch"));
    }
    workspace.write_json(path, &SavedPlan::to_file(planned, recorded)?)
}

pub fn read_saved(path: &Path) -> Result<SavedPlan, Diagnostic> {
    let (bytes, name) = host::read_input_up_to(path, limits::SAVED_PLAN_BYTES)?;
    let mut saved = SavedPlan::parse(bytes, &name)?;
    // Plans of format 1 have no steps.
    let stored = std::mem::take(&mut saved.planned.plan.steps);
    saved.planned.set_steps(if stored.is_empty() { steps::report(&saved.planned) } else { stored });
    Ok(saved)
}

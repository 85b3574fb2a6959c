//! Works out advice for any input.

use super::failure::{Failure, Outcome};
use super::proposal::{Proposal, Request, Sources};
use crate::engine::advise::{self, Report};
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::model::Estate;
use crate::vocabulary::diagnostic::Diagnostic;

/// It goes on whatever the services would say of the change, since the advice may be what mends that.
pub fn advise(request: Request, recorded: &Estate, load: Option<LoadFactor>) -> Outcome<Report> {
    let request = &request.or_states_alone(recorded);
    let Proposal { changes, joint, prices, usage, diagnostics, .. } =
        Proposal::read(request, Sources::Checkout, recorded)?;
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(diagnostics));
    }
    if changes.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure(changes.diagnostics));
    }

    let (changes, usage) = joint.unwrap_or((changes, usage));
    Ok(advise::advise(&changes, &usage, &prices, load)?)
}

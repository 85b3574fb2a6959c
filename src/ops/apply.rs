//! Records a plan's result in the state.

use std::path::Path;
use std::time::Duration;

use super::failure::Outcome;
use super::plan;
use super::proposal::Request;
use super::workspace::Workspace;
use crate::engine::plan::{Plan, Planned, WhatIf};
use crate::engine::steps;
use crate::host::Locked;
use crate::model::Estate;
use crate::store::state::Recorded;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// A result that is yet to be recorded. The state stays locked until it is recorded or dropped.
pub struct Pending<'a> {
    state: Locked<'a>,
    after: Estate,
    /// The topics whose new factor is left out of it, since no script makes that change.
    pub unmade_factors: Vec<Address>,
}

/// Takes the plan in `saved`, or else makes one for `request`.
pub fn prepare<'a>(
    workspace: &'a Workspace,
    saved: Option<&Path>,
    request: &Request,
    lock_timeout: Duration,
) -> Outcome<(Plan, Pending<'a>)> {
    let state = workspace.state_file().lock(lock_timeout)?;
    let mut planned = match saved {
        Some(path) => fresh_saved_plan(path, &state.recorded)?,
        None => plan::make(request, &state.recorded.estate, WhatIf::default())?,
    };
    let unmade_factors = steps::keep_unmade_factors(&mut planned);
    let (plan, after) = planned.for_recording();
    Ok((plan, Pending { state, after, unmade_factors }))
}

impl Pending<'_> {
    pub fn is_change(&self) -> bool {
        self.after != self.state.recorded.estate
    }

    pub fn record(self) -> Result<(), Diagnostic> {
        self.state.save_and_unlock(&self.after)
    }
}

fn fresh_saved_plan(path: &Path, recorded: &Recorded) -> Result<Planned, Diagnostic> {
    let saved = plan::read_saved(path)?;
    if saved.was_made_from(recorded) {
        return Ok(saved.planned);
    }
    let why = if saved.is_applied_in(recorded) {
        "has been applied already"
    } else {
        "was made from another state than this one"
    };
    Err(Diagnostic::error(Code::StalePlan, format!("{} {why}", path.display())).help("plan again"))
}

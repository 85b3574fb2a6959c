//! Writes the files that carry a plan out.

use std::path::Path;

use super::failure::{Failure, Outcome};
use super::plan;
use super::proposal::Request;
use super::workspace::Workspace;
use crate::engine::plan::{Planned, StepKind, WhatIf};
use crate::engine::steps::{self, Step};
use crate::host;
use crate::model::Index;
use crate::output::export::reassignment::{Overrides, Reassignment, reassignments};
use crate::output::export::{self, SCRIPT, script};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy)]
pub enum Product {
    Reassignment,
    Script,
}

pub struct Options<'a> {
    pub product: Product,
    pub out: &'a Path,
    /// Without it, the plan is made from `request`.
    pub saved: Option<&'a Path>,
    pub request: Request,
    pub overrides: Overrides,
}

pub struct Exported {
    /// None is written if it would have nothing to do.
    pub has_script: bool,
    /// The summaries of the manual steps.
    pub by_hand: Vec<String>,
    /// How many of the plan's steps are no part of its moves, and so were left out.
    pub left_out: usize,
    /// A service moves partitions by itself.
    pub has_automatic_moves: bool,
    /// How many files of an earlier export are gone.
    pub removed: usize,
    pub warnings: Vec<Diagnostic>,
}

pub fn export(workspace: &Workspace, options: &Options) -> Outcome<Exported> {
    if options.overrides.throttle.is_some_and(|rate| rate.get() == 0) {
        let error = Diagnostic::error(Code::InvalidInput, "with a throttle of 0, no move would ever end");
        return Err(error.help("give --throttle a rate, such as 50MB/s").into());
    }
    let (planned, staleness) = planned(workspace, options)?;
    let mut steps = steps::steps(&planned);
    let planned_steps = steps.len();
    if let Product::Reassignment = options.product {
        steps = steps::only_moves(steps);
    }
    if let (Some(path), Some(staleness)) = (options.saved, staleness) {
        refuse_deletions_by_name(&steps, path, staleness, workspace)?;
    }
    let moves = reassignments(&planned.plan, &steps, options.overrides);
    let script = script::text(&planned, &steps, &moves).map_err(Failure)?;
    let has_script = script.is_some();
    let script = script.map(|text| (SCRIPT.to_owned(), text));
    let files = script.into_iter().chain(moves.iter().flat_map(Reassignment::files));
    let removed = host::replace_export(options.out, files, export::was_exported)?;

    let mut warnings = Vec::new();
    if let (Some(path), Some(Staleness::Overtaken)) = (options.saved, staleness) {
        let message =
            format!("the state has changed in other ways since {} was made, so it may undo later work", path.display());
        warnings.push(Diagnostic::warning(Code::StalePlan, message));
    }
    let before = Index::new(&planned.before);
    for warning in moves.iter().filter_map(|moves| moves.warning(&before)) {
        warnings.push(options.request.options.downgrade_if_allowed(warning, &planned.after));
    }
    let manual = steps.iter().filter(|step| step.kind() == StepKind::Manual);
    Ok(Exported {
        has_script,
        by_hand: manual.map(|step| step.summary.clone()).collect(),
        left_out: planned_steps - steps.len(),
        has_automatic_moves: planned.plan.clusters.values().flat_map(|it| &it.moves).any(|it| it.automatic),
        removed,
        warnings,
    })
}

/// Why the state is no longer the one that a saved plan was made from.
#[derive(Clone, Copy)]
enum Staleness {
    Applied,
    Overtaken,
}

fn planned(workspace: &Workspace, options: &Options) -> Outcome<(Planned, Option<Staleness>)> {
    let Some(path) = options.saved else {
        let what_if = WhatIf { throttle: options.overrides.throttle, ..WhatIf::default() };
        let planned = plan::make(&options.request, &workspace.recorded()?, what_if)?;
        if planned.plan.refused {
            return Err(Failure(planned.plan.diagnostics));
        }
        return Ok((planned, None));
    };
    let saved = plan::read_saved(path)?;
    // A saved plan may be exported where there is no state.
    let recorded = workspace.state_file().read().ok().filter(|recorded| recorded.bytes.is_some());
    let staleness = recorded
        .filter(|recorded| !saved.was_made_from(recorded))
        .map(|recorded| if saved.is_applied_in(&recorded) { Staleness::Applied } else { Staleness::Overtaken });
    Ok((saved.planned, staleness))
}

/// The plan's script may have run, and something new may have the name by now.
fn refuse_deletions_by_name(steps: &[Step], path: &Path, staleness: Staleness, workspace: &Workspace) -> Outcome<()> {
    let (why, help) = match staleness {
        Staleness::Applied => {
            let backup = format!("{}.backup", workspace.state.display());
            ("has been applied", format!("if its script has never run, add `--state {backup}`"))
        }
        Staleness::Overtaken => ("was made from another state", "plan again".to_owned()),
    };
    let refusal = |step: &Step| {
        let message = format!(
            "{} {why}, and no id of this was recorded, so a script could delete a later one of the same name",
            path.display()
        );
        Diagnostic::error(Code::StalePlan, message).about(step.address).help(help.clone())
    };
    let refusals: Vec<_> = steps.iter().filter(|step| step.deletes() && !step.deletes_by_id()).map(refusal).collect();
    if refusals.is_empty() { Ok(()) } else { Err(Failure(refusals)) }
}

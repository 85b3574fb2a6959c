//! Writes the files that carry a plan out.

use std::path::Path;

use super::failure::{Failure, Outcome};
use super::plan;
use super::proposal::Request;
use super::workspace::Workspace;
use crate::engine::plan::{Planned, StepKind, WhatIf};
use crate::engine::steps::{self, Step};
use crate::host;
use crate::model::{Estate, Index};
use crate::output::export::reassignment::{Overrides, Reassignment, reassignments};
use crate::output::export::{self, SCRIPT, pasted, script};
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
    pub left_to_do: LeftToDo,
    /// How many files of an earlier export are gone.
    pub removed: usize,
    pub warnings: Vec<Diagnostic>,
}

pub enum LeftToDo {
    /// Lines to paste into a shell.
    Commands(Vec<String>),
    /// No script is written if it would have nothing to do.
    Steps { by_hand: Vec<String>, has_script: bool },
}

pub fn export(workspace: &Workspace, options: &Options) -> Outcome<Exported> {
    if options.overrides.throttle.is_some_and(|rate| rate.get() == 0) {
        let error = Diagnostic::error(Code::InvalidInput, "with a throttle of 0, no move would ever end");
        return Err(error.help("give --throttle a rate, such as 50MB/s").into());
    }
    let (planned, mut warnings) = planned(workspace, options)?;
    let steps = steps::steps(&planned);
    let moves = reassignments(&steps, options.overrides);
    let (script, left_to_do) = match options.product {
        Product::Reassignment => {
            let out = options.out.display().to_string();
            let commands = pasted::commands(&planned, &steps, &moves, out.trim_end_matches('/'));
            (script_to_keep(options.out, &planned, &steps, &moves), LeftToDo::Commands(commands))
        }
        Product::Script => {
            let script = script::text(&planned, &steps, &moves).map_err(Failure)?;
            let manual = steps.iter().filter(|step| step.kind() == StepKind::Manual);
            let by_hand = manual.map(|step| step.summary.to_string()).collect();
            let has_script = script.is_some();
            (script, LeftToDo::Steps { by_hand, has_script })
        }
    };
    let script = script.map(|text| (SCRIPT.to_owned(), text));
    let files = script.into_iter().chain(moves.iter().flat_map(Reassignment::files));
    let removed = host::replace_export(options.out, files, export::was_exported)?;

    let before = Index::new(&planned.before);
    for warning in moves.iter().filter_map(|moves| moves.warning(&before)) {
        warnings.push(options.request.options.downgrade_if_allowed(warning, &planned.after));
    }
    Ok(Exported { left_to_do, removed, warnings })
}

fn planned(workspace: &Workspace, options: &Options) -> Outcome<(Planned, Vec<Diagnostic>)> {
    let Some(path) = options.saved else {
        let planned = plan::make(&options.request, &workspace.recorded()?, WhatIf::default())?;
        if planned.plan.refused {
            return Err(Failure(planned.plan.diagnostics));
        }
        return Ok((planned, Vec::new()));
    };
    let saved = plan::read_saved(path)?;
    let mut warnings = Vec::new();
    // A saved plan may be exported where there is no state.
    if let Ok(recorded) = workspace.state_file().read()
        && recorded.estate != Estate::default()
        && !saved.is_applied_in(&recorded)
        && !saved.was_made_from(&recorded)
    {
        let message =
            format!("the state has changed in other ways since {} was made, so it may undo later work", path.display());
        warnings.push(Diagnostic::warning(Code::StalePlan, message));
    }
    Ok((saved.planned, warnings))
}

/// The folder's script, if it is for this very plan: that is not an earlier export.
fn script_to_keep(out: &Path, planned: &Planned, steps: &[Step], moves: &[Reassignment]) -> Option<String> {
    let (present, _) = host::read_input(&out.join(SCRIPT)).ok()?;
    let script = script::text(planned, steps, moves).ok()??;
    if script.as_bytes() == present { Some(script) } else { None }
}

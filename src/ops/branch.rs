//! `plan --base`: plans what a merge into the base would give, and tells the branch's changes from the base's.

use std::io;
use std::path::Path;

use super::failure::{Failure, Outcome};
use super::plan;
use super::proposal::{Request, Sources};
use super::workspace::Workspace;
use crate::engine::plan::{Plan, Planned, WhatIf};
use crate::host::git::Branch;
use crate::host::{self, UsageFile};
use crate::language::Files;
use crate::model::Estate;
use crate::store::state;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::examples;

/// Gives the state that it was made from too.
pub fn plan(workspace: &Workspace, request: &Request, base: &str, what_if: WhatIf) -> Outcome<(Planned, Estate)> {
    workspace.reserve_inputs();
    let branch = Branch::against(base)?;
    let state = host::relative_name(&workspace.state);
    let (recorded, note) = recorded_at_tip(&branch, &state, base)?;
    let planned = plan::make_from(request, Sources::Merge(&branch), &recorded, what_if.clone());
    // Whatever came of a file with conflicts in it means nothing.
    let conflicts = branch.merged.conflicts_met();
    if !conflicts.is_empty() {
        return Err(Failure(conflicts.iter().map(|file| conflict(file, base)).collect()));
    }

    let mut planned = planned?;
    planned.plan.add_diagnostics(note);
    let tip =
        plan_of_tip(request, &branch, &recorded, &state, WhatIf { throttle: what_if.throttle, ..WhatIf::default() });
    if let Err(why) = &tip {
        planned.plan.caveats.assumed.add_sentence(format!("Every change is this branch's, because {why}."));
    }
    planned.plan.set_base(base, tip.ok());
    Ok((planned, recorded))
}

fn recorded_at_tip(branch: &Branch, path: &str, base: &str) -> Outcome<(Estate, Option<Diagnostic>)> {
    let note = |message: String| Diagnostic::note(Code::StateDrift, message);
    match branch.tip.read(path, limits::INPUT_BYTES) {
        Ok(bytes) => {
            let is_edited = !branch.tip.agrees_with(&branch.merged, path);
            let edited =
                is_edited.then(|| note(format!("this branch changes {path}, but the plan is against {base}'s")));
            Ok((state::parse(&bytes, &format!("{base}:{path}"))?, edited))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Ok((Estate::default(), Some(note(format!("{base} has no {path}, so nothing counts as recorded")))))
        }
        Err(error) => Err(Diagnostic::error(Code::Io, format!("can't read {base}:{path}: {error}")).into()),
    }
}

fn conflict(file: &str, base: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("{file} conflicts with {base}, so there is no merge to plan"))
        .help(format!("merge {base} into this branch, or rebase on it, and resolve the conflict"))
        .in_file(file)
}

/// A wrong plan of the tip would pass the branch's own errors, so in any doubt this gives the reason instead.
fn plan_of_tip(
    request: &Request,
    branch: &Branch,
    recorded: &Estate,
    state: &str,
    what_if: WhatIf,
) -> Result<Plan, String> {
    if !request.input.is_in_the_repository() {
        return Err("Terraform's plan doesn't say what the base would plan".to_owned());
    }
    let planned = plan::make_from(request, Sources::Tip(branch), recorded, what_if).map_err(|Failure(errors)| {
        let first = errors.iter().find(|finding| finding.is_error()).map(Diagnostic::spelled_message);
        format!("the base's own configuration can't be planned: {}", first.unwrap_or_default())
    })?;
    // These say where the configuration is used, and are rightly the same for both. Any other may be made from the branch.
    let usage = UsageFile(request.usage.as_deref()).path();
    let is_setting = |file: &str| file == state || file.contains(".tfvars") || Path::new(file) == usage;
    let mut ignored = branch.tip.ignored_met()?;
    ignored.retain(|file| !is_setting(file));
    if !ignored.is_empty() {
        return Err(format!("git ignores {}, and so has no version for the base", examples(ignored, 3)));
    }
    Ok(planned.plan)
}

//! The commands that come after a plan.

use std::path::Path;

use super::planning::Planning;
use super::spelling;
use crate::engine::plan::Plan;
use crate::model::FrontEnd;
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::listed;

/// These say where to work, so they are needed even with a saved plan.
const PLACE_FLAGS: [&str; 2] = ["chdir", "state"];

/// For a plan that is refused, or that fails under `--fail-on`.
pub fn after_failure(plan: &Plan) -> Vec<String> {
    let mut sentences = Vec::new();
    if !plan.refused {
        let cause = if plan.new_findings(Severity::Warning) > 0 { "A warning" } else { "What could not be checked" };
        sentences.push(format!("{cause} fails this plan, under `--fail-on`."));
    }
    let first = plan.diagnostics.iter().find(|finding| !finding.existing && finding.severity != Severity::Note);
    if let Some(finding) = first {
        let explain = format!("`brokerplan explain {}`", finding.code);
        sentences.push(format!("Follow the help above, and plan again. For a finding's reason, run {explain}."));
    }
    sentences
}

/// `saved` is where `--out` put the plan.
pub fn after_success(plan: &Plan, saved: Option<&Path>, state: &Path, front_end: FrontEnd) -> Vec<String> {
    let saved = saved.map(for_shell);
    let mut sentences: Vec<String> = saved.iter().map(|path| format!("The plan is saved as `{path}`.")).collect();
    if !plan.changes_state {
        return sentences;
    }
    let (export, apply) = match &saved {
        Some(path) => (format!("export script --plan {path} --out run"), format!("apply {path}")),
        None => ("export script --out run".to_owned(), "apply".to_owned()),
    };
    let mut flags = given(&PLACE_FLAGS);
    if saved.is_none() {
        flags.extend(given(&Planning::IDS));
    }
    let with_flags = if flags.is_empty() { String::new() } else { format!(" with the same {}", listed(&flags, "and")) };
    let records = format!("records it in {}, and does nothing else", state_name(state));

    if front_end.deploys_by_itself() {
        let deployment = if front_end == FrontEnd::Terraform { "Terraform's apply" } else { "the deployment" };
        sentences.push(format!("After {deployment}, `brokerplan {apply}`{with_flags} {records}."));
    } else if plan.steps.is_empty() {
        sentences.push(format!("Next, `brokerplan {apply}`{with_flags} {records}."));
    } else {
        sentences.push(format!("Next, `brokerplan {export}`{with_flags} writes the script for it."));
        sentences.push(format!("Then `brokerplan {apply}` {records}."));
    }
    sentences
}

/// In quotes if it has a space, so that no line is broken within it.
fn state_name(state: &Path) -> String {
    let name = state.display().to_string();
    if name.contains(' ') { format!("\"{name}\"") } else { name }
}

pub fn for_shell(path: &Path) -> String {
    let path = path.display().to_string();
    shlex::try_quote(&path).map_or(path.clone(), Into::into)
}

/// Those of `flags` that are on the command line. Only their names are repeated, since a value may be a secret.
fn given(flags: &[&str]) -> Vec<String> {
    let arguments = spelling::with_two_dashes(std::env::args_os());
    let names: Vec<&str> =
        arguments.iter().filter_map(|argument| argument.to_str()?.strip_prefix("--")?.split('=').next()).collect();
    flags.iter().filter(|flag| names.contains(flag)).map(|flag| format!("`--{flag}`")).collect()
}

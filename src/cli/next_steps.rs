//! The commands that come after a plan.

use std::path::Path;

use super::planning::Planning;
use super::spelling;
use crate::engine::plan::Plan;
use crate::model::FrontEnd;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{examples, listed};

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
    let with_flags = with_the_same(flags);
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

/// What recording the plan doesn't mean. `unmade_factors` are the topics whose new factor was left out.
pub fn after_recording(plan: &Plan, saved: Option<&Path>, state: &Path, unmade_factors: &[Address]) -> Vec<String> {
    let mut sentences = Vec::new();
    if !unmade_factors.is_empty() {
        sentences.push(format!(
            "The new replication factor of {} is not recorded, since no script makes it. Plans will show it until you reassign and refresh.",
            examples(unmade_factors, 3)
        ));
    }
    let deleted: Vec<&Address> =
        plan.steps.iter().filter(|step| step.kind.deletes()).map(|step| &step.address).collect();
    if !deleted.is_empty() {
        sentences.push(format!(
            "This deleted nothing, and no later plan will show the deletion of {}.",
            examples(deleted, 3)
        ));
        let backup = for_shell(Path::new(&format!("{}.backup", state.display())));
        let of_plan = saved.map(|path| format!(" --plan {}", for_shell(path))).unwrap_or_default();
        let flags = with_the_same([given(&["chdir"]), given(&Planning::IDS)].concat());
        sentences.push(format!(
            "If its script has not run, `brokerplan export script{of_plan} --state {backup} --out run`{flags} writes it, until the state next changes."
        ));
    }
    sentences
}

fn with_the_same(flags: Vec<String>) -> String {
    if flags.is_empty() { String::new() } else { format!(" with the same {}", listed(&flags, "and")) }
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

//! `brokerplan plan`

use std::path::PathBuf;

use clap::Args;

use super::options::{FailOn, Locking, ReviewOutput};
use super::planning::Planning;
use super::{Context, Exit, Outcome};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::{Plan, SavedPlan};
use crate::workspace::git;

const EXAMPLES: &str = "\
Examples:
  brokerplan plan --out saved.plan
  brokerplan plan --format markdown --state-ref origin/main > comment.md
  terraform show -json tfplan | brokerplan plan --terraform -";

/// Show what would change, and whether the services would take it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PlanCommand {
    #[command(flatten)]
    planning: Planning,
    /// Save the plan, for `apply`, `show` and `export`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Plan against the state in this commit or branch, without a checkout
    #[arg(long, value_name = "GIT_REF")]
    state_ref: Option<String>,
    /// Exit with 2 if apply would change the state
    #[arg(long)]
    detailed_exitcode: bool,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    pub output: ReviewOutput,
    // Taken so that one set of flags serves plan and apply. A plan needs no lock.
    #[command(flatten)]
    _locking: Locking,
}

impl PlanCommand {
    pub fn run(&self, context: &Context) -> Outcome {
        let recorded = match &self.state_ref {
            Some(reference) => git::state_at(reference, &context.state)?,
            None => Some(context.state_file().load()?),
        };
        let absent = self.state_ref.as_ref().filter(|_| recorded.is_none()).map(|reference| {
            Diagnostic::note(
                Code::StateDrift,
                format!("{reference} has no {}, so nothing counts as recorded", context.state.display()),
            )
        });
        let recorded = recorded.unwrap_or_default();
        let mut planned = self.planning.plan(&recorded)?;
        planned.plan.add_diagnostics(absent);

        let fails = self.fail_on.trips(&planned.plan);
        if let Some(path) = self.out.as_ref().filter(|_| !fails) {
            context.write(path, &SavedPlan::to_text(&planned, &recorded))?;
        }
        self.output.reporter(context).plan(&planned.plan, &self.footer(context, &planned.plan, fails))?;
        let exit = match planned.plan.changes_state {
            _ if fails => Exit::Failure,
            true if self.detailed_exitcode => Exit::Changes,
            _ => Exit::Success,
        };
        // The process is about to end, and freeing a large estate takes as long as planning it.
        std::mem::forget((planned, recorded));
        Ok(exit)
    }

    fn footer(&self, context: &Context, plan: &Plan, fails: bool) -> Vec<String> {
        if fails {
            let why = if plan.refused {
                "Nothing can be applied until the errors are fixed."
            } else {
                "A warning fails this plan, under --fail-on."
            };
            return vec![format!("{why}{}", if self.out.is_some() { " It was not saved." } else { "" })];
        }
        let moves_by_hand = plan.clusters.values().flat_map(|cluster| &cluster.moves).any(|it| !it.automatic);
        let when = if self.planning.is_terraform() { "After Terraform's apply, `apply --terraform`" } else { "Apply" };
        let sentences = [
            plan.changes_state.then(|| {
                format!(
                    "{when} records this in {}. It changes nothing in Google Cloud or AWS.",
                    context.state.display()
                )
            }),
            moves_by_hand.then(|| "`brokerplan export reassignment` writes the moves for Kafka to run.".to_owned()),
            self.out.as_ref().map(|path| format!("Saved as {}.", path.display())),
        ];
        sentences.into_iter().flatten().collect()
    }
}

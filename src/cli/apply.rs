//! `brokerplan apply`

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::next_steps;
use super::options::{FailOn, Locking, ReviewOutput};
use super::outcome::{Exit, Outcome};
use super::planning::Planning;
use super::reporter::Format;
use crate::ops;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const EXAMPLES: &str = "\
Examples:
  brokerplan apply
  brokerplan apply saved.plan
  terraform show -json tfplan | brokerplan apply --auto-approve --terraform -";

/// Plan, ask, and record the result in the state; nothing changes in the cloud
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Apply {
    /// A plan from `plan --out`, which is applied without asking
    #[arg(value_name = "FILE", conflicts_with_all = Planning::IDS)]
    saved: Option<PathBuf>,
    /// Don't ask
    #[arg(long)]
    auto_approve: bool,
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    locking: Locking,
    #[command(flatten)]
    pub output: ReviewOutput,
}

impl Apply {
    pub fn run(&self, context: &Context) -> Outcome {
        let reporter = self.output.reporter(context);
        let request = self.planning.request(&context.workspace);
        let (plan, pending) =
            ops::apply::prepare(&context.workspace, self.saved.as_deref(), &request, self.locking.timeout())?;
        if self.fail_on.rejects(&plan) {
            let mut sentences = vec!["Nothing was recorded.".to_owned()];
            sentences.extend(next_steps::after_failure(&plan));
            reporter.plan(&plan, &sentences)?;
            return Ok(Exit::Failure);
        }

        let is_change = pending.is_change();
        let mut closing = next_steps::after_recording(
            &plan,
            self.saved.as_deref(),
            &context.workspace.state,
            &pending.unmade_factors,
        );
        let needs_approval = is_change && self.saved.is_none() && !self.auto_approve;
        if reporter.format == Format::Text {
            // A person sees the plan before being asked.
            reporter.plan(&plan, &[])?;
            if needs_approval {
                ask_for_approval(context)?;
            }
            // Saving a large estate needs the memory.
            drop(plan);
            pending.record()?;
        } else {
            // A program gets one document, once the outcome is known.
            if needs_approval {
                let error = Diagnostic::error(Code::NotApproved, "only the text format can ask for approval");
                return Err(error.help("add --auto-approve").into());
            }
            pending.record()?;
            reporter.plan(&plan, &[])?;
        }
        if is_change {
            let recorded = format!(
                "Recorded in {}. Nothing was changed in Google Cloud or AWS.",
                context.workspace.state.display()
            );
            closing.insert(0, recorded);
        }
        if !closing.is_empty() {
            reporter.say(&closing)?;
        }
        Ok(Exit::Success)
    }
}

pub fn ask_for_approval(context: &Context) -> Result<(), Diagnostic> {
    let answer =
        context.streams.ask(&format!("\nRecord this in {}? Type yes to confirm: ", context.workspace.state.display()));
    if answer.eq_ignore_ascii_case("yes") {
        return Ok(());
    }
    let error = Diagnostic::error(Code::NotApproved, "the answer was not yes, so nothing was recorded");
    if answer.is_empty() {
        return Err(error.help("where nobody can answer, use --auto-approve or a saved plan"));
    }
    Err(error)
}

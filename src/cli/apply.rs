//! `brokerplan apply`

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{FailOn, Format, Locking, ReviewOutput};
use super::planning::{Planning, saved_plan};
use super::{Context, Exit, Outcome};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Estate;
use crate::plan::Planned;
use crate::state;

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
        let (reporter, state) = (self.output.reporter(context), context.state_file().lock(self.locking.patience())?);
        let Planned { plan, after, .. } = match &self.saved {
            Some(path) => fresh_saved_plan(path, &state.recorded)?,
            None => self.planning.plan(&state.recorded)?,
        };
        if self.fail_on.trips(&plan) {
            reporter.plan(&plan, &["Nothing was recorded.".into()])?;
            return Ok(Exit::Failure);
        }

        // A program gets one document, once the outcome is known. A person sees the plan before being asked.
        let (is_text, is_change) = (reporter.format == Format::Text, after != state.recorded);
        let asks = is_change && self.saved.is_none() && !self.auto_approve;
        if is_text {
            reporter.plan(&plan, &[])?;
        } else if asks {
            return Err(Diagnostic::error(Code::NotApproved, "only the text format can ask for approval")
                .help("add --auto-approve")
                .into());
        }
        if asks {
            approve(context)?;
        }
        state.save(&after)?;
        if !is_text {
            reporter.plan(&plan, &[])?;
        }
        if is_change {
            reporter.say(&[
                String::new(),
                format!("Recorded in {}. Nothing was changed in Google Cloud or AWS.", context.state.display()),
            ])?;
        }
        Ok(Exit::Success)
    }
}

fn fresh_saved_plan(path: &Path, recorded: &Estate) -> Result<Planned, Diagnostic> {
    let (planned, digest) = saved_plan(path)?;
    if digest == state::digest(recorded) {
        return Ok(planned);
    }
    let why = if planned.after == *recorded {
        "has been applied already"
    } else {
        "was made from another state than this one"
    };
    Err(Diagnostic::error(Code::StalePlan, format!("{} {why}", path.display())).help("plan again"))
}

fn approve(context: &Context) -> Result<(), Diagnostic> {
    let question = format!("\nRecord this in {}? Only yes does: ", context.state.display());
    let error = Diagnostic::error(Code::NotApproved, "the answer was not yes, so nothing was recorded");
    match context.console.ask(&question) {
        answer if answer.eq_ignore_ascii_case("yes") => Ok(()),
        answer => Err(error
            .help_if(answer.is_empty().then(|| "where nobody can answer, use --auto-approve or a saved plan".into()))),
    }
}

//! `brokerplan plan`

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Context;
use super::next_steps;
use super::options::{FailOn, Locking, ReviewOutput};
use super::outcome::{Exit, Outcome};
use super::planning::Planning;
use super::supposing::Supposing;
use crate::engine::plan::{Plan, Planned, WhatIf};
use crate::model::Estate;
use crate::ops;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::joined;
use crate::vocabulary::units::Rate;

const EXAMPLES: &str = "\
Examples:
  brokerplan plan --out saved.plan
  brokerplan plan --format markdown --base origin/main > comment.md
  brokerplan plan --load orders=4 --for 6h
  terraform show -json tfplan | brokerplan plan --terraform -";

/// Show what would change, and whether the services would take it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PlanCommand {
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    supposing: Supposing,
    /// Time the moves at this rate, in place of each cluster's `throttle`
    #[arg(long, value_name = "RATE", value_parser = throttle)]
    throttle: Option<Rate>,
    /// Save the plan, for `apply`, `show` and `export`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Plan what a merge into this branch would give, and set apart what is pending there
    #[arg(long, value_name = "GIT_REF", conflicts_with_all = ["state_ref", "destroy"])]
    base: Option<String>,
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
        if !self.supposing.supposition().is_empty() && self.out.is_some() {
            let message = "a plan with --load or --at is about traffic that isn't declared, so it can't be saved";
            return Err(Diagnostic::error(Code::InvalidInput, message).help("leave out --out, or those flags").into());
        }
        let (planned, recorded) = self.plan(context)?;
        let reporter = self.output.reporter(context);
        if self.fail_on.rejects(&planned.plan) {
            reporter.plan(&planned.plan, &self.after_failure(&planned.plan))?;
            return Ok(Exit::Failure);
        }
        if let Some(path) = &self.out {
            ops::plan::save(&context.workspace, path, &planned, &recorded)?;
        }
        reporter.plan(&planned.plan, &self.after_success(context, &planned.plan))?;
        let exit = if self.detailed_exitcode && planned.plan.changes_state { Exit::Changes } else { Exit::Success };
        // The process is about to end, and freeing a large estate takes as long as planning it.
        std::mem::forget((planned, recorded));
        Ok(exit)
    }

    /// With the state that it was made from.
    fn plan(&self, context: &Context) -> Result<(Planned, Estate), ops::Failure> {
        let request = self.planning.request(&context.workspace);
        let what_if = WhatIf { traffic: self.supposing.supposition(), throttle: self.throttle };
        if let Some(base) = &self.base {
            return ops::branch::plan(&context.workspace, &request, base, what_if);
        }
        let (recorded, note) = match &self.state_ref {
            Some(reference) => context.workspace.recorded_in(reference)?,
            None => (context.workspace.recorded()?, None),
        };
        let mut planned = ops::plan::make(&request, &recorded, what_if)?;
        planned.plan.add_diagnostics(note);
        Ok((planned, recorded))
    }

    fn after_failure(&self, plan: &Plan) -> Vec<String> {
        let mut sentences = next_steps::after_failure(plan);
        if self.out.is_some() {
            sentences.insert(0, "The plan was not saved.".to_owned());
        }
        sentences
    }

    fn after_success(&self, context: &Context, plan: &Plan) -> Vec<String> {
        if let Some(supposed) = &plan.supposed {
            let arguments = joined(supposed.arguments().iter().map(|it| next_steps::for_shell(Path::new(it))), " ");
            return vec![
                format!(
                    "This plan supposes {}, so it can't be saved or applied.",
                    supposed.describe("the known traffic")
                ),
                format!("For what to change, run `brokerplan advise {arguments}`."),
            ];
        }
        if self.base.is_some() && self.out.is_none() {
            // It is applied from the base, after the merge.
            return Vec::new();
        }
        next_steps::after_success(
            plan,
            self.out.as_deref(),
            &context.workspace.state,
            self.planning.request(&context.workspace).input.front_end(),
        )
    }
}

fn throttle(text: &str) -> Result<Rate, String> {
    match text.parse::<Rate>() {
        Ok(rate) if rate.get() == 0 => Err("at 0, nothing is ever copied; write a rate such as 50MB/s".to_owned()),
        Ok(rate) => Ok(rate),
        Err(error) => Err(error.to_string()),
    }
}

//! `brokerplan show`

use std::path::PathBuf;

use clap::Args;

use super::options::{Format, ReviewOutput};
use super::planning::saved_plan;
use super::{Context, Exit, Outcome};
use crate::plan::View;
use crate::render::{self, Look};
use crate::workspace::git;

/// Show the recorded state, or a saved plan
#[derive(Args)]
#[command(after_help = "Examples:\n  brokerplan show\n  brokerplan show saved.plan --format markdown")]
pub struct Show {
    /// A plan from `plan --out`; without it, the state
    #[arg(value_name = "FILE")]
    saved: Option<PathBuf>,
    #[command(flatten)]
    pub output: ReviewOutput,
}

impl Show {
    pub fn run(&self, context: &Context) -> Outcome {
        let reporter = self.output.reporter(context);
        if let Some(path) = &self.saved {
            reporter.plan(&saved_plan(path)?.0.plan, &[])?;
            return Ok(Exit::Success);
        }
        let view = View::of(&context.state_file().load()?);
        reporter.result(&view, |look| match reporter.format {
            Format::Markdown => render::markdown::state(
                &render::state::text(&view, Look { color: false, ..look }),
                &git::from_root(&context.state),
            ),
            _ => render::state::text(&view, look),
        })?;
        Ok(Exit::Success)
    }
}

//! `brokerplan show`

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::options::ReviewOutput;
use super::outcome::{Exit, Outcome};
use super::reporter::{Format, Reporter};
use crate::engine::plan::StateView;
use crate::ops;
use crate::output::render::{self, TextStyle};
use crate::vocabulary::diagnostic::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  brokerplan show
  brokerplan show topic.orders
  brokerplan show 'module.team[\"search\"]'
  brokerplan show saved.plan --format markdown";

/// Show what is recorded, one resource in full, or a saved plan
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Show {
    /// A recorded resource, block or module, or a plan from `plan --out`; a file of that name wins
    #[arg(value_name = "ADDRESS|FILE")]
    subject: Option<PathBuf>,
    #[command(flatten)]
    output: ReviewOutput,
    /// Terraform's spelling of `--format json`.
    #[arg(long, hide = true, conflicts_with = "format")]
    json: bool,
}

impl Show {
    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        let reporter = self.output.reporter(context);
        if self.json { Reporter { format: Format::Json, ..reporter } } else { reporter }
    }

    pub fn is_of_saved_plan(&self) -> bool {
        self.subject.as_deref().is_some_and(ops::show::is_file)
    }

    pub fn run(&self, context: &Context) -> Outcome {
        let reporter = self.reporter(context);
        match &self.subject {
            Some(path) if ops::show::is_file(path) => reporter.plan(&ops::plan::read_saved(path)?.planned.plan, &[])?,
            Some(address) => {
                let estate = context.workspace.recorded()?;
                let view = ops::show::resources(&address.to_string_lossy(), &estate)?;
                write(reporter, &view, |style| render::resources::text(&view, &estate, style))?;
            }
            None => {
                let view = StateView::of(&context.workspace.recorded()?);
                write(reporter, &view, |style| render::state::text(&view, style))?;
            }
        }
        Ok(Exit::Success)
    }
}

fn write(reporter: Reporter, view: &StateView, text: impl Fn(TextStyle) -> String) -> Result<(), Diagnostic> {
    let state = || reporter.context.workspace.state_in_repository();
    reporter.result(view, |style| match reporter.format {
        Format::Markdown => render::state::markdown(&text(TextStyle { color: false, ..style }), &state()),
        Format::Html => render::state::html(&text(TextStyle { color: false, ..style }), &state()),
        _ => text(style),
    })
}

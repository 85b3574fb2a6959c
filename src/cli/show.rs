//! `brokerplan show`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Context;
use super::options::ReviewOutput;
use super::outcome::{Exit, Outcome};
use super::reporter::{Format, Reporter};
use crate::engine::plan::StateView;
use crate::host::git;
use crate::model::Estate;
use crate::ops;
use crate::output::render::{self, TextStyle};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::clipped;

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

    pub fn run(&self, context: &Context) -> Outcome {
        let reporter = self.reporter(context);
        match &self.subject {
            Some(path) if is_file(path) => reporter.plan(&ops::plan::read_saved(path)?.planned.plan, &[])?,
            Some(address) => {
                let estate = context.state_file().load()?;
                let view = StateView::of_resources(&estate, &recorded_at(&address.to_string_lossy(), &estate)?);
                write(reporter, &view, |style| render::resources::text(&view, &estate, style))?;
            }
            None => {
                let view = StateView::of(&context.state_file().load()?);
                write(reporter, &view, |style| render::state::text(&view, style))?;
            }
        }
        Ok(Exit::Success)
    }
}

/// A pipe counts as one.
fn is_file(path: &Path) -> bool {
    path == "-" || (path.exists() && !path.is_dir())
}

fn write(reporter: Reporter, view: &StateView, text: impl Fn(TextStyle) -> String) -> Result<(), Diagnostic> {
    reporter.result(view, |style| match reporter.format {
        Format::Markdown => render::markdown::state(
            &text(TextStyle { color: false, ..style }),
            &git::from_root(&reporter.context.state),
        ),
        Format::Text | Format::Json | Format::Github => text(style),
    })
}

/// The resources that `typed` covers. It fails if there are none.
fn recorded_at<'a>(typed: &str, estate: &'a Estate) -> Result<BTreeSet<&'a Address>, Diagnostic> {
    let recorded = || estate.clusters.keys().chain(estate.topics.keys()).chain(estate.esms.keys());
    // A shell takes the quotes out of `topic.all["orders"]`.
    let with_quotes = typed.replace('[', "[\"").replace(']', "\"]");
    for wanted in [typed, &with_quotes].map(Address::new) {
        let covered: BTreeSet<&Address> = recorded().filter(|address| wanted.covers(address)).collect();
        if !covered.is_empty() && !typed.is_empty() {
            return Ok(covered);
        }
    }
    let message = format!("{} is neither a file nor the address of anything recorded", clipped(typed, 200));
    let error = Diagnostic::error(Code::InvalidInput, message).help("`brokerplan show` lists what is recorded");
    Err(error.help_if(did_you_mean(typed, recorded().map(Address::as_str))))
}

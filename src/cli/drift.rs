//! What `import` and `refresh` share: how they report what they found, and what they take from the configuration.

use clap::{Args, ValueEnum};

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::planning::Configuration;
use super::reporter::{Format, Reporter};
use crate::host::{Disk, git};
use crate::input::config;
use crate::input::import::Report;
use crate::model::Estate;
use crate::output::render;
use crate::output::render::drift::{Closing, Drift};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::json;

#[derive(Clone, Copy, ValueEnum)]
enum DriftFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Args)]
pub struct DriftOutput {
    /// Exit with 2 if a resource has changed, is gone or is new; sizes and a service's own moves don't count
    #[arg(long)]
    detailed_exitcode: bool,
    /// markdown is one comment, for a pull request or an issue
    #[arg(long, default_value = "text", ignore_case = true)]
    format: DriftFormat,
    /// Fold nothing
    #[arg(long, short)]
    verbose: bool,
}

impl DriftOutput {
    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        let format = match self.format {
            DriftFormat::Text => Format::Text,
            DriftFormat::Json => Format::Json,
            DriftFormat::Markdown => Format::Markdown,
        };
        Reporter { context, format, verbose: self.verbose }
    }

    pub fn show(
        &self,
        context: &Context,
        report: &Report,
        [before, after]: [&Estate; 2],
        closing: Closing,
    ) -> Result<(), Diagnostic> {
        let reporter = self.reporter(context);
        // The report shows the same values, and better.
        let is_shown = |note: &&Diagnostic| self.verbose || note.code != Code::StateDrift;
        let notes: Vec<Diagnostic> = report.diagnostics.iter().filter(is_shown).cloned().collect();
        let drift = Drift { report, before, after, closing };
        context.console.out(&match self.format {
            DriftFormat::Text => render::import::text(&drift, reporter.style()),
            DriftFormat::Json => json::to_string(report),
            DriftFormat::Markdown => {
                render::markdown::drift::comment(&drift, &notes, &git::from_root(&context.state), self.verbose)
            }
        })?;
        reporter.findings(&notes);
        Ok(())
    }

    pub fn exit(&self, report: &Report) -> Exit {
        if self.detailed_exitcode && report.drift { Exit::Changes } else { Exit::Success }
    }
}

/// What the configuration has blocks for, which is nothing if there is no configuration.
pub fn declared(configuration: &Configuration) -> Outcome<Estate> {
    if !config::has_configuration(&Disk) {
        return Ok(Estate::default());
    }
    Ok(crate::ops::configuration::desired(&configuration.variables.0)?.estate)
}

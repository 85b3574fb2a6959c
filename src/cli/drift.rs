//! What `import` and `refresh` share: where metrics go, and how they report what they found.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::context::Context;
use super::outcome::Exit;
use super::reporter::{Format, Reporter};
use crate::input::import::Report;
use crate::ops::Intake;
use crate::output::render;
use crate::output::render::drift::{Closing, Drift};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::json;

#[derive(Args)]
pub struct UsageTarget {
    /// Where to record metrics [default: brokerplan.usage.json]
    #[arg(long, value_name = "FILE")]
    pub usage: Option<PathBuf>,
}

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

    pub fn show(&self, context: &Context, intake: &Intake, closing: Closing) -> Result<(), Diagnostic> {
        let reporter = self.reporter(context);
        let report = &intake.report;
        // The report shows the same values, and better.
        let is_shown = |note: &&Diagnostic| self.verbose || note.code != Code::StateDrift;
        let notes: Vec<Diagnostic> = report.diagnostics.iter().filter(is_shown).cloned().collect();
        let drift = Drift { report, before: intake.before(), after: &intake.after, closing };
        context.streams.out(&match self.format {
            DriftFormat::Text => render::drift::text(&drift, reporter.style()),
            DriftFormat::Json => json::to_string(report),
            DriftFormat::Markdown => {
                render::drift::markdown(&drift, &notes, &context.workspace.state_in_repository(), self.verbose)
            }
        })?;
        reporter.findings(&notes);
        Ok(())
    }

    pub fn exit(&self, report: &Report) -> Exit {
        if self.detailed_exitcode && report.drift { Exit::Changes } else { Exit::Success }
    }
}

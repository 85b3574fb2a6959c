//! What `import` and `refresh` share: where metrics go, and how they report what they found.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::outcome::Exit;
use super::reporter::{Format, Reporter};
use crate::input::import::Report;
use crate::ops::Intake;
use crate::output::render;
use crate::output::render::drift::{Closing, Drift};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

#[derive(Args)]
pub struct UsageTarget {
    /// Where to record metrics [default: brokerplan.usage.json]
    #[arg(long, value_name = "FILE")]
    pub usage: Option<PathBuf>,
}

#[derive(Args)]
pub struct DriftOutput {
    /// Exit with 2 if a resource has changed, is gone or is new; sizes and a service's own moves don't count
    #[arg(long)]
    detailed_exitcode: bool,
    /// markdown is one comment, for a pull request or an issue
    #[arg(long, default_value = "text", ignore_case = true)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json, Format::Markdown]))]
    format: Format,
    /// Fold nothing
    #[arg(long, short)]
    verbose: bool,
}

impl DriftOutput {
    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        Reporter { context, format: self.format, verbose: self.verbose }
    }

    pub fn show(&self, context: &Context, intake: &Intake, closing: Closing) -> Result<(), Diagnostic> {
        let reporter = self.reporter(context);
        let report = &intake.report;
        // The report shows the same values, and better.
        let is_shown = |note: &&Diagnostic| self.verbose || note.code != Code::StateDrift;
        let notes: Vec<Diagnostic> = report.diagnostics.iter().filter(is_shown).cloned().collect();
        let drift = Drift { report, before: intake.before(), after: &intake.after, closing };
        reporter.result(report, |style| match self.format {
            Format::Markdown => {
                render::drift::markdown(&drift, &notes, &context.workspace.state_in_repository(), self.verbose)
            }
            _ => render::drift::text(&drift, style),
        })?;
        reporter.findings(&notes);
        Ok(())
    }

    pub fn exit(&self, report: &Report) -> Exit {
        if self.detailed_exitcode && report.drift { Exit::Changes } else { Exit::Success }
    }
}

//! `brokerplan report`

use clap::{Args, ValueEnum};

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::planning::Planning;
use super::reporter::{Format, Reporter};
use super::supposing::Supposing;
use crate::knowledge::capacity::forecast::DaysAhead;
use crate::ops;
use crate::output::render;
use crate::vocabulary::json;

const EXAMPLES: &str = "\
Examples:
  brokerplan report
  brokerplan report --fail-within 30d
  brokerplan report --load 4 --format markdown > peak.md
  brokerplan report --format html > report.html
  brokerplan report --with ../states --format csv > estate.csv
  terraform show -json tfplan | brokerplan report --terraform -";

/// Show what runs out first, what losing a zone does, and who pays for what
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Report {
    #[command(flatten)]
    planning: Planning,
    #[command(flatten)]
    supposing: Supposing,
    /// Exit with 1 if a limit is reached within this time, such as 30d, or is passed already
    #[arg(long, value_name = "DAYS")]
    fail_within: Option<DaysAhead>,
    /// For a terminal, for programs, for a wiki or a comment, for a browser, or for a spreadsheet
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ReportFormat,
    /// List every resource and owner
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Markdown,
    Html,
    Csv,
}

impl Report {
    pub fn run(&self, context: &Context) -> Outcome {
        let report = ops::report::report(
            self.planning.request(&context.workspace),
            &context.workspace.recorded()?,
            self.supposing.supposition(),
        )?;
        let reporter = self.reporter(context);
        let alarm = self.fail_within.and_then(|days| render::forecast::alarm(&report.headroom, days));
        context.streams.out(&match self.format {
            ReportFormat::Text => render::report::text(&report, reporter.style()),
            ReportFormat::Csv => render::csv::resources(&report.lines),
            ReportFormat::Json => json::to_string(&report),
            ReportFormat::Markdown => render::report::markdown(&report, self.verbose),
            ReportFormat::Html => {
                render::report::html(&report, &context.workspace.state_in_repository(), alarm.as_deref())
            }
        })?;
        reporter.findings(&report.diagnostics);
        match self.format {
            ReportFormat::Csv => context.streams.err(&render::lines(alarm.as_slice())),
            _ => reporter.say(alarm.as_slice())?,
        }
        Ok(if report.refused || alarm.is_some() { Exit::Failure } else { Exit::Success })
    }

    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        let format = match self.format {
            ReportFormat::Text | ReportFormat::Csv => Format::Text,
            ReportFormat::Json => Format::Json,
            ReportFormat::Markdown => Format::Markdown,
            ReportFormat::Html => Format::Html,
        };
        Reporter { context, format, verbose: self.verbose }
    }
}

//! `brokerplan report`

use clap::Args;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::planning::Planning;
use super::reporter::{Format, Reporter};
use super::supposing::Supposing;
use crate::engine::report::Inventory;
use crate::knowledge::capacity::forecast::DaysAhead;
use crate::ops;
use crate::output::render;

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
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json, Format::Markdown, Format::Html, Format::Csv]))]
    format: Format,
    /// List every resource and owner
    #[arg(long, short)]
    verbose: bool,
}

impl Report {
    pub fn run(&self, context: &Context) -> Outcome {
        let (report, planned) = ops::report::report(
            self.planning.request(&context.workspace),
            &context.workspace.recorded()?,
            self.supposing.supposition(),
        )?;
        let reporter = self.reporter(context);
        let alarm = self.fail_within.and_then(|days| render::forecast::alarm(&report.headroom, days));
        reporter.result(&report, |style| match self.format {
            Format::Csv => render::csv::resources(&Inventory::of(&planned)),
            Format::Markdown => render::report::markdown(&report, self.verbose),
            Format::Html => {
                let state = context.workspace.state_in_repository();
                render::report::html(&report, &Inventory::of(&planned), &state, alarm.as_deref())
            }
            _ => render::report::text(&report, style),
        })?;
        reporter.findings(&report.diagnostics);
        reporter.say(alarm.as_slice())?;
        Ok(if report.refused || alarm.is_some() { Exit::Failure } else { Exit::Success })
    }

    pub fn reporter<'a>(&self, context: &'a Context) -> Reporter<'a> {
        Reporter { context, format: self.format, verbose: self.verbose }
    }
}

//! `brokerplan advise`

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::options::{Load, Measurements, PlainOutput};
use super::outcome::{Exit, Failure, Outcome};
use super::planning::{Configuration, terraform_changes};
use crate::engine::advise::advise;
use crate::input::matching;
use crate::knowledge::capacity::measured;
use crate::model::{Changes, Estate, PriceOverrides};
use crate::output::render;
use crate::vocabulary::diagnostic::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  brokerplan advise --var-file prod.tfvars
  brokerplan advise --load 4
  terraform show -json tfplan | brokerplan advise --terraform -";

/// Suggest cluster sizes, batch sizes, pollers, partitions and poller groups, from the declared or measured traffic
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Advise {
    /// Read `terraform show -json` of a saved plan in place of the HCL; - is the standard input
    #[arg(long, value_name = "PLAN.json", conflicts_with_all = ["var", "var-file"])]
    terraform: Option<PathBuf>,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    measurements: Measurements,
    #[command(flatten)]
    load: Load,
    #[command(flatten)]
    pub output: PlainOutput,
}

impl Advise {
    pub fn run(&self, context: &Context) -> Outcome {
        let (mut changes, prices) = self.changes(context.state_file().load()?)?;
        if changes.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Failure(changes.diagnostics));
        }
        measured::fill_in_changes(&mut changes, &self.measurements.load()?);
        let report = advise(&changes, &prices, self.load.factor)?;
        self.output.reporter(context).result(&report, |style| render::advice::text(&report, style))?;
        Ok(Exit::Success)
    }

    fn changes(&self, recorded: Estate) -> Outcome<(Changes, PriceOverrides)> {
        if let Some(path) = &self.terraform {
            return Ok((terraform_changes(path, &recorded)?, PriceOverrides::default()));
        }
        let desired = self.configuration.desired()?;
        let prices = desired.prices.clone();
        Ok((matching::compare(recorded, desired), prices))
    }
}

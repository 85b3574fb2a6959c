//! `brokerplan advise`

use clap::Args;

use super::context::Context;
use super::options::{Load, Measurements, PlainOutput};
use super::outcome::{Exit, Outcome};
use super::planning::{Configuration, InputFlags, OtherStates, PolicyFlags};
use crate::ops;
use crate::output::render;

const EXAMPLES: &str = "\
Examples:
  brokerplan advise --var-file prod.tfvars
  brokerplan advise --load 4
  terraform show -json tfplan | brokerplan advise --terraform -";

/// Suggest cluster sizes, batch sizes, pollers, partitions and poller groups, from the declared or measured traffic
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Advise {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    others: OtherStates,
    #[command(flatten)]
    measurements: Measurements,
    #[command(flatten)]
    load: Load,
    #[command(flatten)]
    pub output: PlainOutput,
}

impl Advise {
    pub fn run(&self, context: &Context) -> Outcome {
        let request = self.input.request(&self.configuration, &self.measurements);
        let request = ops::Request {
            policies: self.policies.policy.clone(),
            with: self.others.beside(&context.workspace),
            ..request
        };
        let report = ops::advise::advise(request, &context.workspace.recorded()?, self.load.factor)?;
        self.output.reporter(context).result(&report, |style| render::advice::text(&report, style))?;
        Ok(Exit::Success)
    }
}

//! `brokerplan validate`

use clap::Args;

use super::context::Context;
use super::options::{FailOn, Measurements, ReviewOutput};
use super::outcome::{Exit, Outcome};
use super::planning::{Configuration, PolicyFlags, plan_loaded};
use super::reporter::Format;
use crate::engine::plan::Plan;
use crate::engine::rules::ReviewOptions;
use crate::host::Disk;
use crate::input::matching;
use crate::model::Estate;
use crate::vocabulary::phrases::counted;

/// Run every check that needs no state
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan validate --var-file prod.tfvars")]
pub struct Validate {
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    measurements: Measurements,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    pub output: ReviewOutput,
}

impl Validate {
    pub fn run(&self, context: &Context) -> Outcome {
        let options = ReviewOptions { is_stateless: true, ..self.configuration.review_options() };
        let usage = self.measurements.load()?;
        let loaded = self.policies.add_to(self.configuration.load());
        let (planned, review) = plan_loaded(loaded, &Estate::default(), &usage, &options, matching::compare)?;
        let verdict = review.judge(&planned, &options, &Disk);
        let estate = planned.after;
        let mut findings = Plan::of_diagnostics(planned.plan.diagnostics);
        verdict.add_to(&mut findings);
        let reporter = self.output.reporter(context);
        if reporter.format == Format::Text && !findings.refused {
            let clusters = counted(estate.clusters.len(), "cluster");
            let topics = counted(estate.topics.len(), "topic");
            let esms = counted(estate.esms.len(), "ESM");
            let mut lines = vec![
                format!("Valid: {clusters}, {topics}, {esms}."),
                "Only `plan` checks what rests on the state, such as Google's broker count.".into(),
            ];
            lines.extend(findings.caveats.not_checked.iter().map(|policy| format!("Not checked: {policy}")));
            reporter.say(&lines)?;
        }
        reporter.plan(&findings, &[])?;
        Ok(if self.fail_on.rejects(&findings) { Exit::Failure } else { Exit::Success })
    }
}

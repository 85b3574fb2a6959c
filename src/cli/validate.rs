//! `brokerplan validate`

use clap::Args;

use super::context::Context;
use super::options::{FailOn, Measurements, ReviewOutput};
use super::outcome::{Exit, Outcome};
use super::planning::{Configuration, InputFlags, PolicyFlags};
use super::reporter::Format;
use crate::ops::{self, Request};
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
        let request = InputFlags::default().request(&self.configuration, &self.measurements);
        let (findings, estate) = ops::plan::validate(Request { policies: self.policies.policy.clone(), ..request })?;
        let reporter = self.output.reporter(context);
        if reporter.format == Format::Text && !findings.refused {
            let clusters = counted(estate.clusters.len(), "cluster");
            let topics = counted(estate.topics.len(), "topic");
            let esms = counted(estate.esms.len(), "ESM");
            let mut lines = vec![
                format!("Valid: {clusters}, {topics}, {esms}."),
                "Only `plan` checks what rests on the state, such as Google's broker count.".into(),
            ];
            lines
                .extend(findings.caveats.not_checked.sentences().iter().map(|policy| format!("Not checked: {policy}")));
            reporter.say(&lines)?;
        }
        reporter.plan(&findings, &[])?;
        Ok(if self.fail_on.rejects(&findings) { Exit::Failure } else { Exit::Success })
    }
}

//! `brokerplan validate`

use clap::Args;

use super::options::{FailOn, Format, ReviewOutput};
use super::planning::{Configuration, plan_loaded};
use super::{Context, Exit, Outcome};
use crate::matching;
use crate::model::Estate;
use crate::plan::Plan;
use crate::rules::Policy;
use crate::words::counted;

/// Run every check that needs no state
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan validate --var-file prod.tfvars")]
pub struct Validate {
    #[command(flatten)]
    configuration: Configuration,
    #[command(flatten)]
    fail_on: FailOn,
    #[command(flatten)]
    pub output: ReviewOutput,
}

impl Validate {
    pub fn run(&self, context: &Context) -> Outcome {
        let policy = Policy { is_stateless: true, ..self.configuration.policy() };
        let planned = plan_loaded(self.configuration.load(), &Estate::default(), &policy, matching::compare)?;
        let (estate, findings) = (planned.after, Plan::of_diagnostics(planned.plan.diagnostics));
        let reporter = self.output.reporter(context);
        if reporter.format == Format::Text && !findings.refused {
            let [clusters, topics, esms] = [
                counted(estate.clusters.len(), "cluster"),
                counted(estate.topics.len(), "topic"),
                counted(estate.esms.len(), "ESM"),
            ];
            reporter.say(&[
                format!("Valid: {clusters}, {topics}, {esms}."),
                "Not checked: whatever rests on the state, such as Google's broker count. `plan` does that.".into(),
            ])?;
        }
        reporter.plan(&findings, &[])?;
        Ok(if self.fail_on.trips(&findings) { Exit::Failure } else { Exit::Success })
    }
}

//! `brokerplan init`

use clap::Args;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::reporter::Reporter;
use crate::ops::init::{self, GITIGNORE, Gitignore, STARTER_FILE, Started};

/// Write a starter configuration and a .gitignore, unless there is a configuration already
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan init && brokerplan plan")]
pub struct Init {
    #[command(flatten)]
    _ignored: TerraformFlags,
}

/// Scripts pass these by habit. There is no provider, module or backend for them to act on.
#[derive(Args)]
struct TerraformFlags {
    #[arg(long, hide = true)]
    upgrade: bool,
    #[arg(long, hide = true)]
    reconfigure: bool,
    #[arg(long, hide = true)]
    backend: Option<bool>,
    #[arg(long, hide = true)]
    get: Option<bool>,
    #[arg(long, hide = true)]
    lock: Option<bool>,
}

impl Init {
    pub fn run(&self, context: &Context) -> Outcome {
        let (what_happened, next) = match init::init(&context.workspace)? {
            Started::Now(gitignore) => (
                match gitignore {
                    Gitignore::Untouched => format!("Wrote {STARTER_FILE}."),
                    Gitignore::Created => format!("Wrote {STARTER_FILE} and {GITIGNORE}."),
                    Gitignore::Extended => format!("Wrote {STARTER_FILE}, and added to {GITIGNORE}."),
                },
                "Run `brokerplan plan` to see what it would create and cost. Nothing changes in any cloud.",
            ),
            Started::HasConfiguration => (
                wrote_nothing("There is a configuration here already"),
                "Run `brokerplan plan`. It needs nothing installed first.",
            ),
            Started::HasTerraform => (
                wrote_nothing("This folder has a Terraform configuration"),
                "To check its plans, run `terraform show -json tfplan | brokerplan plan --terraform -`.",
            ),
            Started::HasResources => (
                wrote_nothing("The state has resources that a starter's plan would destroy"),
                "To write their blocks, run `brokerplan import LISTING... --generate-config main.hcl`.",
            ),
        };
        Reporter::text(context).say(&[what_happened, next.to_owned()])?;
        Ok(Exit::Success)
    }
}

fn wrote_nothing(reason: &str) -> String {
    format!("{reason}, so nothing was written.")
}

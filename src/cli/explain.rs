//! `brokerplan explain`

use clap::Args;

use super::{Context, Exit, Outcome, options};
use crate::diagnostic::Code;
use crate::render::explain;

/// Give the reason for a finding's code, and its source
#[derive(Args)]
#[command(after_help = "Example:\n  brokerplan explain upscale-shrinks-brokers")]
pub struct Explain {
    /// Without it, every code is listed
    #[arg(value_parser = options::code)]
    code: Option<Code>,
}

impl Explain {
    pub fn run(&self, context: &Context) -> Outcome {
        let look = context.console.out_look(false);
        context.console.out(&self.code.map_or_else(|| explain::list(look), |code| explain::one(code, look)))?;
        Ok(Exit::Success)
    }
}

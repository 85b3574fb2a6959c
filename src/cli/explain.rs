//! `brokerplan explain`

use clap::Args;

use super::context::Context;
use super::options;
use super::outcome::{Exit, Outcome};
use crate::output::render::explain;
use crate::vocabulary::diagnostic::Code;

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
        let style = context.streams.out_style(false);
        let text = match self.code {
            Some(code) => explain::one(code, style),
            None => explain::list(style),
        };
        context.streams.out(&text)?;
        Ok(Exit::Success)
    }
}

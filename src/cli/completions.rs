//! `brokerplan completions`

use clap::Args;
use clap_complete::Shell;

use super::context::Context;
use super::outcome::{Exit, Outcome};

/// Print completions for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  brokerplan completions bash > ~/.local/share/bash-completion/completions/brokerplan"
)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self, context: &Context, mut program: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "brokerplan", &mut script);
        context.streams.out(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Success)
    }
}

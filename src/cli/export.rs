//! `brokerplan export`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::Context;
use super::next_steps::for_shell;
use super::outcome::{Exit, Outcome};
use super::planning::Planning;
use super::reporter::Reporter;
use crate::ops::export::{self, Exported, Product};
use crate::output::export::SCRIPT;
use crate::output::export::reassignment::Overrides;
use crate::vocabulary::phrases::counted;
use crate::vocabulary::units::Rate;

/// Write the files and commands that carry a plan out
#[derive(Subcommand)]
#[command(after_help = "Example:\n  brokerplan export script --out run")]
pub enum Export {
    /// Write the moves in Kafka's format, in batches, each with its rollback, and an apply.sh that makes only those
    #[command(after_help = "Example:\n  brokerplan export reassignment --out moves --batch-size 20 --throttle 100MB/s")]
    Reassignment(Flags),
    /// Write apply.sh: the gcloud, aws and Kafka commands, in a safe order
    #[command(after_help = "Example:\n  brokerplan export script --plan saved.plan --out run && bash run/apply.sh")]
    Script(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// The folder to write to; an earlier export in it is removed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A plan from `plan --out`; without it, the present plan
    #[arg(long, value_name = "FILE", conflicts_with_all = Planning::IDS)]
    plan: Option<PathBuf>,
    /// Partitions that move at once [default: 10 on MSK Standard, 20 on Express, 50 elsewhere]
    #[arg(long, value_name = "COUNT")]
    batch_size: Option<NonZeroUsize>,
    /// The most that each broker copies for a move, in place of the plan's throttle
    #[arg(long, value_name = "RATE")]
    throttle: Option<Rate>,
    #[command(flatten)]
    planning: Planning,
}

impl Export {
    pub fn run(&self, context: &Context) -> Outcome {
        let (product, flags) = match self {
            Self::Reassignment(flags) => (Product::Reassignment, flags),
            Self::Script(flags) => (Product::Script, flags),
        };
        let options = export::Options {
            product,
            out: &flags.out,
            saved: flags.plan.as_deref(),
            request: flags.planning.request(&context.workspace),
            overrides: Overrides { batch_size: flags.batch_size, throttle: flags.throttle },
        };
        let exported = export::export(&context.workspace, &options)?;
        let mut lines = flags.what_comes_next(product, &exported);
        if exported.removed > 0 {
            lines.push(format!("Removed {} of an earlier export.", counted(exported.removed, "file")));
        }
        let reporter = Reporter::text(context);
        reporter.say(&lines)?;
        reporter.findings(&exported.warnings);
        Ok(Exit::Success)
    }
}

impl Flags {
    fn what_comes_next(&self, product: Product, exported: &Exported) -> Vec<String> {
        let mut lines: Vec<String> = exported.by_hand.iter().map(|step| format!("By hand: {step}.")).collect();
        let script = self.out.join(SCRIPT);
        let script = script.display();
        lines.push(match product {
            _ if exported.has_script && exported.left_out > 0 => format!(
                "Wrote {script}, which makes only the moves. It leaves out {} of the plan; `export script` has them all.",
                counted(exported.left_out, "step")
            ),
            _ if exported.has_script => {
                let saved = self.plan.as_ref().map(|path| format!(" {}", for_shell(path))).unwrap_or_default();
                format!("Wrote {script}. Read it, run it, and then run `brokerplan apply{saved}`.")
            }
            Product::Reassignment if exported.has_automatic_moves => {
                "The service makes these moves by itself, so nothing was written.".to_owned()
            }
            Product::Reassignment => "Nothing moves, so nothing was written.".to_owned(),
            Product::Script if lines.is_empty() => "Nothing is to be done in the cloud, so nothing was written.".to_owned(),
            Product::Script => "Nothing else is to be done, so nothing was written.".to_owned(),
        });
        lines
    }
}

//! `brokerplan export`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::Context;
use super::next_steps::for_shell;
use super::outcome::{Exit, Failure, Outcome};
use super::planning::Planning;
use super::reporter::Reporter;
use crate::engine::plan::{Planned, StepKind};
use crate::engine::steps::{self, Step};
use crate::host;
use crate::model::Index;
use crate::ops;
use crate::output::export::reassignment::{Overrides, Reassignment, reassignments};
use crate::output::export::{self, SCRIPT, pasted, script};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::counted;
use crate::vocabulary::units::Rate;

/// Write the files and commands that carry a plan out
#[derive(Subcommand)]
#[command(after_help = "Example:\n  brokerplan export script --out run")]
pub enum Export {
    /// Write the moves in Kafka's format, in batches, each with its rollback
    #[command(after_help = "Example:\n  brokerplan export reassignment --out moves --batch-size 20 --throttle 100MB/s")]
    Reassignment(Options),
    /// Write apply.sh: the gcloud, aws and Kafka commands, in a safe order
    #[command(after_help = "Example:\n  brokerplan export script --plan saved.plan --out run && bash run/apply.sh")]
    Script(Options),
}

#[derive(Args)]
pub struct Options {
    /// The folder to write to; an earlier export in it is removed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A plan from `plan --out`, even one that is applied already; without it, the present plan
    #[arg(long, value_name = "FILE", conflicts_with_all = Planning::IDS)]
    plan: Option<PathBuf>,
    /// Partitions that move at once [default: 10 on MSK Standard, 20 on Express, 50 elsewhere]
    #[arg(long, value_name = "COUNT")]
    batch_size: Option<NonZeroUsize>,
    /// The most that each broker copies for a move, in place of each cluster's `throttle`
    #[arg(long, value_name = "RATE")]
    throttle: Option<Rate>,
    #[command(flatten)]
    planning: Planning,
}

impl Export {
    pub fn run(&self, context: &Context) -> Outcome {
        let (Self::Reassignment(options) | Self::Script(options)) = self;
        if options.throttle.is_some_and(|rate| rate.get() == 0) {
            let error = Diagnostic::error(Code::InvalidInput, "with a throttle of 0, no move would ever end");
            return Err(error.help("give --throttle a rate, such as 50MB/s").into());
        }
        let (planned, mut findings) = options.planned(context)?;
        let steps = steps::steps(&planned);
        let moves = reassignments(&steps, Overrides { batch_size: options.batch_size, throttle: options.throttle });
        let (script, mut lines) = match self {
            Self::Reassignment(_) => {
                let out = options.out.display().to_string();
                let commands = pasted::commands(&planned, &steps, &moves, out.trim_end_matches('/'));
                (options.script_to_keep(&planned, &steps, &moves), commands)
            }
            Self::Script(_) => {
                let script = script::text(&planned, &steps, &moves).map_err(Failure)?;
                let lines = options.what_comes_next(&steps, script.is_some());
                (script, lines)
            }
        };
        let script = script.map(|text| (SCRIPT.to_owned(), text));
        let files = script.into_iter().chain(moves.iter().flat_map(Reassignment::files));
        let removed = host::replace_export(&options.out, files, export::was_exported)?;
        if removed > 0 {
            lines.push(format!("# Removed {} of an earlier export.", counted(removed, "file")));
        }

        let before = Index::new(&planned.before);
        for warning in moves.iter().filter_map(|moves| moves.warning(&before)) {
            findings.push(options.planning.request().options.downgrade_if_allowed(warning, &planned.after));
        }
        let reporter = Reporter::text(context);
        reporter.say(&lines)?;
        reporter.findings(&findings);
        Ok(Exit::Success)
    }
}

impl Options {
    fn planned(&self, context: &Context) -> Outcome<(Planned, Vec<Diagnostic>)> {
        let Some(path) = &self.plan else {
            let planned = ops::plan::make(&self.planning.request(), &context.state_file().load()?, Default::default())?;
            if planned.plan.refused {
                return Err(Failure(planned.plan.diagnostics));
            }
            return Ok((planned, Vec::new()));
        };
        let saved = ops::plan::read_saved(path)?;
        let mut findings = Vec::new();
        // A saved plan may be exported where there is no state.
        if let Ok(recorded) = context.state_file().read()
            && recorded.estate != Default::default()
            && !saved.is_applied_in(&recorded)
            && !saved.was_made_from(&recorded)
        {
            let message = format!(
                "the state has changed in other ways since {} was made, so it may undo later work",
                path.display()
            );
            findings.push(Diagnostic::warning(Code::StalePlan, message));
        }
        Ok((saved.planned, findings))
    }

    /// The folder's script, if it is for this very plan: that is not an earlier export.
    fn script_to_keep(&self, planned: &Planned, steps: &[Step], moves: &[Reassignment]) -> Option<String> {
        let (present, _) = host::read_input(&self.out.join(SCRIPT)).ok()?;
        let script = script::text(planned, steps, moves).ok()??;
        if script.as_bytes() == present { Some(script) } else { None }
    }

    fn what_comes_next(&self, steps: &[Step], wrote_a_script: bool) -> Vec<String> {
        let manual = steps.iter().filter(|step| step.kind() == StepKind::Manual);
        let mut lines: Vec<String> = manual.map(|step| format!("By hand: {}.", step.summary)).collect();
        lines.push(if wrote_a_script {
            let script = self.out.join(SCRIPT);
            let saved = self.plan.as_ref().map(|path| format!(" {}", for_shell(path))).unwrap_or_default();
            let script = script.display();
            format!("Wrote {script}. Read it, run it, and then run `brokerplan apply{saved}`.")
        } else if lines.is_empty() {
            "Nothing is to be done in the cloud, so nothing was written.".to_owned()
        } else {
            "Nothing else is to be done, so nothing was written.".to_owned()
        });
        lines
    }
}

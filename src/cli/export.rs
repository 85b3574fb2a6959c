//! `brokerplan export`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::options::Format;
use super::planning::{Planning, saved_plan};
use super::{Context, Exit, Failure, Outcome};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::export::reassignment::{Pace, Reassignment, reassignments};
use crate::export::{self, File, script};
use crate::plan::Planned;
use crate::units::Rate;
use crate::words::counted;
use crate::{state, workspace};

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
    /// Partitions that move at once
    #[arg(long, value_name = "COUNT", default_value = "50")]
    batch_size: NonZeroUsize,
    /// The most that each broker copies for a move
    #[arg(long, value_name = "RATE", default_value = "50MB/s")]
    throttle: Rate,
    #[command(flatten)]
    planning: Planning,
}

impl Export {
    pub fn run(&self, context: &Context) -> Outcome {
        let (Self::Reassignment(options) | Self::Script(options)) = self;
        let (planned, mut findings) = options.planned(context)?;
        let pace = Pace { batch_size: options.batch_size.get(), throttle: options.throttle };
        let moves = reassignments(&planned, pace.batch_size);
        let (files, mut lines) = match self {
            Self::Reassignment(_) => options.reassignment(&planned, &moves, pace),
            Self::Script(_) => options.script(script::files(&planned, &moves, pace)?),
        };
        let removed = workspace::replace_export(&options.out, &files, export::is_ours)?;
        lines.extend((removed > 0).then(|| format!("# Removed {} of an earlier export.", counted(removed, "file"))));

        findings.extend(
            moves
                .iter()
                .filter_map(|moves| moves.warning(&planned.before))
                .map(|warning| options.excused(warning, &planned)),
        );
        let reporter = context.reporter(Format::Text, false);
        reporter.say(&lines)?;
        reporter.findings(&findings);
        Ok(Exit::Success)
    }
}

impl Options {
    fn planned(&self, context: &Context) -> Outcome<(Planned, Vec<Diagnostic>)> {
        let Some(path) = &self.plan else {
            let planned = self.planning.plan(&context.state_file().load()?)?;
            return if planned.plan.refused {
                Err(Failure(planned.plan.diagnostics))
            } else {
                Ok((planned, Vec::new()))
            };
        };
        let (planned, digest) = saved_plan(path)?;
        let recorded = context.state_file().load().ok().filter(|recorded| *recorded != Default::default());
        let is_stale = recorded.is_some_and(|recorded| recorded != planned.after && state::digest(&recorded) != digest);
        let message =
            format!("the state has changed in other ways since {} was made, so it may undo later work", path.display());
        Ok((planned, is_stale.then(|| Diagnostic::warning(Code::StalePlan, message)).into_iter().collect()))
    }

    fn excused(&self, warning: Diagnostic, planned: &Planned) -> Diagnostic {
        let address = warning.address.as_ref();
        let by_block = address
            .and_then(|address| planned.after.common(address))
            .is_some_and(|(lifecycle, _)| lifecycle.allow.contains(&warning.code));
        let is_allowed =
            by_block || address.is_some_and(|address| self.planning.policy().allows(warning.code, address));
        if is_allowed { Diagnostic { severity: Severity::Note, allowed: true, ..warning } } else { warning }
    }

    /// The lines are commands or comments, so that they can be pasted into a shell.
    fn reassignment(&self, planned: &Planned, moves: &[Reassignment], pace: Pace) -> (Vec<File>, Vec<String>) {
        let mut files: Vec<File> = moves.iter().flat_map(Reassignment::files).collect();
        let mut lines = Vec::new();
        for moves in moves.iter().filter(|moves| !moves.is_empty()) {
            lines.push(format!("# {}", moves.describe()));
            lines.extend(moves.commands(self.out.display().to_string().trim_end_matches('/'), pace.throttle));
        }
        let closing: &[&str] = match (
            files.is_empty(),
            planned.plan.clusters.values().any(|cluster| !cluster.moves.is_empty()),
        ) {
            (true, true) => &["# The service makes these moves by itself, so nothing was written."],
            (true, false) => &["# Nothing moves, so nothing was written."],
            (false, _) => &[
                "# Start once any new brokers are up. Repeat each --verify until it reports every partition complete:",
                "# that also lifts the throttle. To undo, run the .rollback.json files the same way, last first.",
            ],
        };
        lines.extend(closing.iter().map(|&line| line.to_owned()));
        // A script of this very plan is not an earlier export.
        let is_there = |(name, text): &File| {
            workspace::read_input(&self.out.join(name)).is_ok_and(|(bytes, _)| bytes == text.as_bytes())
        };
        if self.out.join(script::NAME).exists()
            && let Ok(with_script) = script::files(planned, moves, pace)
            && with_script.first().is_some_and(is_there)
        {
            files = with_script;
        }
        (files, lines)
    }

    fn script(&self, files: Vec<File>) -> (Vec<File>, Vec<String>) {
        let line = match files.len() {
            0 => "Nothing is to be done in the cloud, so nothing was written.".to_owned(),
            _ => format!(
                "Wrote {}. Read it, run it, then record the change with `brokerplan apply`.",
                self.out.join(script::NAME).display()
            ),
        };
        (files, vec![line])
    }
}

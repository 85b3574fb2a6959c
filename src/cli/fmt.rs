//! `brokerplan fmt`

use std::path::PathBuf;

use clap::{ArgAction, Args};
use similar::DiffableStr;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::reporter::Reporter;
use crate::ops::fmt::{self, Formatting};
use crate::output::render;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::text;

const AFTER_HELP: &str = "\
As in Terraform, it exits with 2 if a file can't be read or parsed. That file is left as it is.

Examples:
  brokerplan fmt --recursive
  brokerplan fmt --check --diff --recursive";

/// Format *.hcl and *.tfvars files as `terraform fmt` would
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Fmt {
    /// A file or a folder; - formats the standard input to the standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing, and exit with 3 if a file is not formatted
    #[arg(long)]
    check: bool,
    /// Show what changes in each file
    #[arg(long)]
    diff: bool,
    /// Also format the folders within, except hidden ones
    #[arg(long)]
    recursive: bool,
    /// Name each file that was not formatted
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true, hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    list: bool,
    /// Rewrite each file that is not formatted
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true, hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    write: bool,
}

const FILES_AT_ONCE: usize = 16;

impl Fmt {
    /// A file that fails doesn't stop the others.
    pub fn run(&self, context: &Context) -> Outcome {
        let mut errors = Vec::new();
        let mut any_unformatted = false;
        let paths: Vec<_> = self.paths.iter().flat_map(|path| fmt::files_at(path, self.recursive)).collect();
        for batch in paths.chunks(FILES_AT_ONCE) {
            let mut files: Vec<_> = batch.iter().map(|path| path.clone().and_then(Formatting::of)).collect();
            if self.write && !self.check {
                fmt::write_all(&mut files);
            }
            for file in files {
                match file.and_then(|file| self.deliver(&file, context).map(|()| file)) {
                    Ok(file) => any_unformatted |= file.is_change(),
                    Err(error) => errors.push(error),
                }
            }
        }
        Reporter::text(context).findings(&errors);
        Ok(if !errors.is_empty() {
            Exit::CannotFormat
        } else if self.check && any_unformatted {
            Exit::Unformatted
        } else {
            Exit::Success
        })
    }

    fn deliver(&self, file: &Formatting, context: &Context) -> Result<(), Diagnostic> {
        let lists = self.list && !file.is_piped();
        let writes = self.write && !file.is_piped();
        if !(lists || writes || self.check || self.diff) {
            context.streams.out(&file.after)?;
        }
        if !file.is_change() {
            return Ok(());
        }

        if lists {
            Reporter::text(context).say(std::slice::from_ref(&file.name))?;
        }
        if self.diff {
            context.streams.out(&diff(&text::decode_keeping_line_endings(&file.before), &file.after, &file.name))?;
        }
        Ok(())
    }
}

fn diff(before: &str, after: &str, name: &str) -> String {
    if before == after {
        return "Only its encoding changes, to UTF-8 with no byte order mark.\n".to_owned();
    }
    let name = render::plain(name);
    let (old, new) = (before.tokenize_lines(), after.tokenize_lines());
    let unified = format!("--- old/{name}\n+++ new/{name}\n{}", text::unified_hunks(&old, &new));
    render::verbatim(&unified)
}

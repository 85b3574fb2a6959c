//! `brokerplan fmt`

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};
use similar::TextDiff;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::reporter::Reporter;
use crate::host;
use crate::input::config;
use crate::language::format_file;
use crate::output::render;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::joined;
use crate::vocabulary::{limits, text};

const STANDARD_INPUT: &str = "-";
/// Of a file that is named. In a folder, Terraform's and other tools' files are left to them.
const EXTENSIONS: [&str; 4] = ["hcl", "tfvars", "tf", "tofu"];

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

#[derive(PartialEq)]
enum Found {
    Formatted,
    Unformatted,
}

impl Fmt {
    /// A file that fails doesn't stop the others.
    pub fn run(&self, context: &Context) -> Outcome {
        let mut errors = Vec::new();
        let mut any_unformatted = false;
        for file in self.paths.iter().flat_map(|path| self.files_at(path)) {
            match file.and_then(|file| self.format(&file, context)) {
                Ok(found) => any_unformatted |= found == Found::Unformatted,
                Err(error) => errors.push(error),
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

    fn files_at(&self, path: &Path) -> Vec<Result<PathBuf, Diagnostic>> {
        if path != STANDARD_INPUT && path.is_dir() {
            return self.files_in(path);
        }
        let extension = path.extension().unwrap_or_default();
        let is_hcl = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if path == STANDARD_INPUT || is_hcl || !path.exists() {
            return vec![Ok(path.to_owned())];
        }
        let endings = joined(EXTENSIONS.map(|extension| format!(".{extension}")), ", ");
        let message = format!("{} was not formatted, because its name ends in none of {endings}", path.display());
        vec![Err(Diagnostic::error(Code::InvalidInput, message).help("if it is HCL, pipe it to `brokerplan fmt -`"))]
    }

    fn files_in(&self, folder: &Path) -> Vec<Result<PathBuf, Diagnostic>> {
        let paths = match host::visible_paths(folder) {
            Ok(paths) => paths,
            Err(error) => return vec![Err(error)],
        };
        let mut files = Vec::new();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if path.is_dir() {
                // A link may lead out of the repository, or in a circle.
                if self.recursive && !path.is_symlink() {
                    files.extend(self.files_in(&path));
                }
            } else if config::is_configuration(&name) || name.ends_with(".tfvars") {
                files.push(Ok(path.strip_prefix(".").unwrap_or(&path).to_owned()));
            }
        }
        files
    }

    fn format(&self, path: &Path, context: &Context) -> Result<Found, Diagnostic> {
        let (bytes, name) = host::read_input_up_to(path, limits::CONFIG_BYTES)?;
        let formatted = format_file(&bytes, &name)?;
        let found = if formatted.as_bytes() == bytes { Found::Formatted } else { Found::Unformatted };
        let is_piped = path == STANDARD_INPUT;
        let lists = self.list && !is_piped;
        let writes = self.write && !is_piped;
        if !(lists || writes || self.check || self.diff) {
            context.console.out(&formatted)?;
        }
        if found == Found::Formatted {
            return Ok(found);
        }
        if writes && !self.check {
            host::write(path, &formatted)?;
        }
        if lists {
            Reporter::text(context).say(std::slice::from_ref(&name))?;
        }
        if self.diff {
            context.console.out(&diff(&text::decode_keeping_line_endings(&bytes), &formatted, &name))?;
        }
        Ok(found)
    }
}

fn diff(before: &str, after: &str, name: &str) -> String {
    if before == after {
        return "Only its encoding changes, to UTF-8 with no byte order mark.\n".to_owned();
    }
    let name = render::plain(name);
    let changes = TextDiff::from_lines(before, after);
    render::verbatim(&changes.unified_diff().header(&format!("old/{name}"), &format!("new/{name}")).to_string())
}

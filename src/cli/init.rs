//! `brokerplan init`

use std::path::Path;

use clap::Args;

use super::context::Context;
use super::outcome::{Exit, Outcome};
use super::reporter::Reporter;
use crate::host::{self, Disk};
use crate::input::config;
use crate::language::{Files, read_file};
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::text;

const STARTER: &str = include_str!("starter.hcl.in");
const STARTER_FILE: &str = "main.hcl";
const GITIGNORE: &str = ".gitignore";
const IGNORED: [&str; 3] = ["*.backup", "*.json.lock", "*.plan"];
const IGNORED_HEADING: &str = "# brokerplan's backups, locks and saved plans. Its state is made to be committed.";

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
        let lines = match reason_to_write_nothing(context)? {
            Some(lines) => lines,
            None => write_starter()?,
        };
        Reporter::text(context).say(&lines)?;
        Ok(Exit::Success)
    }
}

/// The reason, and what to run next.
fn reason_to_write_nothing(context: &Context) -> Result<Option<[String; 2]>, Diagnostic> {
    let (reason, next) = if config::has_configuration(&Disk) {
        ("There is a configuration here already", "Run `brokerplan plan`. It needs nothing installed first.")
    } else if Disk.list(".").unwrap_or_default().iter().any(|entry| entry.name.ends_with(".tf")) {
        (
            "This folder has a Terraform configuration",
            "To check its plans, run `terraform show -json tfplan | brokerplan plan --terraform -`.",
        )
    } else if context.state_file().load()? != Estate::default() {
        (
            "The state has resources that a starter's plan would destroy",
            "To write their blocks, run `brokerplan import LISTING... --generate-config main.hcl`.",
        )
    } else {
        return Ok(None);
    };
    Ok(Some([format!("{reason}, so nothing was written."), next.to_owned()]))
}

fn write_starter() -> Result<[String; 2], Diagnostic> {
    let existing = if Disk.is_file(GITIGNORE) { Some(read_file(&Disk, GITIGNORE, Code::Io)?) } else { None };
    let addition = gitignore_addition(existing.as_deref().unwrap_or_default());
    host::write_new(Path::new(STARTER_FILE), STARTER, || match &addition {
        Some(lines) => host::append(Path::new(GITIGNORE), lines),
        None => Ok(()),
    })?;
    let written = match (existing, addition) {
        (_, None) => format!("Wrote {STARTER_FILE}."),
        (None, Some(_)) => format!("Wrote {STARTER_FILE} and {GITIGNORE}."),
        (Some(_), Some(_)) => format!("Wrote {STARTER_FILE}, and added to {GITIGNORE}."),
    };
    Ok([written, "Run `brokerplan plan` to see what it would create and cost. Nothing changes in any cloud.".into()])
}

/// `None` if `existing` has every pattern.
fn gitignore_addition(existing: &[u8]) -> Option<String> {
    let (text, _) = text::decode_lossily(existing);
    let mut lines: Vec<&str> =
        IGNORED.into_iter().filter(|pattern| !text.lines().any(|line| line.trim_end() == *pattern)).collect();
    if lines.is_empty() {
        return None;
    }
    lines.insert(0, IGNORED_HEADING);
    if !text.is_empty() {
        // This ends an unfinished last line, or else leaves a blank one.
        lines.insert(0, "");
    }
    let line_end = if existing.contains(&b'\r') { "\r\n" } else { "\n" };
    Some(lines.join(line_end) + line_end)
}

//! Starts a configuration, in a folder that has none.

use std::path::Path;

use super::workspace::Workspace;
use crate::host::{self, Disk};
use crate::input::config;
use crate::language::{Files, read_file};
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::text;

const STARTER: &str = include_str!("starter.hcl.in");
pub const STARTER_FILE: &str = "main.hcl";
pub const GITIGNORE: &str = ".gitignore";
const IGNORED: [&str; 4] = ["*.backup", "*.json.lock", "*.plan", "/run/"];
const IGNORED_HEADING: &str =
    "# brokerplan's backups, locks, saved plans and exports. Its state is made to be committed.";

pub enum Started {
    /// Only in this case was anything written.
    Now(Gitignore),
    HasConfiguration,
    HasTerraform,
    /// A starter's plan would destroy what the state has.
    HasResources,
}

pub enum Gitignore {
    Created,
    Extended,
    Untouched,
}

pub fn init(workspace: &Workspace) -> Result<Started, Diagnostic> {
    Ok(if config::has_configuration(&Disk) {
        Started::HasConfiguration
    } else if Disk.list(".").unwrap_or_default().iter().any(|entry| entry.name.ends_with(".tf")) {
        Started::HasTerraform
    } else if workspace.recorded()? != Estate::default() {
        Started::HasResources
    } else {
        Started::Now(write_starter()?)
    })
}

fn write_starter() -> Result<Gitignore, Diagnostic> {
    let existing = if Disk.is_file(GITIGNORE) { Some(read_file(&Disk, GITIGNORE, Code::Io)?) } else { None };
    let addition = gitignore_addition(existing.as_deref().unwrap_or_default());
    host::write_new(Path::new("."), &[(STARTER_FILE.into(), STARTER.to_owned())], || match &addition {
        Some(lines) => host::append(Path::new(GITIGNORE), lines),
        None => Ok(()),
    })?;
    Ok(match (existing, addition) {
        (_, None) => Gitignore::Untouched,
        (None, Some(_)) => Gitignore::Created,
        (Some(_), Some(_)) => Gitignore::Extended,
    })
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

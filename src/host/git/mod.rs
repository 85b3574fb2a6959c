//! What only git knows.

mod branch;
mod revision;
mod scratch;

pub use branch::Branch;
pub use revision::Revision;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::language;
use crate::model::Estate;
use crate::store::state;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, quoted};

const FETCH_IT: &str = "in CI the branch may need fetching, and is then called origin/NAME";

fn git(arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command.args(arguments);
    output_of(command, &[0])
}

/// The standard output if it exits with one of `codes`, or else what went wrong.
fn output_of(mut command: Command, codes: &[i32]) -> Result<Vec<u8>, String> {
    let done = command.stdin(Stdio::null()).output().map_err(|error| format!("can't run git: {error}"))?;
    if done.status.code().is_some_and(|code| codes.contains(&code)) {
        Ok(done.stdout)
    } else {
        Err(clipped(String::from_utf8_lossy(&done.stderr).trim(), 300))
    }
}

fn commit(reference: &str) -> Result<String, String> {
    Ok(line(&git(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])?))
}

/// Of what git prints under `-z`.
fn fields(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|&byte| byte == 0).filter(|field| !field.is_empty()).map(|field| String::from_utf8_lossy(field).into())
}

fn line(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned()
}

/// The way from the repository's root to the working directory; empty outside a repository.
pub fn folder() -> String {
    let Ok(here) = std::env::current_dir() else { return String::new() };
    root_of(&here).and_then(|root| here.strip_prefix(root).ok()).map(slashed).unwrap_or_default()
}

/// Of the repository that the absolute `path` is in.
pub fn root_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `path` from the repository's root, as far as that can be told.
pub fn from_root(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    language::join_path(&folder(), &slashed(path.strip_prefix(here).unwrap_or(path)))
}

/// `None` if the commit has no such file.
pub fn state_at(reference: &str, path: &Path) -> Result<Option<Estate>, Diagnostic> {
    let cannot = |why: String| {
        let error =
            Diagnostic::error(Code::InvalidInput, format!("can't read the state at {}: {why}", quoted(reference)));
        error.help(FETCH_IT)
    };
    let commit = commit(reference).map_err(cannot)?;
    let path = slashed(&super::links::followed(path));
    if git(&["--literal-pathspecs", "ls-tree", &commit, "--", &path]).map_err(cannot)?.is_empty() {
        return Ok(None);
    }
    let bytes = git(&["cat-file", "blob", &format!("{commit}:{}", from_root(Path::new(&path)))]).map_err(cannot)?;
    state::parse(&bytes, &format!("{reference}:{path}")).map(Some)
}

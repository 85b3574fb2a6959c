//! Remembers every file that this run has read or looked for, so that no output takes the place of one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashSet;

use super::links::{Identity, is_same_file};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// What a file is to this run. The state and the usage file may each be replaced by their next version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// With its backup and its lock.
    State,
    Usage,
    Other,
}

static INPUTS: Mutex<Vec<(PathBuf, Role)>> = Mutex::new(Vec::new());

fn inputs() -> MutexGuard<'static, Vec<(PathBuf, Role)>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn remember(path: &Path, role: Role) {
    inputs().push((path.to_owned(), role));
}

/// For a file that other commands read, though this one may not.
pub fn reserve(path: &Path) {
    remember(path, Role::Other);
}

/// `replaces` is the role whose next version is to be written, if any.
pub(super) fn refuse_overwriting(path: &Path, replaces: Option<Role>) -> Result<(), Diagnostic> {
    let inputs = inputs();
    let mut others = inputs.iter().filter(|(_, role)| Some(*role) != replaces);
    match others.find(|(input, _)| is_same_file(input, path)) {
        None => Ok(()),
        Some((_, Role::State)) => Err(would_overwrite(path, "the state")),
        Some((_, Role::Usage)) => Err(would_overwrite(path, "the usage file")),
        Some((input, Role::Other)) => Err(would_overwrite(path, &format!("the input {}", input.display()))),
    }
}

/// For an export, whose thousands of files can't each be compared with thousands of inputs.
pub(super) fn refuse_overwriting_any(paths: impl Iterator<Item = PathBuf>) -> Result<(), Diagnostic> {
    let taken: HashSet<Identity> = inputs().iter().filter_map(|(input, _)| Identity::of(input)).collect();
    let mut in_the_way = paths.filter(|path| Identity::of(path).is_some_and(|it| taken.contains(&it)));
    in_the_way.try_for_each(|path| refuse_overwriting(&path, None))
}

pub fn would_overwrite(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("writing {} would overwrite {what}", path.display()))
        .help("name another file")
}

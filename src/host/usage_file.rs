//! The usage file on disk.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::files::{failure, read_file_up_to};
use super::inputs::{self, Role};
use super::lock::Lock;
use super::writes::Staged;
use crate::language::Files;
use crate::model::Usage;
use crate::store;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::limits;

const LEAST_WAIT: Duration = Duration::from_secs(30);
const DEFAULT_PATH: &str = "brokerplan.usage.json";

/// Holds the path that `--usage` gave, if any.
#[derive(Clone, Copy)]
pub struct UsageFile<'a>(pub Option<&'a Path>);

impl<'a> UsageFile<'a> {
    pub fn path(self) -> &'a Path {
        self.0.unwrap_or(Path::new(DEFAULT_PATH))
    }

    /// Keeps every output off the file, even in a run that doesn't read it.
    pub fn reserve(self) {
        inputs::remember(self.path(), Role::Usage);
    }

    /// Fails if the path leads to another of this run's inputs.
    pub fn check_is_its_own(self) -> Result<(), Diagnostic> {
        inputs::refuse_overwriting(self.path(), Some(Role::Usage))
    }

    /// A file that was named must exist, or a slip in its name would quietly turn the capacity checks off.
    pub fn load(self, files: &dyn Files) -> Result<Usage, Diagnostic> {
        self.reserve();
        match self.parse(files.read(&self.path().to_string_lossy(), limits::INPUT_BYTES))? {
            Some(usage) => Ok(usage),
            None if self.0.is_none() => Ok(Usage::default()),
            None => Err(failure("read", self.path(), &io::Error::other("there is no such file"))
                .help("`brokerplan import --usage FILE` writes it from your metrics")),
        }
    }

    /// Imports for different states may share the file. Each holds it only briefly, so the others always wait.
    pub fn lock(self, timeout: Duration) -> Result<Lock, Diagnostic> {
        Lock::on(self.path(), timeout.max(LEAST_WAIT))
    }

    /// `None` if the file doesn't exist.
    pub fn read(self) -> Result<Option<Usage>, Diagnostic> {
        self.parse(read_file_up_to(self.path(), Role::Usage, limits::INPUT_BYTES))
    }

    fn parse(self, read: io::Result<Vec<u8>>) -> Result<Option<Usage>, Diagnostic> {
        match read {
            Ok(bytes) => store::usage::parse(&bytes, &self.path().display().to_string()).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failure("read", self.path(), &error)),
        }
    }

    /// Writes the file only if `first` succeeds. It is staged before that, so that a full disk changes nothing.
    pub fn save_after(self, usage: &Usage, first: impl FnOnce() -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        let cannot_write = |error| failure("write", self.path(), &error);
        let staged = Staged::new(self.path(), store::usage::to_text(usage).as_bytes()).map_err(cannot_write)?;
        first()?;
        let help = "it is as it was, but all else was recorded; run the command again";
        staged.commit().map_err(|error| cannot_write(error).help(help))
    }
}

//! The state on disk. Only the holder of its lock can write it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::files::{failure, read_file_up_to};
use super::inputs::{self, Role};
use super::links::followed;
use super::lock::Lock;
use super::writes::Staged;
use crate::model::Estate;
use crate::store::state::{self, Recorded};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;

pub struct StateFile<'a>(pub &'a Path);

impl<'a> StateFile<'a> {
    /// `None` if nothing was ever recorded.
    fn bytes(&self) -> Result<Option<Vec<u8>>, Diagnostic> {
        match read_file_up_to(self.0, Role::State, limits::INPUT_BYTES) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                Err(Diagnostic { code: Code::LimitExceeded, ..failure("read", self.0, &error) })
            }
            Err(error) => Err(failure("read", self.0, &error)),
        }
    }

    /// Needs no lock: the file is only ever replaced whole.
    pub fn read(&self) -> Result<Recorded, Diagnostic> {
        let Some(bytes) = self.bytes()? else { return Ok(Recorded::default()) };
        Recorded::parse(bytes, &self.0.display().to_string())
    }

    pub fn load(&self) -> Result<Estate, Diagnostic> {
        Ok(self.read()?.estate)
    }

    fn backup(&self) -> PathBuf {
        followed(self.0).with_added_extension("backup")
    }

    /// Keeps every output off the state and the files that go with it, even in a run that doesn't read them.
    pub fn reserve(&self) {
        for path in [self.0, &self.backup(), &Lock::file_for(self.0)] {
            inputs::remember(path, Role::State);
        }
    }

    pub fn lock(self, timeout: Duration) -> Result<Locked<'a>, Diagnostic> {
        let lock = Lock::on(self.0, timeout)?;
        Ok(Locked { recorded: self.read()?, file: self, _lock: lock })
    }
}

pub struct Locked<'a> {
    pub recorded: Recorded,
    file: StateFile<'a>,
    _lock: Lock,
}

impl Locked<'_> {
    /// Leaves the file untouched, in whatever format it has, if it records this already.
    pub fn save(&self, estate: &Estate) -> Result<(), Diagnostic> {
        if *estate == self.recorded.estate {
            return self.refuse_if_replaced();
        }
        self.write(estate)
    }

    /// Like [`Self::save`], but frees the recorded estate first: reading the new one back takes as much memory again.
    pub fn save_and_unlock(mut self, estate: &Estate) -> Result<(), Diagnostic> {
        if *estate == self.recorded.estate {
            return self.refuse_if_replaced();
        }
        self.recorded.estate = Estate::default();
        self.write(estate)
    }

    fn write(&self, estate: &Estate) -> Result<(), Diagnostic> {
        let path = self.file.0;
        let backup = self.file.backup();
        inputs::refuse_overwriting(path, Some(Role::State))?;
        inputs::refuse_overwriting(&backup, Some(Role::State))?;
        let mut text = state::to_text(estate);
        text.shrink_to_fit();
        // What couldn't be read back must not be written.
        if let Err(error) = state::parse(text.as_bytes(), "the new state") {
            let message = format!("{} was not changed, because {}", path.display(), error.spelled_message());
            return Err(Diagnostic::error(error.code, message));
        }
        let cannot_write =
            |error| failure("write", path, &error).help("nothing was recorded, and the file is as it was");

        // Staged first, so that a full disk costs not even the backup.
        let staged = Staged::new(path, text.as_bytes()).map_err(cannot_write)?;
        self.refuse_if_replaced()?;
        if let Some(earlier) = self.recorded.backup() {
            let backup = Staged::new(&backup, &earlier).map_err(cannot_write)?;
            // A private state must not get a backup that others can read.
            let permissions = fs::metadata(path).map_err(cannot_write)?.permissions();
            backup.file.set_permissions(permissions).map_err(cannot_write)?;
            backup.commit().map_err(cannot_write)?;
        }
        staged.commit().map_err(cannot_write)
    }

    /// The lock keeps other brokerplans out, but not git or an editor.
    fn refuse_if_replaced(&self) -> Result<(), Diagnostic> {
        if self.file.bytes()? == self.recorded.bytes {
            return Ok(());
        }
        let message = format!("{} changed after it was read, so nothing was recorded", self.file.0.display());
        Err(Diagnostic::error(Code::StalePlan, message).help("run the command again, to work from the new state"))
    }
}

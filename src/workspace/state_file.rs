//! The state on disk. Only the holder of its lock can write it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::{failure, followed, read_at_most, stage};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Estate;
use crate::{limits, state};

const LOCK_RETRY: Duration = Duration::from_millis(20);

pub struct StateFile<'a>(pub &'a Path);

impl<'a> StateFile<'a> {
    /// `None` if nothing was ever recorded.
    fn bytes(&self) -> Result<Option<Vec<u8>>, Diagnostic> {
        match File::open(self.0).and_then(|file| read_at_most(file, limits::INPUT_BYTES)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                Err(Diagnostic { code: Code::LimitExceeded, ..failure("read", self.0, &error) })
            }
            Err(error) => Err(failure("read", self.0, &error)),
        }
    }

    /// Needs no lock: the file is only ever replaced whole.
    pub fn load(&self) -> Result<Estate, Diagnostic> {
        self.bytes()?.map_or_else(|| Ok(Estate::default()), |bytes| state::parse(&bytes, &self.0.display().to_string()))
    }

    fn sibling(&self, suffix: &str) -> PathBuf {
        followed(self.0).with_added_extension(suffix)
    }

    /// The state, and the files that go with it.
    pub fn paths(&self) -> [PathBuf; 3] {
        [self.0.to_owned(), self.sibling("backup"), self.sibling("lock")]
    }

    /// The lock is on a sibling that is never renamed or removed, so every process locks the same file.
    pub fn lock(self, patience: Duration) -> Result<Locked<'a>, Diagnostic> {
        let cannot = |error: io::Error| {
            failure("lock", self.0, &error).help("its folder must exist and be writable; nothing was changed")
        };
        let lock = File::options().create(true).append(true).open(self.sibling("lock")).map_err(cannot)?;
        let began = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Locked { recorded: self.load()?, file: self, _lock: lock }),
                Err(TryLockError::WouldBlock) if began.elapsed() < patience => std::thread::sleep(LOCK_RETRY),
                Err(TryLockError::WouldBlock) => {
                    let error = Diagnostic::error(
                        Code::StateLocked,
                        format!("another process is changing {}", self.0.display()),
                    );
                    return Err(error.help("wait for it with --lock-timeout 1m; the lock ends when that process does"));
                }
                Err(TryLockError::Error(error)) => return Err(cannot(error)),
            }
        }
    }
}

pub struct Locked<'a> {
    pub recorded: Estate,
    file: StateFile<'a>,
    _lock: File,
}

impl Locked<'_> {
    /// Leaves the file untouched if it says this already.
    pub fn save(&self, estate: &Estate) -> Result<(), Diagnostic> {
        if *estate == self.recorded {
            return Ok(());
        }
        let (path, text) = (self.file.0, state::to_text(estate));
        // What couldn't be read back must not be written.
        state::parse(text.as_bytes(), "the new state").map_err(|error| {
            Diagnostic::error(error.code, format!("{} was not changed, because {}", path.display(), error.message))
        })?;
        let earlier = self.file.bytes()?;
        let write = || {
            // Staged first, so that a full disk costs not even the backup.
            let staged = stage(path, text.as_bytes())?;
            earlier.map_or(Ok(()), |bytes| stage(&self.file.sibling("backup"), &bytes)?.commit())?;
            staged.commit()
        };
        write().map_err(|error| failure("write", path, &error).help("nothing was recorded, and the file is as it was"))
    }
}

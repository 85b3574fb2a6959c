//! One writer at a time for each stored file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::failure;
use super::links::followed;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

const RETRY: Duration = Duration::from_millis(20);

/// It ends when it is dropped, or when the process does.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// A sibling that is never renamed or removed, so that every process locks the same file.
    pub(super) fn file_for(path: &Path) -> PathBuf {
        followed(path).with_added_extension("lock")
    }

    pub(super) fn on(path: &Path, timeout: Duration) -> Result<Self, Diagnostic> {
        let cannot_lock = |error: io::Error| {
            failure("lock", path, &error).help("its folder must exist and be writable; nothing was changed")
        };
        let file = File::options().create(true).append(true).open(Self::file_for(path)).map_err(cannot_lock)?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::WouldBlock) if began.elapsed() < timeout => std::thread::sleep(RETRY),
                Err(TryLockError::WouldBlock) => {
                    let message = format!("another process is changing {}", path.display());
                    let help = "wait for it with --lock-timeout 1m; the lock ends when that process does";
                    return Err(Diagnostic::error(Code::StateLocked, message).help(help));
                }
                Err(TryLockError::Error(error)) => return Err(cannot_lock(error)),
            }
        }
    }
}

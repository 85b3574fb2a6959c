//! Writes that happen whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::files::failure;
use super::inputs;
use super::links::{Identity, followed};
use crate::vocabulary::diagnostic::Diagnostic;

/// Contents that are written beside a file, and are ready to take its place.
pub(super) struct Staged {
    pub file: AtomicWriteFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::filled(path, |file| file.write_all(bytes))
    }

    fn filled(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let path = followed(path);
        let mut file = AtomicWriteFile::open(&path)?;
        fill(&mut file)?;
        Ok(Self { file, path })
    }

    /// An error means that the file is as it was.
    pub fn commit(self) -> io::Result<()> {
        let own = Identity::of_existing(&self.file.metadata()?);
        match self.file.commit() {
            // The folder is synced last, when the new contents are in place and others may have read them.
            Err(_) if own.is_some() && own == Identity::of(&self.path) => Ok(()),
            outcome => outcome,
        }
    }
}

pub fn write(path: &Path, text: &str) -> Result<(), Diagnostic> {
    write_with(path, |file| file.write_all(text.as_bytes()))
}

/// For contents that are too large to hold whole.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let cannot_write = |error| failure("write", path, &error);
    if is_special(path) {
        return File::create(path).and_then(|mut device| fill(&mut device)).map_err(cannot_write);
    }
    inputs::refuse_overwriting(path, None)?;
    Staged::filled(path, fill).and_then(Staged::commit).map_err(cannot_write)
}

/// A device or a pipe is written to, never replaced.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Makes the file if there is none.
pub fn append(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| failure("write", path, &error))
}

/// Writes files that must not exist yet, and keeps them only if `then` succeeds. `folder` is made if there is none.
pub fn write_new(
    folder: &Path,
    files: &[(PathBuf, String)],
    then: impl FnOnce() -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error = failure("create", path, &io::Error::other("File exists"));
        return Err(error.help("name a file that doesn't exist yet"));
    }
    let new_folders: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    fs::create_dir_all(folder).map_err(|error| failure("create", folder, &error))?;
    let outcome = files.iter().try_for_each(|(path, text)| write(path, text)).and_then(|()| then());
    if outcome.is_err() {
        // The first failure is the one to report.
        let _ = files.iter().try_for_each(|(path, _)| fs::remove_file(path));
        let _ = new_folders.iter().try_for_each(fs::remove_dir);
    }
    outcome
}

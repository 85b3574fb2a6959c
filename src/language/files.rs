//! The files that a configuration may read.

use std::io;

use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::phrases::clipped;

/// A file or a folder within a folder.
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    /// It may have led to a file or to a folder. Reading it as either fails, and says why.
    pub is_broken_link: bool,
}

/// Paths are relative to the working directory, with `/` between folders.
pub trait Files {
    /// Fails with `FileTooLarge` if there are more than `max_bytes` bytes.
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Vec<u8>>;
    /// In order of name.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;
    /// True behind a broken link too, so that the file is read, and the link is named.
    fn is_file(&self, path: &str) -> bool;
}

/// A file that is missing or unreadable gives an error with `code`.
pub fn read_file(files: &dyn Files, path: &str, code: Code) -> Result<Vec<u8>, Diagnostic> {
    files.read(path, limits::CONFIG_BYTES).map_err(|error| {
        let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::LimitExceeded } else { code };
        Diagnostic::error(code, format!("can't read {}: {error}", clipped(path, 200)))
    })
}

/// Resolves `path` from `folder`. Each `.` is dropped, and so is each `..` that has a folder before it.
pub fn join_path(folder: &str, path: &str) -> String {
    let folder = if path.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    let joined = parts.join("/");
    if path.starts_with('/') || folder.starts_with('/') {
        format!("/{joined}")
    } else if joined.is_empty() {
        ".".to_owned()
    } else {
        joined
    }
}

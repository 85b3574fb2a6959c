//! Users' own files, edited in place.

use std::io;
use std::path::Path;

use super::files::{failure, read_input, relative_name, stage};
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// A file as it was read, and as it is to be.
pub struct EditedFile {
    /// From the working directory.
    pub name: String,
    pub before: String,
    pub after: String,
}

/// Whether a file is in the working directory or below it, and is reached through no link.
pub fn is_within_folder(name: &str) -> bool {
    let is_below = !name.starts_with("../") && Path::new(name).is_relative();
    is_below && std::path::absolute(name).is_ok_and(|path| relative_name(&path) == name)
}

/// No file is replaced until all are ready, and none that has changed since it was read.
pub fn rewrite_all(files: &[EditedFile]) -> Result<(), Diagnostic> {
    let mut staged = Vec::new();
    for file in files {
        let path = Path::new(&file.name);
        let is_read_only = path.metadata().is_ok_and(|found| found.permissions().readonly());
        let ready =
            if is_read_only { Err(io::ErrorKind::PermissionDenied.into()) } else { stage(path, file.after.as_bytes()) };
        staged.push(ready.map_err(|error| failure("write", path, &error).help("no file was changed"))?);
    }
    for file in files {
        if read_input(Path::new(&file.name))?.0 != file.before.as_bytes() {
            let error = Diagnostic::error(Code::Io, format!("{} has changed since it was read", file.name));
            return Err(error.help("no file was changed; run the command again"));
        }
    }
    for (file, ready) in files.iter().zip(staged) {
        ready.commit().map_err(|error| {
            failure("write", Path::new(&file.name), &error)
                .help("other files may have their edits; run the command again")
        })?;
    }
    Ok(())
}

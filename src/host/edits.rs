//! Users' own files, edited in place.

use std::path::Path;
use std::{io, thread};

use super::files::{failure, read_input, relative_name};
use super::writes::Staged;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Whether a file is in the working directory or below it, and is reached through no link.
pub fn is_within_folder(name: &str) -> bool {
    let is_below = !name.starts_with("../") && Path::new(name).is_relative();
    is_below && std::path::absolute(name).is_ok_and(|path| relative_name(&path) == name)
}

/// A file as it was read, and as it is to be.
pub struct Edit<'a> {
    pub path: &'a Path,
    pub before: &'a [u8],
    pub after: &'a str,
}

impl Edit<'_> {
    fn stage(&self) -> Result<Staged, Diagnostic> {
        let Self { path, before, after } = *self;
        let cannot_write = |error| failure("write", path, &error);
        if path.metadata().is_ok_and(|found| found.permissions().readonly() || !found.is_file()) {
            return Err(cannot_write(io::ErrorKind::PermissionDenied.into()));
        }
        // A file that is named twice may have its edit already.
        let (present, name) = read_input(path)?;
        if present != before && present != after.as_bytes() {
            return Err(Diagnostic::error(Code::Io, format!("{name} has changed since it was read")));
        }
        Staged::new(path, after.as_bytes()).map_err(cannot_write)
    }
}

/// No file is replaced until all are ready, and none that is read-only or has changed since it was read.
pub fn rewrite(edits: &[Edit]) -> Result<(), Diagnostic> {
    let of_the_others = |help: &str| (edits.len() > 1).then(|| help.to_owned());
    let staged: Result<Vec<Staged>, _> = edits.iter().map(Edit::stage).collect();
    let staged = staged.map_err(|error| error.help_if(of_the_others("no file was changed")))?;
    // Each waits for the disk, so they all wait together.
    thread::scope(|scope| {
        let start = |file: Staged| thread::Builder::new().spawn_scoped(scope, || file.commit());
        let writers: Vec<_> = staged.into_iter().map(start).collect();
        for (edit, writer) in edits.iter().zip(writers) {
            let outcome = writer.and_then(|writer| writer.join().unwrap_or(Err(io::ErrorKind::Other.into())));
            let help = of_the_others("other files may have their edits; run the command again");
            outcome.map_err(|error| failure("write", edit.path, &error).help_if(help))?;
        }
        Ok(())
    })
}

//! The working directory as it would be with some amendments, which are held in memory.

use std::collections::BTreeMap;
use std::io;

use crate::engine::advise::{Objection, Subject};
use crate::host::{self, Disk, Edit};
use crate::language::{Amendment, Entry, Files, amend, join_path};
use crate::vocabulary::limits;

/// A file as it was read, and as it is to be.
pub struct EditedFile {
    /// From the working directory.
    pub name: String,
    pub before: String,
    pub after: String,
}

impl EditedFile {
    pub(super) fn edit(&self) -> Edit<'_> {
        Edit { path: self.name.as_ref(), before: self.before.as_bytes(), after: &self.after }
    }
}

/// The changed files, by the names that they are read under.
pub struct Edited(pub BTreeMap<String, EditedFile>);

impl Edited {
    pub fn with(amendments: &[&Amendment]) -> Result<Self, Vec<Objection>> {
        let mut by_file: BTreeMap<&str, Vec<&Amendment>> = BTreeMap::new();
        for &amendment in amendments {
            by_file.entry(&amendment.at.file.name).or_default().push(amendment);
        }
        let mut files = BTreeMap::new();
        let mut objections = Vec::new();
        for (name, amendments) in by_file {
            match edit(name, &amendments) {
                Ok(file) => drop(files.insert(name.to_owned(), file)),
                Err(objection) => objections.push(objection),
            }
        }
        if objections.is_empty() { Ok(Self(files)) } else { Err(objections) }
    }
}

fn edit(name: &str, amendments: &[&Amendment]) -> Result<EditedFile, Objection> {
    let of_file = |reason| Objection { about: Subject::File(name.to_owned()), reason };
    let path = join_path(".", name);
    if !host::is_within_folder(&path) {
        return Err(of_file(format!("other configurations may use {name}, which is a link or is outside this folder")));
    }
    let bytes =
        Disk.read(name, limits::CONFIG_BYTES).map_err(|error| of_file(format!("can't read {name}: {error}")))?;
    let before = String::from_utf8(bytes)
        .map_err(|_| of_file(format!("the file {name} is not in UTF-8; `brokerplan fmt` converts it")))?;
    let after = amend(&before, amendments).map_err(|reason| Objection { about: Subject::Unknown, reason })?;
    Ok(EditedFile { name: path, before, after })
}

impl Files for Edited {
    fn read(&self, path: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.0.get(path) {
            Some(file) => Ok(file.after.clone().into_bytes()),
            None => Disk.read(path, max_bytes),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        Disk.list(folder)
    }

    fn is_file(&self, path: &str) -> bool {
        Disk.is_file(path)
    }
}

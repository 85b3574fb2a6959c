//! Bounded reads of files and folders.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::inputs::{self, Role};
use super::links::refuse_broken_link;
use crate::language::{Entry, Files, join_path};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;
use crate::vocabulary::units::Bytes;

pub const STANDARD_INPUT: &str = "-";

/// What a path leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Nothing,
    /// A pipe or a device counts as one.
    File,
    Folder {
        is_link: bool,
    },
}

pub fn at(path: &Path) -> Found {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Found::Folder { is_link: path.is_symlink() },
        Ok(_) => Found::File,
        Err(_) => Found::Nothing,
    }
}

/// The real files, from the working directory.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        read_file_up_to(Path::new(path), Role::Other, most)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entry = |entry: fs::DirEntry| Entry {
            name: entry.file_name().to_string_lossy().into_owned(),
            is_folder: entry.path().is_dir(),
            is_broken_link: entry.file_type().is_ok_and(|it| it.is_symlink()) && !entry.path().exists(),
        };
        let listing = fs::read_dir(folder).or_else(|error| refuse_broken_link(Path::new(folder)).and(Err(error)))?;
        let mut entries = listing.map(|found| found.map(entry)).collect::<io::Result<Vec<_>>>()?;
        entries.order_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn is_file(&self, path: &str) -> bool {
        Path::new(path).is_file() || refuse_broken_link(Path::new(path)).is_err()
    }
}

pub fn enter(folder: &Path) -> Result<(), Diagnostic> {
    std::env::set_current_dir(folder).map_err(|error| failure("enter", folder, &error))
}

/// `path` as findings name a file: from the working directory, with `/` between folders.
pub fn relative_name(path: &Path) -> String {
    let name = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if path.is_absolute()
        && let (Ok(target), Ok(here)) = (path.canonicalize(), Path::new(".").canonicalize())
        && let Some((up, rest)) =
            here.ancestors().enumerate().find_map(|(up, it)| Some((up, target.strip_prefix(it).ok()?)))
    {
        return join_path(&"../".repeat(up), &name(rest));
    }
    join_path(".", &name(path))
}

pub(super) fn read_file_up_to(path: &Path, role: Role, most: u64) -> io::Result<Vec<u8>> {
    inputs::remember(path, role);
    let file = File::open(path).or_else(|error| refuse_broken_link(path).and(Err(error)))?;
    // A buffer that grows as it fills would take up to three times the file's size.
    let size = file.metadata()?.len().min(most + 1);
    read_into(Vec::with_capacity(size as usize), file, most)
}

pub(super) fn read_at_most(reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    read_into(Vec::new(), reader, most)
}

fn read_into(mut bytes: Vec<u8>, reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    reader.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over the limit of {}", Bytes::rounded(most)),
        ));
    }
    Ok(bytes)
}

/// A file that is named on the command line, where `-` is the standard input. Gives its name for messages too.
pub fn read_input(path: &Path) -> Result<(Vec<u8>, String), Diagnostic> {
    read_input_up_to(path, limits::INPUT_BYTES)
}

pub fn read_input_up_to(path: &Path, most_bytes: u64) -> Result<(Vec<u8>, String), Diagnostic> {
    let (read, name) = if path == STANDARD_INPUT {
        // The shell may have opened a file for it.
        inputs::remember(Path::new("/dev/stdin"), Role::Other);
        (read_at_most(io::stdin(), most_bytes), "the standard input".to_owned())
    } else {
        (read_file_up_to(path, Role::Other, most_bytes), path.display().to_string())
    };
    let code = |error: &io::Error| {
        if error.kind() == io::ErrorKind::FileTooLarge { Code::LimitExceeded } else { Code::InvalidInput }
    };
    let bytes = read.map_err(|error| Diagnostic::error(code(&error), format!("can't read {name}: {error}")))?;
    Ok((bytes, name))
}

/// The files in a folder by name, without hidden ones and those of other folders. `None` if `path` is no folder.
pub fn read_folder(path: &Path) -> Result<Option<BTreeMap<String, Vec<u8>>>, Diagnostic> {
    if path == STANDARD_INPUT || !path.is_dir() {
        return Ok(None);
    }
    let mut files = BTreeMap::new();
    for file in visible_paths(path)?.into_iter().filter(|path| !path.is_dir()) {
        files.insert(file.file_name().unwrap_or_default().to_string_lossy().into_owned(), read_input(&file)?.0);
    }
    Ok(Some(files))
}

/// The files and folders in `folder` that are not hidden, in order of name.
pub fn visible_paths(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| failure("read", folder, &error))? {
        let entry = entry.map_err(|error| failure("read", folder, &error))?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.order_by(Ord::cmp);
    Ok(paths)
}

pub(super) fn failure(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("can't {verb} {}: {error}", path.display()))
}

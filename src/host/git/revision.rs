//! The files of a commit or a merge, without a checkout.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use super::super::files::{Disk, read_at_most};
use super::super::inputs;
use super::super::links::{MOST_LINKS, broken_link};
use super::scratch::Scratch;
use super::{fields, line, slashed};
use crate::language::{Entry, Files};
use crate::vocabulary::order::IntoMap;

const NO_FILE_MODE: &str = "000000";
const FOLDER_MODE: &str = "040000";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// It is the disk, but for what differs from the working tree. So what git ignores, and what lies outside the
/// repository, is there as it would be after a checkout.
pub struct Revision {
    scratch: Rc<Scratch>,
    /// By absolute path, like the others.
    differences: BTreeMap<PathBuf, Version>,
    conflicts: BTreeSet<PathBuf>,
    /// What was asked for, and the name that it was asked for by.
    consulted: RefCell<BTreeMap<PathBuf, String>>,
}

/// A file and a link have the id of their contents.
#[derive(PartialEq)]
enum Version {
    Absent,
    Folder,
    File(String),
    Link(String),
    /// At another commit than the one that is checked out.
    Submodule,
}

impl Revision {
    pub(super) fn new(scratch: &Rc<Scratch>, working_tree: &str, tree: &str) -> Result<Self, String> {
        let listing = scratch.git(&[
            "diff-tree",
            "-r",
            "-t",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
            working_tree,
            tree,
        ])?;
        let mut listing = fields(&listing);
        let mut differences = BTreeMap::new();
        while let Some((header, path)) = listing.next().zip(listing.next()) {
            let [old_mode, mode, _, id, _] = header.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..] else {
                return Err(format!("git printed {header}"));
            };
            let path = scratch.root.join(path);
            let version = match mode {
                // A checkout leaves another repository where it is.
                NO_FILE_MODE if old_mode == SUBMODULE_MODE => continue,
                // A file that becomes a folder is listed as both.
                NO_FILE_MODE if differences.contains_key(&path) => continue,
                NO_FILE_MODE => Version::Absent,
                FOLDER_MODE => Version::Folder,
                LINK_MODE => Version::Link(id.to_owned()),
                SUBMODULE_MODE => Version::Submodule,
                _ => Version::File(id.to_owned()),
            };
            differences.insert(path, version);
        }
        Ok(Self { scratch: scratch.clone(), differences, conflicts: BTreeSet::new(), consulted: RefCell::default() })
    }

    pub(super) fn with_conflicts(self, paths: impl Iterator<Item = String>) -> Self {
        Self { conflicts: paths.map(|path| self.scratch.root.join(path)).collect(), ..self }
    }

    /// The files that were asked for so far, and that git couldn't merge.
    pub fn conflicts_met(&self) -> Vec<String> {
        let consulted = self.consulted.borrow();
        self.conflicts.iter().filter_map(|path| consulted.get(path)).cloned().collect()
    }

    /// The files that were asked for so far, and that git ignores. Nothing tells which commit they go with.
    pub fn ignored_met(&self) -> Result<Vec<String>, String> {
        let ignored =
            self.scratch.git(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
        let ignored: BTreeSet<PathBuf> = fields(&ignored).map(|path| self.scratch.root.join(path)).collect();
        let is_ignored = |path: &Path| {
            !self.differences.contains_key(path) && path.is_file() && path.ancestors().any(|it| ignored.contains(it))
        };
        Ok(self.consulted.borrow().iter().filter(|(path, _)| is_ignored(path)).map(|(_, name)| name.clone()).collect())
    }

    /// Whether both have the same contents at `path`.
    pub fn agrees_with(&self, other: &Self, path: &str) -> bool {
        let Ok((own, others)) = self.resolve(path).and_then(|own| Ok((own, other.resolve(path)?))) else {
            return false;
        };
        self.differences.get(&own) == other.differences.get(&others)
    }

    /// The absolute path that `path` leads to, through this revision's links.
    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        let mut resolved = Path::new(".").canonicalize()?;
        let mut rest = PathBuf::from(path);
        let mut links = 0;
        loop {
            let mut components = rest.components();
            let Some(component) = components.next() else { return Ok(resolved) };
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(component),
            }
            rest = components.as_path().to_owned();
            if let Some(target) = self.link_at(&resolved)? {
                links += 1;
                if links > MOST_LINKS {
                    return Err(io::Error::other("its links form a loop"));
                }
                resolved.pop();
                rest = target.join(rest);
            }
        }
    }

    fn link_at(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        match self.differences.get(path) {
            None => Ok(fs::read_link(path).ok()),
            Some(Version::Link(id)) => {
                Ok(Some(line(&self.scratch.git(&["cat-file", "blob", id]).map_err(io::Error::other)?).into()))
            }
            Some(Version::Submodule) => Err(io::Error::other("the base has another commit of its submodule")),
            Some(Version::Absent | Version::Folder | Version::File(_)) => Ok(None),
        }
    }

    /// There is no link in `path` before its last part.
    fn is_broken_link(&self, path: &Path) -> bool {
        let is_link = self.link_at(path).is_ok_and(|target| target.is_some());
        is_link && self.resolve(&path.to_string_lossy()).is_ok_and(|target| self.is_folder(&target).is_none())
    }

    fn refuse_broken_link(&self, path: &str) -> io::Result<()> {
        for step in Path::new(path).ancestors() {
            let Some((folder, name)) = step.parent().zip(step.file_name()) else { continue };
            let link = self.resolve(&folder.to_string_lossy())?.join(name);
            if self.is_broken_link(&link) {
                return Err(broken_link(step, &self.link_at(&link)?.unwrap_or_default()));
            }
        }
        Ok(())
    }

    /// Like [`Self::resolve`], for a file whose contents or existence matter.
    fn consult(&self, path: &str) -> io::Result<PathBuf> {
        let resolved = self.resolve(path)?;
        self.consulted.borrow_mut().insert(resolved.clone(), path.to_owned());
        Ok(resolved)
    }

    /// `None` if there is nothing at `path`.
    fn is_folder(&self, path: &Path) -> Option<bool> {
        match self.differences.get(path) {
            None => Some(fs::metadata(path).ok()?.is_dir()),
            Some(Version::Absent) => None,
            Some(version) => Some(*version == Version::Folder),
        }
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}

impl Files for Revision {
    fn read(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        let resolved = self.consult(path)?;
        self.refuse_broken_link(path)?;
        inputs::reserve(Path::new(path));
        match self.differences.get(&resolved) {
            None => read_at_most(fs::File::open(&resolved)?, most),
            Some(Version::File(id)) => {
                let in_repository = slashed(resolved.strip_prefix(&self.scratch.root).unwrap_or(&resolved));
                let contents = self.scratch.git(&["cat-file", "--filters", &format!("--path={in_repository}"), id]);
                read_at_most(&contents.map_err(io::Error::other)?[..], most)
            }
            Some(Version::Folder) => Err(io::ErrorKind::IsADirectory.into()),
            Some(Version::Absent | Version::Link(_) | Version::Submodule) => Err(not_found()),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.refuse_broken_link(folder)?;
        let resolved = self.resolve(folder)?;
        let on_disk = Disk.list(&resolved.to_string_lossy());
        let on_disk = match self.differences.get(&resolved) {
            None | Some(Version::Absent) => on_disk?,
            Some(Version::Folder) => on_disk.unwrap_or_default(),
            Some(_) => return Err(io::ErrorKind::NotADirectory.into()),
        };
        let mut entries: BTreeMap<String, bool> = on_disk.into_iter().map(|it| (it.name, it.is_folder)).into_map();
        let below = self.differences.range(resolved.clone()..).take_while(|(path, _)| path.starts_with(&resolved));
        for (path, version) in below.filter(|(path, _)| path.parent() == Some(&resolved)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if *version == Version::Absent {
                entries.remove(&name);
            } else {
                let target = self.resolve(&path.to_string_lossy());
                let is_folder =
                    *version == Version::Submodule || target.is_ok_and(|it| self.is_folder(&it) == Some(true));
                entries.insert(name, is_folder);
            }
        }
        let entry = |(name, is_folder): (String, bool)| Entry {
            is_broken_link: !is_folder && self.is_broken_link(&resolved.join(&name)),
            name,
            is_folder,
        };
        Ok(entries.into_iter().map(entry).collect())
    }

    fn is_file(&self, path: &str) -> bool {
        self.consult(path).is_ok_and(|resolved| match self.is_folder(&resolved) {
            Some(is_folder) => !is_folder,
            None => self.refuse_broken_link(path).is_err(),
        })
    }
}

//! Which file a path leads to.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// More links than this in a row are a loop.
pub(super) const MOST_LINKS: usize = 40;

/// The file that `path` leads to, which need not exist yet. Replacing a link itself would cut it.
pub fn followed(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 1..MOST_LINKS {
        let Some((folder, target)) = path.parent().zip(fs::read_link(&path).ok()) else { break };
        path = folder.join(target);
    }
    path
}

/// What need not exist must not be taken for missing because a link on the way to it is broken.
pub(super) fn refuse_broken_link(path: &Path) -> io::Result<()> {
    match path.ancestors().find(|step| step.is_symlink() && !step.exists()) {
        Some(link) => Err(broken_link(link, &followed(link))),
        None => Ok(()),
    }
}

pub(super) fn broken_link(link: &Path, target: &Path) -> io::Error {
    io::Error::other(format!("{} is a broken link to {}", link.display(), target.display()))
}

/// What all the paths to one file have in common, through symbolic and hard links.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    #[cfg(unix)]
    Inode { device: u64, number: u64 },
    /// Where the file is, or would be made.
    Place(PathBuf),
}

impl Identity {
    /// `None` if its folder doesn't exist.
    pub fn of(path: &Path) -> Option<Self> {
        if let Some(inode) = fs::metadata(path).ok().as_ref().and_then(Self::of_existing) {
            return Some(inode);
        }
        let path = std::path::absolute(followed(path)).ok()?;
        Some(Self::Place(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    }

    /// `None` on a system that doesn't number its files.
    pub fn of_existing(found: &fs::Metadata) -> Option<Self> {
        cfg_select! {
            unix => {
                use std::os::unix::fs::MetadataExt;
                Some(Self::Inode { device: found.dev(), number: found.ino() })
            }
            _ => { None }
        }
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    Identity::of(a).is_some_and(|a| Some(a) == Identity::of(b))
}

/// The absolute path, with no link in it as far as it exists.
pub fn place(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((folder, name)) => place(&Path::new(".").join(folder)).join(name),
        None => path.to_owned(),
    })
}

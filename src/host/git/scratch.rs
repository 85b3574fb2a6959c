//! A place for git to work in, so that the user's index, refs and objects stay as they are.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{git, line, output_of};

/// A copy of the index, and a store for new objects that sees the repository's own. It is deleted when it is dropped.
pub(super) struct Scratch {
    /// The repository's, with no link in it.
    pub root: PathBuf,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self, String> {
        let path_of = |arguments: &[&str]| {
            let found = git(&[&["rev-parse", "--path-format=absolute"], arguments].concat())?;
            Ok::<_, String>(PathBuf::from(line(&found)))
        };
        let root = path_of(&["--show-toplevel"])?;
        let objects = path_of(&["--git-path", "objects"])?;
        let index = path_of(&["--git-path", "index"])?;
        Self::create(&root, &objects, &index).map_err(|error| format!("can't make a temporary folder: {error}"))
    }

    fn create(root: &Path, objects: &Path, index: &Path) -> io::Result<Self> {
        let folder = TempDir::new()?;
        fs::create_dir_all(folder.path().join("objects/info"))?;
        fs::write(folder.path().join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
        if let Ok(original) = fs::metadata(index) {
            let mut copy = File::create(folder.path().join("index"))?;
            io::copy(&mut File::open(index)?, &mut copy)?;
            // By this time, git tells which files may have been edited within a second of being staged.
            copy.set_modified(original.modified()?)?;
        }
        Ok(Self { root: root.canonicalize()?, folder })
    }

    /// Runs in the repository's root, with no hook, and with an author for the commits that nobody will see.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        let no_hooks = format!("core.hooksPath={}", self.folder.path().join("hooks").display());
        for setting in [&no_hooks, "core.splitIndex=false", "core.fsmonitor=false", "core.safecrlf=false"] {
            command.args(["-c", setting]);
        }
        for name in ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"] {
            command.env(name, "brokerplan");
        }
        command.env("GIT_INDEX_FILE", self.folder.path().join("index"));
        command.env("GIT_OBJECT_DIRECTORY", self.folder.path().join("objects"));
        command.current_dir(&self.root).args(arguments);
        command
    }

    pub fn git(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        output_of(self.command(arguments), &[0])
    }
}

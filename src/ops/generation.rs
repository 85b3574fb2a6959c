//! Where `import --generate-config` puts its blocks.

use std::path::{Path, PathBuf, is_separator};

use super::workspace::Workspace;
use crate::host::{self, Found};
use crate::input::config;
use crate::output::export::File;
use crate::output::export::hcl::Generated;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

pub enum Destination<'a> {
    File { path: &'a Path, text: String },
    Folder { path: &'a Path, files: Vec<File> },
}

impl<'a> Destination<'a> {
    /// `path` names a folder if there is one, or if it ends with a slash.
    pub fn new(path: &'a Path, generated: &Generated) -> Result<Self, Diagnostic> {
        let is_folder = matches!(host::at(path), Found::Folder { .. });
        if !is_folder && !path.to_string_lossy().ends_with(is_separator) {
            return Ok(Self::File { path, text: generated.as_one_file() });
        }
        let existing = if is_folder { host::visible_paths(path)? } else { Vec::new() };
        let names = existing.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        Ok(Self::Folder { path, files: generated.as_file_per_cluster(names) })
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::File { path, .. } => vec![path.to_path_buf()],
            Self::Folder { path, files } => {
                let folder = path.strip_prefix(".").unwrap_or(path);
                files.iter().map(|(name, _)| folder.join(name)).collect()
            }
        }
    }

    /// Keeps the files only if `then` succeeds.
    pub fn write(
        &self,
        workspace: &Workspace,
        then: impl FnOnce() -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        workspace.reserve_inputs();
        match self {
            Self::File { path, text } => host::write_new(path, text, then),
            Self::Folder { path, files } => host::write_new_in(path, files, then),
        }
    }

    /// The next plan would destroy what it can't find the blocks of.
    pub fn note_if_unread(&self) -> Option<Diagnostic> {
        let is_read = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default();
            config::is_configuration(&name.to_string_lossy()) && host::is_same_file(path, Path::new(name))
        };
        let unread = self.paths().into_iter().find(|path| !is_read(path))?;
        let message =
            format!("a plan reads only the *.hcl files of the working directory, and not {}", unread.display());
        let help = "move the new blocks there before you plan, or call their folder as a module";
        Some(Diagnostic::note(Code::ImportNote, message).help(help))
    }
}

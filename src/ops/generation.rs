//! Where `import --generate-config` puts its blocks.

use std::path::{Path, PathBuf, is_separator};

use super::workspace::Workspace;
use crate::host::{self, Found};
use crate::input::config;
use crate::output::export::hcl::Generated;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

pub struct Destination<'a> {
    /// It is made if there is none.
    folder: &'a Path,
    files: Vec<(PathBuf, String)>,
}

impl<'a> Destination<'a> {
    /// `path` names a folder if there is one, or if it ends with a slash.
    pub fn new(path: &'a Path, generated: &Generated) -> Result<Self, Diagnostic> {
        let is_folder = matches!(host::at(path), Found::Folder { .. });
        if !is_folder && !path.to_string_lossy().ends_with(is_separator) {
            return Ok(Self { folder: Path::new("."), files: vec![(path.to_owned(), generated.as_one_file())] });
        }
        let existing = if is_folder { host::visible_paths(path)? } else { Vec::new() };
        let names = existing.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let within = path.strip_prefix(".").unwrap_or(path);
        let files = generated.as_file_per_cluster(names).into_iter().map(|(name, text)| (within.join(name), text));
        Ok(Self { folder: path, files: files.collect() })
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Keeps the files only if `then` succeeds.
    pub fn write(
        &self,
        workspace: &Workspace,
        then: impl FnOnce() -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        workspace.reserve_inputs();
        host::write_new(self.folder, &self.files, then)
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

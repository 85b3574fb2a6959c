//! The working directory: its state, and a safe way to write the files that users name.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::host::{self, Found, StateFile, git};
use crate::model::Estate;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::json;

/// The extensions of files that users write by hand.
const SOURCES: [&str; 4] = ["hcl", "tf", "tfvars", "csv"];

pub struct Workspace {
    pub state: PathBuf,
}

impl Workspace {
    /// Every relative path, the state's too, is from `folder` after this.
    pub fn enter(&self, folder: &Path) -> Result<(), Diagnostic> {
        host::enter(folder)
    }

    pub(super) fn state_file(&self) -> StateFile<'_> {
        StateFile(&self.state)
    }

    pub fn recorded(&self) -> Result<Estate, Diagnostic> {
        self.state_file().load()
    }

    /// As a commit has it. With a note, if that commit has no state.
    pub fn recorded_in(&self, reference: &str) -> Result<(Estate, Option<Diagnostic>), Diagnostic> {
        if let Some(recorded) = git::state_at(reference, &self.state)? {
            return Ok((recorded, None));
        }
        let message = format!("{reference} has no {}, so nothing counts as recorded", self.state.display());
        Ok((Estate::default(), Some(Diagnostic::note(Code::StateDrift, message))))
    }

    pub fn state_in_repository(&self) -> String {
        git::from_root(&self.state)
    }

    pub fn folder_in_repository(&self) -> String {
        git::folder()
    }

    /// Refuses an output that would take the place of the state, or of a file that goes with it.
    pub(super) fn refuse_overwriting_state(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.state_file().paths().iter().any(|ours| host::is_same_file(ours, path)) {
            return Err(would_overwrite(path, "the state"));
        }
        Ok(())
    }

    /// Writes a file that the user named, unless that would cost them the state or their configuration.
    pub(super) fn write(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write(path, text)
    }

    pub(super) fn write_json(&self, path: &Path, document: &impl Serialize) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write_with(path, |file| json::write(file, document))
    }

    fn refuse_overwriting_inputs(&self, path: &Path) -> Result<(), Diagnostic> {
        self.refuse_overwriting_state(path)?;
        let extension = path.extension().unwrap_or_default();
        if SOURCES.iter().any(|source| extension.eq_ignore_ascii_case(source)) && host::at(path) != Found::Nothing {
            return Err(would_overwrite(path, "a file that you wrote"));
        }
        Ok(())
    }
}

fn would_overwrite(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("writing {} would overwrite {what}", path.display()))
        .help("name another file")
}

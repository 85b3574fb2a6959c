//! The working directory: its state, and a safe way to write the files that users name.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::host::{self, Found, StateFile, UsageFile, git};
use crate::model::Estate;
use crate::vocabulary::diagnostic::{CONSENT_FILE, Code, Diagnostic};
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

    /// The host keeps outputs off what a run has read. These are inputs whether or not it has.
    pub(super) fn reserve_inputs(&self) {
        self.state_file().reserve();
        UsageFile(None).reserve();
        host::reserve(Path::new(CONSENT_FILE));
    }

    /// Writes a file that the user named, unless it is an input.
    pub(super) fn write(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write(path, text)
    }

    pub(super) fn write_json(&self, path: &Path, document: &impl Serialize) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write_with(path, |file| json::write(file, document))
    }

    /// A source that this run didn't read may be another's, and a new one would be read by the next plan.
    fn refuse_overwriting_inputs(&self, path: &Path) -> Result<(), Diagnostic> {
        self.reserve_inputs();
        let is_source =
            |path: &Path| SOURCES.iter().any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)));
        if !is_source(path) && !is_source(&host::followed(path)) {
            return Ok(());
        }
        if host::at(path) != Found::Nothing {
            return Err(host::would_overwrite(path, "a file that you wrote"));
        }
        let message = format!("{} is named like an input, and would be taken for one", path.display());
        Err(Diagnostic::error(Code::InvalidInput, message).help("name another file"))
    }
}

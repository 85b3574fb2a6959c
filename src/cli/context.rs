//! What every command is given: the state's path, the console, and a safe way to write the files that users name.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::streams::Console;
use crate::host::{self, StateFile};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::json;

/// The extensions of files that users write by hand.
const SOURCES: [&str; 4] = ["hcl", "tf", "tfvars", "csv"];

pub struct Context {
    pub state: PathBuf,
    pub console: Console,
}

impl Context {
    pub fn state_file(&self) -> StateFile<'_> {
        StateFile(&self.state)
    }

    /// Refuses an output that would take the place of the state, or of a file that goes with it.
    pub fn refuse_overwriting_state(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.state_file().paths().iter().any(|ours| host::is_same_file(ours, path)) {
            return Err(would_overwrite(path, "the state"));
        }
        Ok(())
    }

    /// Writes a file that the user named, unless that would cost them the state or their configuration.
    pub fn write(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write(path, text)
    }

    pub fn write_json(&self, path: &Path, document: &impl Serialize) -> Result<(), Diagnostic> {
        self.refuse_overwriting_inputs(path)?;
        host::write_with(path, |file| json::write(file, document))
    }

    fn refuse_overwriting_inputs(&self, path: &Path) -> Result<(), Diagnostic> {
        self.refuse_overwriting_state(path)?;
        let extension = path.extension().unwrap_or_default();
        if SOURCES.iter().any(|source| extension.eq_ignore_ascii_case(source)) && path.exists() {
            return Err(would_overwrite(path, "a file that you wrote"));
        }
        Ok(())
    }
}

fn would_overwrite(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, format!("writing {} would overwrite {what}", path.display()))
        .help("name another file")
}

//! The part of `import` and `refresh` that records metrics in the usage file.

use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Context;
use super::outcome::{Failure, Outcome};
use crate::host::UsageFile;
use crate::input::import::Report;
use crate::input::usage::{self, Export, Known, Recording};
use crate::model::Usage;
use crate::vocabulary::diagnostic::{self, Diagnostic};

#[derive(Args)]
pub struct UsageTarget {
    /// Where to record metrics [default: brokerplan.usage.json]
    #[arg(long, value_name = "FILE")]
    usage: Option<PathBuf>,
}

/// The usage file, and what is to be written to it.
pub struct Measured<'a> {
    file: UsageFile<'a>,
    /// `None` if the file would stay as it is.
    changed: Option<Usage>,
}

/// Reads the files that hold metrics, and leaves the others in `files`.
pub fn take_metrics(files: &mut Vec<(Vec<u8>, String)>) -> Outcome<Vec<Export>> {
    let mut exports = Vec::new();
    let mut errors = Vec::new();
    for (bytes, name) in std::mem::take(files) {
        match Export::read(&bytes, &name) {
            Ok(Some(export)) => exports.push(export),
            Ok(None) => files.push((bytes, name)),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(exports) } else { Err(Failure(errors)) }
}

impl UsageTarget {
    /// Adds what was measured to `report`. Nothing is written yet.
    pub fn measure(
        &self,
        context: &Context,
        exports: Vec<Export>,
        known: &Known,
        report: &mut Report,
    ) -> Result<Measured<'_>, Diagnostic> {
        let file = UsageFile(self.usage.as_deref());
        if exports.is_empty() {
            return Ok(Measured { file, changed: None });
        }
        context.refuse_overwriting_state(file.path())?;
        let earlier = file.read()?.unwrap_or_default();
        let Recording { usage, measured, notes } = usage::record(earlier.clone(), exports, known)?;
        report.usage = Some(crate::store::usage::UsageFile::of(&measured));
        report.diagnostics.extend(notes);
        diagnostic::sort(&mut report.diagnostics);
        Ok(Measured { file, changed: if usage == earlier { None } else { Some(usage) } })
    }
}

impl Measured<'_> {
    /// `None` if there is nothing to write.
    pub fn changed_file(&self) -> Option<&Path> {
        self.changed.as_ref().map(|_| self.file.path())
    }

    /// Writes the usage only if `save_state` succeeds.
    pub fn save_after(&self, save_state: impl FnOnce() -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        match &self.changed {
            Some(usage) => self.file.save_after(usage, save_state),
            None => save_state(),
        }
    }
}

//! Records what the clouds' and Kafka's tools printed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::configuration;
use super::failure::{Failure, Outcome};
use super::generation::Destination;
use super::intake::{Access, Intake, OpenState};
use super::refresh::{Conclusions, folder};
use super::workspace::Workspace;
use crate::host::{self, Found};
use crate::input::config::Assignment;
use crate::input::import::{Batch, File, Request, Selection, Subject};
use crate::input::usage::Export;
use crate::model::{Desired, Estate};
use crate::output::export::hcl::Generated;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

pub struct Options<'a> {
    pub paths: &'a [PathBuf],
    /// The one that listings and metrics are about, where they don't say.
    pub cluster: Option<Address>,
    pub generate_config: Option<&'a Path>,
    pub observes: bool,
    pub is_complete: bool,
    pub usage: Option<&'a Path>,
    pub assignments: &'a [Assignment],
    pub access: Access,
}

/// Gives what it has saved.
pub fn import<'a>(workspace: &'a Workspace, options: &Options<'a>) -> Outcome<Intake<'a>> {
    let mut inputs = Inputs::read(options.paths)?;
    let exports = inputs.take_metrics()?;
    let state = OpenState::new(workspace, options.access)?;
    let (desired, has_errors) = match configuration::declared(options.assignments) {
        Ok(desired) => (desired, false),
        // Errors stop only the writing of blocks, which might then be second ones.
        Err(failure) if options.generate_config.is_some() => return Err(failure),
        Err(_) => (Desired::default(), true),
    };
    let Conclusions { batches, notes, .. } = inputs.batches(options, &state.recorded().estate)?;
    let request = Request {
        batches: &batches,
        declared: &desired.estate,
        generates: options.generate_config.is_some(),
        is_complete: options.is_complete,
        notes: &notes,
    };
    let mut intake = Intake::of_listings(workspace, state, &request)?;
    if has_errors {
        intake.report.without_block.clear();
        let message = "the configuration has errors, so brokerplan couldn't check that each resource has a block";
        let note = Diagnostic::note(Code::ImportNote, message).help("`brokerplan validate` shows them");
        intake.report.diagnostics.push(note);
    }
    intake.add_metrics(options.usage, exports, &desired.estate, options.cluster.as_ref(), "--cluster")?;

    // These are forgotten, not destroyed, and a block for one would contradict its `removed`.
    intake.report.without_block.retain(|address| !desired.removed.iter().any(|removed| removed.covers(address)));
    if let Some(path) = options.generate_config {
        generate_blocks(&mut intake, &desired, path)?;
    }
    intake.save()?;
    Ok(intake)
}

fn generate_blocks<'a>(intake: &mut Intake<'a>, desired: &Desired, path: &'a Path) -> Outcome<()> {
    let generated = Generated::new(&intake.after, desired, &intake.report.without_block);
    let destination = if generated.is_empty() { None } else { Some(Destination::new(path, &generated)?) };
    intake.report.without_block = generated.without_block;
    intake.report.diagnostics.extend(generated.notes);
    if let Some(destination) = destination {
        intake.add_blocks(destination);
    }
    Ok(())
}

/// What the paths on the command line hold.
#[derive(Default)]
struct Inputs {
    files: Vec<File>,
    /// The folders within a folder, by name. Each is about one cluster.
    inner_folders: Vec<(String, Vec<File>)>,
    saved_folders: Vec<SavedFolder>,
}

/// One that the script of `refresh --print` wrote.
struct SavedFolder {
    name: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl Inputs {
    fn read(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut inputs = Self::default();
        for path in paths {
            let Some(files) = host::read_folder(path)? else {
                inputs.files.push(host::read_input(path)?);
                continue;
            };
            let earlier_folders = inputs.inner_folders.len() + inputs.saved_folders.len();
            let files = inputs.add_folder(path, files)?;
            if files.is_empty() && earlier_folders == inputs.inner_folders.len() + inputs.saved_folders.len() {
                return Err(Diagnostic::error(
                    Code::InvalidInput,
                    format!("the folder {} has no files", path.display()),
                ));
            }
            inputs.files.extend(files);
        }
        Ok(inputs)
    }

    /// Takes in the folders within, and gives back its own files unless it is a saved folder.
    fn add_folder(&mut self, path: &Path, files: BTreeMap<String, Vec<u8>>) -> Result<Vec<File>, Diagnostic> {
        if files.contains_key(folder::INDEX) {
            self.saved_folders.push(SavedFolder { name: path.display().to_string(), files });
            return Ok(Vec::new());
        }
        for inner in
            host::visible_paths(path)?.into_iter().filter(|it| host::at(it) == Found::Folder { is_link: false })
        {
            let files = self.add_folder(&inner, host::read_folder(&inner)?.unwrap_or_default())?;
            if !files.is_empty() {
                self.inner_folders.push((inner.file_name().unwrap_or_default().to_string_lossy().into_owned(), files));
            }
        }
        Ok(files.into_iter().map(|(file, bytes)| (bytes, path.join(file).display().to_string())).collect())
    }

    /// Reads the files that hold metrics, and leaves the others.
    fn take_metrics(&mut self) -> Outcome<Vec<Export>> {
        let mut exports = Vec::new();
        let mut errors = Vec::new();
        for files in self.inner_folders.iter_mut().map(|(_, files)| files).chain([&mut self.files]) {
            for (bytes, name) in std::mem::take(files) {
                match Export::read(&bytes, &name) {
                    Ok(Some(export)) => exports.push(export),
                    Ok(None) => files.push((bytes, name)),
                    Err(error) => errors.push(error),
                }
            }
        }
        if errors.is_empty() { Ok(exports) } else { Err(Failure(errors)) }
    }

    fn batches(self, options: &Options, recorded: &Estate) -> Outcome<Conclusions> {
        let mut all = Conclusions::default();
        for SavedFolder { name, files } in self.saved_folders {
            let Conclusions { batches, notes, .. } = folder::read(&name, files, recorded)?;
            all.batches.extend(batches);
            all.notes.extend(notes);
        }
        // The outer files come first, since they may describe the clusters that the folders are named after.
        let inner = self.inner_folders.into_iter().map(|(name, files)| (Some(name), files));
        for (folder, files) in [(None, self.files)].into_iter().chain(inner).filter(|(_, files)| !files.is_empty()) {
            let subject = Subject::Unstated { cluster: options.cluster.clone(), folder };
            all.batches.push(Batch { files, subject, observes: options.observes, only: Selection::default() });
        }
        Ok(all)
    }
}

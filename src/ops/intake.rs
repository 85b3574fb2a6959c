//! What `import` and `refresh` have found, and the files that are to record it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Failure, Outcome};
use super::generation::Destination;
use super::workspace::Workspace;
use crate::host::{Lock, Locked, UsageFile};
use crate::input::import::{self, Report};
use crate::input::usage::{self, Export, Known, Recording};
use crate::model::{Estate, Usage};
use crate::output::render::drift::Written;
use crate::store::state::Recorded;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{self, Diagnostic};

#[derive(Clone, Copy)]
pub enum Access {
    DryRun,
    Write { lock_timeout: Duration },
}

pub(super) enum OpenState<'a> {
    ReadOnly(Recorded),
    Locked { state: Locked<'a>, lock_timeout: Duration },
}

impl<'a> OpenState<'a> {
    pub fn new(workspace: &'a Workspace, access: Access) -> Result<Self, Diagnostic> {
        match access {
            Access::DryRun => workspace.state_file().read().map(Self::ReadOnly),
            Access::Write { lock_timeout } => {
                workspace.state_file().lock(lock_timeout).map(|state| Self::Locked { state, lock_timeout })
            }
        }
    }

    pub fn recorded(&self) -> &Recorded {
        match self {
            Self::ReadOnly(recorded) | Self::Locked { state: Locked { recorded, .. }, .. } => recorded,
        }
    }
}

/// Nothing is written until [`Self::save`].
pub struct Intake<'a> {
    pub report: Report,
    pub after: Estate,
    workspace: &'a Workspace,
    state: OpenState<'a>,
    /// `None` if the file would stay as it is.
    usage: Option<(UsageFile<'a>, Usage)>,
    usage_lock: Option<Lock>,
    blocks: Option<Destination<'a>>,
    block_files: Vec<PathBuf>,
}

impl<'a> Intake<'a> {
    pub(super) fn of_listings(
        workspace: &'a Workspace,
        state: OpenState<'a>,
        request: &import::Request,
    ) -> Outcome<Self> {
        let (after, report) = import::import(&state.recorded().estate, request).map_err(Failure)?;
        Ok(Self {
            report,
            after,
            workspace,
            state,
            usage: None,
            usage_lock: None,
            blocks: None,
            block_files: Vec::new(),
        })
    }

    /// `cluster` is that of the series that name none, and `flag` is how a user chooses it.
    pub(super) fn add_metrics(
        &mut self,
        path: Option<&'a Path>,
        exports: Vec<Export>,
        declared: &Estate,
        cluster: Option<&Address>,
        flag: &'static str,
    ) -> Result<(), Diagnostic> {
        if exports.is_empty() {
            return Ok(());
        }
        let file = UsageFile(path);
        self.workspace.reserve_inputs();
        file.check_is_its_own()?;
        if let (OpenState::Locked { lock_timeout, .. }, None) = (&self.state, &self.usage_lock) {
            self.usage_lock = Some(file.lock(*lock_timeout)?);
        }
        let earlier = file.read()?.unwrap_or_default();
        let known = Known::new(&self.after, declared, cluster).chosen_with(flag);
        let Recording { usage, measured, notes } = usage::record(earlier.clone(), exports, &known)?;
        self.report.usage = Some(crate::store::usage::UsageFile::of(&measured));
        self.report.diagnostics.extend(notes);
        diagnostic::sort(&mut self.report.diagnostics);
        self.usage = if usage == earlier { None } else { Some((file, usage)) };
        Ok(())
    }

    pub(super) fn add_blocks(&mut self, blocks: Destination<'a>) {
        self.report.diagnostics.extend(blocks.note_if_unread());
        self.block_files = blocks.paths();
        self.blocks = Some(blocks);
    }

    pub fn before(&self) -> &Estate {
        &self.state.recorded().estate
    }

    /// The files that saving changes.
    pub fn written(&self) -> Written<'_> {
        Written {
            state: if self.after == *self.before() { None } else { Some(&self.workspace.state) },
            usage: self.usage.as_ref().map(|(file, _)| file.path()),
            blocks: &self.block_files,
        }
    }

    /// Writes every file, or none. A dry run writes none.
    pub fn save(&self) -> Result<(), Diagnostic> {
        let OpenState::Locked { state, .. } = &self.state else { return Ok(()) };
        let save_state_and_blocks = || match &self.blocks {
            Some(blocks) => blocks.write(self.workspace, || state.save(&self.after)),
            None => state.save(&self.after),
        };
        match &self.usage {
            Some((file, usage)) => file.save_after(usage, save_state_and_blocks),
            None => save_state_and_blocks(),
        }
    }
}

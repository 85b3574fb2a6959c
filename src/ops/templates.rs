//! The templates that `--cloudformation` names, and what they are compared with.

use std::io;
use std::path::{Path, PathBuf};

use crate::host::git::Revision;
use crate::host::{self, STANDARD_INPUT};
use crate::input::cloudformation::{self, Earlier, Source};
use crate::input::config::Assignment;
use crate::input::history::Root;
use crate::language::{Entry, Files};
use crate::model::{Changes, Estate};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;

pub struct Templates {
    /// A template, or the CDK's folder.
    pub path: PathBuf,
    pub deployed: Option<PathBuf>,
    pub root: Root,
    pub assignments: Vec<Assignment>,
}

impl Templates {
    /// Whether the base can have a version of its own. The standard input can be read only once.
    pub(super) fn are_files(&self) -> bool {
        self.path != Path::new(STANDARD_INPUT) && self.deployed.as_deref() != Some(Path::new(STANDARD_INPUT))
    }

    /// `tip` has the files of the base, under `--base`.
    pub(super) fn changes(
        &self,
        files: &dyn Files,
        tip: Option<&Revision>,
        recorded: &Estate,
    ) -> Result<Changes, Diagnostic> {
        let piped = if self.are_files() {
            Vec::new()
        } else {
            host::read_input_up_to(Path::new(STANDARD_INPUT), limits::CONFIG_BYTES)?.0
        };
        let files = WithStandardInput { files, piped };
        let path = host::relative_name(&self.path);
        let deployed = self.deployed.as_deref().map(host::relative_name);
        let mut remark = None;
        let earlier = match (&deployed, tip) {
            (Some(path), _) => Earlier::Deployed(Source { files: &files, path }),
            (None, Some(revision)) => {
                // What git ignores would be read from the disk, and so would seem not to have changed.
                let tip = Source { files: revision, path: &path };
                let is_ignored = |file| revision.ignored_met().map_or(true, |ignored| ignored.contains(file));
                let has_version = self.are_files() && (!tip.is_there() || !is_ignored(&tip.main_file()));
                remark = (!has_version).then(|| has_no_version(&path));
                if has_version { Earlier::Base(tip) } else { Earlier::State }
            }
            (None, None) => Earlier::State,
        };
        let template = Source { files: &files, path: &path };
        let request = cloudformation::Request { template, earlier, root: &self.root, assignments: &self.assignments };
        let mut changes = cloudformation::read(&request, recorded)?;
        changes.diagnostics.extend(remark);
        Ok(changes)
    }
}

fn has_no_version(path: &str) -> Diagnostic {
    Diagnostic::warning(
        Code::InvalidInput,
        format!("git has no version of {path} for the base, so it is compared with the state"),
    )
    .help("build the base's too, and give that as --deployed")
}

/// The file `-` is what was piped in.
struct WithStandardInput<'a> {
    files: &'a dyn Files,
    piped: Vec<u8>,
}

impl Files for WithStandardInput<'_> {
    fn read(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        if path == STANDARD_INPUT { Ok(self.piped.clone()) } else { self.files.read(path, most) }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.files.list(folder)
    }

    fn is_file(&self, path: &str) -> bool {
        self.files.is_file(path)
    }
}

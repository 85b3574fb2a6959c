//! Finds the files to format, and formats each.

use std::path::{Path, PathBuf};

use crate::host::{self, Edit, Found};
use crate::input::config;
use crate::language::format_file;
use crate::vocabulary::diagnostic::{CONSENT_FILE, Code, Diagnostic};
use crate::vocabulary::limits;

/// Of a file that is named. In a folder, Terraform's and other tools' files are left to them.
const EXTENSIONS: [&str; 4] = ["hcl", "tfvars", "tf", "tofu"];

pub struct Formatting {
    path: PathBuf,
    pub name: String,
    pub before: Vec<u8>,
    pub after: String,
}

impl Formatting {
    pub fn of(path: PathBuf) -> Result<Self, Diagnostic> {
        let (before, name) = host::read_input_up_to(&path, limits::CONFIG_BYTES)?;
        Ok(Self { after: format_file(&before, &name)?, path, name, before })
    }

    pub fn is_change(&self) -> bool {
        self.after.as_bytes() != self.before
    }

    pub fn is_piped(&self) -> bool {
        self.path == Path::new(host::STANDARD_INPUT)
    }

    fn edit(&self) -> Option<Edit<'_>> {
        let is_due = self.is_change() && !self.is_piped();
        is_due.then_some(Edit { path: &self.path, before: &self.before, after: &self.after })
    }
}

/// Rewrites those that change. One that can't be written becomes its error, and doesn't stop the others.
pub fn write_all(files: &mut [Result<Formatting, Diagnostic>]) {
    let edits: Vec<Edit> = files.iter().flatten().filter_map(Formatting::edit).collect();
    if host::rewrite(&edits).is_ok() {
        return;
    }
    for file in files {
        if let Ok(alone) = file
            && let Err(error) = host::rewrite(alone.edit().as_slice())
        {
            *file = Err(error);
        }
    }
}

pub fn files_at(path: &Path, recursive: bool) -> Vec<Result<PathBuf, Diagnostic>> {
    let extension = path.extension().unwrap_or_default();
    let is_hcl = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    match host::at(path) {
        _ if path == host::STANDARD_INPUT => vec![Ok(path.to_owned())],
        Found::Folder { .. } => files_in(path, recursive),
        Found::File if !is_hcl => {
            let endings = EXTENSIONS.map(|extension| format!(".{extension}")).join(", ");
            let message = format!("{} was not formatted, because its name ends in none of {endings}", path.display());
            let error = Diagnostic::error(Code::InvalidInput, message);
            vec![Err(error.help("if it is HCL, pipe it to `brokerplan fmt -`"))]
        }
        Found::File | Found::Nothing => vec![Ok(path.to_owned())],
    }
}

fn files_in(folder: &Path, recursive: bool) -> Vec<Result<PathBuf, Diagnostic>> {
    let paths = match host::visible_paths(folder) {
        Ok(paths) => paths,
        Err(error) => return vec![Err(error)],
    };
    let mut files = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Found::Folder { is_link } = host::at(&path) {
            // A link may lead out of the repository, or in a circle.
            if recursive && !is_link {
                files.extend(files_in(&path, recursive));
            }
        } else if config::is_configuration(&name) || name == CONSENT_FILE || name.ends_with(".tfvars") {
            files.push(Ok(path.strip_prefix(".").unwrap_or(&path).to_owned()));
        }
    }
    files
}

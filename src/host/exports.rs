//! The folder that an export goes to. It never holds a mix of two exports, and keeps every file that isn't ours.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::files::failure;
use super::inputs;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Enough of a file to tell whose it is.
const OPENING_BYTES: u64 = 200;
const STAGING: &str = ".brokerplan-staging";

/// Puts `files`, each a relative path and its text, in place of the earlier export. `is_ours` judges a file by its name
/// and opening. Gives the number of earlier files that are gone.
pub fn replace_export(
    folder: &Path,
    files: impl Iterator<Item = (String, String)>,
    is_ours: impl Fn(&str, &str) -> bool,
) -> Result<usize, Diagnostic> {
    let is_ours = |path: &PathBuf| {
        let mut opening = Vec::new();
        let read = path.is_file()
            && File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening)).is_ok();
        read && is_ours(&path.file_name().unwrap_or_default().to_string_lossy(), &String::from_utf8_lossy(&opening))
    };
    let earlier: Vec<PathBuf> =
        children(folder).flat_map(|child| children(&child).chain([child])).filter(is_ours).collect();

    let staging = folder.join(STAGING);
    let cannot_export = |error: io::Error| failure("export to", folder, &error);
    let swapped = stage(&staging, files).map_err(cannot_export).and_then(|names| {
        if let Some(theirs) = names.iter().map(|name| folder.join(name)).find(|path| path.exists() && !is_ours(path)) {
            let message = format!("{} is in the way, and is not from an earlier export", theirs.display());
            return Err(Diagnostic::error(Code::Io, message).help("move it, or choose another --out"));
        }
        // An export reads its earlier script, to see whether that can stay. That doesn't make it an input.
        let touched = names.iter().map(|name| folder.join(name)).chain(earlier.iter().cloned());
        inputs::refuse_overwriting_any(touched.filter(|path| path.extension().is_none_or(|it| it != "sh")))?;
        swap(folder, &staging, &names, &earlier).map_err(cannot_export)
    });
    let _ = fs::remove_dir_all(&staging);
    swapped?;
    Ok(earlier.iter().filter(|path| !path.exists()).count())
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Gives their names. They are not synced to the disk: there may be thousands, and an export can always be made again.
fn stage(staging: &Path, files: impl Iterator<Item = (String, String)>) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for (name, text) in files {
        if names.is_empty() {
            fs::create_dir_all(staging)?;
        }
        let mut file = File::create(staging.join(names.len().to_string()))?;
        file.write_all(text.as_bytes())?;
        #[cfg(unix)]
        if text.starts_with("#!") {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        names.push(name);
    }
    Ok(names)
}

/// The first file arrives last, so an export that was cut short has nothing to start from.
fn swap(folder: &Path, staging: &Path, names: &[String], earlier: &[PathBuf]) -> io::Result<()> {
    for path in earlier {
        fs::remove_file(path)?;
        if let Some(subfolder) = path.parent()
            && subfolder != folder
        {
            // This fails, as it should, while anything is left in it.
            let _ = fs::remove_dir(subfolder);
        }
    }
    for (number, name) in names.iter().enumerate().rev() {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::rename(staging.join(number.to_string()), path)?;
    }
    Ok(())
}

//! Finds and reads the states that `--with` names, and the usage file beside each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::host::{self, UsageFile, git};
use crate::input::sharing::{Others, add_usage};
use crate::language::{Files, join_path};
use crate::model::{Estate, Usage};
use crate::store::state;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::limits;
use crate::vocabulary::order::Order;

const STATE_SUFFIX: &str = ".state.json";
const USAGE_SUFFIX: &str = ".usage.json";
const USUAL_STEM: &str = "brokerplan";

#[derive(Default)]
pub struct With {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    /// It is passed over.
    pub own_state: PathBuf,
}

struct Found {
    path: String,
    /// With no link in it.
    place: PathBuf,
    estate: Estate,
}

impl With {
    /// Adds their usage to `usage`. `None` if there is no other state.
    pub(super) fn read(
        &self,
        files: &dyn Files,
        own: &Estate,
        usage: &mut Usage,
    ) -> Result<Option<Others>, Diagnostic> {
        let found = self.find(files, own)?;
        if found.is_empty() {
            return Ok(None);
        }
        let mut others = Others::default();
        let roots = own.managers().filter_map(|(_, manager)| manager.root()).map(ToString::to_string).collect();
        for (name, Found { path, estate, .. }) in names(&found, roots).into_iter().zip(found) {
            others.add(&name, &path, estate);
            if let Some(beside) = usage_beside(files, &path) {
                add_usage(usage, UsageFile(Some(Path::new(&beside))).load(files)?);
            }
        }
        Ok(Some(others))
    }

    /// Each state once, in an order that doesn't depend on that of the flags.
    fn find(&self, files: &dyn Files, own: &Estate) -> Result<Vec<Found>, Diagnostic> {
        let mut seen = BTreeSet::from([host::place(&self.own_state)]);
        let mut found = Vec::new();
        for given in self.paths.iter().map(|path| host::relative_name(path)) {
            let is_folder = !files.is_file(&given) && files.list(&given).is_ok();
            let paths = if is_folder { states_under(files, &given)? } else { vec![given] };
            for path in paths {
                let place = host::place(Path::new(&path));
                if !seen.insert(place.clone()) {
                    continue;
                }
                let estate = state::parse(
                    &files.read(&path, limits::INPUT_BYTES).map_err(|error| unreadable(&path, &error))?,
                    &path,
                )?;
                // A folder of every repository's clone has one of ours too.
                let is_our_copy = is_folder && estate == *own && *own != Estate::default();
                if !is_our_copy {
                    found.push(Found { path, place, estate });
                }
            }
        }
        found.order_by(|a, b| a.place.cmp(&b.place));
        Ok(found)
    }
}

fn unreadable(path: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("can't read {path}: {error}"))
        .help("--with takes a state, or a folder with states in it")
}

/// A folder with none is a mistake, such as a checkout that failed, and must not pass for an empty estate.
fn states_under(files: &dyn Files, top: &str) -> Result<Vec<String>, Diagnostic> {
    let mut states = Vec::new();
    let mut visited = BTreeSet::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        if !visited.insert(host::place(Path::new(&folder))) {
            continue;
        }
        for entry in files.list(&folder).map_err(|error| unreadable(&folder, &error))? {
            // A link right in the folder stands for a repository. Those within one are its own affair.
            let is_searched = entry.is_folder || (entry.is_broken_link && folder == top);
            if is_searched && !entry.name.starts_with('.') {
                folders.push(join_path(&folder, &entry.name));
            } else if !entry.is_folder && entry.name.ends_with(STATE_SUFFIX) {
                states.push(join_path(&folder, &entry.name));
            }
        }
    }
    if states.is_empty() {
        let error = Diagnostic::error(Code::InvalidInput, format!("there is no state in the folder {top}"));
        return Err(error.help(format!("--with looks for *{STATE_SUFFIX}; give a state of another name by its path")));
    }
    Ok(states)
}

/// `prod.usage.json` for `prod.state.json`, or else the usual one.
fn usage_beside(files: &dyn Files, state: &str) -> Option<String> {
    let namesake = state.strip_suffix(STATE_SUFFIX).map(|stem| format!("{stem}{USAGE_SUFFIX}"));
    let usual = join_path(state, &format!("../{USUAL_STEM}{USAGE_SUFFIX}"));
    namesake.into_iter().chain([usual]).find(|path| files.is_file(path))
}

/// Each is named after its folder, from its repository's root if that is another than ours. So a name is the same
/// wherever that is checked out. More folders are added only to tell two apart.
fn names(states: &[Found], mut taken: BTreeSet<String>) -> Vec<String> {
    let all: Vec<Vec<String>> = states.iter().map(|state| parts(&state.place)).collect();
    let own_repository = git::root_of(&host::place(Path::new(".")));
    let mut names = Vec::new();
    for (state, own) in states.iter().zip(&all) {
        let repository = git::root_of(&state.place).filter(|root| Some(root) != own_repository.as_ref());
        let outside = repository.map_or(own.len(), |root| root.components().count().saturating_sub(1));
        let shortest = (own.len() + 1).saturating_sub(outside).max(1);
        let mut tails = (shortest..=own.len()).map(|length| &own[own.len() - length..]);
        let is_free = |tail: &&[String]| {
            all.iter().filter(|it| it.ends_with(tail)).count() == 1 && !taken.contains(&tail.join("/"))
        };
        let name = tails.find(is_free).map_or_else(|| format!("state-{}", names.len() + 1), |tail| tail.join("/"));
        taken.insert(name.clone());
        names.push(name);
    }
    names
}

/// The folders of an absolute path, and its file unless that has the usual name, as an address can hold them.
fn parts(place: &Path) -> Vec<String> {
    let mut parts: Vec<String> = place.iter().skip(1).map(|part| part.to_string_lossy().into_owned()).collect();
    let file = parts.pop().unwrap_or_default();
    parts.extend(
        Some(file.trim_end_matches(".json").trim_end_matches(".state").to_owned()).filter(|stem| stem != USUAL_STEM),
    );
    parts.iter().map(|part| part.replace(|it: char| !it.is_alphanumeric() && it != '-', "_")).collect()
}

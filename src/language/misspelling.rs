//! Finds the keys of data files that were probably meant to be others. `try` and `lookup` pass over those in silence.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::value::Value;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;

/// A larger map holds names, and not settings.
const MOST_KEYS: usize = 40;
const LONGEST_KEY: usize = 64;

/// The keys that expressions have asked maps from data files for.
#[derive(Default)]
pub struct AskedKeys(RefCell<Asked>);

#[derive(Default)]
struct Asked {
    anywhere: HashSet<Rc<str>>,
    /// By where the map is in memory.
    of_each: HashMap<usize, (Value, Vec<Rc<str>>)>,
}

impl AskedKeys {
    pub fn note(&self, map: &Value, key: &str) {
        let Value::Mapping(mapping) = map else { return };
        if map.sources_of_entry(key).is_none() {
            return;
        }
        let Asked { anywhere, of_each } = &mut *self.0.borrow_mut();
        let key = anywhere.get(key).cloned().unwrap_or_else(|| key.into());
        anywhere.insert(key.clone());
        if mapping.items.len() <= MOST_KEYS && key.len() <= LONGEST_KEY {
            let (_, asked) = of_each.entry(Rc::as_ptr(mapping).addr()).or_insert_with(|| (map.clone(), Vec::new()));
            if asked.len() < MOST_KEYS && !asked.contains(&key) {
                asked.push(key);
            }
        }
    }

    /// A note for each key that nothing asked for, and that is close to one which its map was asked for.
    pub fn misspelt(&self) -> Vec<Diagnostic> {
        let Asked { anywhere, of_each } = &*self.0.borrow();
        let mut suspects: BTreeMap<_, (_, BTreeSet<&str>)> = BTreeMap::new();
        for (map, asked) in of_each.values() {
            for (key, _) in map.entries().unwrap_or_default().iter().filter(|(key, _)| !anywhere.contains(key)) {
                let Some(sources) = map.sources_of_entry(key) else { continue };
                let Some(file) = sources.files().next() else { continue };
                for meant in asked.iter().filter(|meant| is_close(key, meant)) {
                    let place = (&file.name, sources.line().map(|line| line.range().start), key);
                    suspects.entry(place).or_insert((sources, BTreeSet::new())).1.insert(meant);
                }
            }
        }
        let notes = suspects.into_iter().map(|((_, _, key), (sources, meant))| {
            let note = Diagnostic::note(
                Code::UnknownAttribute,
                format!("nothing reads the key {}, so it has no effect", quoted(key)),
            );
            sources.blame(note.help_if(meant.first().map(|meant| format!("did you mean `{meant}`?"))))
        });
        notes.collect()
    }
}

/// Case and punctuation don't count. Names that differ only in their digits are different names.
fn is_close(written: &str, meant: &str) -> bool {
    let only = |text: &str, is_kept: fn(&char) -> bool| text.chars().filter(is_kept).collect::<String>().to_lowercase();
    if written.len() > LONGEST_KEY || only(written, char::is_ascii_digit) != only(meant, char::is_ascii_digit) {
        return false;
    }
    let [written, meant] = [written, meant].map(|key| only(key, |it| it.is_alphanumeric()));
    strsim::osa_distance(&written, &meant) <= (meant.len() / 4).min(2)
}

//! The known name that a typo was probably meant to be.

use std::cell::Cell;

const LONGEST_NAME: usize = 256;

pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = typed.to_lowercase();
    let candidates = known.into_iter().filter_map(|name| Some((distance(&typed, &name.to_lowercase())?, name)));
    candidates.min().map(|(_, name)| name)
}

/// The number of edits between the two, or `None` if they are too far apart. An abbreviation ranks after any typo.
fn distance(typed: &str, name: &str) -> Option<usize> {
    let most_edits = typed.len().div_ceil(3);
    if name.len().abs_diff(typed.len()) <= most_edits {
        let edits = strsim::osa_distance(typed, name);
        if edits <= most_edits {
            return Some(edits);
        }
    }
    let is_abbreviation = typed.len().min(name.len()) >= 4 && (name.contains(typed) || typed.contains(name));
    is_abbreviation.then_some(most_edits + 1)
}

pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, known).map(|name| format!("did you mean `{name}`?"))
}

/// Searches among users' own names, and stops once it has done enough: 10,000 typos among 10,000 topics would
/// otherwise take minutes.
#[derive(Default)]
pub struct Speller {
    compared: Cell<usize>,
}

impl Speller {
    const MOST_COMPARISONS: usize = 50_000;

    pub fn did_you_mean<'a>(&self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        if self.compared.get() > Self::MOST_COMPARISONS {
            return None;
        }
        did_you_mean(typed, known.into_iter().inspect(|_| self.compared.set(self.compared.get() + 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_typos_and_abbreviations_but_not_strangers() {
        let known = ["partitions", "replication_factor", "name"];
        assert_eq!(nearest("Partitons", known), Some("partitions"));
        assert_eq!(nearest("replication", known), Some("replication_factor"));
        assert_eq!(nearest("colour", known), None);
    }
}

//! The known name that a typo was probably meant to be.

use std::cell::Cell;

const LONGEST_NAME: usize = 256;

pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = typed.to_lowercase();
    let reach = typed.len().div_ceil(3);
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let edits = (name.len().abs_diff(typed.len()) <= reach).then(|| strsim::osa_distance(&typed, &name));
        let abbreviates = typed.len().min(name.len()) >= 4 && (name.contains(&typed) || typed.contains(&name));
        edits.filter(|&edits| edits <= reach).or(abbreviates.then_some(reach + 1))
    };
    known.into_iter().filter_map(|name| Some((distance(name)?, name))).min().map(|(_, name)| name)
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

//! Which findings are said once for many.

use std::collections::HashMap;
use std::hash::Hash;

use crate::diagnostic::Diagnostic;
use crate::words::{counted, examples};

/// This many findings fold if their messages differ only in names and numbers.
const ALIKE: usize = 4;

/// Groups `items` by `key`, in the order in which each group first appears.
pub fn gathered<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// A finding, standing also for others that are like it.
pub struct Folded<'a> {
    pub first: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

impl<'a> Folded<'a> {
    fn new(group: &[&'a Diagnostic]) -> Option<Self> {
        group.split_first().map(|(first, others)| Self { first, others: others.to_vec() })
    }

    pub fn count(&self) -> usize {
        1 + self.others.len()
    }

    /// The resource or else the place of each, the first included.
    pub fn subjects(&self) -> impl Iterator<Item = String> {
        let subject =
            |finding: &Diagnostic| finding.address.as_ref().map(ToString::to_string).or_else(|| finding.place());
        [self.first].into_iter().chain(self.others.iter().copied()).filter_map(subject)
    }

    /// `99 more like it: a, b, c and 96 more`, with each name written by `write`.
    pub fn likewise(&self, write: impl Fn(&str) -> String) -> Option<String> {
        let names = examples(self.subjects().skip(1).map(|name| write(&name)), 3);
        let colon = if names.is_empty() { "" } else { ": " };
        (!self.others.is_empty())
            .then(|| format!("{} like it{colon}{names}", counted(self.others.len(), "more finding")))
    }
}

pub struct Findings<'a> {
    pub new: Vec<Folded<'a>>,
    /// Those that were there before the change, one for each code.
    pub existing: Vec<Folded<'a>>,
}

impl<'a> Findings<'a> {
    pub fn of(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, verbose: bool) -> Self {
        let (existing, new): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|finding| finding.existing && !verbose);
        let alike = gathered(new, |finding| {
            (finding.existing, finding.severity, finding.code, finding.allowed, shape(&finding.message))
        });
        let folds = |group: &'_ Vec<&'a Diagnostic>| {
            let size = if verbose || group.len() < ALIKE { 1 } else { group.len() };
            group.chunks(size).filter_map(Folded::new).collect::<Vec<_>>()
        };
        Self {
            new: alike.iter().flat_map(folds).collect(),
            existing: gathered(existing, |finding| finding.code)
                .iter()
                .filter_map(|group| Folded::new(group))
                .collect(),
        }
    }
}

/// A message without its numbers and quoted values.
fn shape(message: &str) -> String {
    let outside_quotes = message.split('"').step_by(2).flat_map(str::split_whitespace);
    outside_quotes
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
        .map(|word| word.trim_end_matches('s'))
        .collect()
}

/// The message, after the resource that it is about.
pub fn headline(finding: &Diagnostic) -> String {
    let message = crate::words::clipped(&finding.message, 1_000);
    finding.address.as_ref().map_or_else(
        || message.clone(),
        |address| format!("{}: {message}", crate::words::clipped(address.as_str(), 300)),
    )
}

/// `warning`, or `allowed` for what would have been one.
pub fn standing(finding: &Diagnostic) -> String {
    let standing = if finding.allowed { "allowed".to_owned() } else { finding.severity.to_string() };
    if finding.existing { format!("existing {standing}") } else { standing }
}

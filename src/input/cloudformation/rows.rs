//! The changed attributes of a resource: what the template calls each, and which of them force a replacement.

use std::collections::BTreeSet;

use super::schema::{self, OnChange, SERVERS};
use super::translation::Reading;
use super::value::has_symbol;
use crate::input::history::BySide;
use crate::model::{AttributeChange, Data, Declared, ProviderAttribute};
use crate::vocabulary::address::Address;
use crate::vocabulary::dialect::cloudformation::Type;
use crate::vocabulary::dialect::{Term, overlaps};

/// What each side declares of one resource.
#[derive(Clone, Copy)]
pub struct Declarations<'a> {
    pub kind: Type,
    /// `None` if the resource is new, or the state doesn't say.
    pub before: Option<&'a Declared>,
    pub after: &'a Declared,
}

impl<'a> Declarations<'a> {
    pub fn of(readings: &'a BySide<Reading>, address: &Address) -> Self {
        static NOTHING: Declared = Declared::new();
        let kind = address.declaration().map_or(Type::Mapping, |declaration| declaration.kind);
        Self {
            kind,
            before: readings.before.declared.get(address),
            after: readings.after.declared.get(address).unwrap_or(&NOTHING),
        }
    }

    /// The values at `path`, before and after.
    pub fn at(&self, path: &str) -> [&Data; 2] {
        [self.before.and_then(|before| before.get(path)), self.after.get(path)]
            .map(|value| value.unwrap_or(&Data::Null))
    }

    pub fn differ_at(&self, path: &str) -> bool {
        let [before, after] = self.at(path);
        self.before.is_some() && before != after
    }

    /// Where the template has the attribute of a row.
    fn paths_of<'r>(&self, row: &'r AttributeChange) -> Vec<&'r str> {
        self.kind.terms().iter().find(|term| term.ours == row.name).map_or(vec![&row.name], |term| term.paths.to_vec())
    }

    pub fn is_about(&self, row: &AttributeChange, path: &str) -> bool {
        self.paths_of(row).iter().any(|own| overlaps(own, path))
    }

    /// Shows the symbol where a number holds only a fallback, and adds a row for each edit that no setting shows.
    pub fn complete(&self, rows: &mut Vec<AttributeChange>, is_new: bool) {
        let paths: BTreeSet<&String> =
            self.before.into_iter().flatten().chain(self.after).map(|(path, _)| path).collect();
        for path in paths.into_iter().filter(|path| !path.starts_with('#')) {
            let [before, after] = self.at(path);
            match self.kind.terms().iter().find(|term| term.paths.contains(&path.as_str())) {
                Some(term) if holds_fallback(term) && (has_symbol(before) || has_symbol(after)) => {
                    let earlier = rows.extract_if(.., |row| row.name == term.ours).last();
                    rows.extend(with_symbols(term, earlier, before, after));
                }
                // Their order is no setting of ours, and yet a change of it replaces the mapping.
                Some(_) if path != SERVERS => {}
                _ if !is_new && self.differ_at(path) && !rows.iter().any(|row| self.is_about(row, path)) => {
                    rows.push(unmodelled(path, before, after));
                }
                _ => {}
            }
        }
    }

    /// Marks each row that forces a replacement. `None` if none does, and false if that hangs on a value that isn't known.
    pub fn mark_replacement(&self, rows: &mut [AttributeChange], is_own: impl Fn(&Data) -> bool) -> Option<bool> {
        let mut is_sure = None;
        for &(path, _) in
            schema::properties(self.kind).all.iter().filter(|(_, on_change)| *on_change == OnChange::Replace)
        {
            // What is written alike is the same, whatever the state has learned about it since.
            if self.before.is_some() && !self.differ_at(path) {
                continue;
            }
            for row in rows.iter_mut().filter(|row| self.is_about(row, path)) {
                row.forces_replacement = true;
                let [before, after] = self.at(path);
                let is_settled = |value: &Data| !has_symbol(value) || is_own(value);
                let sizes = [before, after].map(|value| value.as_array().map(Vec::len));
                let differ_in_size = matches!(sizes, [Some(old), Some(new)] if old != new);
                *is_sure.get_or_insert(false) |=
                    (is_settled(before) && is_settled(after)) || differ_in_size || end_in_two_names(before, after);
            }
        }
        is_sure
    }

    pub fn add_their_names(&self, rows: &mut [AttributeChange]) {
        for row in rows.iter_mut().filter(|row| row.cloudformation.is_none()) {
            let Some(term) = self.kind.term(&row.name).filter(|term| term.ours != "topic_defaults") else { continue };
            let is_servers = term.ours == "cluster" && self.after.contains_key(SERVERS);
            let path = if is_servers { term.paths.last().copied().unwrap_or(SERVERS) } else { term.usual_path() };
            let convert = |value: &Data| term.convert(value).unwrap_or_else(|| value.clone());
            // Only Express has a property for how it is rebalanced.
            let is_written = term.ours != "rebalance" || row.before == "auto" || row.after == "auto";
            row.cloudformation = is_written.then(|| {
                Box::new(ProviderAttribute {
                    written_on: term.written_on.map(str::to_owned),
                    ..ProviderAttribute::at(path, convert(&row.before), convert(&row.after))
                })
            });
        }
    }
}

/// Two ARNs of two things, even if their region or their account isn't known.
fn end_in_two_names(before: &Data, after: &Data) -> bool {
    let names = [before, after]
        .map(|arn| arn.as_str()?.strip_prefix("arn:")?.rsplit(':').next().filter(|it| !it.contains('}')));
    matches!(names, [Some(old), Some(new)] if old != new)
}

/// All the other settings that are declared are text, which can be a symbol itself.
fn holds_fallback(term: &Term) -> bool {
    !["name", "cluster", "queue", "topic", "consumer_group", "subnets", "security_groups"].contains(&term.ours)
}

/// `row` is what comparing the fallbacks gave.
fn with_symbols(term: &Term, row: Option<AttributeChange>, before: &Data, after: &Data) -> Option<AttributeChange> {
    let mut row = row.unwrap_or_else(|| AttributeChange::new(term.ours.to_owned(), Data::Null, Data::Null));
    (row.before_withheld, row.after_withheld) = (has_symbol(before), has_symbol(after));
    if row.before_withheld {
        row.before = before.clone();
    }
    if row.after_withheld {
        row.after = after.clone();
    }
    (before != after).then_some(row)
}

/// A row for a property that has no attribute of ours. Its name is its path.
fn unmodelled(path: &str, before: &Data, after: &Data) -> AttributeChange {
    AttributeChange {
        before_withheld: has_symbol(before),
        after_withheld: has_symbol(after),
        cloudformation: Some(Box::new(ProviderAttribute::at(path, before.clone(), after.clone()))),
        ..AttributeChange::new(path.to_owned(), before.clone(), after.clone())
    }
}

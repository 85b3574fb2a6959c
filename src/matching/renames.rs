//! Notices when a new label has renamed a resource by accident, because its name came from the label.

use std::collections::{BTreeMap, HashMap};

use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic, Suggestion};
use crate::model::{Action, Changes, Kind, Resource, Spec, Table};

type Addressed<'a, S, F> = Vec<(&'a Address, &'a Resource<S, F>)>;

pub fn probable_renames(changes: &Changes, moved: &BTreeMap<Address, Address>) -> Vec<Diagnostic> {
    let (before, after) = (&changes.before, &changes.after);
    let mut notes = among(changes, (&before.clusters, &after.clusters), |spec| &spec.name, |spec, _| Some(spec.kind()));
    notes.extend(among(
        changes,
        (&before.topics, &after.topics),
        |spec| &spec.name,
        |spec, is_old| {
            Some((moved.get(&spec.cluster).filter(|_| is_old).unwrap_or(&spec.cluster).clone(), spec.partitions?))
        },
    ));
    notes
}

/// Pairs a resource that is destroyed with one that is created, where each is the only one of its `likeness`.
fn among<S: Spec, F, K: Eq + std::hash::Hash>(
    changes: &Changes,
    (before, after): (&Table<S, F>, &Table<S, F>),
    name: impl Fn(&S) -> &String,
    likeness: impl Fn(&S, bool) -> Option<K>,
) -> Vec<Diagnostic> {
    let mut alike: HashMap<K, (Vec<_>, Vec<_>)> = HashMap::new();
    for change in changes.of(S::KIND) {
        match (
            change.action,
            change.from.as_ref().and_then(|from| before.get(from)),
            after.get_key_value(&change.address),
        ) {
            (Some(Action::Destroy), Some(old), _) => {
                likeness(&old.spec, true)
                    .into_iter()
                    .for_each(|key| alike.entry(key).or_default().0.push((&change.address, old)));
            }
            (Some(Action::Create), _, Some(new)) if !new.1.origin.wrote("name") => {
                likeness(&new.1.spec, false).into_iter().for_each(|key| alike.entry(key).or_default().1.push(new));
            }
            _ => {}
        }
    }
    let note = |(destroyed, created): (Addressed<S, F>, Addressed<S, F>)| {
        let (&[(old_address, old)], &[(address, new)]) = (&destroyed[..], &created[..]) else { return None };
        let suggestion = Suggestion { name: Some(name(&old.spec).clone()), ..Suggestion::default() };
        let message = format!("this {} is created while {old_address} is destroyed", Kind::noun(S::KIND));
        let note = Diagnostic::note(Code::ProbableRename, message)
            .help(format!("if only the label was to change, write {suggestion}"));
        Some(Diagnostic { suggestion: Some(Box::new(suggestion)), ..note.about(address).at(new.origin.block.as_ref()) })
    };
    alike.into_values().filter_map(note).collect()
}

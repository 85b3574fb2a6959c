//! What is wrong with policies whatever they are to judge. So a typo shows even inside `try`, or with no resource yet.

use std::collections::{BTreeMap, BTreeSet};

use super::{subject, whole_plan};
use crate::input::config::Policy;
use crate::language::{Reference, Step};
use crate::model::{Kind, attributes_of};
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::{clipped, joined};

/// One list of the policies from `--policy` and those of the configuration, or all their mistakes.
pub fn gather(imposed: Vec<Policy>, own: Vec<Policy>) -> Result<Vec<Policy>, Vec<Diagnostic>> {
    let mut by_name = BTreeMap::<_, Policy>::new();
    let mut errors = Vec::new();
    for policy in imposed.into_iter().chain(own) {
        match by_name.get(&policy.name) {
            Some(first) if is_same_block(first, &policy) => {}
            Some(first) => errors.push(duplicate(first, &policy)),
            None => {
                let references = [policy.condition.references(), policy.error_message.references()].concat();
                errors.extend(references.iter().filter_map(|it| Some(mistake_in(it, &policy)?.at(it.span))));
                by_name.insert(policy.name.clone(), policy);
            }
        }
    }
    if errors.is_empty() { Ok(by_name.into_values().collect()) } else { Err(errors) }
}

/// A file may be named twice, or be part of the configuration too.
fn is_same_block(one: &Policy, other: &Policy) -> bool {
    one.header.file.name == other.header.file.name && one.header.range() == other.header.range()
}

fn duplicate(first: &Policy, second: &Policy) -> Diagnostic {
    let message = format!("policy.{} is declared twice, first at {}", clipped(&first.name, 80), first.header);
    Diagnostic::error(Code::Duplicate, message).at(&second.header).also(&first.header, "first declared here")
}

fn mistake_in(reference: &Reference, policy: &Policy) -> Option<Diagnostic> {
    let path: Vec<&str> = reference.steps.iter().map_while(Step::name).collect();
    match (reference.root, policy.applies_to.kind()) {
        (Policy::SELF | Policy::BEFORE, Some(kind)) => unknown_in_resource(kind, &path),
        (Policy::SELF, None) => unknown_among(&whole_plan::names(), path.first()?, "the plan"),
        (Policy::BEFORE, None) => {
            let error = Diagnostic::error(Code::UnknownReference, "a policy about the plan has no `before`");
            Some(error.help("the plan holds both sides, as in `self.cost.before`"))
        }
        _ => None,
    }
}

fn unknown_in_resource(kind: Kind, path: &[&str]) -> Option<Diagnostic> {
    let (name, rest) = path.split_first()?;
    if let Some(error) = unknown_among(&subject::names_of(kind), name, &format!("the {}", kind.noun())) {
        return Some(error);
    }
    if *name == subject::CLUSTER {
        return unknown_in_resource(Kind::Cluster, rest);
    }
    let inside: BTreeSet<String> = attributes_of(kind).inside(name).0.iter().map(|it| it.name.to_owned()).collect();
    if inside.is_empty() {
        return None;
    }
    unknown_among(&inside, rest.first()?, &format!("`{name}`"))
}

fn unknown_among(names: &BTreeSet<String>, name: &str, owner: &str) -> Option<Diagnostic> {
    if names.contains(name) {
        return None;
    }
    let help = did_you_mean(name, names.iter().map(String::as_str))
        .unwrap_or_else(|| format!("it has {}", joined(names, ", ")));
    let message = format!("{owner} has no attribute `{}`", clipped(name, 80));
    Some(Diagnostic::error(Code::UnknownReference, message).help(help))
}

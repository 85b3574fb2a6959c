//! The changed attributes of a resource: what the provider calls each, and which of them force a replacement.

use super::broker_settings;
use super::instance::{Instance, Side};
use super::value::Value;
use crate::model::{Action, AttributeChange, Data, Origin, ProviderAttribute};
use crate::vocabulary::dialect::{Term, overlaps};

/// A withheld number or flag holds a fallback in the model. Its row must show the placeholder instead.
pub fn show_withheld(attributes: &mut Vec<AttributeChange>, old: Option<&Origin>, new: &Origin) {
    for &(setting, reason) in &new.withheld {
        let fallback = attributes.extract_if(.., |it| it.name.rsplit('.').next() == Some(setting)).last();
        let earlier_reason = old.and_then(|old| old.why_withheld(setting));
        if earlier_reason == Some(reason) {
            continue;
        }
        let before = match earlier_reason {
            Some(earlier) => earlier.placeholder().into(),
            None => fallback.map(|row| row.before).unwrap_or_default(),
        };
        let mut row = AttributeChange::new(setting.to_owned(), before, reason.placeholder().into());
        row.before_withheld = earlier_reason.is_some();
        row.after_withheld = true;
        attributes.push(row);
    }
}

/// The row is for an argument of another resource, and both of its values are known.
pub fn is_written_elsewhere(row: &AttributeChange, instance: &Instance) -> bool {
    let is_elsewhere = instance.kind.term(&row.name).is_some_and(|term| term.written_on.is_some());
    // A function without a reservation has no value for it.
    let is_known = row.name == "reserved_concurrency" || !(row.before.is_null() || row.after.is_null());
    is_elsewhere && is_known
}

/// For an MSK cluster that stays, and takes another configuration or revision.
pub fn of_configuration(instance: &Instance) -> impl Iterator<Item = AttributeChange> {
    let rows = [broker_settings::ARN, broker_settings::REVISION].into_iter().map(|path| unmodelled(path, instance));
    rows.filter(|row| instance.action == Some(Action::Update) && row.before != row.after)
}

pub fn add_providers_names(attributes: &mut [AttributeChange], instance: &Instance) {
    for attribute in attributes {
        attribute.terraform = instance.kind.term(&attribute.name).and_then(|term| translate(attribute, term, instance));
    }
}

fn translate(attribute: &AttributeChange, term: &Term, instance: &Instance) -> Option<Box<ProviderAttribute>> {
    let given = [Side::After, Side::Before].into_iter().find_map(|side| instance.values(side)?.path_of(term));
    // Then the value is one that we worked out, and that the resource may have no argument for.
    if given.is_none() && term.has_own_words() && !attribute.after_withheld {
        return None;
    }
    let has_endpoints = |side| instance.values(side).is_some_and(|it| it.at("self_managed_event_source").is_given());
    let path = match given {
        Some(path) => path,
        None if term.ours == "cluster" && has_endpoints(Side::After) => term.paths.last()?,
        None => term.usual_path(),
    };
    // The brokers' keys are not a topic's, so these are no value of the argument.
    if term.ours == "topic_defaults" && !attribute.after_withheld {
        return None;
    }
    let convert = |value: &Data| term.convert(value).unwrap_or_else(|| value.clone());
    Some(Box::new(ProviderAttribute {
        written_on: term.written_on.map(|resource| resource.to_string()),
        ..ProviderAttribute::at(path, convert(&attribute.before), convert(&attribute.after))
    }))
}

/// Marks the rows that force a replacement, and adds a row for each reason that has none, whether we model it or not.
pub fn explain_replacement(attributes: &mut Vec<AttributeChange>, instance: &Instance) {
    let paths_of = |attribute: &AttributeChange| match instance.kind.term(&attribute.name) {
        Some(term) if term.written_on.is_none() => term.paths,
        _ => &[],
    };
    for reason in instance.replacing_arguments() {
        let mut is_explained = false;
        for attribute in attributes.iter_mut().filter(|it| paths_of(it).iter().any(|path| overlaps(path, &reason))) {
            attribute.forces_replacement = true;
            is_explained = true;
        }
        if !is_explained {
            attributes.push(AttributeChange { forces_replacement: true, ..unmodelled(&reason, instance) });
        }
    }
}

/// A row for an argument that has no attribute of ours. Its name is its path.
pub fn unmodelled(path: &str, instance: &Instance) -> AttributeChange {
    let [before, after] = Side::BOTH.map(|side| instance.values(side).map_or(&Value::Null, |values| values.at(path)));
    let mut row = AttributeChange::new(path.to_owned(), before.shown(), after.shown());
    row.before_withheld = before.has_withheld_part();
    row.after_withheld = after.has_withheld_part();
    row.terraform = Some(Box::new(ProviderAttribute::at(path, row.before.clone(), row.after.clone())));
    row
}

//! Mappings that only the state has, such as another root's, whose function or queue this plan changes.

use super::instance::{Instance, Side, Type};
use super::value::Value;
use crate::model::{Action, Changes, Esm, Function, Kind, Source};
use crate::vocabulary::units::Duration;

/// Gives each such mapping the values that change, on both sides.
pub fn follow_neighbours(instances: &[Instance], changes: &mut Changes) {
    let is_neighbour = |it: &&Instance| it.action.is_some() && matches!(it.kind, Type::Function | Type::Queue);
    let neighbours: Vec<&Instance> = instances.iter().filter(is_neighbour).collect();
    for change in changes.list.iter().filter(|change| change.kind == Kind::Esm && change.observed) {
        let Some(old) = change.from.as_ref().and_then(|from| changes.before.esms.get_mut(from)) else { continue };
        let Some(new) = change.to.as_ref().and_then(|to| changes.after.esms.get_mut(to)) else { continue };
        for neighbour in &neighbours {
            if let Some(before) = neighbour.values(Side::Before).filter(|before| is_used_by(old, before)) {
                follow(neighbour, before, old, new);
            }
        }
    }
}

fn is_used_by(esm: &Esm, neighbour: &Value) -> bool {
    let Some(arn) = neighbour.known("arn") else { return false };
    let is_its_queue = matches!(&esm.spec.source, Source::Queue(source) if source.queue.known() == Some(arn));
    is_its_queue || esm.spec.function.is(&Function(arn.into()))
}

fn follow(neighbour: &Instance, before: &Value, old: &mut Esm, new: &mut Esm) {
    if neighbour.kind == Type::Queue && matches!(neighbour.action, Some(Action::Destroy | Action::Replace)) {
        old.origin.provider.deleted_queue = Some(neighbour.address.clone());
    }
    let Some(after) = neighbour.values(Side::After) else { return };
    // −1 means that it is unset.
    let changed = |setting| {
        let path = Type::Mapping.term(setting)?.usual_path();
        let numbers = [before.integer(path)?, after.integer(path)?];
        (numbers[0] != numbers[1]).then(|| numbers.map(|number| u32::try_from(number).ok()))
    };
    let changed_time = |setting| Some(changed(setting)?.map(|seconds| seconds.map(Duration::seconds)));
    if let Some(values) = changed("reserved_concurrency") {
        [old.spec.reserved_concurrency, new.spec.reserved_concurrency] = values;
    }
    if let Some(values) = changed_time("function_timeout") {
        [old.spec.function_timeout, new.spec.function_timeout] = values;
    }
    if let Some(values) = changed_time("visibility_timeout") {
        [old.spec.visibility_timeout, new.spec.visibility_timeout] = values;
    }
    if let Some(values) = changed_time("message_retention") {
        [old.spec.message_retention, new.spec.message_retention] = values;
    }
}

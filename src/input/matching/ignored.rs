//! `ignore_changes`: where a block and the state differ, these attributes keep their recorded values.

use crate::model::{AttributePath, Ignored, Origin, Resource, Spec};

/// The settings of `declared`, with what it ignores taken from `recorded`. `None` if it ignores nothing.
pub fn with_recorded_values<R: Resource>(declared: &R, recorded: &R) -> Option<R::Spec> {
    let origin = declared.origin();
    if origin.ignored == Ignored::default() {
        return None;
    }
    let mut spec = declared.spec().clone();
    spec.copy_attributes(recorded.spec(), &|attribute| is_kept(attribute.name, origin));
    if let Ignored::Listed(paths) = &origin.ignored {
        for AttributePath { name, part } in paths {
            if let Some(part) = part {
                spec.copy_attribute_part(recorded.spec(), name, part);
            }
        }
    }
    Some(spec)
}

/// An attribute that only makes sense beside an ignored one is kept with it.
fn is_kept(name: &str, origin: &Origin) -> bool {
    let leader = match name {
        "memory" if !origin.wrote("memory") => Some("vcpu"),
        "starting_timestamp" => Some("starting_position"),
        _ => None,
    };
    origin.ignored.has_whole(name) || leader.is_some_and(|leader| origin.ignored.has_whole(leader))
}

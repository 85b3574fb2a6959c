//! How what was recorded differs from what is really there.

use std::collections::BTreeMap;

use super::change::Change;
use super::resource::Resource;
use super::settings::{AttributeChange, Data};
use super::spec::Spec;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, examples};

/// `reported_by` is who says what is there, such as "Lambda". `moved` is as for [`Change::between`].
pub fn drift<R: Resource>(
    address: &Address,
    recorded: &R,
    actual: &R,
    moved: &BTreeMap<Address, Address>,
    reported_by: &str,
) -> Option<Diagnostic> {
    let change = Change::between(Some((address, recorded)), Some((address, actual)), moved)?;
    if change.attributes.iter().any(|attribute| attribute.name == "kind") {
        return None;
    }
    let differences: Vec<String> =
        change.attributes.iter().filter(|attribute| is_drift(attribute, actual)).map(describe).collect();
    if differences.is_empty() {
        return None;
    }
    let message = format!("{reported_by} has {}", examples(differences, 5));
    Some(Diagnostic::note(Code::StateDrift, message).about(address))
}

fn is_drift(change: &AttributeChange, actual: &impl Resource) -> bool {
    if change.is_withheld() {
        return false;
    }
    let Some(attribute) = actual.spec().attributes().outermost(&change.name) else { return true };
    if attribute.is_local || actual.origin().withholds(attribute.name) {
        return false;
    }
    change.is_between_known_values() || !attribute.may_be_unrecorded
}

fn describe(change: &AttributeChange) -> String {
    let shown = |data: &Data| if data.is_null() { "unset".to_owned() } else { clipped(&data.to_string(), 120) };
    format!("`{}` {} (recorded: {})", change.name, shown(&change.after), shown(&change.before))
}

//! How what was recorded differs from what is really there.

use std::collections::BTreeMap;

use super::{AttributeChange, Change, Data, Resource, Spec, withheld};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::words::{clipped, examples};

/// Settings that exist only here, so that nobody else can disagree about them.
const OURS: [&str; 9] = [
    "traffic",
    "lifecycle",
    "assignment",
    "duration",
    "reserved_concurrency",
    "rebalance",
    "balance_by",
    "rebalance_tolerance",
    "kind",
];
/// Settings that may simply not have been known.
const LEARNED: [&str; 12] = [
    "project",
    "region",
    "zones",
    "vpc",
    "subnets",
    "security_groups",
    "kms_key",
    "kafka_version",
    "arn",
    "uuid",
    "consumer_group",
    "disk_per_broker",
];

/// `witness` is who says what is there. `moved` is as for [`Change::between`].
pub fn drift<S: Spec, F: Default>(
    address: &Address,
    recorded: &Resource<S, F>,
    actual: &Resource<S, F>,
    moved: &BTreeMap<Address, Address>,
    witness: &str,
) -> Option<Diagnostic> {
    let change = Change::between(Some((address, recorded)), Some((address, actual)), moved)?;
    if change.attributes.iter().any(|attribute| attribute.name == "kind") {
        return None;
    }
    let is_drift = |attribute: &&AttributeChange| {
        let name = attribute.name.split('.').next().unwrap_or_default();
        let is_hidden = [&attribute.before, &attribute.after].iter().any(|side| withheld::is_within(&side.to_string()));
        !OURS.contains(&name)
            && !is_hidden
            && !actual.origin.withholds(name)
            && (attribute.is_between_known_values() || !LEARNED.contains(&name))
    };
    let value = |data: &Data| if data.is_null() { "unset".to_owned() } else { clipped(&data.to_string(), 120) };
    let differences = change
        .attributes
        .iter()
        .filter(is_drift)
        .map(|it| format!("`{}` {} (recorded: {})", it.name, value(&it.after), value(&it.before)));
    let differences = examples(differences, 5);
    (!differences.is_empty())
        .then(|| Diagnostic::note(Code::StateDrift, format!("{witness} has {differences}")).about(address))
}

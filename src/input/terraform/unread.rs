//! The resources that bear on Kafka, and that brokerplan doesn't read: ACLs, connectors, other providers' clusters.

use serde_json::value::RawValue;

use super::instance::Type;
use super::wire::ResourceChange;
use crate::vocabulary::address::Address;

/// A type is Kafka's if one of the words in its name is among these.
const WORDS: [&str; 8] =
    ["kafka", "msk", "mskconnect", "mirrormaker", "confluent", "redpanda", "warpstream", "schemaregistry"];
/// The custom resources of Kafka's operators for Kubernetes are in these groups.
const OPERATORS: [&str; 2] = ["kafka.strimzi.io/", "platform.confluent.io/"];

/// Those that the plan changes.
pub fn changed(resources: &[ResourceChange]) -> Vec<Address> {
    let acts =
        |it: &ResourceChange| it.change.actions.iter().any(|verb| ["create", "update", "delete"].contains(&&**verb));
    resources.iter().filter(|it| acts(it) && is_unread(it)).map(|it| it.address.clone()).collect()
}

fn is_unread(resource: &ResourceChange) -> bool {
    if Type::named(&resource.kind).is_some_and(|kind| kind.planned_as().is_some() || kind == Type::MskConfiguration) {
        return false;
    }
    if resource.kind.ends_with("_manifest") {
        let mut sides = [resource.change.before, resource.change.after].into_iter().flatten().map(RawValue::get);
        return sides.any(|values| OPERATORS.iter().any(|group| values.contains(group)));
    }
    resource.kind.split('_').any(|word| WORDS.contains(&word))
}

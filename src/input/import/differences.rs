//! The values in which a resource has drifted. What was never known, what a service does by itself, and sizes are
//! recorded all the same, but are not drift.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::model::{
    AttributeChange, Basis, Change, Cluster, Data, Esm, OtherSettings, Rebalance, Resource, Service, Spec, Topic,
    Withheld,
};
use crate::vocabulary::address::Address;

/// Among a mapping's other settings, this says that it may have filters that are not recorded.
pub const ENCRYPTED_FILTERS: &str = "EncryptedFilters";

/// Where these are unset, nobody has said what they are.
const UNKNOWN_IF_UNSET: [&str; 3] = ["partitions", "replication_factor", "brokers"];

#[derive(Clone, Serialize, JsonSchema)]
pub struct Difference {
    /// As in the configuration, with the key of a map after a dot, such as `configs.retention.ms`. `id` is Kafka's id
    /// of a topic, and a setting that brokerplan doesn't model has the cloud's own name.
    pub name: String,
    /// As recorded, or null if it was unset.
    pub before: Data,
    /// As found, or null if it is unset.
    pub after: Data,
}

impl Difference {
    fn new(name: impl Into<String>, before: Data, after: Data) -> Self {
        Self { name: name.into(), before, after }
    }
}

pub fn of_cluster(address: &Address, recorded: &Cluster, found: &Cluster) -> Vec<Difference> {
    // An external cluster has only become better known.
    if recorded.spec.kind() != found.spec.kind() {
        return Vec::new();
    }
    let mut differences = of_attributes(address, recorded, found);
    if recorded.spec.rebalance != found.spec.rebalance {
        differences.push(Difference::new("rebalance", json!(recorded.spec.rebalance), json!(found.spec.rebalance)));
    }
    if let (Service::Msk(before), Service::Msk(after)) = (&recorded.spec.service, &found.spec.service)
        && before.provisioned_throughput.is_some() != after.provisioned_throughput.is_some()
    {
        let [before, after] = [before, after].map(|msk| json!(msk.provisioned_throughput));
        differences.push(Difference::new("provisioned_throughput", before, after));
    }
    let was_counted = !recorded.fleet.is_empty() && !recorded.fleet.count_estimated;
    if found.spec.service.keeps_every_broker() && was_counted && recorded.fleet.count() != found.fleet.count() {
        differences.push(Difference::new("brokers", json!(recorded.fleet.count()), json!(found.fleet.count())));
    }
    let defaults = by_key("topic_defaults.", &json!(recorded.spec.topic_defaults), &json!(found.spec.topic_defaults));
    differences.extend(defaults.into_iter().filter(|difference| !difference.before.is_null()));
    if let (Some(before), Some(after)) = (&recorded.imported.other_settings, &found.imported.other_settings) {
        differences.extend(of_other_settings(before, after));
    }
    differences
}

/// `rebalance` is that of its cluster.
pub fn of_topic(address: &Address, recorded: &Topic, found: &Topic, rebalance: Rebalance) -> Vec<Difference> {
    let mut differences = of_attributes(address, recorded, found);
    if recorded.id.is_some() && recorded.id != found.id {
        // A topic that was made again has a new layout as a matter of course.
        differences.insert(0, Difference::new("id", json!(recorded.id), json!(found.id)));
        return differences;
    }
    if rebalance == Rebalance::Auto {
        return differences;
    }
    for (number, (before, after)) in recorded.layout.iter().zip(&found.layout).enumerate() {
        if before.known != Basis::Estimated && after.known == Basis::Imported && before.replicas != after.replicas {
            let name = format!("assignment.{number}");
            differences.push(Difference::new(name, json!(before.replicas), json!(after.replicas)));
        }
    }
    differences
}

pub fn of_mapping(address: &Address, recorded: &Esm, found: &Esm) -> Vec<Difference> {
    let mut differences = of_attributes(address, recorded, found);
    // The state doesn't say whether a mapping has no other settings, or was never imported.
    let others = of_other_settings(&recorded.other_settings, &found.other_settings);
    differences.extend(others.into_iter().filter(|it| !it.before.is_null() && it.name != ENCRYPTED_FILTERS));
    differences
}

fn of_other_settings(recorded: &OtherSettings, found: &OtherSettings) -> Vec<Difference> {
    by_key("", &json!(recorded), &json!(found))
}

fn of_attributes<R: Resource>(address: &Address, recorded: &R, found: &R) -> Vec<Difference> {
    let Some(change) = Change::between(Some((address, recorded)), Some((address, found)), &BTreeMap::new()) else {
        return Vec::new();
    };
    let mut differences = Vec::new();
    for change in change.attributes {
        if !is_comparable(&change, found.spec()) {
            continue;
        }
        let AttributeChange { name, before, after, before_withheld, .. } = change;
        let is_unknown = |data: &Data| before_withheld && data.to_string().contains(Withheld::Unknown.placeholder());
        let has_unknown_keys = before_withheld && before.get(Withheld::Unknown.placeholder()).is_some();
        if has_unknown_keys {
            continue;
        }
        let mut parts = if before.is_object() || after.is_object() {
            by_key(&format!("{name}."), &before, &after)
        } else {
            vec![Difference::new(name, before, after)]
        };
        parts.retain(|part| !is_unknown(&part.before));
        differences.extend(parts);
    }
    differences
}

fn is_comparable(change: &AttributeChange, spec: &impl Spec) -> bool {
    if change.before.is_null() && UNKNOWN_IF_UNSET.contains(&change.name.as_str()) {
        return false;
    }
    let attributes = spec.attributes();
    if attributes.outermost(&change.name).is_some_and(|attribute| attribute.is_local) {
        return false;
    }
    let may_be_unrecorded = attributes.innermost(&change.name).is_some_and(|attribute| attribute.may_be_unrecorded);
    !may_be_unrecorded || (!change.before.is_null() && !change.after.is_null())
}

/// One for each key of two maps whose values differ.
fn by_key(prefix: &str, before: &Data, after: &Data) -> Vec<Difference> {
    let maps = [before, after].into_iter().filter_map(Data::as_object);
    let keys: BTreeSet<&String> = maps.flat_map(|map| map.keys()).collect();
    let differing = keys.into_iter().filter(|key| before[key] != after[key]);
    differing.map(|key| Difference::new(format!("{prefix}{key}"), before[key].clone(), after[key].clone())).collect()
}

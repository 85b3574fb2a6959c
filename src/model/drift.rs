//! How what was recorded differs from what is really there. Imports, refreshes and Terraform's plans all ask here.
//!
//! What was never known, what a service does by itself, and sizes are recorded all the same, but are not drift.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::change::Change;
use super::cluster::{Rebalance, Service};
use super::data::{Data, differing_keys};
use super::imported::{ENCRYPTED_FILTERS, OtherSettings};
use super::layout::Basis;
use super::resource::{Cluster, Esm, Resource, Topic};
use super::settings::AttributeChange;
use super::spec::Spec;
use super::text::{Text, Withheld};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, counted, examples};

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
    fn new(name: impl Into<String>, before: impl Serialize, after: impl Serialize) -> Self {
        Self { name: name.into(), before: json!(before), after: json!(after) }
    }
}

/// The drift of one resource.
pub struct Drift {
    address: Address,
    pub differences: Vec<Difference>,
    /// What was found, each to follow "the cloud has". They also tell of a guess that is corrected, and of moves that a
    /// service made by itself.
    remarks: Vec<String>,
}

impl Drift {
    /// Of the settings alone. `moved` is as for [`Change::between`].
    pub fn of_settings<R: Resource>(
        address: &Address,
        recorded: &R,
        found: &R,
        moved: &BTreeMap<Address, Address>,
    ) -> Self {
        let mut drift = Self { address: address.clone(), differences: Vec::new(), remarks: Vec::new() };
        let change = Change::between(Some((address, recorded)), Some((address, found)), moved);
        let attributes = change.map(|change| change.attributes).unwrap_or_default();
        // An external cluster has only become better known.
        if attributes.iter().any(|attribute| attribute.name == "kind") {
            return drift;
        }
        let mut described = Vec::new();
        for attribute in attributes.iter().filter(|attribute| is_comparable(attribute, found)) {
            let parts = known_parts(attribute);
            if !parts.is_empty() {
                described.push(describe(attribute));
                drift.differences.extend(parts);
            }
        }
        if !described.is_empty() {
            drift.remarks.push(examples(described, 5));
        }
        drift
    }

    pub fn of_cluster(address: &Address, recorded: &Cluster, found: &Cluster) -> Self {
        let mut drift = Self::of_settings(address, recorded, found, &BTreeMap::new());
        if recorded.spec.kind() != found.spec.kind() {
            return drift;
        }
        if recorded.spec.rebalance != found.spec.rebalance {
            drift.differences.push(Difference::new("rebalance", recorded.spec.rebalance, found.spec.rebalance));
        }
        drift.add_provisioned_throughput(&recorded.spec.service, &found.spec.service);
        let (before, after) = (recorded.fleet.count(), found.fleet.count());
        if found.spec.service.keeps_every_broker() && before > 0 && before != after {
            drift.remarks.push(format!("{} (recorded: {before})", counted(after, "broker")));
            if !recorded.fleet.count_estimated {
                drift.differences.push(Difference::new("brokers", before, after));
            }
        }
        let defaults =
            by_key("topic_defaults.", &json!(recorded.spec.topic_defaults), &json!(found.spec.topic_defaults));
        drift.differences.extend(defaults.into_iter().filter(|difference| !difference.before.is_null()));
        if let (Some(before), Some(after)) = (&recorded.imported.other_settings, &found.imported.other_settings) {
            drift.differences.extend(of_other_settings(before, after));
        }
        drift
    }

    /// A block may leave it out, but MSK's description lacks it only if it is off.
    fn add_provisioned_throughput(&mut self, recorded: &Service, found: &Service) {
        let (Service::Msk(recorded), Service::Msk(found)) = (recorded, found) else { return };
        let (before, after) = (recorded.provisioned_throughput, found.provisioned_throughput);
        self.remarks.push(match (before, after) {
            (Some(rate), None) => format!("no `provisioned_throughput` (recorded: {rate})"),
            (None, Some(rate)) => format!("`provisioned_throughput` {rate} (recorded: unset)"),
            _ => return,
        });
        self.differences.push(Difference::new("provisioned_throughput", before, after));
    }

    /// `rebalance` is that of its cluster.
    pub fn of_topic(address: &Address, recorded: &Topic, found: &Topic, rebalance: Rebalance) -> Self {
        let mut drift = Self::of_settings(address, recorded, found, &BTreeMap::new());
        let mut moves = Vec::new();
        for (number, (before, after)) in recorded.layout.iter().zip(&found.layout).enumerate() {
            if before.known != Basis::Estimated && after.known == Basis::Imported && before.replicas != after.replicas {
                moves.push(Difference::new(format!("assignment.{number}"), &before.replicas, &after.replicas));
            }
        }
        if !moves.is_empty() {
            drift.remarks.push(format!("other replicas than recorded for {}", counted(moves.len(), "partition")));
        }
        if recorded.id.is_some() && recorded.id != found.id {
            // A topic that was made again has a new layout as a matter of course.
            drift.differences.insert(0, Difference::new("id", &recorded.id, &found.id));
        } else if rebalance != Rebalance::Auto {
            drift.differences.extend(moves);
        }
        drift
    }

    pub fn of_mapping(address: &Address, recorded: &Esm, found: &Esm) -> Self {
        let mut drift = Self::of_settings(address, recorded, found, &BTreeMap::new());
        // The state doesn't say whether a mapping has no other settings, or was never imported.
        let others = of_other_settings(&recorded.other_settings, &found.other_settings);
        drift.differences.extend(others.into_iter().filter(|it| !it.before.is_null() && it.name != ENCRYPTED_FILTERS));
        drift
    }

    /// `reported_by` is who says what is there, such as "Lambda".
    pub fn notes(&self, reported_by: &str) -> Vec<Diagnostic> {
        let note = |remark| Diagnostic::note(Code::StateDrift, format!("{reported_by} has {remark}"));
        self.remarks.iter().map(|remark| note(remark).about(&self.address)).collect()
    }
}

fn is_comparable(change: &AttributeChange, found: &impl Resource) -> bool {
    if change.before.is_null() && UNKNOWN_IF_UNSET.contains(&change.name.as_str()) {
        return false;
    }
    let attributes = found.spec().attributes();
    if attributes.outermost(&change.name).is_some_and(|it| it.is_local || found.origin().withholds(it.name)) {
        return false;
    }
    let may_be_unrecorded = attributes.innermost(&change.name).is_some_and(|attribute| attribute.may_be_unrecorded);
    !may_be_unrecorded || (!change.before.is_null() && !change.after.is_null())
}

/// The value, or each key of a map, except where a withheld value may be the same as the other.
fn known_parts(change: &AttributeChange) -> Vec<Difference> {
    let AttributeChange { name, before, after, before_withheld, after_withheld, .. } = change;
    let has_hidden_keys = |map: &Data| Withheld::ALL.iter().any(|reason| map.get(reason.placeholder()).is_some());
    if (*before_withheld && has_hidden_keys(before)) || (*after_withheld && has_hidden_keys(after)) {
        return Vec::new();
    }
    let mut parts = if before.is_object() || after.is_object() {
        by_key(&format!("{name}."), before, after)
    } else {
        vec![Difference::new(name, before, after)]
    };
    let holds = |value: &Data, reason: Withheld| value.to_string().contains(reason.placeholder());
    // A sensitive value was there, so it has drifted if it is gone. An unknown one may have turned out to be unset.
    let hides = |one: &Data, other: &Data| {
        holds(one, Withheld::Unknown)
            || Text::shows_symbol(&one.to_string())
            || (holds(one, Withheld::Sensitive) && !other.is_null())
    };
    parts.retain(|it| !(*before_withheld && hides(&it.before, &it.after)));
    parts.retain(|it| !(*after_withheld && hides(&it.after, &it.before)));
    parts
}

fn describe(change: &AttributeChange) -> String {
    let shown = |data: &Data| if data.is_null() { "unset".to_owned() } else { clipped(&data.to_string(), 120) };
    format!("`{}` {} (recorded: {})", change.name, shown(&change.after), shown(&change.before))
}

fn of_other_settings(recorded: &OtherSettings, found: &OtherSettings) -> Vec<Difference> {
    by_key("", &json!(recorded), &json!(found))
}

/// One for each key of two maps whose values differ.
fn by_key(prefix: &str, before: &Data, after: &Data) -> Vec<Difference> {
    differing_keys(before, after)
        .into_iter()
        .map(|key| Difference::new(format!("{prefix}{key}"), &before[key], &after[key]))
        .collect()
}

//! What no later change can undo. The plan lists it, and the steps and the advice ask the same functions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::knowledge::capacity::deletion::{Amount, Deletion};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::msk;
use crate::model::{Action, Change, Changes, ClusterSpec, Fleet, Index, Kind, Msk, Service, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::estimates::about_size;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, grouped, joined};
use crate::vocabulary::units::Bytes;

keywords! {
    /// The gravest first.
    pub enum Loss {
        ClusterDestroyed = "cluster_destroyed",
        RecordsLost = "records_lost",
        RecordsDeleted = "records_deleted",
        OffsetsLost = "offsets_lost",
        BrokersAdded = "brokers_added",
        DisksGrown = "disks_grown",
        KafkaUpgraded = "kafka_upgraded",
        TieringEnabled = "tiering_enabled",
        T3Left = "t3_left",
        PartitionsAdded = "partitions_added",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Irreversible {
    pub address: Address,
    pub kind: Loss,
    pub message: String,
}

/// A loss, and what a reader is told of it.
pub type Consequence = (Loss, String);

/// The gravest come first. `before` and `after` are the estates of `changes`.
pub fn of_changes(changes: &Changes, before: &Index, after: &Index, findings: &[Diagnostic]) -> Vec<Irreversible> {
    let mut list = Vec::new();
    let mut add =
        |address: &Address, (kind, message)| list.push(Irreversible { address: address.clone(), kind, message });
    for change in &changes.list {
        let consequences = match change.kind {
            Kind::Cluster => of_cluster(change, changes),
            Kind::Topic => of_topic(change, before, after),
            Kind::Esm => None,
        };
        for consequence in consequences.into_iter().flatten() {
            add(&change.address, consequence);
        }
    }
    // Whether a mapping keeps its offsets is for the rules to find.
    for address in findings
        .iter()
        .filter(|it| it.code == Code::OffsetsLost && it.harm.is_some())
        .filter_map(|it| it.address.as_ref())
    {
        add(address, (Loss::OffsetsLost, "its consumer offsets are lost".to_owned()));
    }
    list.order_by_key(|loss| loss.kind);
    list
}

fn of_cluster(change: &Change, changes: &Changes) -> Option<Vec<Consequence>> {
    let old = changes.before.clusters.get(change.from.as_ref()?).filter(|old| old.spec.kind().is_ours())?;
    let destroyed = |message: &str| Some(vec![(Loss::ClusterDestroyed, message.to_owned())]);
    match change.action? {
        Action::Destroy => destroyed("the cluster is destroyed, with everything on it"),
        Action::Replace => destroyed("the cluster is destroyed, with everything on it, and made anew"),
        Action::Update => {
            let new = changes.after.clusters.get(change.to.as_ref()?)?;
            Some(of_update((&old.spec, &old.fleet), (&new.spec, &new.fleet)))
        }
        Action::Create | Action::Move | Action::Forget => None,
    }
}

/// For a cluster that is updated in place, from one set of settings and brokers to another.
pub fn of_update(before: (&ClusterSpec, &Fleet), after: (&ClusterSpec, &Fleet)) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    let brokers = after.1.count();
    match (&before.0.service, &after.0.service) {
        (Service::Google(old), _) if brokers > before.1.count() => {
            let vcpu = old.vcpu.max(brokers);
            let message = format!("you can return to {vcpu} vCPU, but the {brokers} brokers and their disks stay");
            consequences.push((Loss::BrokersAdded, message));
        }
        (Service::Msk(old), Service::Msk(new)) => consequences.extend(of_msk_update(old, new)),
        _ => {}
    }
    let disk = |(spec, fleet): (&ClusterSpec, &Fleet)| fleet.disk.or(spec.service.disk_per_broker());
    let gib = |size: Bytes| grouped(size.in_gib().round_dp(3).normalize());
    let growth = match (disk(before), disk(after)) {
        (Some(old), Some(new)) if new > old => Some(format!("each grows from {} to {} GiB", gib(old), gib(new))),
        (None, Some(new)) if matches!(before.0.service, Service::Msk(_)) => {
            Some(format!("any that is smaller grows to {} GiB", gib(new)))
        }
        _ => None,
    };
    consequences.extend(growth.map(|growth| (Loss::DisksGrown, format!("disks never shrink: {growth}"))));
    consequences
}

fn of_msk_update(old: &Msk, new: &Msk) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    let keeps_brokers = new.is_t3() || new.version().is_some_and(|it| it.is_before(&msk::REMOVES_BROKERS_SINCE));
    if new.brokers > old.brokers && keeps_brokers {
        consequences.push((Loss::BrokersAdded, "MSK removes no brokers from this cluster".to_owned()));
    }
    if let Some(version) = new.kafka_version.as_ref().filter(|_| new.kafka_version != old.kafka_version) {
        let message = match old.kafka_version.as_ref().and_then(Text::known) {
            Some(earlier) => format!("Kafka goes from {earlier} to {version}, and MSK never goes back"),
            None => format!("a Kafka older than {version} is upgraded, and MSK never goes back"),
        };
        consequences.push((Loss::KafkaUpgraded, message));
    }
    if new.tiered_storage == Some(true) && old.tiered_storage != Some(true) {
        consequences.push((Loss::TieringEnabled, "tiered storage can't be turned off for the cluster".to_owned()));
    }
    if old.is_t3() && !new.is_t3() && new.instance_type.is_known() {
        consequences.push((Loss::T3Left, "MSK moves no cluster back to t3 brokers".to_owned()));
    }
    consequences
}

pub fn of_more_partitions() -> Consequence {
    (Loss::PartitionsAdded, "partitions never decrease, and keys will map to other partitions".to_owned())
}

fn of_topic(change: &Change, before: &Index, after: &Index) -> Option<Vec<Consequence>> {
    let from = change.from.as_ref()?;
    if change.destroys() {
        return Some(vec![(Loss::RecordsLost, "all its records are lost".to_owned())]);
    }
    let mut consequences = Vec::new();
    if let Some(deletion) = deletion(change, before, after) {
        consequences.push((Loss::RecordsDeleted, describe_deletion(deletion)));
    }
    let old = before.estate.topics.get(from)?.spec.partitions;
    if old.is_some() && after.estate.topics.get(change.to.as_ref()?)?.spec.partitions > old {
        consequences.push(of_more_partitions());
    }
    Some(consequences)
}

/// The records that a topic loses while it stays, whether its own configs change or those that it inherits.
pub fn deletion(change: &Change, before: &Index, after: &Index) -> Option<Deletion> {
    let (from, to) = change.continues().zip(change.to.as_ref())?;
    let old = PlacedTopic::of(before, from, before.estate.topics.get(from)?);
    let new = PlacedTopic::of(after, to, after.estate.topics.get(to)?);
    let cluster = &after.estate.clusters.get(&new.spec.cluster)?.spec;
    let earlier = &before.estate.clusters.get(&old.spec.cluster)?.spec;
    if old.spec.configs == new.spec.configs && earlier.topic_defaults == cluster.topic_defaults {
        return None;
    }
    Deletion::of(old, earlier, new, cluster)
}

pub fn describe_deletion(deletion: Deletion) -> String {
    let mut which = Vec::new();
    if let Some(millis) = deletion.beyond.millis {
        which.push(format!("older than {}", describe_retention(millis)));
    }
    if let Some(bytes) = deletion.beyond.bytes {
        which.push(format!("beyond {} in a partition", Bytes::rounded(bytes)));
    }
    if deletion.starts_compaction {
        which.push("with a newer one of the same key".to_owned());
    }
    let amount = match deletion.amount {
        Amount::About(0) => ", though it seems to have none yet".to_owned(),
        Amount::About(bytes) => format!(": {}", about_size(bytes)),
        Amount::UpTo(bytes) => format!(": up to {}", about_size(bytes)),
        Amount::Unknown => "; how much isn't known".to_owned(),
    };
    format!("records {} are deleted{amount}", joined(which, " or "))
}

/// In the largest unit that gives it exactly.
fn describe_retention(millis: u64) -> String {
    let units = [("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1_000)];
    match units.into_iter().find(|&(_, size)| millis >= size && millis.is_multiple_of(size)) {
        Some((unit, size)) => counted(millis / size, unit),
        None => format!("{} ms", grouped(millis)),
    }
}

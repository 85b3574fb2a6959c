//! Lists what a plan does that no later change can undo.

use super::cluster_snapshot::ClusterSnapshot;
use super::moves::ClusterReport;
use super::report::{ChangeReport, Irreversible, Loss, Plan};
use crate::knowledge::capacity::deletion::{Amount, Deletion};
use crate::model::{Action, Change, Changes, Kind};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::estimates::about_size;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{counted, grouped, joined};
use crate::vocabulary::units::Bytes;

/// The gravest come first.
pub fn list(plan: &Plan, changes: &Changes) -> Vec<Irreversible> {
    let mut list: Vec<Irreversible> = plan.diagnostics.iter().filter_map(|it| lost_data(plan, it)).collect();
    for change in &plan.changes {
        match change.kind {
            Kind::Cluster => {
                let Some(cluster) = plan.clusters.get(&change.address) else { continue };
                list.extend(destroyed_cluster(change, cluster));
                if change.action == Action::Update
                    && let Some((before, after)) = cluster.sides().both()
                {
                    list.extend(added_brokers(&change.address, before, after));
                    list.extend(grown_disks(&change.address, before, after));
                }
            }
            Kind::Topic => list.extend(added_partitions(plan, change)),
            Kind::Esm => {}
        }
    }
    list.extend(changes.of(Kind::Topic).filter_map(|change| deleted_records(change, changes)));
    list.sort_by_key(|loss| loss.kind);
    list
}

fn irreversible(address: &Address, kind: Loss, message: impl Into<String>) -> Irreversible {
    Irreversible { address: address.clone(), kind, message: message.into() }
}

/// The rules have already found where records and offsets are lost.
fn lost_data(plan: &Plan, diagnostic: &Diagnostic) -> Option<Irreversible> {
    let address = diagnostic.address.as_ref()?;
    match diagnostic.code {
        Code::DataLoss if plan.topics.contains_key(address) => {
            Some(irreversible(address, Loss::RecordsLost, "all its records are lost"))
        }
        Code::OffsetsLost => Some(irreversible(address, Loss::OffsetsLost, "its consumer offsets are lost")),
        _ => None,
    }
}

fn destroyed_cluster(change: &ChangeReport, cluster: &ClusterReport) -> Option<Irreversible> {
    if !cluster.before.as_ref()?.kind.is_ours() {
        return None;
    }
    let message = match change.action {
        Action::Destroy => "the cluster is destroyed, with everything on it",
        Action::Replace => "the cluster is destroyed, with everything on it, and made anew",
        Action::Create | Action::Update | Action::Move | Action::Forget => return None,
    };
    Some(irreversible(&change.address, Loss::ClusterDestroyed, message))
}

/// Only Google's clusters have a vCPU count, and only they can't lose brokers.
fn added_brokers(address: &Address, before: &ClusterSnapshot, after: &ClusterSnapshot) -> Option<Irreversible> {
    let vcpu = before.vcpu?;
    let brokers = after.brokers.len();
    if brokers <= before.brokers.len() {
        return None;
    }
    let message =
        format!("you can return to {} vCPU, but the {brokers} brokers and their disks stay", vcpu.max(brokers as u32));
    Some(irreversible(address, Loss::BrokersAdded, message))
}

fn grown_disks(address: &Address, before: &ClusterSnapshot, after: &ClusterSnapshot) -> Option<Irreversible> {
    let old = before.disk_gib_per_broker?;
    let new = after.disk_gib_per_broker?;
    if new <= old {
        return None;
    }
    let message = format!("disks never shrink: each grows from {} to {} GiB", grouped(old), grouped(new));
    Some(irreversible(address, Loss::DisksGrown, message))
}

fn added_partitions(plan: &Plan, change: &ChangeReport) -> Option<Irreversible> {
    if change.action != Action::Update || change.because_of.is_some() {
        return None;
    }
    let (before, after) = plan.topics.get(&change.address)?.both()?;
    if after.partitions? <= before.partitions? {
        return None;
    }
    let message = "partitions never decrease, and keys will map to other partitions";
    Some(irreversible(&change.address, Loss::PartitionsAdded, message))
}

fn deleted_records(change: &Change, changes: &Changes) -> Option<Irreversible> {
    if change.action != Some(Action::Update) {
        return None;
    }
    let before = changes.before.topics.get(change.continues()?)?;
    let after = changes.after.topics.get(change.to.as_ref()?)?;
    let cluster = changes.after.clusters.get(&after.spec.cluster)?;
    let deletion = Deletion::of(before.into(), &after.spec, &cluster.spec)?;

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
    let message = format!("records {} are deleted{amount}", joined(which, " or "));
    Some(irreversible(&change.address, Loss::RecordsDeleted, message))
}

/// In the largest unit that gives it exactly.
fn describe_retention(millis: u64) -> String {
    let units = [("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1_000)];
    match units.into_iter().find(|&(_, size)| millis >= size && millis.is_multiple_of(size)) {
        Some((unit, size)) => counted(millis / size, unit),
        None => format!("{} ms", grouped(millis)),
    }
}

//! What no later change can undo.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClusterSnapshot, Plan};
use crate::address::Address;
use crate::diagnostic::Code;
use crate::model::{Action, ClusterKind, Kind};
use crate::words::{grouped, words};

words! {
    /// The gravest first.
    pub enum Loss {
        ClusterDestroyed = "cluster_destroyed",
        RecordsLost = "records_lost",
        OffsetsLost = "offsets_lost",
        BrokersAdded = "brokers_added",
        DisksGrown = "disks_grown",
        PartitionsAdded = "partitions_added",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Irreversible {
    pub address: Address,
    pub kind: Loss,
    pub message: String,
}

pub fn list(plan: &Plan) -> Vec<Irreversible> {
    let mut list = Vec::new();
    let mut add = |address: &Address, kind, message: &str| {
        list.push(Irreversible { address: address.clone(), kind, message: message.to_owned() })
    };
    for finding in &plan.diagnostics {
        match (finding.code, &finding.address) {
            (Code::DataLoss, Some(address)) if plan.topics.contains_key(address) => {
                add(address, Loss::RecordsLost, "all its records are lost")
            }
            (Code::OffsetsLost, Some(address)) => add(address, Loss::OffsetsLost, "its consumer offsets are lost"),
            _ => {}
        }
    }
    for change in &plan.changes {
        let (address, cluster) = (&change.address, plan.clusters.get(&change.address));
        let is_ours = cluster
            .and_then(|cluster| cluster.before.as_ref())
            .is_some_and(|before| before.kind != ClusterKind::External);
        match (change.kind, change.action) {
            (Kind::Cluster, Action::Destroy) if is_ours => {
                add(address, Loss::ClusterDestroyed, "the cluster is destroyed, with everything on it")
            }
            (Kind::Cluster, Action::Replace) if is_ours => {
                add(address, Loss::ClusterDestroyed, "the cluster is destroyed, with everything on it, and made anew")
            }
            (Kind::Cluster, Action::Update)
                if let Some((before, after)) = cluster.and_then(|it| it.before.as_ref().zip(it.after.as_ref())) =>
            {
                added_brokers(before, after).into_iter().for_each(|message| add(address, Loss::BrokersAdded, &message));
                grown_disks(before, after).into_iter().for_each(|message| add(address, Loss::DisksGrown, &message));
            }
            (Kind::Topic, Action::Update) if change.because_of.is_none() => {
                let partitions =
                    plan.topics.get(address).map(|topic| topic.map(|side| side.partitions)).unwrap_or_default();
                if partitions.both().is_some_and(|(before, after)| after > before) {
                    add(
                        address,
                        Loss::PartitionsAdded,
                        "partitions never decrease, and keys will map to other partitions",
                    );
                }
            }
            _ => {}
        }
    }
    list.sort_by_key(|loss| loss.kind);
    list
}

fn added_brokers(before: &ClusterSnapshot, after: &ClusterSnapshot) -> Option<String> {
    let (vcpu, brokers) = (before.vcpu?, after.brokers.len());
    let each = || (Decimal::from(vcpu) / Decimal::from(brokers)).round_dp(2).normalize();
    (brokers > before.brokers.len()).then(|| {
        format!("brokers are never removed: back at {vcpu} vCPU it would keep {brokers} brokers of {} vCPU", each())
    })
}

fn grown_disks(before: &ClusterSnapshot, after: &ClusterSnapshot) -> Option<String> {
    let (before, after) = (before.disk_gib_per_broker?, after.disk_gib_per_broker?);
    (after > before)
        .then(|| format!("disks never shrink: each grows from {} to {} GiB", grouped(before), grouped(after)))
}

//! What happens to a cluster: its two sides, and the partitions that move on the way.

use std::rc::Rc;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cluster_snapshot::ClusterSnapshot;
use super::sides::Sides;
use crate::knowledge::placement::Cause;
use crate::model::{Action, Replicas};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub topic: Rc<str>,
    pub partition: u32,
    pub from: Replicas,
    pub to: Replicas,
    /// The service makes this move, or one like it, by itself.
    pub automatic: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ClusterReport {
    pub before: Option<ClusterSnapshot>,
    pub after: Option<ClusterSnapshot>,
    /// New (partition, broker) pairs of partitions that existed.
    pub replicas_moved: u64,
    pub leader_changes: u64,
    /// Some move is the service's to choose, or starts from an estimated layout.
    pub moves_estimated: bool,
    /// Why the cluster is rebalanced; null if every move is forced.
    pub cause: Option<Cause>,
    /// An estimate, of the moved replicas whose size is imported or follows from traffic and retention.
    pub bytes_moved: Option<u64>,
    /// Moved replicas that `bytes_moved` leaves out.
    pub replicas_of_unknown_size: u64,
    /// The one-time charge for `bytes_moved`, in dollars.
    pub move_cost: Option<Decimal>,
    /// An estimate of how long the script's moves take; null if it makes none, no size is known, or they never end.
    #[serde(default)]
    pub move_seconds: Option<Decimal>,
    /// The throttle that `move_seconds` is for; null if the script copies nothing.
    #[serde(default)]
    pub throttle_mb_s: Option<Decimal>,
    /// An estimate of the most that a broker holds while it receives one of the script's copies.
    #[serde(default)]
    pub move_peak_disk_gib: Option<Decimal>,
    /// An estimate of how long MSK takes to restart the brokers; null if it doesn't restart them.
    #[serde(default)]
    pub restart_minutes: Option<RestartMinutes>,
    /// In the order in which to make them. Also lists a partition whose replicas are only reordered.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RestartMinutes {
    pub least: u64,
    pub most: u64,
}

impl ClusterReport {
    pub fn sides(&self) -> Sides<&ClusterSnapshot> {
        Sides { before: self.before.as_ref(), after: self.after.as_ref() }
    }

    /// True if it is new, or its brokers change in number or size.
    pub fn is_resized(&self) -> bool {
        self.sides()
            .map(|side| Some((side.brokers.len(), side.vcpu, side.memory_gib, side.disk_gib_per_broker)))
            .differ()
    }

    /// True if the cluster becomes external, or stops being so. Its brokers then appear to change, but don't.
    pub fn changes_ownership(&self, action: Option<Action>) -> bool {
        let is_ours = self.sides().map(|side| Some(side.kind.is_ours()));
        action == Some(Action::Update) && is_ours.differ()
    }
}

//! The partitions whose replicas change, and how much data that copies.

use std::collections::BTreeMap;
use std::rc::Rc;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClusterSnapshot, Sides};
use crate::address::Address;
use crate::model::{Action, Basis, Changes, ClusterKind, Kind, Replicas, Topic, TopicSpec};
use crate::placement::Cause;
use crate::pricing::{Prices, move_cost};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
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
    /// Also lists a partition whose replicas are only reordered.
    pub moves: Vec<Move>,
}

/// For each cluster that has moves, a report with only those filled in.
pub fn movements(
    changes: &Changes,
    causes: &BTreeMap<Address, Cause>,
    prices: Prices,
) -> BTreeMap<Address, ClusterReport> {
    let mut movements: BTreeMap<Address, ClusterReport> = BTreeMap::new();
    for change in changes.of(Kind::Topic) {
        let before = change.continues().and_then(|from| changes.before.topics.get(from));
        if let Some((before, after)) = before.zip(changes.after.topics.get(&change.address)) {
            movements.entry(after.spec.cluster.clone()).or_default().add(before, after);
        }
    }
    movements.retain(|_, movement| !movement.moves.is_empty());
    for (address, movement) in &mut movements {
        movement.cause = causes.get(address).copied();
        let cluster = changes.after.clusters.get(address);
        movement.move_cost =
            movement.bytes_moved.zip(cluster).and_then(|(bytes, cluster)| move_cost(&cluster.spec, bytes, prices));
    }
    movements
}

impl ClusterReport {
    pub fn sides(&self) -> Sides<&ClusterSnapshot> {
        Sides { before: self.before.as_ref(), after: self.after.as_ref() }
    }

    /// It is taken over from its owner or handed to one, so its brokers only start or stop being known.
    pub fn changes_hands(&self, action: Option<Action>) -> bool {
        let is_external = self.sides().map(|side| Some(side.kind == ClusterKind::External));
        action == Some(Action::Update) && is_external.differ()
    }

    fn add(&mut self, before: &Topic, after: &Topic) {
        let (name, size): (Rc<str>, _) =
            (after.spec.name.as_str().into(), retained_bytes(&after.spec, before.facts.len() as u32));
        let pairs = (0..).zip(before.facts.iter().zip(&after.facts));
        for (partition, (old, new)) in pairs.filter(|(_, (old, new))| old.replicas != new.replicas) {
            let copies = new.replicas.iter().filter(|broker| !old.replicas.contains(broker)).count() as u64;
            self.replicas_moved += copies;
            self.leader_changes += u64::from(old.replicas.first() != new.replicas.first());
            self.moves_estimated |= old.known == Basis::Estimated || new.known == Basis::Estimated;
            match old.bytes.or_else(|| size(partition)) {
                Some(bytes) => {
                    self.bytes_moved = Some(self.bytes_moved.unwrap_or(0).saturating_add(bytes.saturating_mul(copies)))
                }
                None => self.replicas_of_unknown_size += copies,
            }
            let (from, to) = (old.replicas.clone(), new.replicas.clone());
            self.moves.push(Move {
                topic: name.clone(),
                partition,
                from,
                to,
                automatic: new.known == Basis::Estimated,
            });
        }
    }
}

/// What each of `partitions` holds once its retention is full, where traffic and a retention are declared.
fn retained_bytes(spec: &TopicSpec, partitions: u32) -> impl Fn(u32) -> Option<u64> {
    let limit = |local, whole| [local, whole].into_iter().find_map(|key| u64::try_from(spec.integer_config(key)?).ok());
    let (millis, bytes) =
        (limit("local.retention.ms", "retention.ms"), limit("local.retention.bytes", "retention.bytes"));
    let traffic = spec.traffic.as_ref().map(|traffic| (traffic.produce.get() as f64, traffic.shares(partitions)));
    move |partition| {
        let (produce, share) = traffic.as_ref()?;
        millis
            .map(|millis| (produce * share(partition) * millis as f64 / 1_000.0) as u64)
            .into_iter()
            .chain(bytes)
            .min()
    }
}

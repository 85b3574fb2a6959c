//! Learning how much traffic there is changes nothing in the cloud. So measured usage never reaches the state, and
//! traffic that is declared for the first time is no new spending.

use crate::model::{Changes, Estate, Resource, Traffic};

/// The two estates before usage is filled in.
pub struct AsWritten {
    pub before: Estate,
    pub after: Estate,
}

impl AsWritten {
    pub fn of(changes: &Changes) -> Self {
        Self { before: changes.before.clone(), after: changes.after.clone() }
    }

    /// `placed` is the estate after the change, with its brokers and replicas.
    pub fn take_layouts(&mut self, placed: &Estate) {
        for (cluster, placed) in self.after.clusters.values_mut().zip(placed.clusters.values()) {
            cluster.recall_history(placed);
        }
        for (topic, placed) in self.after.topics.values_mut().zip(placed.topics.values()) {
            topic.recall_history(placed);
        }
    }
}

/// The estate before the change, with the traffic that the change declares for the first time. `None` if there is none.
pub fn before_with_learned_traffic(changes: &Changes) -> Option<Estate> {
    let mut learned = Vec::new();
    for change in &changes.list {
        let Some((from, to)) = change.from.as_ref().zip(change.to.as_ref()) else { continue };
        let was_declared = changes.before.traffic(from).is_some_and(Traffic::is_declared);
        if !was_declared
            && let Some(traffic) = changes.after.traffic(to)
            && traffic.is_declared()
        {
            learned.push((from, traffic));
        }
    }
    if learned.is_empty() {
        return None;
    }
    let mut before = changes.before.clone();
    for (address, traffic) in learned {
        if let Some(topic) = before.topics.get_mut(address) {
            topic.spec.traffic = Some(traffic.clone());
        } else if let Some(esm) = before.esms.get_mut(address) {
            esm.spec.traffic = Some(traffic.clone());
        }
    }
    Some(before)
}

//! What one topic takes of its cluster, at the cluster's prices.

use rust_decimal::Decimal;

use super::cluster::{cluster_cost, cost_of_bytes};
use super::prices::Prices;
use crate::knowledge::capacity::disk::{ReplicaSize, replica_sizes};
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::msk;
use crate::model::{Basis, Cluster, Partition, Price, Replicas, Service};

/// Room for replicas and data is saved only when the cluster is made smaller, or doesn't have to grow.
pub struct Footprint {
    pub replicas: u64,
    /// In one copy of its partitions.
    pub bytes: u64,
    /// `None` if the cluster has no price.
    pub monthly: Option<Decimal>,
}

impl Footprint {
    pub fn of(topic: PlacedTopic, cluster: &Cluster, prices: Prices) -> Self {
        let shape = topic.spec.shape();
        // A topic that is yet to be placed has no layout.
        let missing = shape.filter(|_| topic.layout.is_empty()).map_or(0, |shape| shape.partitions as usize);
        let unplaced = vec![Partition { replicas: Replicas::new(), known: Basis::Estimated, bytes: None }; missing];
        let topic = if topic.layout.is_empty() { PlacedTopic { layout: &unplaced, ..topic } } else { topic };
        let sizes = replica_sizes(topic, &cluster.spec).filter_map(ReplicaSize::likely);
        let mut footprint = Self {
            replicas: shape.map_or(0, |shape| shape.replicas()),
            bytes: sizes.fold(0, u64::saturating_add),
            monthly: None,
        };
        footprint.monthly = footprint.price(topic, cluster, prices).map(|monthly| monthly.round_dp(2).normalize());
        footprint
    }

    fn price(&self, topic: PlacedTopic, cluster: &Cluster, prices: Prices) -> Option<Decimal> {
        let brokers = cluster.fleet.count();
        let empty = cluster_cost(&cluster.spec, brokers, std::iter::empty(), prices)?;
        let with_topic = cluster_cost(&cluster.spec, brokers, std::iter::once(topic), prices)?;
        let metered_storage = with_topic.storage - empty.storage;
        let kept_at = |price, copies: u32| cost_of_bytes(self.bytes as f64 * f64::from(copies), prices.get(price));
        let storage = match &cluster.spec.service {
            Service::Msk(service) if service.is_express() => {
                metered_storage.max(kept_at(Price::ExpressStorageGibMonth, 1))
            }
            Service::Msk(_) => metered_storage + kept_at(Price::MskStorageGibMonth, topic.spec.shape()?.factor),
            Service::Google(_) => metered_storage.max(kept_at(Price::GoogleLongTermGibMonth, 1)),
            Service::SelfManaged(_) | Service::External(_) => return None,
        };
        Some(storage + with_topic.transfer + empty.compute * self.share_of_replicas(cluster).unwrap_or_default())
    }

    /// Of those that AWS recommends for the brokers. Google's price doesn't depend on them.
    fn share_of_replicas(&self, cluster: &Cluster) -> Option<Decimal> {
        let Service::Msk(service) = &cluster.spec.service else { return None };
        let room = u64::from(msk::instance_type_of(service)?.recommended_replicas) * u64::from(service.brokers);
        Decimal::from(self.replicas.min(room)).checked_div(room.into())
    }
}

//! The `topic` block.

use std::collections::BTreeMap;

use super::setting::{ClusterReference, UpTo};
use super::{Fields, Header};
use crate::model::{BrokerId, TopicSpec, Traffic, TrafficSource};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::units::Bytes;

pub fn topic(fields: &mut Fields, header: Header) -> Option<TopicSpec> {
    let name = fields.name(header, str::to_owned);
    let cluster = fields.required::<ClusterReference>("cluster");
    let partitions = fields.required("partitions");
    let replication_factor = fields.optional("replication_factor").or(Some(TopicSpec::DEFAULT_REPLICATION_FACTOR));
    let configs = fields.or_default("configs");
    let pins: BTreeMap<u32, Vec<BrokerId>> = fields.or_default("assignment");
    let traffic = fields.block("traffic", traffic);
    Some(TopicSpec {
        owner: fields.optional("owner"),
        role: fields.optional("role"),
        name: name?.into(),
        cluster: cluster?.0,
        partitions: Some(partitions?),
        replication_factor,
        configs,
        assignment: pins.into_iter().map(|(partition, replicas)| (partition, replicas.into())).into_map(),
        traffic,
    })
}

pub fn traffic(fields: &mut Fields) -> Option<Traffic> {
    let produce = fields.required("produce");
    let consume = fields.optional("consume");
    let record_size = fields.optional("record_size").unwrap_or(Traffic::DEFAULT_RECORD_SIZE);
    if record_size == Bytes::default() {
        fields.refuse("record_size", "a record has at least one byte");
    }
    let shares: BTreeMap<u32, UpTo<1>> = fields.or_default("hot_partitions");
    Some(Traffic {
        produce: produce?,
        consume: consume.or(produce)?,
        record_size,
        hot_partitions: shares.into_iter().map(|(partition, share)| (partition, share.0)).into_map(),
        source: TrafficSource::default(),
    })
}

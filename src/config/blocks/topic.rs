//! The `topic` block.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::setting::{ClusterReference, UpTo};
use super::{Fields, Header};
use crate::model::{BrokerId, TopicSpec, Traffic};
use crate::units::Bytes;

pub fn topic(fields: &mut Fields, header: Header) -> Option<TopicSpec> {
    let name = fields.name(header, str::to_owned);
    let cluster = fields.required::<ClusterReference>("cluster");
    let partitions = fields.required("partitions");
    let replication_factor = fields.optional("replication_factor").or(Some(TopicSpec::DEFAULT_REPLICATION_FACTOR));
    let configs = fields.or_default("configs");
    let pins: BTreeMap<u32, Vec<BrokerId>> = fields.or_default("assignment");
    let traffic = fields.block("traffic", |fields| traffic(fields, partitions));
    Some(TopicSpec {
        name: name?,
        cluster: cluster?.0,
        partitions: Some(partitions?),
        replication_factor,
        configs,
        assignment: pins.into_iter().map(|(partition, replicas)| (partition, replicas.into())).collect(),
        traffic,
    })
}

pub fn traffic(fields: &mut Fields, partitions: Option<u32>) -> Option<Traffic> {
    let (produce, consume) = (fields.required("produce"), fields.optional("consume"));
    let record_size = fields.optional("record_size").unwrap_or(Traffic::DEFAULT_RECORD_SIZE);
    if record_size == Bytes::default() {
        fields.refuse("record_size", "a record has at least one byte");
    }
    let shares: BTreeMap<u32, UpTo<1>> = fields.or_default("hot_partitions");
    let hot_partitions: BTreeMap<u32, Decimal> =
        shares.into_iter().map(|(partition, share)| (partition, share.0)).collect();
    let total = hot_partitions.values().sum::<Decimal>().round_dp(9);
    match hot_partitions.keys().next_back().zip(partitions) {
        _ if total > Decimal::ONE => {
            fields.refuse("hot_partitions", format!("the shares add up to {}, more than 1", total.normalize()))
        }
        Some((last, count)) if *last >= count => {
            fields.refuse(
                "hot_partitions",
                format!("there is no partition {last}: they are numbered from 0, and there are {count}"),
            );
        }
        Some((_, count)) if hot_partitions.len() == count as usize && total < Decimal::ONE => {
            fields.refuse("hot_partitions", "every partition has a share, so they must add up to 1");
        }
        _ => {}
    }
    Some(Traffic { produce: produce?, consume: consume.or(produce)?, record_size, hot_partitions })
}

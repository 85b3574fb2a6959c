//! Each topic and mapping, with whose it is and what it takes.

use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::bill::cents;
use super::document::ResourceLine;
use crate::engine::plan::Plan;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::pricing::bytes_kept;
use crate::model::{Index, Kind, Spec};
use crate::vocabulary::address::Address;
use crate::vocabulary::units::Bytes;

pub fn of(plan: &Plan, index: &Index) -> Vec<ResourceLine> {
    let estate = index.estate;
    let line = |kind, address: &Address, name, cluster: Option<&Address>| ResourceLine {
        kind,
        address: address.clone(),
        name,
        owner: estate.owner(address).unwrap_or_default().to_owned(),
        cluster: cluster.cloned(),
        produce_mb_s: None,
        consume_mb_s: None,
        size_gib: None,
        monthly: cents(plan.cost.shares.get(address).copied().unwrap_or_default()),
    };
    let mut lines = Vec::new();
    for (address, topic) in &estate.topics {
        let placed = PlacedTopic::of(index, address, topic);
        let bytes = estate.clusters.get(&topic.spec.cluster).map(|cluster| bytes_kept(placed, cluster));
        let gib =
            bytes.filter(|&bytes| bytes > 0.0).and_then(|bytes| Decimal::from_f64(bytes / Bytes::gib(1).get() as f64));
        lines.push(ResourceLine {
            produce_mb_s: placed.traffic.map(|traffic| traffic.produce.in_mb()),
            consume_mb_s: placed.traffic.map(|traffic| traffic.consume.in_mb()),
            size_gib: gib.map(|gib| gib.round_dp(3)),
            ..line(Kind::Topic, address, topic.spec.name.to_string(), topic.spec.cluster())
        });
    }
    for (address, esm) in &estate.esms {
        let consume_mb_s = plan.esms.get(address).and_then(|sides| sides.after.as_ref()?.traffic_mb_s);
        lines.push(ResourceLine {
            consume_mb_s,
            ..line(Kind::Esm, address, esm.spec.function.name().to_string(), esm.spec.cluster())
        });
    }
    lines
}

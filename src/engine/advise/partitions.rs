//! Suggests more partitions for a topic when a mapping can't keep up with the ones that it has.
//!
//! A partition has one poller and one invocation at a time, so a topic needs as many partitions as its most demanding
//! mapping needs of either.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;

use super::poller_costs::PollerCosts;
use super::report::{Advice, AdviceKind, as_sentences};
use crate::engine::consequences;
use crate::engine::sizing::mapping::partitions_for;
use crate::knowledge::capacity::backlog::Peak;
use crate::knowledge::capacity::pollers::EsmCapacity;
use crate::knowledge::capacity::services::{google, lambda};
use crate::knowledge::pricing::Prices;
use crate::model::{Index, Shape};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Suggestion};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::counted;

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut costs = PollerCosts::new(index, prices);
    let mut replicas_by_cluster = HashMap::default();
    let mut advice = Vec::new();
    let mut needing_too_many = Vec::new();
    for (address, readers) in readers_by_topic(index) {
        let topic = &index.estate.topics[address];
        let Some(shape) = topic.spec.shape() else { continue };
        let needs = readers.iter().filter_map(|&(esm, reader)| Some((partitions_needed(index, esm, reader)?, esm)));
        let Some((partitions, neediest)) = needs.max() else { continue };
        if partitions <= shape.partitions {
            continue;
        }

        let cluster = &topic.spec.cluster;
        let replicas = replicas_by_cluster.entry(cluster).or_insert_with(|| index.replicas_on(cluster));
        let added = Shape { partitions: partitions - shape.partitions, ..shape }.replicas();
        // Google's limit on replicas is a sensible one for any cluster.
        if partitions > *lambda::KAFKA.maximum.end() || *replicas + added > google::MAX_REPLICAS {
            needing_too_many.push(address);
            continue;
        }
        *replicas += added;

        let mut saving = Decimal::ZERO;
        for &(esm, reader) in &readers {
            saving += costs.record_change(esm, EsmCapacity { partitions: Some(partitions), ..reader });
        }
        let goal = if index.growth(neediest).surge.is_some() { "catch up in time" } else { "keep up" };
        let reason = format!(
            "{neediest} needs ~{} to {goal}, since each has one poller and one invocation at a time.",
            counted(partitions, "partition")
        );
        let suggestion = Suggestion { partitions: Some(partitions), ..Suggestion::default() };
        let irreversible = as_sentences([consequences::of_more_partitions()]);
        advice.push(Advice {
            irreversible,
            ..Advice::new(AdviceKind::Partitions, [address], suggestion, saving, reason)
        });
    }
    let what = message!("Partitions, where keeping up would take too many; try a larger {}", Attr::BatchSize);
    caveats.not_checked.add(what, needing_too_many);
    advice
}

/// For each topic, the mappings whose pollers its partitions limit.
fn readers_by_topic<'a>(index: &Index<'a>) -> BTreeMap<&'a Address, Vec<(&'a Address, EsmCapacity<'a>)>> {
    let mut readers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (address, esm) in &index.estate.esms {
        let reader = EsmCapacity::new(index, address, &esm.spec);
        if reader.partitions.is_some()
            && let Some((topic, _)) = index.topic_of(&esm.spec)
        {
            readers.entry(topic).or_default().push((address, reader));
        }
    }
    readers
}

/// `None` if the mapping is disabled, or its traffic is unknown. Partitions stay, so a peak that passes gets only those
/// that keep its backlog bearable.
fn partitions_needed(index: &Index, address: &Address, reader: EsmCapacity) -> Option<u32> {
    if !reader.spec.enabled {
        return None;
    }
    let to_keep_up = reader.attainable()?;
    let rate = Peak::of(index, address, reader).map_or(to_keep_up, |peak| peak.least_capacity().min(to_keep_up));
    Some(partitions_for(reader, rate))
}

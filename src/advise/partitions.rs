//! More partitions, where they are what holds a mapping back.

use std::collections::{BTreeMap, HashMap};

use super::meter::Meter;
use super::{Advice, AdviceKind, passed_over};
use crate::address::Address;
use crate::capacity::pollers::Reader;
use crate::capacity::services::{google, lambda};
use crate::diagnostic::Suggestion;
use crate::model::{Caveats, Index, Shape};
use crate::pricing::Prices;
use crate::words::counted;

pub fn advise(index: &Index, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut readers: BTreeMap<&Address, Vec<(&Address, Reader)>> = BTreeMap::new();
    for (address, esm) in &index.estate.esms {
        let reader = Reader::new(index, &esm.spec);
        if let Some((topic, _)) = reader.partitions.and(index.topic_of(&esm.spec)) {
            readers.entry(topic).or_default().push((address, reader));
        }
    }
    let (mut meter, mut replicas) = (Meter::new(index, prices), HashMap::new());
    let (mut advice, mut hopeless) = (Vec::new(), Vec::new());
    for (address, readers) in readers {
        let topic = &index.estate.topics[address];
        let needs = readers
            .iter()
            .filter(|(_, reader)| reader.spec.enabled)
            .filter_map(|(esm, reader)| Some((need(*reader)?, *esm)));
        let Some((shape, (partitions, neediest))) = topic.spec.shape().zip(needs.max()) else { continue };
        if partitions <= shape.partitions {
            continue;
        }
        let held = replicas.entry(&topic.spec.cluster).or_insert_with(|| replicas_on(index, &topic.spec.cluster));
        let grown = *held + Shape { partitions: partitions - shape.partitions, ..shape }.replicas();
        // Google's limit is a sane one for any cluster.
        if partitions > *lambda::KAFKA.maximum.end() || grown > google::MAX_REPLICAS {
            hopeless.push(address);
            continue;
        }
        *held = grown;
        let saving = readers
            .iter()
            .map(|(esm, reader)| meter.change(esm, Reader { partitions: Some(partitions), ..*reader }))
            .sum();
        let reason = format!(
            "{neediest} needs ~{} to keep up, since each has one poller and one invocation at a time. Partitions never decrease, and keys will map to other ones.",
            counted(partitions, "partition")
        );
        let suggestion = Suggestion { partitions: Some(partitions), ..Suggestion::default() };
        advice.push(Advice::new(AdviceKind::Partitions, [(address, &topic.origin)], suggestion, saving, reason));
    }
    passed_over(caveats, "Partitions, where keeping up would take too many; try a larger `batch_size`", hopeless);
    advice
}

fn need(reader: Reader) -> Option<u32> {
    let rate = reader.attainable()?;
    Some(reader.pollers_for(rate).max(reader.invocations_for(rate).unwrap_or(0)))
}

fn replicas_on(index: &Index, cluster: &Address) -> u64 {
    index
        .topics_on(cluster)
        .iter()
        .filter_map(|(_, topic)| topic.spec.shape())
        .map(Shape::replicas)
        .fold(0, u64::saturating_add)
}

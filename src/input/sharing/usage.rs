//! The usage files of several repositories as one.

use std::collections::BTreeMap;

use crate::model::{CloudName, MeasuredTraffic, Usage, find_named};

/// Where both have measured one thing, the higher peak counts.
pub fn add_usage(usage: &mut Usage, other: Usage) {
    merge(&mut usage.topics, other.topics, |topics, others| {
        for (name, other) in others {
            match topics.get_mut(&name) {
                Some(own) => keep_busier(own, other),
                None => drop(topics.insert(name, other)),
            }
        }
    });
    merge(&mut usage.queues, other.queues, keep_busier);
    merge(&mut usage.functions, other.functions, |own, other| {
        if other.duration.peak > own.duration.peak {
            *own = other;
        }
    });
}

/// One file may give a region that the other leaves out.
fn merge<N: CloudName, T>(entries: &mut BTreeMap<N, T>, others: BTreeMap<N, T>, combine: impl Fn(&mut T, T)) {
    for (name, other) in others {
        let known = find_named(entries, &name).map(|(known, _)| known.clone());
        match known.and_then(|known| entries.get_mut(&known)) {
            Some(own) => combine(own, other),
            None => drop(entries.insert(name, other)),
        }
    }
}

fn keep_busier(own: &mut MeasuredTraffic, mut other: MeasuredTraffic) {
    let peak = |traffic: &MeasuredTraffic| traffic.produce.map(|produce| produce.peak);
    if peak(&other) > peak(own) {
        std::mem::swap(own, &mut other);
    }
    if other.consume.map(|consume| consume.peak) > own.consume.or(own.produce).map(|consume| consume.peak) {
        own.consume = other.consume;
    }
}

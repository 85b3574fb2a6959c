//! A topic that moves to another cluster, or gets another name, takes its load with it.
//!
//! Usage is filed under the cloud's names, where the new topic has none yet. So it records whose it took over.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::model::{Change, Changes, Estate, Kind, Measure, MeasuredTraffic, PeakAndMean, Period, TopicName, Usage};
use crate::vocabulary::address::Address;
use crate::vocabulary::order::IntoMap;

/// By each topic's address after the change.
pub type Predecessors = BTreeMap<Address, TopicName>;

/// A topic follows the one whose block it has, or else one of its name that leaves in the same change.
pub fn predecessors(changes: &Changes, usage: &Usage) -> Predecessors {
    let Changes { before, after, .. } = changes;
    let mut leaving: HashMap<&str, Vec<&Address>> = HashMap::default();
    for from in changes.of(Kind::Topic).filter(|change| change.to.is_none()).filter_map(|it| it.from.as_ref()) {
        if let Some(name) = before.topics.get(from).and_then(|topic| topic.spec.name.known()) {
            leaving.entry(name).or_default().push(from);
        }
    }
    let predecessor = |change: &Change| {
        let to = change.to.as_ref()?;
        let Some(from) = &change.from else {
            let namesakes = leaving.get(after.topics.get(to)?.spec.name.known()?)?;
            let measured = namesakes.iter().filter_map(|from| measured_under(before, from, usage));
            return measured.max_by_key(|name| usage.topic_named(name)?.produce.map(|produce| produce.peak));
        };
        let recorded = before.topics.get(from)?.predecessor.as_deref();
        if usage.is_empty() || name_of(before, from) == name_of(after, to) {
            return recorded.cloned();
        }
        let own = name_of(after, to).and_then(|name| usage.topic_named(&name));
        let is_anothers = |name: &TopicName| usage.topic_named(name) != own;
        measured_under(before, from, usage).filter(is_anothers).or_else(|| recorded.cloned())
    };
    changes.of(Kind::Topic).filter_map(|change| Some((change.to.clone()?, predecessor(change)?))).into_map()
}

/// Writes them into the estate that `apply` records.
pub fn record(predecessors: &Predecessors, after: &mut Estate) {
    for (address, name) in predecessors {
        if let Some(topic) = after.topics.get_mut(address) {
            topic.predecessor = Some(Box::new(name.clone()));
        }
    }
}

fn name_of(estate: &Estate, address: &Address) -> Option<TopicName> {
    let topic = &estate.topics.get(address)?.spec;
    TopicName::of(&estate.clusters.get(&topic.cluster)?.spec, &topic.name)
}

/// The name of the figures that the topic is judged on, which may be its own predecessor's.
fn measured_under(estate: &Estate, address: &Address, usage: &Usage) -> Option<TopicName> {
    let own = name_of(estate, address).filter(|name| usage.topic_named(name).is_some());
    let predecessor = estate.topics.get(address)?.predecessor.as_deref();
    let figures = |name: Option<&TopicName>| usage.topic_named(name?);
    let peak = |name| figures(name)?.produce.map(|produce| produce.peak);
    let still_inherits = inherited(figures(own.as_ref()), figures(predecessor)).is_some();
    if still_inherits && peak(predecessor) > peak(own.as_ref()) { predecessor.cloned() } else { own }
}

/// The larger of both topics' figures. `None` once its `own` are good enough to lower its predecessor's.
pub fn inherited(own: Option<&MeasuredTraffic>, predecessor: Option<&MeasuredTraffic>) -> Option<MeasuredTraffic> {
    let predecessor = predecessor?;
    let Some(own) = own.filter(|own| own.produce.is_some()) else { return Some(predecessor.clone()) };
    let coverage = |traffic: &MeasuredTraffic| traffic.coverage.get(&Measure::Produce).copied();
    let is_outdated = match (coverage(own), coverage(predecessor)) {
        (Some(own), Some(earlier)) => !own.is_partial && own.shortfall_in_time(earlier).is_none(),
        (_, None) => !own.is_partial(),
        (None, Some(_)) => false,
    };
    if is_outdated {
        return None;
    }
    let larger = |one: Option<_>, other| one.into_iter().chain(other).reduce(PeakAndMean::max);
    Some(MeasuredTraffic {
        produce: larger(own.produce, predecessor.produce),
        consume: larger(own.consume.or(own.produce), predecessor.consume.or(predecessor.produce)),
        period: Period::spanning(own.period, predecessor.period),
        ..predecessor.clone()
    })
}

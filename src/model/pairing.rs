//! Which resources of two estates are the same thing in the cloud.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use super::{Cluster, ClusterKind, Esm, Estate, Locator, Resource, Source, Spec, Topic, withheld};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::words::examples;

/// For each address in the newer estate, its address in the recorded one.
pub type Pairs = BTreeMap<Address, Address>;

/// What to do with resources that are not the same in the cloud.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    PairByAddress,
    LeaveUnpaired,
}

#[derive(Default)]
pub struct Pairing {
    pub clusters: Pairs,
    pub topics: Pairs,
    pub esms: Pairs,
    /// What each recorded cluster is called in the newer estate. One that lost its address to another is `departing`.
    pub moved: BTreeMap<Address, Address>,
    pub ambiguities: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Recorded,
    Newer,
}

impl Pairing {
    pub fn new(recorded: &Estate, newer: &Estate, fallback: Fallback) -> Self {
        let mut ambiguities = Vec::new();
        let mut clusters = Matcher::new(&recorded.clusters, &newer.clusters, &mut ambiguities);
        let bucket = |cluster: &Cluster, _| match cluster.spec.locator() {
            Locator::Servers(_) => Some(String::new()),
            named => Some(named.name().to_owned()),
        };
        clusters.pair_by(bucket, |a, b| a.spec.locator().is(&b.spec.locator()));
        clusters.pair_by(
            |cluster, _| (cluster.spec.kind() == ClusterKind::SelfManaged).then_some(&cluster.spec.name),
            |_, _| true,
        );
        let clusters = clusters.finish(fallback);

        let taken = recorded.clusters.keys().filter(|address| newer.clusters.contains_key(address));
        let mut moved: BTreeMap<Address, Address> =
            taken.map(|address| (address.clone(), address.departing())).collect();
        moved.extend(clusters.iter().map(|(new, old)| (old.clone(), new.clone())));
        let follow =
            |cluster: &Address, side| moved.get(cluster).filter(|_| side == Side::Recorded).unwrap_or(cluster).clone();

        let mut topics = Matcher::new(&recorded.topics, &newer.topics, &mut ambiguities);
        topics.pair_by(
            |topic: &Topic, side| Some((follow(&topic.spec.cluster, side), withheld::known(&topic.spec.name)?)),
            |_, _| true,
        );
        let topics = topics.finish(fallback);

        let mut esms = Matcher::new(&recorded.esms, &newer.esms, &mut ambiguities);
        esms.pair_by(|esm, _| esm.spec.uuid.as_deref().and_then(withheld::known), |_, _| true);
        let reads = |esm: &Esm, side| {
            let (cluster, name) = match &esm.spec.source {
                Source::Kafka(kafka) => (Some(follow(&kafka.cluster, side)), &kafka.topic),
                Source::Queue(queue) => (None, &queue.queue),
            };
            Some((cluster, withheld::known(name)?.to_owned(), withheld::known(esm.spec.function.name())?.to_owned()))
        };
        esms.pair_by(reads, |a, b| {
            a.spec.function.is(&b.spec.function) && (a.spec.uuid.is_none() || b.spec.uuid.is_none())
        });
        let esms = esms.finish(fallback);
        Self { clusters, topics, esms, moved, ambiguities }
    }
}

struct Matcher<'a, 'e, S, F> {
    recorded: &'a BTreeMap<Address, Resource<S, F>>,
    newer: &'a BTreeMap<Address, Resource<S, F>>,
    pairs: Pairs,
    taken: BTreeSet<&'a Address>,
    ambiguities: &'e mut Vec<Diagnostic>,
}

impl<'a, 'e, S: Spec, F> Matcher<'a, 'e, S, F> {
    fn new(
        recorded: &'a BTreeMap<Address, Resource<S, F>>,
        newer: &'a BTreeMap<Address, Resource<S, F>>,
        ambiguities: &'e mut Vec<Diagnostic>,
    ) -> Self {
        Self { recorded, newer, pairs: Pairs::new(), taken: BTreeSet::new(), ambiguities }
    }

    fn pair(&mut self, new: &Address, old: &'a Address) {
        self.pairs.insert(new.clone(), old.clone());
        self.taken.insert(old);
    }

    /// Pairs what is left, where the keys are equal and `agree` holds. Staying at one address settles a tie.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        key: impl Fn(&'a Resource<S, F>, Side) -> Option<K>,
        agree: impl Fn(&Resource<S, F>, &Resource<S, F>) -> bool,
    ) {
        let mut unpaired = Vec::new();
        for (address, new) in self.newer {
            let Some(new_key) = key(new, Side::Newer).filter(|_| !self.pairs.contains_key(address)) else { continue };
            match self.recorded.get_key_value(address).filter(|(old, _)| !self.taken.contains(old)) {
                Some((old_address, old)) if key(old, Side::Recorded).as_ref() == Some(&new_key) && agree(old, new) => {
                    self.pair(address, old_address);
                }
                _ => unpaired.push((address, new, new_key)),
            }
        }
        let mut candidates: HashMap<K, Vec<_>> = HashMap::new();
        for (address, old) in
            self.recorded.iter().filter(|(address, _)| !unpaired.is_empty() && !self.taken.contains(address))
        {
            key(old, Side::Recorded)
                .into_iter()
                .for_each(|key| candidates.entry(key).or_default().push((address, old)));
        }
        for (address, new, key) in unpaired {
            let fitting = candidates.get(&key).into_iter().flatten().filter(|(_, old)| agree(old, new));
            let message = match fitting.map(|&(address, _)| address).take(10).collect::<Vec<_>>()[..] {
                [] => continue,
                [only] if !self.taken.contains(only) => {
                    self.pair(address, only);
                    continue;
                }
                [only] => format!("this and another block could each be the recorded {only}"),
                ref several => format!("this could be any of the recorded {}", examples(several, 3)),
            };
            let help =
                "keep the old address for now, or write what tells them apart: `project`, `region`, `arn` or `uuid`";
            let error = Diagnostic::error(Code::AmbiguousMatch, message).help(help).about(address);
            self.ambiguities.push(error.at(new.origin.block.as_ref()));
        }
    }

    fn finish(mut self, fallback: Fallback) -> Pairs {
        for address in self
            .recorded
            .keys()
            .filter(|address| fallback == Fallback::PairByAddress && self.newer.contains_key(address))
        {
            if !self.pairs.contains_key(address) && !self.taken.contains(address) {
                self.pair(address, address);
            }
        }
        self.pairs
    }
}

//! Which resources of two estates are the same thing in the cloud.
//!
//! A resource is known by what the cloud knows it by, and not by its address. So a block may be renamed or moved into a
//! module without any `moved` block.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use foldhash::HashMap;

use super::cloud_names::Locator;
use super::esm::Source;
use super::estate::{Estate, Table};
use super::manager::Manager;
use super::resource::{Cluster, Esm, Resource, Topic};
use super::spec::Spec;
use super::text::Text;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::examples;

/// For each address in the newer estate, its address in the recorded one.
pub type Pairs = BTreeMap<Address, Address>;

/// What to do with resources that are not the same in the cloud.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    /// Except an observed resource: nobody chose its address, so sharing that means nothing.
    PairByAddress,
    LeaveUnpaired,
}

#[derive(Default)]
pub struct Pairing {
    pub clusters: Pairs,
    pub topics: Pairs,
    pub esms: Pairs,
    /// What each recorded cluster is called in the newer estate. One that lost its address to another is departing.
    pub moved: BTreeMap<Address, Address>,
    pub ambiguities: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Age {
    Recorded,
    Newer,
}

impl Pairing {
    pub fn new(recorded: &Estate, newer: &Estate, fallback: Fallback) -> Self {
        let mut pairing = Self::of_clusters(&recorded.clusters, &newer.clusters, fallback);
        pairing.pair_topics_and_esms(recorded, newer, fallback);
        pairing
    }

    pub fn of_clusters(recorded: &Table<Cluster>, newer: &Table<Cluster>, fallback: Fallback) -> Self {
        let mut pairing = Self::default();
        pairing.pair_clusters(recorded, newer, fallback);
        pairing
    }

    /// Each address in the newer estate, with the recorded one.
    pub fn all(&self) -> impl Iterator<Item = (&Address, &Address)> {
        self.clusters.iter().chain(&self.topics).chain(&self.esms)
    }

    /// Pairs a recorded cluster with its own copy in the newer estate.
    pub fn keep_cluster(&mut self, address: &Address) {
        self.clusters.insert(address.clone(), address.clone());
        self.moved.insert(address.clone(), address.clone());
    }

    /// The clusters must be paired already.
    pub fn pair_topics_and_esms(&mut self, recorded: &Estate, newer: &Estate, fallback: Fallback) {
        self.pair_topics(&recorded.topics, &newer.topics, fallback);
        self.pair_esms(&recorded.esms, &newer.esms, fallback);
    }

    fn pair_clusters(&mut self, recorded: &Table<Cluster>, newer: &Table<Cluster>, fallback: Fallback) {
        let mut matcher = Matcher::new(recorded, newer);
        matcher.pair_by(
            |cluster, _| Some(name_in_the_cloud(cluster)),
            |old, new| old.spec.locator().is(&new.spec.locator()),
        );
        // A self-managed cluster stays itself when all of its servers change.
        matcher.pair_by(|cluster, _| name_if_self_managed(cluster), |old, _| old.manager != Manager::Nobody);
        self.clusters = matcher.finish(fallback, &mut self.ambiguities);

        for address in recorded.keys().filter(|address| newer.contains_key(address)) {
            self.moved.insert(address.clone(), address.departing());
        }
        for (new, old) in &self.clusters {
            self.moved.insert(old.clone(), new.clone());
        }
    }

    fn pair_topics(&mut self, recorded: &Table<Topic>, newer: &Table<Topic>, fallback: Fallback) {
        let mut matcher = Matcher::new(recorded, newer);
        matcher.pair_by(
            |topic, age| Some((self.newer_address(&topic.spec.cluster, age), topic.spec.name.known()?)),
            |_, _| true,
        );
        self.topics = matcher.finish(fallback, &mut self.ambiguities);
    }

    fn pair_esms(&mut self, recorded: &Table<Esm>, newer: &Table<Esm>, fallback: Fallback) {
        let mut matcher = Matcher::new(recorded, newer);
        matcher.pair_by(|esm, _| esm.spec.uuid.as_deref(), |_, _| true);
        matcher.pair_by(
            |esm, age| {
                let (cluster, source) = match &esm.spec.source {
                    Source::Kafka(kafka) => (Some(self.newer_address(&kafka.cluster, age)), &kafka.topic),
                    Source::Queue(queue) => (None, &queue.queue),
                };
                Some((cluster, source.known()?, esm.spec.function.known_name()?))
            },
            |old, new| old.spec.function.is(&new.spec.function) && (old.spec.uuid.is_none() || new.spec.uuid.is_none()),
        );
        // A template may leave it to CloudFormation to name the function.
        if recorded.values().chain(newer.values()).any(|esm| matches!(esm.spec.function.0, Text::Symbol(_))) {
            matcher.pair_by(
                |esm, age| {
                    Some((
                        esm.spec.cluster().map(|it| self.newer_address(it, age)),
                        esm.spec.kafka().map(|it| &it.topic),
                    ))
                },
                |Esm { spec: old, .. }, Esm { spec: new, .. }| {
                    old.source.may_have_name_of(&new.source)
                        && (old.function.is_named_after(&new.function) || new.function.is_named_after(&old.function))
                },
            );
        }
        self.esms = matcher.finish(fallback, &mut self.ambiguities);
    }

    fn newer_address(&self, cluster: &Address, age: Age) -> Address {
        match age {
            Age::Recorded => self.moved.get(cluster).unwrap_or(cluster).clone(),
            Age::Newer => cluster.clone(),
        }
    }
}

/// `None` for a cluster that is known only by its servers.
fn name_in_the_cloud(cluster: &Cluster) -> Option<Text> {
    match cluster.spec.locator() {
        Locator::Servers(_) => None,
        named => Some(named.name()),
    }
}

fn name_if_self_managed(cluster: &Cluster) -> Option<&Text> {
    if cluster.spec.kind().has_declared_brokers() { Some(&cluster.spec.name) } else { None }
}

/// Pairs the resources of one kind, in rounds that each use another key.
struct Matcher<'a, R> {
    recorded: &'a Table<R>,
    newer: &'a Table<R>,
    pairs: Pairs,
    /// The recorded addresses in `pairs`.
    taken: BTreeSet<&'a Address>,
    ambiguities: Vec<Diagnostic>,
}

impl<'a, R: Resource> Matcher<'a, R> {
    fn new(recorded: &'a Table<R>, newer: &'a Table<R>) -> Self {
        Self { recorded, newer, pairs: Pairs::new(), taken: BTreeSet::new(), ambiguities: Vec::new() }
    }

    fn pair(&mut self, new: &Address, old: &'a Address) {
        self.pairs.insert(new.clone(), old.clone());
        self.taken.insert(old);
    }

    /// Pairs what is left, where the keys are equal and `agree` holds. Staying at one address settles a tie.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a R, Age) -> Option<K>, agree: impl Fn(&R, &R) -> bool) {
        let mut unpaired = Vec::new();
        for (address, new) in self.newer {
            if self.pairs.contains_key(address) {
                continue;
            }
            let Some(new_key) = key(new, Age::Newer) else { continue };
            if let Some(old) = self.recorded.get(address)
                && !self.taken.contains(address)
                && key(old, Age::Recorded).as_ref() == Some(&new_key)
                && agree(old, new)
            {
                self.pair(address, address);
            } else {
                unpaired.push((address, new, new_key));
            }
        }
        if unpaired.is_empty() {
            return;
        }

        let mut by_key: HashMap<K, Vec<(&Address, &R)>> = HashMap::default();
        for (address, old) in self.recorded {
            if !self.taken.contains(address)
                && let Some(old_key) = key(old, Age::Recorded)
            {
                by_key.entry(old_key).or_default().push((address, old));
            }
        }
        for (address, new, new_key) in unpaired {
            let agreeing = by_key.get(&new_key).into_iter().flatten().filter(|(_, old)| agree(old, new));
            let candidates: Vec<&Address> = agreeing.map(|&(address, _)| address).take(10).collect();
            self.pair_with_only_candidate(address, new, &candidates);
        }
    }

    fn pair_with_only_candidate(&mut self, address: &Address, new: &R, candidates: &[&'a Address]) {
        let message = match *candidates {
            [] => return,
            [only] if !self.taken.contains(only) => return self.pair(address, only),
            [only] => format!("this and another block could each be the recorded {only}"),
            _ => format!("this could be any of the recorded {}", examples(candidates, 3)),
        };
        let help = "keep the old address for now, or write what tells them apart: `project`, `region`, `arn` or `uuid`";
        let error = Diagnostic::error(Code::AmbiguousMatch, message).help(help).about(address);
        self.ambiguities.push(error.at(new.origin().block.as_ref()));
    }

    fn finish(mut self, fallback: Fallback, ambiguities: &mut Vec<Diagnostic>) -> Pairs {
        if fallback == Fallback::PairByAddress {
            for (address, old) in self.recorded {
                let is_free = !self.pairs.contains_key(address) && !self.taken.contains(address);
                if is_free && *old.manager() != Manager::Nobody && self.newer.contains_key(address) {
                    self.pair(address, address);
                }
            }
        }
        ambiguities.append(&mut self.ambiguities);
        self.pairs
    }
}

//! Topics, their layouts and their sizes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::clusters::{admit_brokers, forget_estimates};
use super::merge::Merge;
use super::seen::{SeenTopic, Witness};
use crate::address::Address;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Basis, BrokerId, Partition, Replicas, Topic, TopicSpec, drift};
use crate::words::{counted, grouped};

/// A topic's address, by its cluster and name.
type Names = HashMap<(Address, String), Address>;

impl Merge<'_> {
    pub fn topics(&mut self, mut seen: Vec<SeenTopic>, sizes: Vec<(String, u32, u64)>) -> Result<(), Diagnostic> {
        seen.sort_by(|a, b| (a.cluster.is_none(), &a.name, a.witness).cmp(&(b.cluster.is_none(), &b.name, b.witness)));
        // Those that name their cluster come first, since that may be the only one there is to choose.
        let (mut located, mut chosen) = (Vec::new(), None);
        for topic in seen {
            let cluster = match (&topic.cluster, &chosen) {
                (Some(locator), _) => self.cluster_at(locator),
                (None, Some(chosen)) => Address::clone(chosen),
                (None, None) => chosen.insert(self.chosen_cluster()?).clone(),
            };
            located.push((cluster, topic));
        }
        located.sort_by(|(a_cluster, a), (b_cluster, b)| {
            (&a.name, a_cluster, a.witness).cmp(&(&b.name, b_cluster, b.witness))
        });
        check_size(&located)?;
        self.admit_brokers(&located)?;

        let mut names: Names = self
            .estate
            .topics
            .iter()
            .map(|(address, topic)| ((topic.spec.cluster.clone(), topic.spec.name.clone()), address.clone()))
            .collect();
        let listed = located.iter().filter(|(_, topic)| topic.witness != Witness::Reassignment);
        let listed: BTreeSet<Address> = listed.map(|(cluster, _)| cluster.clone()).collect();
        let mut witnesses = BTreeMap::new();
        for (cluster, topic) in located {
            let address = names
                .entry((cluster.clone(), topic.name.clone()))
                .or_insert_with(|| self.new_address(&topic.name))
                .clone();
            witnesses.insert(address.clone(), topic.witness);
            update(
                self.estate.topics.entry(address).or_insert_with(|| Topic::new(TopicSpec::new(&topic.name, cluster))),
                topic,
            );
        }
        witnesses.keys().for_each(|address| self.settle_topic(address));
        let counted_from_moves = witnesses.iter().filter(|&(address, &witness)| {
            witness == Witness::Reassignment && !self.recorded.topics.contains_key(address)
        });
        let message =
            "a reassignment may leave out partitions and has no configs, so these new topics may have more of both";
        self.note_all(
            message,
            counted_from_moves.map(|(address, _)| address.to_string()).collect(),
            "import `kafka-topics.sh --describe` too",
        );
        let unlisted = self
            .recorded
            .topics
            .iter()
            .filter(|(address, topic)| listed.contains(&topic.spec.cluster) && !witnesses.contains_key(*address));
        self.note_unlisted(unlisted.map(|(address, _)| address.to_string()).collect());
        self.sizes(sizes, &names)
    }

    fn new_address(&self, name: &str) -> Address {
        let is_anothers =
            |address: &Address| self.request.declared.topics.get(address).is_some_and(|block| block.spec.name != name);
        Address::unused("topic", name, |address| self.estate.topics.contains_key(address) || is_anothers(address))
    }

    fn admit_brokers(&mut self, located: &[(Address, SeenTopic)]) -> Result<(), Diagnostic> {
        let mut named: BTreeMap<&Address, BTreeSet<BrokerId>> = BTreeMap::new();
        for (cluster, topic) in located {
            named.entry(cluster).or_default().extend(topic.replicas.values().flatten());
        }
        let mut changed = BTreeSet::new();
        for (address, brokers) in named {
            let Some(cluster) = self.estate.clusters.get_mut(address) else { continue };
            changed.extend(admit_brokers(address, cluster, &brokers)?.then(|| address.clone()));
        }
        forget_estimates(&mut self.estate, &changed);
        Ok(())
    }

    fn settle_topic(&mut self, address: &Address) {
        let Some(topic) = self.estate.topics.get_mut(address) else { return };
        let is_placed = self.estate.clusters.get(&topic.spec.cluster).is_some_and(|cluster| !cluster.facts.is_empty());
        // Without brokers, a gap can't be filled with an estimate.
        if !is_placed && topic.facts.iter().any(|partition| partition.replicas.is_empty()) {
            topic.facts.clear();
        }
        let Some(old) = self.recorded.topics.get(address) else { return };
        self.notes.extend(drift(address, old, topic, &BTreeMap::new(), "the cluster"));
        let strayed = old.facts.iter().zip(&topic.facts).filter(|(old, new)| {
            old.known != Basis::Estimated && new.known == Basis::Imported && old.replicas != new.replicas
        });
        let (count, code) = (strayed.count(), Code::StateDrift);
        self.notes.extend((count > 0).then(|| {
            Diagnostic::note(
                code,
                format!("the cluster has other replicas than recorded for {}", counted(count, "partition")),
            )
            .about(address)
        }));
    }

    fn sizes(&mut self, mut sizes: Vec<(String, u32, u64)>, names: &Names) -> Result<(), Diagnostic> {
        if sizes.is_empty() {
            return Ok(());
        }
        let (cluster, mut unknown) = (self.chosen_cluster()?, BTreeSet::new());
        // The largest replica of each partition comes last.
        sizes.sort_unstable();
        for (name, number, bytes) in sizes {
            let key = (cluster.clone(), name);
            match names
                .get(&key)
                .and_then(|address| self.estate.topics.get_mut(address)?.facts.get_mut(number as usize))
            {
                Some(partition) => partition.bytes = Some(bytes),
                None => drop(unknown.insert(key.1)),
            }
        }
        self.note_all(
            "sizes were passed over for partitions that have no recorded layout",
            unknown,
            "import `kafka-topics.sh --describe` with them",
        );
        Ok(())
    }
}

impl SeenTopic {
    fn least_partitions(&self) -> u32 {
        self.partitions.or(self.replicas.keys().next_back().map(|last| last.saturating_add(1))).unwrap_or(0)
    }
}

fn check_size(located: &[(Address, SeenTopic)]) -> Result<(), Diagnostic> {
    let partitions: u64 = located.iter().map(|(_, topic)| u64::from(topic.least_partitions())).sum();
    let message = format!(
        "the files tell of {} partitions, and brokerplan plans at most {} replicas",
        grouped(partitions),
        grouped(limits::REPLICAS)
    );
    if partitions > limits::REPLICAS { Err(Diagnostic::error(Code::LimitExceeded, message)) } else { Ok(()) }
}

/// A partition whose place isn't known is left with no replicas, for an estimate to fill.
fn update(topic: &mut Topic, seen: SeenTopic) {
    let unplaced = Partition { replicas: Replicas::new(), known: Basis::Estimated, bytes: None };
    let partitions = seen.partitions.unwrap_or(seen.least_partitions().max(topic.spec.partitions.unwrap_or(0)));
    topic.spec.partitions = Some(partitions);
    topic.facts.resize(partitions as usize, unplaced);
    for (number, replicas) in seen.replicas {
        topic
            .facts
            .get_mut(number as usize)
            .into_iter()
            .for_each(|partition| (partition.replicas, partition.known) = (replicas.clone(), Basis::Imported));
    }
    let factor = seen.factor.or_else(|| commonest_length(&topic.facts));
    let is_outdated = |partition: &&mut Partition| {
        Some(partition.replicas.len() as u32) != factor
            && (partition.known == Basis::Estimated || topic.spec.replication_factor != factor && seen.factor.is_some())
    };
    topic
        .facts
        .iter_mut()
        .filter(is_outdated)
        .for_each(|partition| (partition.replicas, partition.known) = (Replicas::new(), Basis::Estimated));
    topic.spec.replication_factor = factor;
    if let Some(configs) = seen.configs {
        // A reassignment's throttle is not a setting of the topic.
        topic.spec.configs =
            configs.into_iter().filter(|(key, _)| !key.ends_with(".replication.throttled.replicas")).collect();
    }
}

/// During a move the header of `--describe` may overstate the factor, and partitions may differ.
fn commonest_length(layout: &[Partition]) -> Option<u32> {
    let mut counts = BTreeMap::<u32, usize>::new();
    for partition in
        layout.iter().filter(|partition| !partition.replicas.is_empty() && partition.known != Basis::Estimated)
    {
        *counts.entry(partition.replicas.len() as u32).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(length, count)| (count, length)).map(|(length, _)| length)
}

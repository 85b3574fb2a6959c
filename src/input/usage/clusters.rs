//! Decides which cluster a topic's metrics are from.

use std::collections::{BTreeMap, BTreeSet};

use super::series::ClusterHint;
use crate::model::{CloudName, ClusterName, ClusterSpec, Estate, Fleet, Topic};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::phrases::examples;

/// What the state and the configuration know. Both may be empty.
pub struct Known<'a> {
    /// Those of the state come first, and a declared cluster that is recorded is not repeated.
    clusters: Vec<KnownCluster<'a>>,
    /// What `flag` names.
    chosen: Option<&'a Address>,
    /// For messages.
    flag: &'static str,
}

pub struct KnownCluster<'a> {
    pub name: ClusterName,
    pub addresses: Vec<&'a Address>,
    spec: &'a ClusterSpec,
    /// The topics that are recorded, declared or read by an ESM, with what the state has of each.
    pub topics: BTreeMap<&'a str, Spread>,
}

/// How many series a topic's metrics should have, as far as the state tells.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub partitions: Option<u32>,
    /// The brokers that lead a partition, each of which reports. 0 if that rests on a guess.
    pub leaders: u32,
    /// The brokers that have a replica. No other can report.
    pub holders: Option<u32>,
}

impl Spread {
    fn of(topic: &Topic, fleet: &Fleet) -> Self {
        let replicas = || topic.layout.iter().map(|partition| &partition.replicas);
        let leaders: BTreeSet<_> = replicas().filter_map(|replicas| replicas.first()).collect();
        let holders: BTreeSet<_> = replicas().flatten().collect();
        let is_known = !fleet.count_estimated && !holders.is_empty();
        Self {
            partitions: topic.spec.partitions,
            leaders: if is_known { leaders.len() as u32 } else { 0 },
            holders: is_known.then_some(holders.len() as u32),
        }
    }
}

impl<'a> Known<'a> {
    pub fn new(recorded: &'a Estate, declared: &'a Estate, chosen: Option<&'a Address>) -> Self {
        let mut known = Self { clusters: Vec::new(), chosen, flag: "--cluster" };
        known.add(recorded, true);
        known.add(declared, false);
        known
    }

    /// For a command in which another flag than `--cluster` chooses the cluster.
    pub fn chosen_with(self, flag: &'static str) -> Self {
        Self { flag, ..self }
    }

    fn add(&mut self, estate: &'a Estate, is_recorded: bool) {
        let mut positions = BTreeMap::new();
        for (address, cluster) in &estate.clusters {
            if let Some(name) = ClusterName::of(&cluster.spec) {
                positions.insert(address, self.add_cluster(address, &cluster.spec, name));
            }
        }
        let spread = |topic: &Topic| match estate.clusters.get(&topic.spec.cluster) {
            Some(cluster) if is_recorded => Spread::of(topic, &cluster.fleet),
            _ => Spread::default(),
        };
        let topics = estate.topics.values().map(|topic| (&topic.spec.cluster, &topic.spec.name, spread(topic)));
        let sources = estate.esms.values().filter_map(|esm| esm.spec.kafka());
        let sources = sources.map(|source| (&source.cluster, &source.topic, Spread::default()));
        for (cluster, topic, spread) in topics.chain(sources) {
            if let Some((&position, topic)) = positions.get(cluster).zip(topic.known()) {
                self.clusters[position].topics.entry(topic).or_insert(spread);
            }
        }
    }

    /// Gives its position.
    fn add_cluster(&mut self, address: &'a Address, spec: &'a ClusterSpec, name: ClusterName) -> usize {
        if let Some(position) = self.clusters.iter().position(|known| known.name.may_be(&name)) {
            self.clusters[position].addresses.push(address);
            return position;
        }
        self.clusters.push(KnownCluster { name, addresses: vec![address], spec, topics: BTreeMap::new() });
        self.clusters.len() - 1
    }

    pub fn cluster(&self, name: &ClusterName) -> Option<&KnownCluster<'a>> {
        self.clusters.iter().find(|known| known.name.may_be(name))
    }

    /// True if the label's series go to a cluster only because there is no other.
    pub(super) fn only_guesses(&self, label: &str) -> bool {
        self.chosen.is_none() && self.labelled(label).is_none()
    }

    pub fn has_clusters(&self) -> bool {
        !self.clusters.is_empty()
    }

    /// Gives a cluster for each of one file's hints, except the labels of other people's clusters.
    pub(super) fn resolve(
        &self,
        hints: BTreeSet<ClusterHint>,
        file: &str,
    ) -> Result<BTreeMap<ClusterHint, ClusterName>, Diagnostic> {
        let is_of_one_cluster = hints.len() == 1;
        let mut resolved = BTreeMap::new();
        for hint in hints {
            let cluster = match &hint {
                ClusterHint::Named(name) => self.completed(name, file)?,
                ClusterHint::Label(_) if is_of_one_cluster && self.chosen.is_some() => self.implied(file)?,
                ClusterHint::Label(label) => match self.labelled(label) {
                    Some(cluster) => cluster.name.clone(),
                    None if is_of_one_cluster => self.implied(file)?,
                    None => continue,
                },
                ClusterHint::Absent => self.implied(file)?,
            };
            resolved.insert(hint, cluster);
        }
        Ok(resolved)
    }

    /// Adds the region or the project of the known cluster that `name` means, if there is one.
    fn completed(&self, name: &ClusterName, file: &str) -> Result<ClusterName, Diagnostic> {
        let matching: Vec<&KnownCluster> = self.clusters.iter().filter(|known| known.name.may_be(name)).collect();
        let cluster = match matching[..] {
            [] => return Ok(name.clone()),
            [only] => only,
            _ if matching.iter().any(|known| known.name == *name) => return Ok(name.clone()),
            _ => match self.chosen()? {
                Some(chosen) if chosen.name.may_be(name) => chosen,
                _ => {
                    return Err(unsettled(
                        self.flag,
                        format!("{file} is about {name}, and several clusters have that name"),
                        matching,
                    ));
                }
            },
        };
        Ok(if cluster.name.is_placed() { cluster.name.clone() } else { name.clone() })
    }

    /// MSK's host names spell a cluster's name in lower case and without hyphens.
    fn labelled(&self, label: &str) -> Option<&KnownCluster<'a>> {
        let simplified = |name: &str| name.replace('-', "").to_lowercase();
        let mut matching = self.clusters.iter().filter(|known| {
            known.spec.name.known().is_some_and(|name| simplified(name) == simplified(label))
                || known.addresses.iter().any(|address| address.as_str() == label)
        });
        let first = matching.next()?;
        if matching.next().is_some() { None } else { Some(first) }
    }

    /// The cluster of a file that names none.
    fn implied(&self, file: &str) -> Result<ClusterName, Diagnostic> {
        if let Some(chosen) = self.chosen()? {
            return Ok(chosen.name.clone());
        }
        let is_candidate = |known: &&KnownCluster| self.clusters.len() == 1 || known.spec.kind().is_ours();
        let candidates: Vec<&KnownCluster> = self.clusters.iter().filter(is_candidate).collect();
        let message = format!("{file} doesn't say which cluster it describes");
        match candidates[..] {
            [only] => Ok(only.name.clone()),
            _ if self.has_clusters() => Err(unsettled(self.flag, message, &self.clusters)),
            _ => Err(Diagnostic::error(Code::InvalidInput, format!("{message}, and none is known"))
                .help("write its `cluster` block first, or import its description from gcloud or aws too")),
        }
    }

    fn chosen(&self) -> Result<Option<&KnownCluster<'a>>, Diagnostic> {
        let Some(chosen) = self.chosen else { return Ok(None) };
        if let Some(cluster) = self.clusters.iter().find(|known| known.addresses.contains(&chosen)) {
            return Ok(Some(cluster));
        }
        let addresses = self.clusters.iter().flat_map(|known| &known.addresses).map(|address| address.as_str());
        let message = format!("--cluster names {chosen}, which is neither recorded nor declared");
        Err(Diagnostic::error(Code::InvalidInput, message).help_if(did_you_mean(chosen.as_str(), addresses)))
    }
}

fn unsettled<'a, 'b: 'a>(
    flag: &str,
    message: String,
    choices: impl IntoIterator<Item = &'a KnownCluster<'b>>,
) -> Diagnostic {
    let addresses = choices.into_iter().filter_map(|known| known.addresses.first());
    let help = format!("name it with {flag}; the clusters are {}", examples(addresses, 10));
    Diagnostic::error(Code::InvalidInput, message).help(help)
}

//! The state as the listings are merged into it, and how a listing finds its cluster there.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::request::{Batch, Request, Subject};
use crate::knowledge::capacity::fleet;
use crate::knowledge::placement;
use crate::model::{
    Cluster, ClusterSpec, Difference, Directory, Estate, Fallback, Fleet, Locator, Origin, Pairing, Pairs, Resource,
    Topic,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::vocabulary::limits;
use crate::vocabulary::message::Message;
use crate::vocabulary::phrases::examples;

pub struct Merge<'a> {
    /// The state before this batch.
    pub recorded: &'a Estate,
    pub request: &'a Request<'a>,
    pub batch: &'a Batch,
    pub sightings: Sightings,
    /// The clusters that this batch recorded from their blocks.
    pub adopted: BTreeSet<Address>,
    pub estate: Estate,
    pub notes: Vec<Diagnostic>,
    pub directory: Directory,
    /// The clusters that this batch has a description of.
    pub described: Vec<Locator>,
    declared_directory: Directory,
    /// The first answer of [`Self::chosen_cluster`], which clusters that are added later must not change.
    chosen: Option<Address>,
    /// The topics that are resources. Any other is internal, and is recorded with its cluster.
    pub topic_addresses: HashMap<TopicKey, Address>,
}

/// What the batches so far have shown about the recorded resources.
#[derive(Default)]
pub struct Sightings {
    pub differences: BTreeMap<Address, Vec<Difference>>,
    /// Missing from a listing that would hold them, if it is whole.
    pub absent: BTreeSet<Address>,
    /// Missing from a listing that may be of another account, project or region.
    pub unlisted: BTreeSet<Address>,
    /// The mappings that some listing holds, whatever another lacks.
    pub listed: BTreeSet<Address>,
}

impl Sightings {
    pub fn add_differences(&mut self, address: &Address, differences: Vec<Difference>) {
        self.differences.entry(address.clone()).or_default().extend(differences);
    }
}

/// What Kafka knows a topic by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TopicKey {
    pub name: String,
    pub cluster: Address,
}

impl TopicKey {
    pub fn new(cluster: &Address, name: &str) -> Self {
        Self { name: name.to_owned(), cluster: cluster.clone() }
    }
}

fn topic_addresses(estate: &Estate) -> HashMap<TopicKey, Address> {
    let mut addresses = HashMap::default();
    for (address, topic) in &estate.topics {
        if let Some(name) = topic.spec.name.known() {
            addresses.insert(TopicKey::new(&topic.spec.cluster, name), address.clone());
        }
    }
    addresses
}

/// Where the internal topic `name` is, or else where it belongs.
pub fn search_internal_topics(cluster: &Cluster, name: &str) -> Result<usize, usize> {
    cluster.imported.internal_topics.binary_search_by_key(&Some(name), |topic| topic.spec.name.known())
}

fn clusters_of(estate: &Estate) -> Estate {
    Estate { clusters: estate.clusters.clone(), ..Estate::default() }
}

/// The cluster to use without `--cluster`: the only one there is, or else the only one that isn't external.
fn only_candidate(all: &[(&Address, &Cluster)]) -> Result<Address, Diagnostic> {
    if all.is_empty() {
        let help = "write its `cluster` block first, or import its description from gcloud or aws too";
        return Err(invalid("Kafka's tools don't say which cluster they describe, and none is known".into()).help(help));
    }
    let candidates: BTreeSet<&Address> = all
        .iter()
        .filter(|(_, cluster)| all.len() == 1 || cluster.spec.kind().is_ours())
        .map(|(address, _)| *address)
        .collect();
    if candidates.len() == 1
        && let Some(&only) = candidates.first()
    {
        return Ok(only.clone());
    }
    let help = format!("name it with --cluster; {}", choices(all));
    Err(invalid("Kafka's tools don't say which cluster they describe".into()).help(help))
}

fn choices(all: &[(&Address, &Cluster)]) -> String {
    format!("the clusters are {}", examples(all.iter().map(|(address, _)| address), 10))
}

pub fn note(message: impl Into<Message>) -> Diagnostic {
    Diagnostic::note(Code::ImportNote, message)
}

pub fn invalid(message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, message)
}

impl<'a> Merge<'a> {
    pub fn new(recorded: &'a Estate, request: &'a Request, batch: &'a Batch, sightings: Sightings) -> Self {
        let directory = Directory::of(&recorded.clusters);
        let declared_directory = Directory::of(&request.declared.clusters);
        let topic_addresses = topic_addresses(recorded);
        Self {
            recorded,
            request,
            estate: recorded.clone(),
            batch,
            sightings,
            adopted: BTreeSet::new(),
            notes: Vec::new(),
            directory,
            declared_directory,
            chosen: None,
            described: Vec::new(),
            topic_addresses,
        }
    }

    pub fn topic_mut(&mut self, key: &TopicKey) -> Option<&mut Topic> {
        if let Some(address) = self.topic_addresses.get(key) {
            return self.estate.topics.get_mut(address);
        }
        let cluster = self.estate.clusters.get_mut(&key.cluster)?;
        let position = search_internal_topics(cluster, &key.name).ok()?;
        cluster.imported.internal_topics.get_mut(position)
    }

    /// The block that declares a recorded cluster.
    pub fn block_of(&self, address: &Address) -> Option<&'a Cluster> {
        let spec = &self.estate.clusters.get(address)?.spec;
        let blocks = &self.request.declared.clusters;
        if let Some(declared) = self.declared_directory.find(&spec.locator()) {
            return blocks.get(declared);
        }
        // A self-managed cluster stays itself when all of its servers change.
        blocks.get(address).filter(|block| block.spec.kind().has_declared_brokers() && block.spec.name == spec.name)
    }

    /// Records a cluster under its name, with no brokers yet.
    pub fn add_cluster(&mut self, spec: ClusterSpec) -> Address {
        let locator = spec.locator();
        let is_declared_for_another = |address: &Address| {
            self.request.declared.clusters.get(address).is_some_and(|block| !block.spec.locator().is(&locator))
        };
        let address = Address::unused("cluster", &spec.name.to_string(), |address| {
            self.estate.clusters.contains_key(address) || is_declared_for_another(address)
        });
        self.directory.add(&locator, &address);
        self.estate.clusters.insert(address.clone(), Cluster::new(spec));
        address
    }

    /// Records a cluster that so far has only a block.
    fn adopt(&mut self, declared: &Address) -> Option<Address> {
        let block = self.request.declared.clusters.get(declared)?;
        if fleet::count(&block.spec, &Fleet::default()) > limits::BROKERS || self.estate.clusters.contains_key(declared)
        {
            return None;
        }
        let address = declared.clone();
        self.adopted.insert(address.clone());
        self.directory.add(&block.spec.locator(), &address);
        let fleet = fleet::existing(&block.spec, &Fleet::default());
        self.estate.clusters.insert(address.clone(), Cluster { fleet, origin: Origin::default(), ..block.clone() });
        Some(address)
    }

    /// The cluster that a file points at: a recorded one, a declared one, or else a new external one.
    pub fn cluster_at(&mut self, locator: &Locator) -> Address {
        if let Some(recorded) = self.directory.find(locator) {
            return recorded.clone();
        }
        if let Some(declared) = self.declared_directory.find(locator).cloned()
            && let Some(adopted) = self.adopt(&declared)
        {
            return adopted;
        }
        self.add_cluster(ClusterSpec::external(locator))
    }

    /// The cluster of a file that doesn't say which it is about.
    pub fn chosen_cluster(&mut self) -> Result<Address, Diagnostic> {
        if let Some(chosen) = &self.chosen
            && self.estate.clusters.contains_key(chosen)
        {
            return Ok(chosen.clone());
        }
        let chosen = self.choose_cluster()?;
        self.chosen = Some(chosen.clone());
        Ok(chosen)
    }

    /// The one that is described in the batch's folder, or else the one that the folder is named after.
    fn cluster_of_folder(&self, all: &[(&Address, &Cluster)]) -> Option<Address> {
        let Subject::Unstated { folder: Some(folder), .. } = &self.batch.subject else { return None };
        let only =
            |candidates: BTreeSet<&Address>| candidates.first().filter(|_| candidates.len() == 1).map(|&it| it.clone());
        let is_namesake = |(address, cluster): &&(&Address, &Cluster)| {
            address.label() == folder || cluster.spec.name.known() == Some(folder)
        };
        only(self.described.iter().filter_map(|locator| self.directory.find(locator)).collect())
            .or_else(|| only(all.iter().filter(is_namesake).map(|(address, _)| *address).collect()))
    }

    fn choose_cluster(&mut self) -> Result<Address, Diagnostic> {
        let declared = self.request.declared;
        let recorded_as: Pairs =
            Pairing::new(&clusters_of(&self.estate), &clusters_of(declared), Fallback::PairByAddress).clusters;
        let unrecorded = declared.clusters.iter().filter(|(address, _)| !recorded_as.contains_key(address));
        let all: Vec<(&Address, &Cluster)> = self.estate.clusters.iter().chain(unrecorded).collect();

        let chosen = match self.batch.subject.cluster() {
            Some(named) if self.estate.clusters.contains_key(named) => named.clone(),
            Some(named) => recorded_as.get(named).unwrap_or(named).clone(),
            None => match self.cluster_of_folder(&all) {
                Some(cluster) => cluster,
                None => only_candidate(&all)?,
            },
        };
        if self.estate.clusters.contains_key(&chosen) {
            return Ok(chosen);
        }
        let help = did_you_mean(chosen.as_str(), all.iter().map(|(address, _)| address.as_str()))
            .unwrap_or_else(|| choices(&all));
        self.adopt(&chosen).ok_or_else(|| {
            invalid(format!("--cluster names {chosen}, which is neither recorded nor declared")).help(help)
        })
    }

    /// Adds one note about all of `names`, if there are any.
    pub fn note_all(&mut self, message: &str, names: BTreeSet<String>, help: &str) {
        if !names.is_empty() {
            let message = format!("{message}: {}", examples(names, 3));
            self.notes.push(note(message).help(help));
        }
    }

    /// Call this before building brokers or layouts, since a file can state any size.
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        placement::check_limits(&self.estate, |_, cluster| fleet::count(&cluster.spec, &cluster.fleet))
    }
}

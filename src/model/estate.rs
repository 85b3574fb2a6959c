//! Everything that exists at one moment.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{ClusterSpec, Data, EsmSpec, Fleet, Layout, Lifecycle, Origin, Resource, TopicSpec, withheld};
use crate::address::Address;
use crate::words::words;

pub type Table<S, F> = BTreeMap<Address, Resource<S, F>>;
pub type Cluster = Resource<ClusterSpec, Fleet>;
pub type Topic = Resource<TopicSpec, Layout>;
pub type Esm = Resource<EsmSpec, ()>;

words! {
    pub enum Kind {
        Cluster = "cluster",
        Topic = "topic",
        Esm = "esm",
    }
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Topic => "topic",
            Self::Esm => "ESM",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estate {
    pub clusters: BTreeMap<Address, Cluster>,
    pub topics: BTreeMap<Address, Topic>,
    pub esms: BTreeMap<Address, Esm>,
    pub outputs: BTreeMap<String, Data>,
}

impl Estate {
    /// What a resource has whatever its kind.
    pub fn common(&self, address: &Address) -> Option<(&Lifecycle, &Origin)> {
        fn parts<S, F>(resource: &Resource<S, F>) -> (&Lifecycle, &Origin) {
            (&resource.lifecycle, &resource.origin)
        }
        let cluster = || self.clusters.get(address).map(parts);
        self.topics.get(address).map(parts).or_else(|| self.esms.get(address).map(parts)).or_else(cluster)
    }
}

/// An estate, with its topics found by cluster and by name.
pub struct Index<'a> {
    pub estate: &'a Estate,
    topics_on: HashMap<&'a Address, Vec<(&'a Address, &'a Topic)>>,
    named: HashMap<(&'a Address, &'a str), (&'a Address, &'a Topic)>,
    /// Clusters with a topic whose name is withheld.
    partly_named: HashSet<&'a Address>,
}

impl<'a> Index<'a> {
    pub fn new(estate: &'a Estate) -> Self {
        let mut index = Self { estate, topics_on: HashMap::new(), named: HashMap::new(), partly_named: HashSet::new() };
        for (address, topic) in &estate.topics {
            index.topics_on.entry(&topic.spec.cluster).or_default().push((address, topic));
            if let Some(name) = withheld::known(&topic.spec.name) {
                index.named.entry((&topic.spec.cluster, name)).or_insert((address, topic));
            } else {
                index.partly_named.insert(&topic.spec.cluster);
            }
        }
        index
    }

    /// In order of address.
    pub fn topics_on(&self, cluster: &Address) -> &[(&'a Address, &'a Topic)] {
        self.topics_on.get(cluster).map_or(&[], Vec::as_slice)
    }

    pub fn knows_every_name_on(&self, cluster: &Address) -> bool {
        !self.partly_named.contains(cluster)
    }

    /// The topic that a mapping reads, if it is declared.
    pub fn topic_of(&self, esm: &'a EsmSpec) -> Option<(&'a Address, &'a Topic)> {
        let source = esm.kafka()?;
        self.named.get(&(&source.cluster, source.topic.as_str())).copied()
    }

    pub fn cluster_of(&self, esm: &EsmSpec) -> Option<&'a Cluster> {
        self.estate.clusters.get(&esm.kafka()?.cluster)
    }
}

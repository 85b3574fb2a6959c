//! The clusters that another tool's topics and mappings are on, and that it doesn't have itself.

use super::carried::lasting_clusters;
use super::sides::{BySide, Side};
use crate::model::{
    Cluster, ClusterSpec, Directory, Estate, External, Fallback, Locator, Manager, Pairing, Resource, Service, Spec,
    Table, Text,
};
use crate::vocabulary::address::Address;

/// Recorded ones, and external ones as they turn up. An external one is recorded with the first manager that uses it.
pub struct OtherClusters {
    clusters: Table<Cluster>,
    pub directory: Directory,
}

impl OtherClusters {
    /// `estates` have the tool's own clusters by now.
    pub fn new(recorded: &Estate, estates: &BySide<Estate>) -> Self {
        let mut others = Estate { clusters: recorded.clusters.clone(), ..Estate::default() };
        for side in Side::BOTH {
            let same = Pairing::new(&others, &estates[side], Fallback::LeaveUnpaired).clusters;
            for address in same.values().chain(estates[side].clusters.keys()) {
                others.clusters.remove(address);
            }
        }
        Self { directory: Directory::of(&others.clusters), clusters: others.clusters }
    }

    pub fn has(&self, address: &Address) -> bool {
        self.clusters.contains_key(address)
    }

    /// `qualifier` stands before the addresses of `manager` in this plan.
    pub fn find_or_add(&mut self, locator: &Locator, manager: &Manager, qualifier: Option<&str>) -> Address {
        if let Some(known) = self.directory.find(locator) {
            return known.clone();
        }
        let is_taken = |address: &Address| self.clusters.contains_key(&address.qualified_by(qualifier));
        let address = Address::external_named(&locator.name().to_string(), is_taken).qualified_by(qualifier);
        self.directory.add(locator, &address);
        self.add(&address, ClusterSpec::external(locator), manager);
        address
    }

    /// For a cluster that nothing locates.
    pub fn add_unknown(&mut self, address: &Address, name: Text, manager: &Manager) {
        self.add(address, ClusterSpec::new(name, Service::External(External::default())), manager);
    }

    fn add(&mut self, address: &Address, spec: ClusterSpec, manager: &Manager) {
        self.clusters.entry(address.clone()).or_insert(Cluster { manager: manager.clone(), ..Cluster::new(spec) });
    }

    /// Gives each side those that its topics and mappings are on.
    pub fn add_to(&self, estates: &mut BySide<Estate>, recorded: &Estate) {
        for side in Side::BOTH {
            let Estate { clusters, topics, esms, .. } = &mut estates[side];
            let of_topics = topics.values().filter_map(|topic| topic.spec.cluster());
            for address in of_topics.chain(esms.values().filter_map(|esm| esm.spec.cluster())) {
                if let Some(cluster) = self.clusters.get(address) {
                    clusters.entry(address.clone()).or_insert_with(|| cluster.clone());
                }
            }
        }
        // A recorded cluster exists on both sides, even if the tool's resources are on it on only one.
        let is_in_plan = |address: &Address| Side::BOTH.into_iter().any(|side| estates[side].origin(address).is_some());
        let mut used = lasting_clusters(recorded, is_in_plan);
        used.retain(|address| is_in_plan(address));
        for (address, cluster) in used.into_iter().filter_map(|address| self.clusters.get_key_value(address)) {
            for side in Side::BOTH {
                estates[side].clusters.insert(address.clone(), cluster.clone());
            }
        }
    }
}

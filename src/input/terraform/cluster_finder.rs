//! Finds the cluster that a topic or a mapping belongs to, and makes an external one where Terraform has none.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::instance::{BySide, Instance, Side};
use super::references::Found;
use crate::input::history::OtherClusters;
use crate::model::{ClusterSpec, Directory, Kind, Locator, Manager, Text, host_of};
use crate::vocabulary::address::Address;

/// The attributes of an MSK cluster that list its brokers start with this.
const BOOTSTRAP: &str = "bootstrap_brokers";
/// Google's brokers listen on one port for SASL, and on another for client certificates.
const GOOGLE_PORTS: [u16; 2] = [9092, 9192];

pub struct ClusterFinder {
    /// The root whose plan this is.
    manager: Manager,
    in_terraform: BySide<Directory>,
    pub elsewhere: OtherClusters,
    /// The clusters of Confluent and Aiven, by server. Confluent's may share one.
    hosted: HashMap<String, BTreeSet<Address>>,
    /// The cluster of each of Terraform's topics.
    by_topic_address: BySide<HashMap<Address, Address>>,
    /// The same, by the topic's block and name.
    by_topic_name: BySide<HashMap<(Address, String), Address>>,
}

/// From `a:9092,b:9092`.
pub fn as_listed(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|server| !server.is_empty())
}

/// As [`as_listed`], without a scheme such as `SASL_SSL://`.
pub fn servers(list: &str) -> BTreeSet<String> {
    as_listed(list).map(|server| server.split_once("://").map_or(server, |(_, rest)| rest).to_owned()).collect()
}

impl ClusterFinder {
    pub fn new(elsewhere: OtherClusters, manager: Manager) -> Self {
        Self {
            manager,
            in_terraform: BySide::default(),
            elsewhere,
            hosted: HashMap::default(),
            by_topic_address: BySide::default(),
            by_topic_name: BySide::default(),
        }
    }

    pub fn add_cluster(&mut self, instance: &Instance, side: Side, spec: &ClusterSpec) {
        let directory = &mut self.in_terraform[side];
        let address = instance.address_on(side);
        directory.add(&spec.locator(), address);
        let Some(values) = instance.values(side) else { return };
        if let Some(server) = values.known("bootstrap_address") {
            let host = host_of(server);
            let with_ports = GOOGLE_PORTS.iter().map(|port| format!("{host}:{port}"));
            directory.add(&Locator::Servers(with_ports.chain([server.to_owned()]).collect()), address);
        }
        for (name, value) in values.fields() {
            if name.starts_with(BOOTSTRAP)
                && let Some(list) = value.known("")
            {
                directory.add(&Locator::Servers(servers(list)), address);
            }
        }
    }

    pub fn add_topic(&mut self, instance: &Instance, side: Side, name: &Text, cluster: &Address) {
        self.by_topic_address[side].insert(instance.address.clone(), cluster.clone());
        if let Some(name) = name.known() {
            self.by_topic_name[side].insert((instance.address.without_own_key(), name.to_owned()), cluster.clone());
        }
    }

    /// One of Terraform's own clusters, or else one that is known in another way.
    pub fn find(&self, side: Side, locator: &Locator) -> Option<Address> {
        self.in_terraform[side].find(locator).or_else(|| self.elsewhere.directory.find(locator)).cloned()
    }

    /// The MSK cluster, Terraform's or a recorded one, whose brokers `locator` lists.
    pub fn find_by_msk_brokers(&self, side: Side, locator: &Locator) -> Option<Address> {
        let in_terraform = self.in_terraform[side].find_by_msk_brokers(locator);
        in_terraform.or_else(|| self.elsewhere.directory.find_by_msk_brokers(locator)).cloned()
    }

    pub fn is_in_terraform(&self, side: Side, locator: &Locator) -> bool {
        self.in_terraform[side].find(locator).is_some()
    }

    /// As [`Self::find`], or else a new external cluster.
    pub fn find_or_add(&mut self, side: Side, locator: &Locator) -> Address {
        let own = self.in_terraform[side].find(locator).cloned();
        own.unwrap_or_else(|| self.elsewhere.find_or_add(locator, &self.manager, None))
    }

    /// A cluster of which nothing is known but who uses it. Two users may be on different ones, so each has its own.
    pub fn add_unknown(&mut self, user: &str) -> Address {
        let address = Address::external_used_by(user);
        self.elsewhere.add_unknown(&address, Text::UNKNOWN, &self.manager);
        address
    }

    /// A cluster of Confluent's or Aiven's, which is known by its `id` there, and perhaps by a server.
    pub fn add_hosted(&mut self, id: &str, server: Option<&str>) -> Address {
        let address = self.add_unknown(id);
        for server in server.into_iter().flat_map(servers) {
            self.hosted.entry(server).or_default().insert(address.clone());
        }
        address
    }

    /// The one cluster of Confluent's or Aiven's that is at these servers.
    pub fn find_hosted(&self, locator: &Locator) -> Option<Address> {
        let Locator::Servers(servers) = locator else { return None };
        let clusters = servers.iter().find_map(|server| self.hosted.get(server))?;
        if clusters.len() == 1 { clusters.first().cloned() } else { None }
    }

    /// The cluster that references lead to, directly or through a topic, if they all lead to the same.
    pub fn referred_to(&self, side: Side, found: &Found, topic: Option<&str>) -> Option<Address> {
        let clusters: BTreeSet<&Address> =
            found.targets.iter().filter_map(|instances| self.cluster_of(side, instances, topic)).collect();
        if clusters.len() == 1 { clusters.first().copied().cloned() } else { None }
    }

    /// `instances` are those that one reference may mean. Among several topics, the name tells which.
    fn cluster_of<'a>(&'a self, side: Side, instances: &[&'a Instance], topic: Option<&str>) -> Option<&'a Address> {
        match (instances, instances.first()?.planned_as()?) {
            ([only], Kind::Cluster) if only.values(side).is_some() => Some(only.address_on(side)),
            ([only], Kind::Topic) => self.by_topic_address[side].get(&only.address),
            ([first, ..], Kind::Topic) => {
                self.by_topic_name[side].get(&(first.address.without_own_key(), topic?.to_owned()))
            }
            _ => None,
        }
    }
}

//! Finds a cluster by what points at it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::cloud_names::{Locator, host_of};
use super::estate::Table;
use super::resource::Cluster;
use super::text::Text;
use crate::vocabulary::address::Address;

#[derive(Default)]
pub struct Directory {
    /// By name, or by each of their servers.
    clusters: HashMap<Text, Vec<(Locator, Address)>>,
    /// MSK's brokers listen on several ports, so they are filed by their hosts, in lower case.
    by_broker: HashMap<String, Address>,
}

/// What to file a locator under, each with as much of the locator as a match needs.
fn entries(locator: &Locator) -> Vec<(Text, Locator)> {
    match locator {
        // Sharing one server is enough to match.
        Locator::Servers(servers) => {
            servers.iter().map(|server| (server.as_str().into(), Locator::Servers([server.clone()].into()))).collect()
        }
        Locator::Google(_) | Locator::Msk { .. } => vec![(locator.name(), locator.clone())],
    }
}

impl Directory {
    pub fn of(clusters: &Table<Cluster>) -> Self {
        let mut directory = Self::default();
        for (address, cluster) in clusters {
            directory.add_cluster(address, cluster);
        }
        directory
    }

    pub fn add_cluster(&mut self, address: &Address, cluster: &Cluster) {
        self.add(&cluster.spec.locator(), address);
        if let Some(server) = &cluster.imported.bootstrap_address {
            self.add(&Locator::Servers([server.clone()].into()), address);
        }
        let hosts = cluster.imported.broker_hosts.iter();
        self.by_broker.extend(hosts.map(|host| (host.to_ascii_lowercase(), address.clone())));
    }

    pub fn add(&mut self, locator: &Locator, address: &Address) {
        for (key, entry) in entries(locator) {
            self.clusters.entry(key).or_default().push((entry, address.clone()));
        }
    }

    /// An exact match comes before one that leaves a part out, such as the project.
    pub fn find(&self, locator: &Locator) -> Option<&Address> {
        let wanted = entries(locator);
        let candidates = || wanted.iter().filter_map(|(key, _)| self.clusters.get(key)).flatten();
        let exact = candidates().find(|(known, _)| known == locator);
        exact.or_else(|| candidates().find(|(known, _)| known.is(locator))).map(|(_, address)| address)
    }

    /// The one MSK cluster whose brokers `locator` lists. Even if none was imported, their names give it away.
    pub fn find_by_msk_brokers(&self, locator: &Locator) -> Option<&Address> {
        let Locator::Servers(servers) = locator else { return None };
        if let Some(address) =
            servers.iter().find_map(|server| self.by_broker.get(&host_of(server).to_ascii_lowercase()))
        {
            return Some(address);
        }
        let matching =
            self.clusters.values().flatten().filter(|(known, _)| servers.iter().any(|it| known.has_msk_broker(it)));
        let addresses: BTreeSet<&Address> = matching.map(|(_, address)| address).collect();
        if addresses.len() == 1 { addresses.first().copied() } else { None }
    }
}

//! Finds a cluster by what points at it.

use std::collections::{BTreeMap, HashMap};

use super::{Cluster, Locator, withheld};
use crate::address::Address;

/// By name, or by each server.
#[derive(Default)]
pub struct Directory(HashMap<String, Vec<(Locator, Address)>>);

fn keys(locator: &Locator) -> Vec<&str> {
    match locator {
        Locator::Servers(servers) => servers.iter().filter_map(|server| withheld::known(server)).collect(),
        named => vec![named.name()],
    }
}

impl Directory {
    pub fn of(clusters: &BTreeMap<Address, Cluster>) -> Self {
        let mut directory = Self::default();
        clusters.iter().for_each(|(address, cluster)| directory.add(cluster.spec.locator(), address));
        directory
    }

    pub fn add(&mut self, locator: Locator, address: &Address) {
        for key in keys(&locator) {
            // Sharing a server is all that it takes, so the others need no copy.
            let entry = if matches!(locator, Locator::Servers(_)) {
                Locator::Servers([key.to_owned()].into())
            } else {
                locator.clone()
            };
            self.0.entry(key.to_owned()).or_default().push((entry, address.clone()));
        }
    }

    /// One that it names in full comes before one that it only may be.
    pub fn find(&self, locator: &Locator) -> Option<&Address> {
        let candidates = || keys(locator).into_iter().filter_map(|key| self.0.get(key)).flatten();
        let exact = candidates().find(|(known, _)| known == locator);
        exact.or_else(|| candidates().find(|(known, _)| known.is(locator))).map(|(_, address)| address)
    }
}

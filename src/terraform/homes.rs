//! Which cluster a topic or a mapping belongs to.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::instance::{Instance, Side};
use super::references::Found;
use crate::address::Address;
use crate::model::{Cluster, ClusterSpec, Directory, External, Kind, Locator, Service, withheld};

/// The attributes of an MSK cluster that list its brokers start with this.
const BOOTSTRAP: &str = "bootstrap_brokers";

pub struct Homes {
    /// Terraform's own clusters, before and after.
    managed: [Directory; 2],
    /// Those that it doesn't have: recorded ones, and external ones as they turn up.
    others: Directory,
    pub unmanaged: BTreeMap<Address, Cluster>,
    /// Where each of Terraform's topics turned out to be, before and after.
    topics: [HashMap<Address, Address>; 2],
    topics_named: [HashMap<(Address, String), Address>; 2],
}

/// `a:9092,b:9092`
pub fn servers(list: &str) -> BTreeSet<String> {
    list.split(',').map(str::trim).filter(|server| !server.is_empty()).map(str::to_owned).collect()
}

impl Homes {
    pub fn new(recorded_elsewhere: BTreeMap<Address, Cluster>) -> Self {
        let others = Directory::of(&recorded_elsewhere);
        Self {
            managed: Default::default(),
            others,
            unmanaged: recorded_elsewhere,
            topics: Default::default(),
            topics_named: Default::default(),
        }
    }

    pub fn add_cluster(&mut self, instance: &Instance, side: Side, spec: &ClusterSpec) {
        let (directory, address) = (&mut self.managed[side as usize], instance.address_on(side));
        directory.add(spec.locator(), address);
        let attributes = instance.values(side).and_then(|values| values.at("").as_object()).into_iter().flatten();
        for (_, list) in attributes.filter(|(name, _)| name.starts_with(BOOTSTRAP)) {
            directory.add(Locator::Servers(servers(list.as_str().unwrap_or_default())), address);
        }
    }

    pub fn add_topic(&mut self, instance: &Instance, side: Side, name: &str, cluster: &Address) {
        self.topics[side as usize].insert(instance.address.clone(), cluster.clone());
        if let Some(name) = withheld::known(name) {
            self.topics_named[side as usize]
                .insert((instance.address.without_own_key(), name.to_owned()), cluster.clone());
        }
    }

    /// One of Terraform's own clusters, or else one that is known in another way.
    pub fn find(&self, side: Side, locator: &Locator) -> Option<Address> {
        self.managed[side as usize].find(locator).or_else(|| self.others.find(locator)).cloned()
    }

    /// The one cluster that the references lead to, by itself or through a topic, which may be told by its name.
    pub fn referred(&self, side: Side, found: &Found, topic: Option<&str>) -> Option<Address> {
        let homes = found.targets.iter().filter_map(|targets| match (targets, targets.first()?.planned_as()?) {
            ([only], Kind::Cluster) => only.values(side).map(|_| only.address_on(side)),
            ([only], Kind::Topic) => self.topics[side as usize].get(&only.address),
            ([first, ..], Kind::Topic) => {
                self.topics_named[side as usize].get(&(first.address.without_own_key(), topic?.to_owned()))
            }
            _ => None,
        });
        let homes: BTreeSet<&Address> = homes.collect();
        homes.first().filter(|_| homes.len() == 1).map(|&only| only.clone())
    }

    /// As [`Self::find`], or else a new external cluster.
    pub fn find_or_add(&mut self, side: Side, locator: &Locator) -> Address {
        self.find(side, locator).unwrap_or_else(|| {
            let address = Address::unused("external", locator.name(), |address| self.unmanaged.contains_key(address));
            self.others.add(locator.clone(), &address);
            self.unmanaged.insert(address.clone(), Cluster::new(ClusterSpec::external(locator)));
            address
        })
    }

    /// A cluster of which nothing is known but who uses it. Two users may be on different ones, so each has its own.
    pub fn unknown(&mut self, user: &str) -> Address {
        let address = Address::new(&format!("external.{user}"));
        let spec = || Cluster::new(ClusterSpec::new(withheld::UNKNOWN, Service::External(External::default())));
        self.unmanaged.entry(address.clone()).or_insert_with(spec);
        address
    }
}

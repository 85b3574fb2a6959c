//! The address of each generated block.
//!
//! A resource keeps its recorded address if a plain block in the root module can have it. Otherwise it gets a new one,
//! and the next plan moves it there, since a resource is matched by its name in the cloud.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Desired, Estate, Fallback, Pairing, Spec};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::order::IntoMap;
use crate::vocabulary::phrases::{counted, examples};

const MOST_NAMED: usize = 3;

#[derive(Default)]
pub struct BlockAddresses {
    /// By recorded address, for the blocks that exist and those that are to be written.
    blocks: BTreeMap<Address, Address>,
    /// Recorded clusters that are someone else's, and that a new block must refer to.
    pub pointers: Vec<Address>,
    /// `ADDRESS is written as ADDRESS`
    moves: Vec<String>,
    without_partitions: Vec<Address>,
    on_cluster_in_module: Vec<Address>,
    /// Every block's address, without its keys.
    taken: BTreeSet<Address>,
}

impl BlockAddresses {
    /// `without_block` must have its clusters first.
    pub fn choose(estate: &Estate, desired: &Desired, without_block: &[Address]) -> Self {
        let declared = &desired.estate;
        let Pairing { clusters, topics, .. } = Pairing::new(estate, declared, Fallback::PairByAddress);

        let mut addresses = Self {
            blocks: clusters.into_iter().chain(topics).map(|(declared, recorded)| (recorded, declared)).into_map(),
            taken: declared.addresses().chain(&desired.removed).map(Address::without_keys).collect(),
            ..Self::default()
        };
        // These are reserved first, so that no new address takes the place of one.
        let mut keep_their_address = BTreeSet::new();
        for address in without_block {
            if address.plain_label(address.block_type()).is_some() && addresses.taken.insert(address.clone()) {
                keep_their_address.insert(address);
            }
        }
        for recorded in without_block {
            let Some(name) = addresses.prepare(estate, recorded) else { continue };
            if keep_their_address.contains(recorded) {
                addresses.blocks.insert(recorded.clone(), recorded.clone());
            } else {
                let new = addresses.give_unused(recorded, recorded.block_type(), &name);
                addresses.moves.push(format!("{recorded} is written as {new}"));
            }
        }
        addresses
    }

    /// Makes sure that the resource's block has a cluster to refer to, and gives its name in the cloud. `None` if it
    /// can have no block.
    fn prepare(&mut self, estate: &Estate, recorded: &Address) -> Option<String> {
        let (name, cluster) = if let Some(cluster) = estate.clusters.get(recorded) {
            (cluster.spec.name.clone(), None)
        } else if let Some(topic) = estate.topics.get(recorded) {
            if topic.spec.partitions.is_none() {
                self.without_partitions.push(recorded.clone());
                return None;
            }
            (topic.spec.name.clone(), topic.spec.cluster())
        } else {
            let esm = &estate.esms.get(recorded)?.spec;
            (esm.function.name(), esm.cluster())
        };
        if let Some(cluster) = cluster {
            if self.of(cluster).is_none() {
                self.give_unused(cluster, "cluster", &estate.clusters.get(cluster)?.spec.name.to_string());
                self.pointers.push(cluster.clone());
            }
            if self.in_root(cluster).is_none() {
                self.on_cluster_in_module.push(recorded.clone());
                return None;
            }
        }
        Some(name.to_string())
    }

    fn give_unused(&mut self, recorded: &Address, kind: &str, name: &str) -> Address {
        let address = Address::unused(kind, name, |address| self.taken.contains(address));
        self.taken.insert(address.clone());
        self.blocks.insert(recorded.clone(), address.clone());
        address
    }

    /// `None` if the resource neither has a block nor gets one.
    pub fn of(&self, recorded: &Address) -> Option<&Address> {
        self.blocks.get(recorded)
    }

    /// Like [`Self::of`], for a block that the root module can refer to.
    pub fn in_root(&self, recorded: &Address) -> Option<&Address> {
        self.of(recorded).filter(|address| address.without_own_key().plain_label(address.block_type()).is_some())
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        if !self.moves.is_empty() {
            let message = format!(
                "the next plan moves {} to the address of a new block: {}",
                counted(self.moves.len(), "resource"),
                examples(&self.moves, MOST_NAMED)
            );
            notes.push(Diagnostic::note(Code::ImportNote, message).help("a move changes only the state"));
        }
        for (addresses, why, help) in [
            (&self.without_partitions, "the number of partitions is not known", "import `kafka-topics.sh --describe`"),
            (&self.on_cluster_in_module, "the cluster's block is inside a module", "declare each in that module"),
        ] {
            if !addresses.is_empty() {
                let message = format!("no block was written for {}, because {why}", examples(addresses, MOST_NAMED));
                notes.push(Diagnostic::note(Code::ImportNote, message).help(help));
            }
        }
        notes
    }
}

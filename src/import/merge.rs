//! The state while things are merged into it, and where each of them belongs.

use std::collections::BTreeSet;

use super::Request;
use crate::address::Address;
use crate::capacity::fleet;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::model::{
    Cluster, ClusterKind, ClusterSpec, Directory, Estate, Fallback, Fleet, Locator, Origin, Pairing, Pairs,
};
use crate::words::examples;
use crate::{limits, placement};

pub struct Merge<'a> {
    pub recorded: &'a Estate,
    pub request: &'a Request<'a>,
    pub estate: Estate,
    pub notes: Vec<Diagnostic>,
    pub directory: Directory,
    declared_directory: Directory,
}

pub fn invalid(message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidInput, message)
}

impl<'a> Merge<'a> {
    pub fn new(recorded: &'a Estate, request: &'a Request, notes: Vec<Diagnostic>) -> Self {
        let (directory, declared_directory) =
            (Directory::of(&recorded.clusters), Directory::of(&request.declared.clusters));
        Self { recorded, request, estate: recorded.clone(), notes, directory, declared_directory }
    }

    /// Records a cluster under its name, with no brokers yet.
    pub fn add_cluster(&mut self, spec: ClusterSpec) -> Address {
        let locator = spec.locator();
        let is_anothers = |address: &Address| {
            self.request.declared.clusters.get(address).is_some_and(|block| !block.spec.locator().is(&locator))
        };
        let address = Address::unused("cluster", &spec.name, |address| {
            self.estate.clusters.contains_key(address) || is_anothers(address)
        });
        self.directory.add(locator, &address);
        self.estate.clusters.insert(address.clone(), Cluster::new(spec));
        address
    }

    /// Records a cluster that so far has only a block.
    fn adopt(&mut self, declared: &Address) -> Option<Address> {
        let block = self
            .request
            .declared
            .clusters
            .get(declared)
            .filter(|block| fleet::count(&block.spec, &Fleet::default()) <= limits::BROKERS)?;
        let address = Some(declared.clone()).filter(|address| !self.estate.clusters.contains_key(address))?;
        self.directory.add(block.spec.locator(), &address);
        let facts = fleet::existing(&block.spec, &Fleet::default());
        self.estate.clusters.insert(address.clone(), Cluster { facts, origin: Origin::default(), ..block.clone() });
        Some(address)
    }

    /// The cluster that a file points at: a recorded one, a declared one, or else a new external one.
    pub fn cluster_at(&mut self, locator: &Locator) -> Address {
        let declared = self.declared_directory.find(locator).cloned();
        let known = self.directory.find(locator).cloned().or_else(|| self.adopt(&declared?));
        known.unwrap_or_else(|| self.add_cluster(ClusterSpec::external(locator)))
    }

    /// The cluster of a file that doesn't say which it is about.
    pub fn chosen_cluster(&mut self) -> Result<Address, Diagnostic> {
        let only = |estate: &Estate| Estate { clusters: estate.clusters.clone(), ..Estate::default() };
        let recorded_as: Pairs =
            Pairing::new(&only(&self.estate), &only(self.request.declared), Fallback::PairByAddress).clusters;
        let unrecorded =
            self.request.declared.clusters.iter().filter(|(address, _)| !recorded_as.contains_key(address));
        let all: Vec<(&Address, &Cluster)> = self.estate.clusters.iter().chain(unrecorded).collect();
        let own: BTreeSet<&Address> = all
            .iter()
            .filter(|(_, cluster)| all.len() == 1 || cluster.spec.kind() != ClusterKind::External)
            .map(|(address, _)| *address)
            .collect();
        let choices = format!("the clusters are {}", examples(all.iter().map(|(address, _)| address), 10));
        let chosen = match (self.request.cluster, own.first()) {
            (Some(named), _) => {
                recorded_as.get(named).filter(|_| !self.estate.clusters.contains_key(named)).unwrap_or(named).clone()
            }
            (None, Some(&only)) if own.len() == 1 => only.clone(),
            (None, _) if all.is_empty() => {
                let help = "write its `cluster` block first, or import its description from gcloud or aws too";
                return Err(
                    invalid("Kafka's tools don't say which cluster they describe, and none is known".into()).help(help)
                );
            }
            (None, _) => {
                return Err(invalid("Kafka's tools don't say which cluster they describe".into())
                    .help(format!("name it with --cluster; {choices}")));
            }
        };
        let help = did_you_mean(chosen.as_str(), all.iter().map(|(address, _)| address.as_str())).unwrap_or(choices);
        let known = self.estate.clusters.contains_key(&chosen).then(|| chosen.clone()).or_else(|| self.adopt(&chosen));
        known.ok_or_else(|| {
            invalid(format!("--cluster names {chosen}, which is neither recorded nor declared")).help(help)
        })
    }

    pub fn note_all(&mut self, message: &str, names: BTreeSet<String>, help: &str) {
        self.notes.extend(
            (!names.is_empty())
                .then(|| Diagnostic::note(Code::ImportNote, format!("{message}: {}", examples(names, 3))).help(help)),
        );
    }

    /// A listing may be filtered, so absence removes nothing.
    pub fn note_unlisted(&mut self, addresses: BTreeSet<String>) {
        let help = "if one is gone, swap its block for a `removed` block with `destroy = false`, and apply";
        self.note_all("these are recorded, and are not in the listing", addresses, help);
    }

    /// Before anything is made of the sizes that the files state.
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        placement::check_limits(&self.estate, |_, cluster| fleet::count(&cluster.spec, &cluster.facts))
    }
}

//! What there is to measure.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::import::{AccountRegion, Selection};
use crate::model::{Arn, ClusterName, EsmSpec, Estate, RegionalName, Source};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::examples;

#[derive(Default)]
pub struct Targets<'a> {
    pub clusters: BTreeMap<&'a Address, ClusterName>,
    pub queues: BTreeSet<RegionalName>,
    pub functions: BTreeSet<RegionalName>,
    /// Those of `clusters` that are someone else's, or in another account.
    out_of_reach: BTreeSet<&'a Address>,
}

impl<'a> Targets<'a> {
    /// A cluster is measured as a whole, even if only one of its topics is chosen. `account` is that of `aws`.
    pub fn of(estate: &'a Estate, only: &Selection, account: Option<&str>) -> Self {
        let is_chosen = |address: &Address| only.has(address);
        // CloudWatch goes by names, so it would answer for a namesake in the account of the credentials.
        let is_in_account = |arn: Option<Arn>| arn.is_none_or(|arn| account == Some(arn.account));
        let mut targets = Self::default();
        let chosen_topics = estate.topics.iter().filter(|(address, _)| is_chosen(address));
        let with_chosen_topics: BTreeSet<&Address> = chosen_topics.map(|(_, topic)| &topic.spec.cluster).collect();
        for (address, cluster) in &estate.clusters {
            if (is_chosen(address) || with_chosen_topics.contains(address))
                && let Some(name) = ClusterName::of(&cluster.spec)
            {
                targets.clusters.insert(address, name);
                if !cluster.spec.kind().is_ours() || !is_in_account(cluster.spec.service.arn().and_then(Arn::parse)) {
                    targets.out_of_reach.insert(address);
                }
            }
        }
        for (address, esm) in &estate.esms {
            let place = AccountRegion::of_mapping(&esm.spec, estate);
            if only.takes(address, esm) && (place.account.is_none() || place.account.as_deref() == account) {
                targets.add_mapping(&esm.spec, place);
            }
        }
        targets
    }

    fn add_mapping(&mut self, mapping: &EsmSpec, place: AccountRegion) {
        if let Source::Queue(queue) = &mapping.source {
            self.queues.extend(RegionalName::of_queue(queue));
        }
        if let Some(function) = RegionalName::of_function(&mapping.function) {
            self.functions.insert(RegionalName { region: place.region, ..function });
        }
    }

    pub fn only_cluster(&self) -> Option<Address> {
        let mut ours = self.ours().map(|(address, _)| address);
        let first = ours.next()?;
        if ours.next().is_some() { None } else { Some(first.clone()) }
    }

    /// The clusters that the user's tools can ask their cloud about.
    pub fn ours(&self) -> impl Iterator<Item = (&Address, &ClusterName)> {
        self.clusters
            .iter()
            .map(|(&address, name)| (address, name))
            .filter(|(address, _)| !self.out_of_reach.contains(address))
    }

    pub fn note_on_unmanaged(&self) -> Option<Diagnostic> {
        let unmanaged = self.ours().filter(|(_, name)| matches!(name, ClusterName::Servers(_)));
        let addresses: Vec<&Address> = unmanaged.map(|(address, _)| address).collect();
        if addresses.is_empty() {
            return None;
        }
        let message = format!("no cloud has metrics for {}", examples(addresses, 3));
        Some(Diagnostic::note(Code::ImportNote, message).help("add --prometheus URL"))
    }
}

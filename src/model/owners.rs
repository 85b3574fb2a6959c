//! Whose a resource is: which team's, and which state's.

use std::collections::BTreeSet;
use std::rc::Rc;

use globset::GlobMatcher;

use super::estate::Estate;
use super::origin::{Elsewhere, Origin};
use crate::vocabulary::address::Address;

/// One pattern of an `owners` block.
#[derive(Clone)]
pub struct OwnerRule {
    pub team: Rc<str>,
    pub names: GlobMatcher,
}

impl Estate {
    /// Its `owner`, or else the team of an `owners` block.
    pub fn team(&self, address: &Address) -> Option<&str> {
        self.team_and_origin(address)?.0
    }

    fn team_and_origin(&self, address: &Address) -> Option<(Option<&str>, &Origin)> {
        let of_topic = self.topics.get(address).map(|it| (&it.spec.owner, &it.origin));
        let of_esm = || self.esms.get(address).map(|it| (&it.spec.owner, &it.origin));
        let of_cluster = || self.clusters.get(address).map(|it| (&it.spec.owner, &it.origin));
        let (written, origin) = of_topic.or_else(of_esm).or_else(of_cluster)?;
        Some((written.as_deref().filter(|owner| !owner.trim().is_empty()).or(origin.owner.as_deref()), origin))
    }

    /// Who pays for it: its team, or else the other state that has it, or its outermost module.
    pub fn owner<'a>(&'a self, address: &'a Address) -> Option<&'a str> {
        let named = self.team_and_origin(address).and_then(|(team, origin)| {
            let claimant = origin.elsewhere.as_deref().filter(|state| state.is_claimed);
            team.or(claimant.map(|state| state.name.as_str()))
        });
        named.or_else(|| address.outermost_module())
    }

    pub fn elsewhere(&self, address: &Address) -> Option<&Elsewhere> {
        self.origin(address)?.elsewhere.as_deref()
    }

    /// The owners of other states' topics on a cluster.
    pub fn other_owners_on(&self, cluster: &Address) -> BTreeSet<&str> {
        let topics = self.topics.iter().filter(|(_, it)| it.spec.cluster == *cluster && it.origin.elsewhere.is_some());
        topics.filter_map(|(address, _)| self.owner(address)).collect()
    }

    /// A mapping goes by its function's name. The longest pattern wins, and of equal ones the first.
    pub fn assign_owners(&mut self, rules: &[OwnerRule]) {
        if rules.is_empty() {
            return;
        }
        let team_of = |name: Option<&str>| {
            let matching = rules.iter().rev().filter(|rule| name.is_some_and(|name| rule.names.is_match(name)));
            Some(matching.max_by_key(|rule| rule.names.glob().glob().len())?.team.clone())
        };
        for cluster in self.clusters.values_mut() {
            cluster.origin.owner = team_of(cluster.spec.name.known());
        }
        for topic in self.topics.values_mut() {
            topic.origin.owner = team_of(topic.spec.name.known());
        }
        for esm in self.esms.values_mut() {
            esm.origin.owner = team_of(esm.spec.function.name_without_alias());
        }
    }
}

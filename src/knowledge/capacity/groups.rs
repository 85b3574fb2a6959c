//! Which provisioned mappings share pollers.

use std::collections::BTreeMap;

use super::pollers::{Demand, EsmCapacity};
use crate::model::{Arn, Esm, Index, SourceAccess, Text};
use crate::vocabulary::address::Address;

/// A mapping, with the account, region and VPC that decide which others it can share pollers with.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub address: &'a Address,
    pub esm: &'a Esm,
    pub reader: EsmCapacity<'a>,
    pub account: Option<&'a str>,
    pub region: Option<&'a str>,
    pub vpc: Option<&'a str>,
}

impl<'a> Member<'a> {
    pub fn new(index: &Index<'a>, address: &'a Address, esm: &'a Esm) -> Self {
        let cluster = index.cluster_of(&esm.spec).map(|cluster| &cluster.spec);
        let function_arn = esm.spec.function.arn();
        let cluster_arn = cluster.and_then(|cluster| Arn::parse(cluster.service.arn()?));
        Self {
            address,
            esm,
            reader: EsmCapacity::new(index, address, &esm.spec),
            account: function_arn.map(|arn| arn.account),
            region: function_arn.or(cluster_arn).map(|arn| arn.region).or_else(|| cluster?.service.aws_region()),
            vpc: esm.spec.vpc.as_deref().or_else(|| cluster?.service.vpc()),
        }
    }

    /// Mappings that reach one cluster through the same subnets are in one VPC, even where it isn't known which.
    pub fn route(&self) -> (Option<&'a Address>, Vec<Text>) {
        let subnets = self.esm.spec.source_access.iter().filter_map(SourceAccess::subnet);
        (self.esm.spec.kafka().map(|source| &source.cluster), subnets.collect())
    }

    pub fn steady(&self) -> Demand {
        self.reader.steady().unwrap_or_default()
    }

    pub fn max_pollers(&self) -> u64 {
        self.esm.spec.provisioned.as_ref().map_or(0, |provisioned| provisioned.max_pollers.into())
    }
}

/// A poller group in one account and region, or a mapping that is in none.
pub struct Group<'a> {
    pub name: Option<&'a str>,
    /// Its account and region, but only if another group has the same name.
    pub scope: Vec<&'a str>,
    /// Never empty.
    pub members: Vec<Member<'a>>,
}

impl<'a> Group<'a> {
    pub fn label(&self) -> Option<String> {
        let name = self.name?;
        if self.scope.is_empty() {
            return Some(name.to_owned());
        }
        Some(format!("{name} ({})", self.scope.join(", ")))
    }

    /// The members by VPC. Only mappings in the same VPC share pollers.
    pub fn pools(&self) -> BTreeMap<Option<&'a str>, Vec<Member<'a>>> {
        split(self.members.clone(), |member| member.vpc)
    }

    pub fn max_pollers(&self) -> u64 {
        self.members.iter().map(Member::max_pollers).sum()
    }
}

/// The groups of an estate. Every provisioned mapping is in exactly one.
pub fn groups<'a>(index: &Index<'a>) -> Vec<Group<'a>> {
    let mut named: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
    let mut groups = Vec::new();
    for (address, esm) in index.estate.esms.iter().filter(|(_, esm)| esm.spec.provisioned.is_some()) {
        let member = Member::new(index, address, esm);
        if esm.spec.kafka().is_some()
            && let Some(name) = esm.spec.group().and_then(Text::known)
        {
            named.entry(name).or_default().push(member);
        } else {
            groups.push(Group { name: None, scope: Vec::new(), members: vec![member] });
        }
    }
    for (name, members) in named {
        for (account, members) in split(members, |member| member.account) {
            for (region, members) in split(members, |member| member.region) {
                groups.push(Group { name: Some(name), scope: account.into_iter().chain(region).collect(), members });
            }
        }
    }
    groups
}

/// What is known of the network that a mapping's pollers run in.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Network<'a> {
    Vpc(&'a str),
    /// The VPC isn't known, only [`Member::route`].
    Route((Option<&'a Address>, Vec<Text>)),
}

/// The sets of Kafka mappings that are known to be in one VPC, and so could share pollers.
pub fn sets_sharing_a_vpc(mut members: Vec<Member<'_>>) -> Vec<Vec<Member<'_>>> {
    members.retain(|member| member.esm.spec.kafka().is_some());
    let mut by_network: BTreeMap<_, Vec<Member>> = BTreeMap::new();
    for member in members {
        let network = match member.vpc {
            Some(vpc) => Network::Vpc(vpc),
            None => Network::Route(member.route()),
        };
        by_network.entry(network).or_default().push(member);
    }
    let mut sets = Vec::new();
    for in_network in by_network.into_values() {
        for in_account in split(in_network, |member| member.account).into_values() {
            sets.extend(split(in_account, |member| member.region).into_values());
        }
    }
    sets
}

/// Splits members by `key`. One whose key isn't known joins the first whose key is.
///
/// If no two known keys differ, all members stay together under `None`.
fn split<'a>(
    members: Vec<Member<'a>>,
    key: impl Fn(&Member<'a>) -> Option<&'a str>,
) -> BTreeMap<Option<&'a str>, Vec<Member<'a>>> {
    let first_known = members.iter().find_map(&key);
    let keys_differ = members.iter().filter_map(&key).any(|value| Some(value) != first_known);
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for member in members {
        let part = if keys_differ { key(&member).or(first_known) } else { None };
        parts.entry(part).or_default().push(member);
    }
    parts
}

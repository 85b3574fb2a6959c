//! Compares what the configuration asks for with what is recorded.

mod renames;
mod replacement;

use std::collections::{BTreeMap, BTreeSet};

use self::replacement::Replaceable;
use crate::address::Address;
use crate::model::{
    Action, AttributeChange, Change, Changes, Desired, Estate, Fallback, Kind, Pairing, Pairs, Resource,
};

pub fn compare(recorded: Estate, desired: Desired) -> Changes {
    let mut after = desired.estate;
    let pairing = Pairing::new(&recorded, &after, Fallback::PairByAddress);
    let mut comparison = Comparison {
        recorded: &recorded,
        moved: &pairing.moved,
        removed: &desired.removed,
        doomed: BTreeMap::new(),
        relocated: BTreeMap::new(),
        list: Vec::new(),
    };

    comparison.compare(&recorded.clusters, &mut after.clusters, &pairing.clusters);
    comparison.doom();
    comparison.compare(&recorded.topics, &mut after.topics, &pairing.topics);
    comparison.relocate();
    comparison.compare(&recorded.esms, &mut after.esms, &pairing.esms);

    let mut changes = Changes {
        list: comparison.list,
        before: recorded,
        after,
        diagnostics: pairing.ambiguities,
        ..Changes::default()
    };
    changes.tidy();
    changes.diagnostics.extend(renames::probable_renames(&changes, &pairing.moved));
    changes
}

/// Destroys everything but what `removed` forgets. A block protects its resource even before that is recorded.
pub fn destroy(recorded: Estate, desired: Desired) -> Changes {
    let removed = desired.removed.clone();
    let kept = compare(recorded, desired);
    let protected: BTreeSet<Address> =
        kept.list.into_iter().filter(|change| change.protected).filter_map(|change| change.from).collect();
    let mut changes = compare(kept.before, Desired { removed, ..Desired::default() });
    changes.list.iter_mut().for_each(|change| change.protected |= protected.contains(&change.address));
    changes
}

struct Comparison<'a> {
    recorded: &'a Estate,
    moved: &'a BTreeMap<Address, Address>,
    removed: &'a [Address],
    /// The clusters that take their resources along: by recorded address, each as the plan writes it.
    doomed: BTreeMap<Address, Address>,
    /// The clusters whose servers change, by recorded address.
    relocated: BTreeMap<Address, AttributeChange>,
    list: Vec<Change>,
}

impl Comparison<'_> {
    fn doom(&mut self) {
        let clusters = self.list.iter().filter(|change| change.kind == Kind::Cluster && change.destroys());
        let written = |from: &Address| self.moved.get(from).unwrap_or(from).clone();
        self.doomed
            .extend(clusters.filter_map(|change| change.from.as_ref()).map(|from| (from.clone(), written(from))));
    }

    /// Lambda can't change the servers that a mapping reads from.
    fn relocate(&mut self) {
        let servers = |change: &Change| {
            let is_new = |it: &&AttributeChange| it.name == "bootstrap_servers" && it.is_between_known_values();
            Some((change.continues()?.clone(), change.attributes.iter().find(is_new)?.clone()))
        };
        self.relocated = self.list.iter().filter_map(servers).collect();
    }

    fn compare<S: Replaceable, F: Default>(
        &mut self,
        recorded: &BTreeMap<Address, Resource<S, F>>,
        desired: &mut BTreeMap<Address, Resource<S, F>>,
        pairs: &Pairs,
    ) {
        for (address, new) in desired.iter_mut() {
            let change = match pairs.get(address).and_then(|old| recorded.get_key_value(old)) {
                Some(old) => self.compare_pair(old, address, new),
                None => Change::between(None, Some((address, new)), self.moved),
            };
            self.list.extend(change);
        }
        let paired: BTreeSet<&Address> = pairs.values().collect();
        for old in recorded.iter().filter(|(address, _)| !paired.contains(address)) {
            let Some(mut change) = Change::between(Some(old), None, self.moved) else { continue };
            if self.removed.iter().any(|block| block.covers(old.0)) {
                change.action = Some(Action::Forget);
            }
            change.because_of = old.1.spec.cluster().and_then(|cluster| self.doomed.get(cluster)).cloned();
            self.list.push(change);
        }
    }

    fn compare_pair<S: Replaceable, F: Default>(
        &self,
        (old_address, old): (&Address, &Resource<S, F>),
        address: &Address,
        new: &mut Resource<S, F>,
    ) -> Option<Change> {
        new.spec.inherit(&old.spec);
        let cluster =
            old.spec.cluster().and_then(|cluster| self.recorded.clusters.get(cluster)).map(|cluster| &cluster.spec);
        let mut forcing = if old.spec == new.spec { Vec::new() } else { S::forcing(&old.spec, &new.spec, cluster) };
        if old.spec.cluster().map(|cluster| self.moved.get(cluster).unwrap_or(cluster)) != new.spec.cluster() {
            forcing.push("cluster");
        }
        let servers = old.spec.cluster().and_then(|cluster| self.relocated.get(cluster));
        forcing.extend(servers.map(|_| "bootstrap_servers"));
        let because_of = old.spec.cluster().and_then(|cluster| self.doomed.get(cluster)).cloned();
        let is_replaced = !forcing.is_empty() || because_of.is_some();
        if is_replaced {
            new.spec.drop_identity(&old.spec, &new.origin);
        }
        let mut change = Change::between(Some((old_address, old)), Some((address, new)), self.moved)?;
        change.attributes.extend(servers.cloned());
        change
            .attributes
            .iter_mut()
            .for_each(|attribute| attribute.forces_replacement = forcing.contains(&&*attribute.name));
        Some(Change { action: if is_replaced { Some(Action::Replace) } else { change.action }, because_of, ..change })
    }
}

//! What our state adds to Terraform's plan: brokers, disks, layouts, and the resources that Terraform doesn't have.

use std::collections::{BTreeMap, HashSet};

use crate::address::Address;
use crate::capacity::fleet;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    Action, Change, Changes, ClusterKind, Estate, Fallback, Fleet, Kind, Pairing, Pairs, Resource, Spec, Table, drift,
    withheld,
};
use crate::placement;

pub fn add_history(changes: &mut Changes, recorded: &Estate) -> Result<(), Diagnostic> {
    let pairing = same_resources(recorded, &changes.before);
    let mut drifts = recall(&mut changes.before.clusters, &recorded.clusters, &pairing.clusters, &pairing.moved);
    drifts.extend(recall(&mut changes.before.topics, &recorded.topics, &pairing.topics, &pairing.moved));
    drifts.extend(recall(&mut changes.before.esms, &recorded.esms, &pairing.esms, &pairing.moved));
    for change in &changes.list {
        inherit(&changes.before.clusters, &mut changes.after.clusters, change);
        inherit(&changes.before.esms, &mut changes.after.esms, change);
    }
    carry(changes, recorded, &pairing);

    placement::check_limits(&changes.before, |_, cluster| fleet::count(&cluster.spec, &cluster.facts))?;
    changes
        .before
        .clusters
        .values_mut()
        .for_each(|cluster| cluster.facts = fleet::existing(&cluster.spec, &cluster.facts));
    placement::complete(&mut changes.before)?;

    if changes.list.iter().any(|change| change.action.is_some()) && is_repeat(changes, recorded) {
        changes.already_recorded = true;
        take_recorded(&mut changes.after.clusters, &recorded.clusters);
        take_recorded(&mut changes.after.topics, &recorded.topics);
        take_recorded(&mut changes.after.esms, &recorded.esms);
        drifts = vec![Diagnostic::note(
            Code::StateDrift,
            "the state holds this plan's result already, so its brokers and layouts are those after it",
        )];
    }
    changes.diagnostics.extend(drifts);
    Ok(())
}

/// An address is enough only where a name is withheld: otherwise it may have passed to another resource.
fn same_resources(recorded: &Estate, estate: &Estate) -> Pairing {
    let mut pairing = Pairing::new(recorded, estate, Fallback::PairByAddress);
    let is_unnamed = |names: [&str; 2]| names.iter().any(|name| withheld::known(name).is_none());
    pairing.clusters.retain(|new, old| {
        let both = estate.clusters.get(new).zip(recorded.clusters.get(old));
        both.is_some_and(|(new, old)| {
            new.spec.locator().is(&old.spec.locator()) || is_unnamed([&new.spec.name, &old.spec.name])
        })
    });
    pairing.topics.retain(|new, old| {
        let both = estate.topics.get(new).zip(recorded.topics.get(old));
        both.is_some_and(|(new, old)| {
            pairing.clusters.get(&new.spec.cluster) == Some(&old.spec.cluster)
                && (new.spec.name == old.spec.name || is_unnamed([&new.spec.name, &old.spec.name]))
        })
    });
    pairing
}

/// Gives each resource its recorded facts, and notes where Terraform's settings are not the recorded ones.
fn recall<S: Spec, F: Clone + Default>(
    before: &mut Table<S, F>,
    recorded: &Table<S, F>,
    pairs: &Pairs,
    moved: &BTreeMap<Address, Address>,
) -> Vec<Diagnostic> {
    let recall_one = |(address, resource): (&Address, &mut Resource<S, F>)| {
        let old = recorded.get(pairs.get(address)?)?;
        resource.spec.inherit(&old.spec);
        resource.facts = old.facts.clone();
        drift(address, old, resource, moved, "Terraform")
    };
    before.iter_mut().filter_map(recall_one).collect()
}

fn inherit<S: Spec, F>(before: &Table<S, F>, after: &mut Table<S, F>, change: &Change) {
    if let Some((old, new)) = change.continues().and_then(|from| before.get(from)).zip(after.get_mut(&change.address)) {
        new.spec.inherit(&old.spec);
    }
}

/// Absence never destroys: what is recorded and not in Terraform's plan stays, unless its cluster goes.
fn carry(changes: &mut Changes, recorded: &Estate, before: &Pairing) {
    let after = same_resources(recorded, &changes.after);
    let pairs = [&before.clusters, &before.topics, &before.esms, &after.clusters, &after.topics, &after.esms];
    let mut taken: HashSet<Address> = pairs.into_iter().flat_map(Pairs::values).cloned().collect();
    taken.extend(changes.list.iter().flat_map(|change| [&change.from, &change.to]).flatten().cloned());

    let is_only_a_pointer = |address: &Address| address.as_str().starts_with("external.");
    for (address, cluster) in
        recorded.clusters.iter().filter(|(address, _)| !taken.contains(address) && !is_only_a_pointer(address))
    {
        changes.before.clusters.insert(address.clone(), cluster.clone());
        changes.after.clusters.insert(address.clone(), cluster.clone());
        changes.list.extend(Change::between(Some((address, cluster)), Some((address, cluster)), &BTreeMap::new()));
    }
    let renamed: BTreeMap<&Address, &Address> = before.clusters.iter().map(|(new, old)| (old, new)).collect();
    let fates: BTreeMap<Address, Change> =
        changes.of(Kind::Cluster).filter_map(|change| Some((change.from.clone()?, change.clone()))).collect();
    let fate = |cluster: &Address| {
        fates.get(renamed.get(cluster).copied().or_else(|| (!taken.contains(cluster)).then_some(cluster))?)
    };
    let Changes { before, after, list, .. } = changes;
    list.extend(carry_members(&recorded.topics, (&mut before.topics, &mut after.topics), &taken, &fate));
    list.extend(carry_members(&recorded.esms, (&mut before.esms, &mut after.esms), &taken, &fate));
}

fn carry_members<'a, S: Spec, F: Clone + Default>(
    recorded: &Table<S, F>,
    (before, after): (&mut Table<S, F>, &mut Table<S, F>),
    taken: &HashSet<Address>,
    fate: &dyn Fn(&Address) -> Option<&'a Change>,
) -> Vec<Change> {
    let carry_one = |(address, resource): (&Address, &Resource<S, F>)| {
        let cluster = resource.spec.cluster().map(fate);
        let on = |cluster: Option<&Address>| {
            let mut resource = resource.clone();
            cluster.into_iter().for_each(|cluster| resource.spec.set_cluster(cluster.clone()));
            resource
        };
        // Its cluster may have been replaced by another since it was recorded.
        let cluster = cluster.map_or(Some(None), |known| known.map(Some))?;
        before.insert(address.clone(), on(cluster.and_then(|cluster| cluster.from.as_ref())));
        let mut change = Change::between(Some((address, resource)), None, &BTreeMap::new())?;
        match cluster.filter(|cluster| cluster.continues().is_none()) {
            Some(cluster) if cluster.destroys() && S::KIND == Kind::Topic => {
                change.because_of = Some(cluster.address.clone())
            }
            Some(_) => change.action = Some(Action::Forget),
            None => {
                after.insert(address.clone(), on(cluster.and_then(|cluster| cluster.to.as_ref())));
                (change.to, change.action) = (Some(address.clone()), None);
            }
        }
        Some(change)
    };
    recorded.iter().filter(|(address, _)| !taken.contains(address)).filter_map(carry_one).collect()
}

fn is_repeat(changes: &Changes, recorded: &Estate) -> bool {
    fn agree<S: Spec, F>(after: &Table<S, F>, recorded: &Table<S, F>) -> bool {
        let same = |(new, old): (&Resource<S, F>, &Resource<S, F>)| {
            let mut spec = new.spec.clone();
            spec.inherit(&old.spec);
            spec == old.spec
        };
        after.keys().eq(recorded.keys()) && after.values().zip(recorded.values()).all(same)
    }
    // A cluster that is replaced by its like loses its history, so until then its settings alone prove nothing.
    let is_fresh = |change: &Change| {
        let cluster =
            recorded.clusters.get(&change.address).filter(|cluster| cluster.spec.kind() == ClusterKind::Google);
        cluster.is_none_or(|cluster| cluster.facts.count() == fleet::count(&cluster.spec, &Fleet::default()))
    };
    let after = &changes.after;
    agree(&after.clusters, &recorded.clusters)
        && agree(&after.topics, &recorded.topics)
        && agree(&after.esms, &recorded.esms)
        && changes.of(Kind::Cluster).filter(|change| change.destroys()).all(is_fresh)
}

fn take_recorded<S: Clone, F: Clone>(after: &mut Table<S, F>, recorded: &Table<S, F>) {
    for (new, old) in after.values_mut().zip(recorded.values()) {
        *new = Resource { origin: std::mem::take(&mut new.origin), ..old.clone() };
    }
}

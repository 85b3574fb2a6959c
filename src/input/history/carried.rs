//! Recorded resources that another tool's plan doesn't have. It only observes them: they stay, unless their cluster goes.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::model::{Action, Change, Changes, Cluster, Estate, Kind, Pairing, Resource, Spec, Table};
use crate::vocabulary::address::{Address, Role};

/// `before` and `after` pair the recorded resources with the tool's, on each side of its plan.
pub fn carry_over(changes: &mut Changes, recorded: &Estate, before: &Pairing, after: &Pairing) {
    let mut in_plan: HashSet<Address> = before.all().chain(after.all()).map(|(_, old)| old.clone()).collect();
    in_plan.extend(changes.list.iter().flat_map(|change| [&change.from, &change.to]).flatten().cloned());

    let lasting = lasting_clusters(recorded, |address| in_plan.contains(address));
    for (address, cluster) in &recorded.clusters {
        if in_plan.contains(address) || !lasting.contains(address) {
            continue;
        }
        changes.before.clusters.insert(address.clone(), cluster.clone());
        changes.after.clusters.insert(address.clone(), cluster.clone());
        let unchanged = Change::between(Some((address, cluster)), Some((address, cluster)), &BTreeMap::new());
        changes.list.extend(unchanged.map(Change::only_observed));
    }

    let carrier = Carrier { cluster_changes: cluster_changes(changes, before, &in_plan), in_plan };
    changes.list.extend(carrier.carry(&recorded.topics, &mut changes.before.topics, &mut changes.after.topics));
    changes.list.extend(carrier.carry(&recorded.esms, &mut changes.before.esms, &mut changes.after.esms));

    let created = changes.of(Kind::Cluster).filter(|change| change.action == Some(Action::Create));
    let created_again = created.filter(|change| after.clusters.get(&change.address) == Some(&change.address));
    for address in created_again.map(|change| change.address.clone()).collect::<Vec<_>>() {
        let Some(cluster) = recorded.clusters.get(&address) else { continue };
        changes.list.extend(carrier.keep_later_users(&address, cluster, &recorded.topics, &mut changes.after.topics));
        changes.list.extend(carrier.keep_later_users(&address, cluster, &recorded.esms, &mut changes.after.esms));
    }
}

/// The recorded clusters that don't depend on the tool's plan. An external one is recorded only while something uses it.
pub fn lasting_clusters(recorded: &Estate, is_in_plan: impl Fn(&Address) -> bool) -> BTreeSet<&Address> {
    let mut lasting: BTreeSet<&Address> =
        recorded.clusters.keys().filter(|address| address.role() != Role::External).collect();
    let of_topics = recorded.topics.iter().map(|(address, topic)| (address, topic.spec.cluster()));
    let of_esms = recorded.esms.iter().map(|(address, esm)| (address, esm.spec.cluster()));
    for (user, cluster) in of_topics.chain(of_esms) {
        if !is_in_plan(user) {
            lasting.extend(cluster);
        }
    }
    lasting
}

/// What becomes of each recorded cluster, by its recorded address.
fn cluster_changes(changes: &Changes, before: &Pairing, in_plan: &HashSet<Address>) -> BTreeMap<Address, Change> {
    let mut by_recorded_address = BTreeMap::new();
    for change in changes.of(Kind::Cluster) {
        let Some(from) = &change.from else { continue };
        if let Some(recorded) = before.clusters.get(from) {
            by_recorded_address.insert(recorded.clone(), change.clone());
        } else if !in_plan.contains(from) {
            by_recorded_address.insert(from.clone(), change.clone());
        }
    }
    by_recorded_address
}

struct Carrier {
    /// The recorded addresses that the tool's plan accounts for.
    in_plan: HashSet<Address>,
    cluster_changes: BTreeMap<Address, Change>,
}

/// What becomes of the cluster that a carried resource is on.
enum ClusterFate<'a> {
    /// The resource is a mapping of a queue.
    HasNoCluster,
    /// Another cluster has taken its place since it was recorded, so the resource is gone too.
    ReplacedEarlier,
    Planned(&'a Change),
}

impl Carrier {
    fn carry<R: Resource>(&self, recorded: &Table<R>, before: &mut Table<R>, after: &mut Table<R>) -> Vec<Change> {
        let mut changes = Vec::new();
        for (address, resource) in recorded.iter().filter(|(address, _)| !self.in_plan.contains(address)) {
            let cluster = match self.cluster_fate(resource) {
                ClusterFate::ReplacedEarlier => continue,
                ClusterFate::HasNoCluster => None,
                ClusterFate::Planned(change) => Some(change),
            };
            let Some(mut change) = Change::between(Some((address, resource)), None, &BTreeMap::new()) else { continue };
            before.insert(address.clone(), on_cluster(resource, cluster.and_then(|cluster| cluster.from.as_ref())));
            match cluster {
                Some(cluster) if cluster.destroys() && change.kind == Kind::Topic => {
                    change.because_of = Some(cluster.address.clone());
                }
                Some(cluster) if cluster.continues().is_none() => change.action = Some(Action::Forget),
                _ => {
                    after
                        .insert(address.clone(), on_cluster(resource, cluster.and_then(|cluster| cluster.to.as_ref())));
                    change.to = Some(address.clone());
                    change.action = None;
                }
            }
            changes.push(Change { observed: true, ..change });
        }
        changes
    }

    /// When the plan that created a cluster is applied again, what others have put on it since then stays.
    fn keep_later_users<R: Resource>(
        &self,
        address: &Address,
        cluster: &Cluster,
        recorded: &Table<R>,
        after: &mut Table<R>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        for (user, resource) in recorded.iter().filter(|(user, _)| !self.in_plan.contains(user)) {
            if resource.spec().cluster() == Some(address) && *resource.manager() != cluster.manager {
                after.insert(user.clone(), resource.clone());
                changes
                    .extend(Change::between(None, Some((user, resource)), &BTreeMap::new()).map(Change::only_observed));
            }
        }
        changes
    }

    fn cluster_fate(&self, resource: &impl Resource) -> ClusterFate<'_> {
        let Some(cluster) = resource.spec().cluster() else { return ClusterFate::HasNoCluster };
        match self.cluster_changes.get(cluster) {
            Some(change) => ClusterFate::Planned(change),
            None => ClusterFate::ReplacedEarlier,
        }
    }
}

fn on_cluster<R: Resource>(resource: &R, cluster: Option<&Address>) -> R {
    let mut resource = resource.clone();
    if let Some(cluster) = cluster {
        resource.spec_mut().set_cluster(cluster.clone());
    }
    resource
}

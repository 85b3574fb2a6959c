//! Decides the action for each resource, once it is known which recorded resource it is.

use std::collections::{BTreeMap, BTreeSet};

use super::remit::Remit;
use super::{ignored, twins};
use crate::model::{Action, AttributeChange, Change, Estate, Kind, Ownership, Pairs, Resource, Spec, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

const SERVERS: &str = "bootstrap_servers";

pub struct Comparison<'a> {
    recorded: &'a Estate,
    /// Each cluster's new address, by its recorded one.
    moved: &'a BTreeMap<Address, Address>,
    remit: &'a Remit<'a>,
    /// The recorded addresses of the clusters that stay.
    staying_clusters: BTreeSet<Address>,
    /// The clusters that are destroyed or replaced: by recorded address, each as the plan writes it.
    deleted_clusters: BTreeMap<Address, Address>,
    /// The recorded addresses of the clusters that are forgotten because a twin stays.
    spared_clusters: BTreeSet<Address>,
    /// By the recorded address of the cluster.
    changed_servers: BTreeMap<Address, AttributeChange>,
    changes: Vec<Change>,
}

impl<'a> Comparison<'a> {
    pub fn new(recorded: &'a Estate, moved: &'a BTreeMap<Address, Address>, remit: &'a Remit<'a>) -> Self {
        Self {
            recorded,
            moved,
            remit,
            staying_clusters: BTreeSet::new(),
            deleted_clusters: BTreeMap::new(),
            spared_clusters: BTreeSet::new(),
            changed_servers: BTreeMap::new(),
            changes: Vec::new(),
        }
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.changes
    }

    /// The topics that go with such a cluster may be its twin's, so they are forgotten too.
    pub fn spare_twins(&mut self) -> Vec<Diagnostic> {
        let (spared, findings) = twins::spare(&mut self.changes, &self.recorded.clusters);
        self.spared_clusters = spared;
        findings
    }

    /// Whatever is compared from now on is deleted together with its cluster.
    pub fn note_fates_of_clusters(&mut self) {
        self.staying_clusters = self.changes.iter().filter_map(Change::continues).cloned().collect();
        for change in self.changes.iter().filter(|change| change.destroys()) {
            if let Some(from) = &change.from {
                self.deleted_clusters.insert(from.clone(), self.moved.get(from).unwrap_or(from).clone());
            }
        }
    }

    /// Whatever is compared from now on is replaced if its cluster's servers change, since Lambda can't update them.
    pub fn note_changed_servers(&mut self) {
        for change in &self.changes {
            let servers = change.attributes.iter().find(|it| it.name == SERVERS && it.is_between_known_values());
            if let Some(servers) = servers
                && let Some(from) = change.continues()
            {
                self.changed_servers.insert(from.clone(), servers.clone());
            }
        }
    }

    /// Also fills in what `desired` leaves out and keeps from `recorded`, and adds the observed resources that stay.
    pub fn compare<R: Resource>(&mut self, recorded: &Table<R>, desired: &mut Table<R>, pairs: &Pairs) {
        for (address, new) in desired.iter_mut() {
            let change = match pairs.get(address).and_then(|old| recorded.get_key_value(old)) {
                Some((old_address, old)) => self.compare_pair(old_address, old, address, new),
                None => Change::between(None, Some((address, &*new)), self.moved),
            };
            self.changes.extend(change);
        }
        let paired: BTreeSet<&Address> = pairs.values().collect();
        for (address, old) in recorded {
            if paired.contains(address) {
                continue;
            }
            let change = if self.remit.keeps(address, old) {
                self.observe(address, old, desired)
            } else {
                self.departure(address, old)
            };
            self.changes.extend(change);
        }
    }

    /// An observed resource stays as it is, for as long as its cluster does.
    fn observe<R: Resource>(&self, address: &Address, old: &R, after: &mut Table<R>) -> Option<Change> {
        if let Some(cluster) = old.spec().cluster()
            && !self.staying_clusters.contains(cluster)
        {
            return self.departure_with_cluster(address, old, cluster);
        }
        let mut new = old.clone();
        *new.spec_mut() = old.spec().following(self.moved).into_owned();
        let change = Change::between(Some((address, old)), Some((address, &new)), self.moved)?;
        after.insert(address.clone(), new);
        Some(Change { observed: true, ..change })
    }

    /// No step may delete an observed resource, so it is only forgotten, unless a service deletes it with its cluster.
    fn departure_with_cluster<R: Resource>(&self, address: &Address, old: &R, cluster: &Address) -> Option<Change> {
        let kind = self.recorded.clusters.get(cluster)?.spec.kind();
        let mut change = Change::between(Some((address, old)), None, self.moved)?;
        change.observed = true;
        if change.kind == Kind::Topic && kind.is_ours() {
            change.because_of = self.deleted_cluster_of(old);
        }
        if change.because_of.is_none() || !kind.is_made_by_service() {
            change.action = Some(Action::Forget);
        }
        Some(change)
    }

    /// For a recorded resource that has no block.
    fn departure<R: Resource>(&self, address: &Address, old: &R) -> Option<Change> {
        let mut change = Change::between(Some((address, old)), None, self.moved)?;
        let is_on_a_twin = old.spec().cluster().is_some_and(|cluster| self.spared_clusters.contains(cluster));
        if self.remit.forgets(address) || (is_on_a_twin && change.kind == Kind::Topic) {
            change.action = Some(Action::Forget);
        }
        change.because_of = self.deleted_cluster_of(old);
        Some(change)
    }

    fn compare_pair<R: Resource>(
        &self,
        old_address: &Address,
        old: &R,
        address: &Address,
        new: &mut R,
    ) -> Option<Change> {
        new.spec_mut().inherit(old.spec());
        let as_written = ignored::with_recorded_values(new, old).map(|kept| std::mem::replace(new.spec_mut(), kept));
        let mut forcing = self.forcing(old, new);
        let servers = old.spec().cluster().and_then(|cluster| self.changed_servers.get(cluster));
        if servers.is_some() {
            forcing.push(SERVERS);
        }
        let because_of = self.deleted_cluster_of(old);
        let is_replaced = !forcing.is_empty() || because_of.is_some();
        if is_replaced {
            // Like any new resource, a replacement is made from its block alone.
            if let Some(as_written) = as_written {
                *new.spec_mut() = as_written;
            }
            let origin = new.origin().clone();
            new.spec_mut().drop_cloud_ids(old.spec(), &origin);
        }

        let mut change = Change::between(Some((old_address, old)), Some((address, &*new)), self.moved)?;
        change.attributes.extend(servers.cloned());
        for attribute in &mut change.attributes {
            attribute.forces_replacement = forcing.contains(&attribute.name.as_str());
        }
        if is_replaced {
            change.action = Some(Action::Replace);
        }
        change.because_of = because_of;

        let earlier_ownership = self.remit.ownership(old);
        let ownership = self.remit.ownership(&*new);
        change.observed = ownership == Ownership::Observed;
        if ownership != earlier_ownership {
            change.change_ownership(earlier_ownership, ownership);
        }
        Some(change)
    }

    /// The attributes whose change can't be made in place.
    fn forcing<R: Resource>(&self, old: &R, new: &R) -> Vec<&'static str> {
        let earlier = old.spec().following(self.moved);
        if *earlier == *new.spec() {
            return Vec::new();
        }
        let cluster = old.spec().cluster().and_then(|cluster| self.recorded.clusters.get(cluster));
        let fixed = cluster.map(|cluster| cluster.spec.service.host().fixed_topic_attributes());
        let by_settings = R::Spec::forcing(&earlier, new.spec(), fixed.unwrap_or_default());
        [by_settings, old.forcing_given_history(new.spec())].concat()
    }

    fn deleted_cluster_of(&self, recorded: &impl Resource) -> Option<Address> {
        self.deleted_clusters.get(recorded.spec().cluster()?).cloned()
    }
}

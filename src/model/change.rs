//! What a front end found to differ between two estates. Every rule and every output starts from this.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AttributeChange, Cluster, Estate, Kind, PriceOverrides, Resource, Settings, Spec, Topic};
use crate::address::Address;
use crate::diagnostic::Diagnostic;
use crate::words::words;

words! {
    pub enum Action {
        Create = "create",
        Update = "update",
        Replace = "replace",
        Destroy = "destroy",
        Move = "move",
        Forget = "forget",
    }
}

/// What the configuration asks for. Its resources have no facts yet.
#[derive(Clone, Debug, Default)]
pub struct Desired {
    pub estate: Estate,
    /// Blocks and modules to forget without destroying them.
    pub removed: Vec<Address>,
    pub prices: PriceOverrides,
}

/// One resource, before and after. A resource that stays as it is has one too, with no action.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: Kind,
    /// As the plan writes it.
    pub address: Address,
    /// Its address in the estate before.
    pub from: Option<Address>,
    /// Its address in the estate after.
    pub to: Option<Address>,
    pub action: Option<Action>,
    pub attributes: Vec<AttributeChange>,
    /// The cluster that takes it along.
    pub because_of: Option<Address>,
    pub protected: bool,
}

impl Change {
    /// Compares the two sides. The action is the mildest that explains them: it is never a replacement.
    ///
    /// `moved` gives each cluster's new address by its old one, so that following a cluster is no change.
    pub fn between<S: Spec, F: Default>(
        before: Option<(&Address, &Resource<S, F>)>,
        after: Option<(&Address, &Resource<S, F>)>,
        moved: &BTreeMap<Address, Address>,
    ) -> Option<Self> {
        let (address, latest) = after.or(before)?;
        let earlier = before.map(|(_, resource)| {
            let mut spec = resource.spec.clone();
            if let Some(cluster) = spec.cluster().and_then(|cluster| moved.get(cluster)) {
                spec.set_cluster(cluster.clone());
            }
            Resource::<S, ()> { lifecycle: resource.lifecycle.clone(), ..Resource::new(spec) }
        });
        let attributes = match (&earlier, after) {
            (Some(old), Some((_, new))) if (&old.spec, &old.lifecycle) == (&new.spec, &new.lifecycle) => Vec::new(),
            (_, None) => Vec::new(),
            (old, Some((_, new))) => {
                old.as_ref().map_or_else(Settings::default, Resource::settings).changes_to(new.settings())
            }
        };
        let (from, to) = (before.map(|(address, _)| address.clone()), after.map(|(address, _)| address.clone()));
        let action = match (&from, &to) {
            (None, _) => Some(Action::Create),
            (_, None) => Some(Action::Destroy),
            _ if !attributes.is_empty() => Some(Action::Update),
            _ => (from != to).then_some(Action::Move),
        };
        let protected = latest.lifecycle.prevent_destroy;
        Some(Self {
            kind: S::KIND,
            address: address.clone(),
            from,
            to,
            action,
            attributes,
            because_of: None,
            protected,
        })
    }

    /// Its address before, if it is the same resource in the cloud afterwards.
    pub fn continues(&self) -> Option<&Address> {
        self.from.as_ref().filter(|_| self.to.is_some() && !self.destroys())
    }

    /// Also when its cluster takes it along, though the action says nothing of that.
    pub fn destroys(&self) -> bool {
        matches!(self.action, Some(Action::Destroy | Action::Replace)) || self.because_of.is_some()
    }

    pub fn previous_address(&self) -> Option<&Address> {
        self.from.as_ref().filter(|&from| self.to.as_ref().is_some_and(|to| to != from))
    }
}

/// What a result rests on, and what it could not look at.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Caveats {
    pub assumed: BTreeSet<String>,
    pub not_checked: BTreeSet<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub before: Estate,
    /// Its facts are for the plan to work out, unless `already_recorded`.
    pub after: Estate,
    /// Clusters, then topics, then mappings.
    pub list: Vec<Change>,
    /// The state holds this change's result, whose facts are in `after` and must stay as they are.
    pub already_recorded: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub caveats: Caveats,
}

impl Changes {
    /// Puts the list in order, and tells a departing resource from the one that takes its address.
    pub fn tidy(&mut self) {
        let taken: BTreeSet<Address> = self.list.iter().filter_map(|change| change.to.clone()).collect();
        for change in self.list.iter_mut().filter(|change| change.to.is_none() && taken.contains(&change.address)) {
            change.address = change.address.departing();
        }
        self.list.sort_by_cached_key(|change| (change.kind, change.address.reading_order()));
    }

    pub fn history(&self) -> History<'_> {
        let continued = self.list.iter().filter_map(|change| change.to.as_ref().zip(change.continues()));
        History { before: &self.before, continued: continued.collect() }
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Change> {
        self.list.iter().filter(move |change| change.kind == kind)
    }
}

/// What each resource was before the change, by its address after. One that is new or replaced was nothing.
pub struct History<'a> {
    before: &'a Estate,
    continued: HashMap<&'a Address, &'a Address>,
}

impl<'a> History<'a> {
    pub fn cluster(&self, address: &Address) -> Option<&'a Cluster> {
        self.before.clusters.get(*self.continued.get(address)?)
    }

    pub fn topic(&self, address: &Address) -> Option<&'a Topic> {
        self.before.topics.get(*self.continued.get(address)?)
    }
}

//! What a front end found to differ between two estates. Every rule and every output starts from this.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::estate::Estate;
use super::fleet::Fleet;
use super::kind::Kind;
use super::lifecycle::Lifecycle;
use super::ownership::{FrontEnd, Ownership};
use super::prices::PriceOverrides;
use super::resource::{Cluster, Resource, Topic};
use super::settings::{AttributeChange, Settings};
use super::spec::Spec;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Caveats, Diagnostic};
use crate::vocabulary::keyword::{Keyword, keywords};
use crate::vocabulary::order::Order;

keywords! {
    pub enum Action {
        Create = "create",
        Update = "update",
        Replace = "replace",
        Destroy = "destroy",
        Move = "move",
        Forget = "forget",
    }
}

/// What the configuration asks for. Its clusters have no brokers yet, and its topics no layouts.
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
    /// The cluster that it is deleted together with.
    pub because_of: Option<Address>,
    /// It has `prevent_destroy`.
    pub protected: bool,
    /// It is someone else's, so the plan only counts it. It may still move between brokers, or go with its cluster.
    pub observed: bool,
}

impl Change {
    /// Compares the two sides. The action is the mildest that explains them: it is never a replacement.
    ///
    /// `moved` gives each cluster's new address by its old one, so that following a cluster is no change.
    pub fn between<R: Resource>(
        before: Option<(&Address, &R)>,
        after: Option<(&Address, &R)>,
        moved: &BTreeMap<Address, Address>,
    ) -> Option<Self> {
        let (address, latest) = after.or(before)?;
        let attributes = match after {
            Some((_, new)) => changed_attributes(before.map(|(_, old)| old), new, moved),
            None => Vec::new(),
        };
        let from = before.map(|(address, _)| address.clone());
        let to = after.map(|(address, _)| address.clone());
        let action = match (&from, &to) {
            (None, _) => Some(Action::Create),
            (_, None) => Some(Action::Destroy),
            _ if !attributes.is_empty() => Some(Action::Update),
            _ if from != to => Some(Action::Move),
            _ => None,
        };
        Some(Self {
            kind: R::Spec::KIND,
            address: address.clone(),
            from,
            to,
            action,
            attributes,
            because_of: None,
            protected: latest.lifecycle().prevent_destroy,
            observed: false,
        })
    }

    /// For someone else's resource, to which the plan does nothing, whichever of its sides have it.
    pub fn only_observed(self) -> Self {
        Self { action: None, attributes: Vec::new(), observed: true, ..self }
    }

    /// Shows that a block adopts the resource, or gives it up.
    pub fn change_ownership(&mut self, before: Ownership, after: Ownership) {
        let row = AttributeChange::new(Ownership::ATTRIBUTE.to_owned(), before.as_str().into(), after.as_str().into());
        self.attributes.push(row);
        self.action.get_or_insert(Action::Update);
    }

    /// Its address before, if it is the same resource in the cloud afterwards.
    pub fn continues(&self) -> Option<&Address> {
        if self.to.is_none() || self.destroys() {
            return None;
        }
        self.from.as_ref()
    }

    /// True if the resource is deleted, either directly or together with its cluster.
    pub fn destroys(&self) -> bool {
        matches!(self.action, Some(Action::Destroy | Action::Replace)) || self.because_of.is_some()
    }

    /// Its address before, if it has another one afterwards.
    pub fn previous_address(&self) -> Option<&Address> {
        if self.to.is_none() || self.from == self.to {
            return None;
        }
        self.from.as_ref()
    }
}

fn changed_attributes<R: Resource>(
    old: Option<&R>,
    new: &R,
    moved: &BTreeMap<Address, Address>,
) -> Vec<AttributeChange> {
    let mut earlier = Settings::default();
    if let Some(old) = old {
        let followed = old.spec().following(moved);
        let spec = followed.sealed_like(new.spec());
        if *spec == *new.spec() && old.lifecycle() == new.lifecycle() {
            return Vec::new();
        }
        earlier = Settings::of(&*spec).with_block(Lifecycle::BLOCK.name, old.lifecycle());
    }
    let mut changes = earlier.changes_to(new.settings(), &new.spec().attributes());
    for change in &mut changes {
        change.before_withheld = old.is_some_and(|old| old.spec().withholds_text(&change.name));
        change.after_withheld = new.spec().withholds_text(&change.name);
    }
    changes
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub front_end: FrontEnd,
    pub before: Estate,
    /// Its brokers and layouts are for the plan to work out, unless `already_recorded`.
    pub after: Estate,
    /// Clusters, then topics, then mappings.
    pub list: Vec<Change>,
    /// The state holds this change's result already, so the brokers and layouts in `after` must stay as they are.
    pub already_recorded: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub caveats: Caveats,
    /// By the addresses in `list`.
    pub doubts: BTreeMap<Address, Doubt>,
}

/// Why a change may not be as it is listed. What would be an error is then only a warning.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// To follow "because".
    pub why: String,
    /// If not, all that is in doubt is whether it is replaced or destroyed.
    pub is_of_settings: bool,
}

impl Changes {
    /// Puts the list in order, and tells a departing resource from the one that takes its address.
    pub fn tidy(&mut self) {
        let taken: BTreeSet<Address> = self.list.iter().filter_map(|change| change.to.clone()).collect();
        for change in &mut self.list {
            if change.to.is_none() && taken.contains(&change.address) {
                change.address = change.address.departing();
            }
        }
        self.list.order_by_key(|change| (change.kind, change.address.reading_order()));
    }

    pub fn history(&self) -> History<'_> {
        let continued = self.list.iter().filter_map(|change| change.to.as_ref().zip(change.continues()));
        History { before: &self.before, continued: continued.collect() }
    }

    /// The resources that stay and are someone else's, by their addresses after the change.
    pub fn observed(&self) -> BTreeSet<&Address> {
        self.list.iter().filter(|change| change.observed).filter_map(|change| change.to.as_ref()).collect()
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

    /// A new cluster had no brokers.
    pub fn fleet(&self, cluster: &Address) -> &'a Fleet {
        self.cluster(cluster).map_or(Fleet::NONE, |it| &it.fleet)
    }

    /// For an entry of [`Index::all_topics_on`](super::Index::all_topics_on), where an internal topic has its cluster's address.
    pub fn topic(&self, address: &Address, topic: &Topic) -> Option<&'a Topic> {
        match self.cluster(address) {
            Some(cluster) => cluster.imported.internal_topics.iter().find(|it| it.spec.name == topic.spec.name),
            None => self.before.topics.get(*self.continued.get(address)?),
        }
    }
}

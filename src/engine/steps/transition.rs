//! A change together with the resource on each side of it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::engine::consequences::Loss;
use crate::engine::plan::{ChangeReport, Plan};
use crate::model::{Action, Attribute, Kind, Resource, Spec, Table};
use crate::vocabulary::address::Address;

pub struct Transition<'a, R> {
    pub change: &'a ChangeReport,
    pub old_address: Address,
    pub old: Option<&'a R>,
    pub new: Option<&'a R>,
    losses: Vec<Loss>,
}

pub fn transitions<'a, R>(
    plan: &'a Plan,
    kind: Kind,
    before: &'a Table<R>,
    after: &'a Table<R>,
) -> Vec<Transition<'a, R>> {
    let mut losses: HashMap<&Address, Vec<Loss>> = HashMap::default();
    for loss in &plan.irreversible {
        losses.entry(&loss.address).or_default().push(loss.kind);
    }
    let transition = |change: &'a ChangeReport| {
        let old_address = change.previous_address.clone().unwrap_or_else(|| change.address.before_departing());
        let old = if change.action == Action::Create { None } else { before.get(&old_address) };
        let new =
            if matches!(change.action, Action::Destroy | Action::Forget) { None } else { after.get(&change.address) };
        Transition { change, old_address, old, new, losses: losses.remove(&change.address).unwrap_or_default() }
    };
    plan.changes.iter().filter(|change| change.kind == kind).map(transition).collect()
}

impl<'a, R: Resource> Transition<'a, R> {
    pub fn address(&self) -> &'a Address {
        &self.change.address
    }

    /// What goes, if it is destroyed or replaced.
    pub fn deleted(&self) -> Option<&'a R> {
        if matches!(self.change.action, Action::Destroy | Action::Replace) { self.old } else { None }
    }

    /// What comes, if it is created or replaced.
    pub fn created(&self) -> Option<&'a R> {
        if matches!(self.change.action, Action::Create | Action::Replace) { self.new } else { None }
    }

    /// Both sides, if it is changed in place.
    pub fn updated(&self) -> Option<(&'a R, &'a R)> {
        if self.change.action == Action::Update { self.old.zip(self.new) } else { None }
    }

    /// Whether the plan lists this among what can't be undone.
    pub fn causes(&self, loss: Loss) -> bool {
        self.losses.contains(&loss)
    }

    pub fn sets_a_withheld_value(&self) -> bool {
        self.change.attributes.iter().any(|attribute| attribute.after_withheld)
    }

    /// The changed attributes that a cloud must be told of.
    pub fn untaken(&self) -> Untaken {
        let Some(new) = self.new else { return Untaken(Vec::new()) };
        let known = new.spec().attributes();
        let names: BTreeSet<&str> = self.change.attributes.iter().filter_map(|it| it.name.split('.').next()).collect();
        Untaken(names.into_iter().filter_map(|name| known.named(name)).filter(|it| !it.is_local).collect())
    }
}

/// The changed attributes that no step has taken yet.
pub struct Untaken(pub Vec<&'static Attribute>);

impl Untaken {
    /// True if the attribute changes. The caller must then make a step for it.
    pub fn take(&mut self, name: &str) -> bool {
        let count = self.0.len();
        self.0.retain(|attribute| attribute.name != name);
        self.0.len() < count
    }

    /// For each attribute that is left, what the user has to do.
    pub fn reasons(self, address: &Address) -> impl Iterator<Item = String> {
        self.0.into_iter().map(move |attribute| {
            format!(
                "Check that {address} really has this `{}`: it is only recorded, since no command sets it",
                attribute.name
            )
        })
    }
}

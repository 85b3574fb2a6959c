//! The plan as data. Its fields are the public JSON, and every other format is written from it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClusterReport, ClusterSnapshot, Cost, EsmSnapshot, GroupSnapshot, Irreversible, TopicSnapshot};
use crate::address::Address;
use crate::diagnostic::{self, Diagnostic, Severity};
use crate::model::{Action, AttributeChange, Caveats, Change, Changes, Data, Index, Kind};
use crate::state::FORMAT_VERSION;

/// Each side is null where the thing doesn't exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SidesOf{T}")]
pub struct Sides<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

impl<T> Default for Sides<T> {
    fn default() -> Self {
        Self { before: None, after: None }
    }
}

impl<T> Sides<T> {
    pub fn both(&self) -> Option<(&T, &T)> {
        self.before.as_ref().zip(self.after.as_ref())
    }

    pub fn latest(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }

    pub fn map<'a, U>(&'a self, part: impl Fn(&'a T) -> Option<U>) -> Sides<U> {
        Sides { before: self.before.as_ref().and_then(&part), after: self.after.as_ref().and_then(&part) }
    }

    pub fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.before != self.after
    }
}

/// What a change does, and whether the services would take it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub format_version: u32,
    /// There is an error, so it can't be applied.
    pub refused: bool,
    /// Applying it would change the state file.
    pub changes_state: bool,
    pub summary: Summary,
    pub irreversible: Vec<Irreversible>,
    /// Only the resources that change.
    pub changes: Vec<ChangeReport>,
    /// Every cluster, under its new address.
    pub clusters: BTreeMap<Address, ClusterReport>,
    pub topics: BTreeMap<Address, Sides<TopicSnapshot>>,
    pub esms: BTreeMap<Address, Sides<EsmSnapshot>>,
    /// Every poller group, by name.
    pub groups: BTreeMap<String, Sides<GroupSnapshot>>,
    pub cost: Cost,
    pub outputs: BTreeMap<String, Sides<Data>>,
    #[serde(flatten)]
    pub caveats: Caveats,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub create: usize,
    pub update: usize,
    pub replace: usize,
    pub destroy: usize,
    #[serde(rename = "move")]
    pub moved: usize,
    pub forget: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeReport {
    pub address: Address,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_address: Option<Address>,
    pub kind: Kind,
    pub action: Action,
    /// The cluster that takes it along.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because_of: Option<Address>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub attributes: Vec<AttributeChange>,
}

impl Plan {
    /// A plan of nothing but findings, for a run that got no further.
    pub fn of_diagnostics(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut plan = Self { format_version: FORMAT_VERSION, ..Self::default() };
        plan.add_diagnostics(diagnostics);
        plan
    }

    pub fn add_diagnostics(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics.extend(diagnostics);
        diagnostic::sort(&mut self.diagnostics);
        self.refused = self.diagnostics.iter().any(Diagnostic::is_error);
    }

    /// How many findings of this severity the change brings.
    pub fn new_findings(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity && !diagnostic.existing).count()
    }

    /// Whether the run got as far as comparing anything.
    pub fn was_worked_out(&self) -> bool {
        self.cost.after.is_some()
    }

    pub fn actions(&self) -> BTreeMap<&Address, &ChangeReport> {
        self.changes.iter().map(|change| (&change.address, change)).collect()
    }

    pub(super) fn describe(
        changes: &Changes,
        (before, after): (&Index, &Index),
        movements: &mut BTreeMap<Address, ClusterReport>,
    ) -> Self {
        fn sides<T>(
            change: &Change,
            (before, after): (&Index, &Index),
            take: fn(&Index, &Address) -> Option<T>,
        ) -> Sides<T> {
            Sides {
                before: change.from.as_ref().and_then(|from| take(before, from)),
                after: change.to.as_ref().and_then(|to| take(after, to)),
            }
        }
        let mut plan = Self::of_diagnostics([]);
        for change in &changes.list {
            let address = change.address.clone();
            match change.kind {
                Kind::Cluster => {
                    let Sides { before, after } = sides(change, (before, after), ClusterSnapshot::of);
                    let moved = movements.remove(&address).unwrap_or_default();
                    plan.clusters.insert(address, ClusterReport { before, after, ..moved });
                }
                Kind::Topic => drop(plan.topics.insert(address, sides(change, (before, after), TopicSnapshot::of))),
                Kind::Esm => drop(plan.esms.insert(address, sides(change, (before, after), EsmSnapshot::of))),
            }
            if let Some(action) = change.action {
                plan.add_change(change, action, changes);
            }
        }
        for name in changes.before.outputs.keys().chain(changes.after.outputs.keys()) {
            let sides = || Sides {
                before: changes.before.outputs.get(name).cloned(),
                after: changes.after.outputs.get(name).cloned(),
            };
            plan.outputs.entry(name.clone()).or_insert_with(sides);
        }
        plan
    }

    fn add_change(&mut self, change: &Change, action: Action, changes: &Changes) {
        *match action {
            Action::Create => &mut self.summary.create,
            Action::Update => &mut self.summary.update,
            Action::Replace => &mut self.summary.replace,
            Action::Destroy => &mut self.summary.destroy,
            Action::Move => &mut self.summary.moved,
            Action::Forget => &mut self.summary.forget,
        } += 1;
        let block = change.to.as_ref().and_then(|to| changes.after.common(to)?.1.block.as_ref());
        self.changes.push(ChangeReport {
            address: change.address.clone(),
            previous_address: change.previous_address().cloned(),
            kind: change.kind,
            action,
            because_of: change.because_of.clone(),
            file: block.map(|block| block.file.name.clone()),
            line: block.map(|block| block.position().0),
            attributes: change.attributes.clone(),
        });
    }
}

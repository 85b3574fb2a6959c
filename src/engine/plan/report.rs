//! The plan as data. Its fields are the public JSON, and every other format is written from it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cost::{Cost, GroupSnapshot};
use super::limit_shift::LimitShift;
use super::moves::ClusterReport;
use super::sides::Sides;
use super::snapshot::{EsmSnapshot, TopicSnapshot};
use super::step::StepReport;
use super::verdict::{Missing, Verdict};
use crate::engine::consequences::Irreversible;
use crate::knowledge::capacity::supposition::Supposition;
use crate::model::{Action, AttributeChange, Data, Kind, Ownership};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{self, Caveats, Diagnostic, Severity, consent_text};
use crate::vocabulary::keyword::{Keyword, keywords};

/// What a change does, and whether the services would take it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub format_version: u32,
    #[serde(default = "Verdict::of_older_plan")]
    pub verdict: Verdict,
    /// What keeps the change from being known to be safe.
    #[serde(default)]
    pub missing: Vec<Missing>,
    /// The blocks that accept all its harm, for `brokerplan.accept.hcl`; null if none needs consent.
    #[serde(default)]
    pub accept: Option<String>,
    /// There is an error, so it can't be applied.
    pub refused: bool,
    /// Applying it would change the state file.
    pub changes_state: bool,
    /// `--load`: the multiple of the traffic that is supposed for all that no pattern picks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load: Option<Decimal>,
    /// All that is supposed of the traffic after the change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supposed: Option<Supposition>,
    /// `--base`: the branch that this one is to be merged into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The plan of the base's own configuration.
    #[serde(skip)]
    pub tip: Option<Box<Plan>>,
    pub summary: Summary,
    pub irreversible: Vec<Irreversible>,
    /// The limits that the change brings within 90 days, or moves away. It takes a history of usage.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limit_shifts: Vec<LimitShift>,
    /// Only the resources that change.
    pub changes: Vec<ChangeReport>,
    /// How to carry the changes out, in order. Empty if the plan is refused.
    #[serde(default)]
    pub steps: Vec<StepReport>,
    /// One of the steps is about a resource that Terraform manages.
    #[serde(skip)]
    pub has_terraforms_steps: bool,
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

impl Summary {
    pub(super) fn of(changes: &[ChangeReport]) -> Self {
        let count = |action| changes.iter().filter(|change| change.action == action).count();
        Self {
            create: count(Action::Create),
            update: count(Action::Update),
            replace: count(Action::Replace),
            destroy: count(Action::Destroy),
            moved: count(Action::Move),
            forget: count(Action::Forget),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeReport {
    pub address: Address,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_address: Option<Address>,
    pub kind: Kind,
    pub action: Action,
    /// Only under `--base`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<ChangeOrigin>,
    /// The cluster that it is deleted together with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because_of: Option<Address>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub attributes: Vec<AttributeChange>,
}

keywords! {
    /// `change` if the branch causes it, or `pending` if the base would plan it as well.
    pub enum ChangeOrigin {
        Change = "change",
        Pending = "pending",
    }
}

impl ChangeReport {
    /// Who has the resource afterwards, if a block adopts it or gives it up.
    pub fn new_ownership(&self) -> Option<Ownership> {
        let attribute = self.attributes.iter().find(|attribute| attribute.name == Ownership::ATTRIBUTE)?;
        Ownership::parse(attribute.after.as_str()?)
    }
}

impl Plan {
    /// The JSON only ever gains fields. Each new one needs a default, for the plans that earlier releases saved.
    const FORMAT_VERSION: u32 = 1;

    /// A plan that has only diagnostics, for a run that stopped before comparing anything.
    pub fn of_diagnostics(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut plan = Self { format_version: Self::FORMAT_VERSION, ..Self::default() };
        plan.add_diagnostics(diagnostics);
        plan
    }

    pub fn add_diagnostics(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics.extend(diagnostics);
        diagnostic::sort(&mut self.diagnostics);
        self.verdict = self.verdict.max(Verdict::of(&self.diagnostics, &self.missing));
        self.refused = self.verdict == Verdict::Blocked;
        self.accept = consent_text(self.diagnostics.iter().filter_map(Diagnostic::unaccepted_harm));
    }

    /// How many findings of this severity the change brings.
    pub fn new_findings(&self, severity: Severity) -> usize {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity && !diagnostic.existing && !diagnostic.pending)
            .count()
    }

    /// Whether the run got as far as comparing anything.
    pub fn was_worked_out(&self) -> bool {
        self.cost.after.is_some()
    }

    pub fn actions(&self) -> HashMap<&Address, &ChangeReport> {
        self.changes.iter().map(|change| (&change.address, change)).collect()
    }
}

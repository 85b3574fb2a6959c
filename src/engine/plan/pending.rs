//! Tells what a branch causes from what its base would plan anyway, through drift or a merge that was not applied.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::moves::ClusterReport;
use super::report::{ChangeOrigin, ChangeReport, Plan, Summary};
use super::sides::Sides;
use super::verdict::Verdict;
use crate::model::Action;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic, FindingName, Severity};

impl ChangeReport {
    pub fn is_pending(&self) -> bool {
        self.origin == Some(ChangeOrigin::Pending)
    }

    fn does_the_same_as(&self, other: &Self) -> bool {
        self.action == other.action
            && self.previous_address == other.previous_address
            && self.because_of == other.because_of
            && self.attributes == other.attributes
    }
}

impl Plan {
    /// `tip` is the plan of the base's own configuration. Without one, everything is the branch's.
    pub fn set_base(&mut self, base: &str, tip: Option<Self>) {
        self.base = Some(base.to_owned());
        let of_tip = tip.as_ref().map(Self::actions).unwrap_or_default();
        for change in &mut self.changes {
            let is_pending = of_tip.get(&change.address).is_some_and(|other| change.does_the_same_as(other));
            change.origin = Some(if is_pending { ChangeOrigin::Pending } else { ChangeOrigin::Change });
        }
        let Some(tip) = tip else { return };
        self.mark_pending_findings(&tip);
        if !self.changes.is_empty() && self.changes.iter().all(ChangeReport::is_pending) {
            self.missing.retain(|missing| !tip.missing.contains(missing));
        }
        self.tip = Some(Box::new(tip));
        self.verdict = Verdict::Safe;
        self.add_diagnostics([]);
    }

    fn mark_pending_findings(&mut self, tip: &Self) {
        let mut of_tip: HashMap<(FindingName, Option<Address>), Vec<&Diagnostic>> = HashMap::default();
        for finding in tip.diagnostics.iter().filter(|finding| !finding.existing) {
            of_tip.entry((finding.name(), finding.address.clone())).or_default().push(finding);
        }
        let mut findings = std::mem::take(&mut self.diagnostics);
        let changes = self.actions();
        for finding in findings.iter_mut().filter(|finding| !finding.existing) {
            let change = finding.address.as_ref().and_then(|address| changes.get(address));
            let is_edited = change.is_some_and(|change| !change.is_pending());
            let mut alike = of_tip.get(&(finding.name(), finding.address.clone())).into_iter().flatten();
            if alike.any(|earlier| is_no_worse(finding, earlier, is_edited)) {
                mark_pending(finding);
            }
        }
        self.diagnostics = findings;
    }

    /// How many errors of the base would stop the apply that follows a merge.
    pub fn pending_errors(&self) -> usize {
        self.diagnostics.iter().filter(|finding| finding.is_pending_error()).count()
    }

    /// What the base would plan as well: whole changes, and those to which the branch adds more.
    pub fn pending_changes(&self) -> Vec<ChangeReport> {
        let of_tip = self.tip.as_deref().map(Self::actions).unwrap_or_default();
        let pending_part = |change: &ChangeReport| {
            if change.is_pending() {
                return Some(change.clone());
            }
            let earlier = update_beside(change, &of_tip)?;
            let attributes: Vec<_> =
                change.attributes.iter().filter(|it| earlier.attributes.contains(it)).cloned().collect();
            (!attributes.is_empty()).then(|| ChangeReport { attributes, ..change.clone() })
        };
        self.changes.iter().filter_map(pending_part).collect()
    }

    /// What the branch itself does, for a reader: each figure starts from where the base's plan would leave it.
    pub fn without_pending(&self) -> Cow<'_, Self> {
        if self.base.is_none() {
            return Cow::Borrowed(self);
        }
        let mut own = self.clone();
        own.changes.retain(|change| !change.is_pending());
        own.summary = Summary::of(&own.changes);
        let changes = self.actions();
        let is_pending = |address: &Address| changes.get(address).is_some_and(|change| change.is_pending());
        own.irreversible.retain(|loss| !is_pending(&loss.address));
        if let Some(tip) = own.tip.take() {
            own.start_from(&tip);
        }
        Cow::Owned(own)
    }

    fn start_from(&mut self, tip: &Self) {
        let of_tip = tip.actions();
        for change in &mut self.changes {
            if let Some(earlier) = update_beside(change, &of_tip) {
                change.attributes.retain(|attribute| !earlier.attributes.contains(attribute));
            }
        }
        // What the base only plans to make is still made from nothing, if the branch edits it.
        let new: Vec<Address> =
            self.changes.iter().filter(|it| it.action == Action::Create).map(|it| it.address.clone()).collect();
        for (address, cluster) in self.clusters.iter_mut().filter(|(address, _)| !new.contains(address)) {
            let Some(earlier) = tip.clusters.get(address) else { continue };
            if cluster.moves == earlier.moves {
                let restart_minutes = cluster.restart_minutes.filter(|own| Some(*own) != earlier.restart_minutes);
                *cluster = ClusterReport { after: cluster.after.take(), restart_minutes, ..ClusterReport::default() };
            }
            cluster.before.clone_from(&earlier.after);
        }
        start_from(&mut self.esms, &tip.esms);
        start_from(&mut self.groups, &tip.groups);
        start_from(&mut self.outputs, &tip.outputs);
        start_from(&mut self.cost.resources, &tip.cost.resources);
        start_from(&mut self.cost.by_owner, &tip.cost.by_owner);
        self.cost.before.clone_from(&tip.cost.after);
    }
}

fn start_from<K: Ord + Clone, T: Clone>(own: &mut BTreeMap<K, Sides<T>>, tip: &BTreeMap<K, Sides<T>>) {
    for (key, earlier) in tip {
        if let Some(sides) = own.get_mut(key) {
            sides.before.clone_from(&earlier.after);
        }
    }
}

/// The base's change of the same resource, if both update it.
fn update_beside<'a>(change: &ChangeReport, of_tip: &HashMap<&Address, &'a ChangeReport>) -> Option<&'a ChangeReport> {
    of_tip.get(&change.address).copied().filter(|it| it.action == Action::Update && change.action == Action::Update)
}

/// Both have one name and address. `is_edited` is true if the branch changes that resource.
fn is_no_worse(finding: &Diagnostic, earlier: &Diagnostic, is_edited: bool) -> bool {
    if finding.severity != earlier.severity || finding.magnitude > earlier.magnitude {
        return false;
    }
    if finding.harm == earlier.harm && finding.spelled_message() == earlier.spelled_message() {
        return true;
    }
    // Only its words tell how badly a policy fails.
    let has_same_reason = finding.code != Code::Policy && finding.message.reason() == earlier.message.reason();
    has_same_reason && (finding.magnitude < earlier.magnitude || (finding.harm == earlier.harm && !is_edited))
}

fn mark_pending(finding: &mut Diagnostic) {
    finding.pending = true;
    if finding.is_error() {
        finding.severity = Severity::Warning;
        finding.message.push(". This branch didn't cause that, but the next apply will stop at it");
    } else {
        finding.existing = true;
    }
}

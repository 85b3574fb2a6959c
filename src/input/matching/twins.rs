//! Two records of what may be one cluster, as when two blocks were given the same name.
//!
//! A script finds a cluster by its name, so deleting either would delete the one that is to stay.

use std::collections::BTreeSet;

use crate::model::{Action, Change, Cluster, Table};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::{Code, Diagnostic};

/// Forgets each cluster that was to be destroyed though its twin stays, and gives their recorded addresses. One that is
/// to be replaced is refused.
pub fn spare(changes: &mut [Change], recorded: &Table<Cluster>) -> (BTreeSet<Address>, Vec<Diagnostic>) {
    let staying: Vec<Address> = changes.iter().filter_map(Change::continues).cloned().collect();
    let mut spared = BTreeSet::new();
    let mut findings = Vec::new();
    for change in changes.iter_mut().filter(|change| change.destroys()) {
        let Some(old) = change.from.as_ref().and_then(|from| recorded.get(from)) else { continue };
        if !old.spec.kind().is_made_by_service() {
            continue;
        }
        let locator = old.spec.locator();
        let is_twin = |it: &Cluster| it.spec.kind() == old.spec.kind() && it.spec.locator().is(&locator);
        let Some(twin) = staying.iter().find(|address| recorded.get(address).is_some_and(is_twin)) else { continue };
        let cause = format!("nothing tells it from {twin}, which stays");
        let finding = if change.action == Some(Action::Destroy) {
            change.action = Some(Action::Forget);
            spared.extend(change.from.clone());
            Diagnostic::note(Code::Duplicate, format!("{cause}, so it is forgotten and not deleted"))
        } else {
            Diagnostic::error(Code::Duplicate, format!("{cause}, so replacing it could delete that cluster"))
                .help("give the block another label too, so that it is a new cluster and this record is forgotten")
        };
        findings.push(finding.about(&change.address));
    }
    (spared, findings)
}

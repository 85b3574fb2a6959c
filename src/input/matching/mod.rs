//! Compares what the configuration asks for with what is recorded.

mod alignment;
mod comparison;
mod externals;
mod ignored;
mod remit;
mod renames;
mod twins;

use std::collections::{BTreeMap, BTreeSet};

use self::alignment::{Alignment, align};
use self::comparison::Comparison;
use self::remit::Remit;
use crate::model::{Change, Changes, Desired, Estate, Manager, Pairs, Resource, Table};
use crate::vocabulary::address::Address;

pub fn compare(recorded: Estate, mut desired: Desired) -> Changes {
    desired.estate.seal_secrets();
    compare_within(recorded, desired.estate, &Remit { covers_other_tools: false, removed: &desired.removed })
}

/// For a question about what is recorded, with no input that asks for anything else.
pub fn unchanged(recorded: &Estate) -> Changes {
    fn each<R: Resource>(table: &Table<R>) -> impl Iterator<Item = Change> {
        table.iter().filter_map(|it| {
            let change = Change::between(Some(it), Some(it), &BTreeMap::new())?;
            Some(Change { observed: *it.1.manager() == Manager::Nobody, ..change })
        })
    }
    let list = each(&recorded.clusters).chain(each(&recorded.topics)).chain(each(&recorded.esms)).collect();
    Changes { before: recorded.clone(), after: recorded.clone(), list, already_recorded: true, ..Changes::default() }
}

/// Destroys everything but what is someone else's, and what `removed` forgets. A block protects its resource even
/// before that is recorded.
pub fn destroy(recorded: Estate, desired: Desired) -> Changes {
    let removed = desired.removed.clone();
    let mut ordinary = compare(recorded, desired);
    // A cluster whose block now says `external` is someone else's, even before that is recorded.
    for (address, cluster) in &ordinary.after.clusters {
        if cluster.manager == Manager::Nobody
            && let Some(recorded) = ordinary.before.clusters.get_mut(address)
        {
            recorded.manager = Manager::Nobody;
        }
    }
    let protected: BTreeSet<Address> =
        ordinary.list.into_iter().filter(|change| change.protected).filter_map(|change| change.from).collect();
    let remit = Remit { covers_other_tools: true, removed: &removed };
    let mut changes = compare_within(ordinary.before, Estate::default(), &remit);
    for change in &mut changes.list {
        change.protected |= protected.contains(&change.address);
    }
    changes
}

fn compare_within(mut recorded: Estate, mut after: Estate, remit: &Remit) -> Changes {
    let Alignment { pairing, notes, assumed } = align(&mut recorded, &mut after, remit);
    seal_encrypted_filters(&recorded, &mut after, &pairing.esms);

    // Clusters come first, because what becomes of a cluster decides what becomes of the resources on it.
    let mut comparison = Comparison::new(&recorded, &pairing.moved, remit);
    comparison.compare(&recorded.clusters, &mut after.clusters, &pairing.clusters);
    let twin_findings = comparison.spare_twins();
    comparison.note_fates_of_clusters();
    comparison.compare(&recorded.topics, &mut after.topics, &pairing.topics);
    comparison.note_changed_servers();
    comparison.compare(&recorded.esms, &mut after.esms, &pairing.esms);

    let mut changes = Changes {
        list: comparison.into_changes(),
        before: recorded,
        after,
        diagnostics: [pairing.ambiguities, notes, twin_findings].concat(),
        ..Changes::default()
    };
    changes.caveats.assumed = assumed;
    changes.tidy();
    changes.diagnostics.extend(renames::probable_renames(&changes, &pairing.moved));
    changes
}

/// No block says that a mapping has a key, so only its record tells that the block's filters are secret.
fn seal_encrypted_filters(recorded: &Estate, desired: &mut Estate, pairs: &Pairs) {
    for (address, esm) in &mut desired.esms {
        let old = pairs.get(address).and_then(|old| recorded.esms.get(old));
        if old.is_some_and(|old| old.encrypts_filters() || old.spec.has_sealed_filters()) {
            esm.spec.seal_filters();
        }
    }
}

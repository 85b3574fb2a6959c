//! Takes what no longer exists out of the state.

use std::collections::BTreeSet;

use super::merge::note;
use crate::model::{Cluster, ClusterSpec, Estate, External, Manager, Reader, Resource, Service, Spec};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;

/// A mapping outlives its cluster, and has to read from something in the state. Nothing identifies what stands in for
/// the cluster, so no block is matched with it, and the next plan creates the cluster anew.
pub fn is_stand_in(cluster: &Cluster) -> bool {
    cluster.manager == Manager::Nobody && cluster.spec.service == Service::External(External::default())
}

pub fn remove(estate: &mut Estate, gone: &BTreeSet<Address>) -> Vec<Diagnostic> {
    estate.topics.retain(|address, topic| !gone.contains(address) && !gone.contains(&topic.spec.cluster));
    for (address, esm) in estate.esms.extract_if(.., |address, _| gone.contains(address)) {
        // Its manager will make it anew, and must be told that the offsets are gone.
        let reader = Reader::of(&esm).filter(|_| esm.manager != Manager::Nobody);
        estate.past.vanished.extend(reader.map(|reader| (address, reader)));
    }
    let mut notes = Vec::new();
    for address in gone {
        if let Some(cluster) = estate.clusters.remove(address) {
            notes.extend(stand_in_for(estate, address, cluster));
        }
    }
    let of_topics = estate.topics.values().map(|topic| &topic.spec.cluster);
    let used: BTreeSet<&Address> = estate.esms.values().filter_map(|esm| esm.spec.cluster()).chain(of_topics).collect();
    estate.clusters.retain(|address, cluster| !is_stand_in(cluster) || used.contains(address));
    notes
}

/// `None` if no mapping needs one.
fn stand_in_for(estate: &mut Estate, address: &Address, cluster: Cluster) -> Option<Diagnostic> {
    let name = format!("{}_gone", cluster.spec.name);
    let stand_in = Address::unused("cluster", &name, |it| it == address || estate.clusters.contains_key(it));
    let mut is_needed = false;
    for esm in estate.esms.values_mut() {
        if esm.spec.cluster() == Some(address) {
            esm.spec.set_cluster(stand_in.clone());
            is_needed = true;
        }
    }
    if !is_needed {
        return None;
    }
    let spec = ClusterSpec::new(name, Service::External(External::default()));
    estate.clusters.insert(stand_in.clone(), Cluster { manager: Manager::Nobody, ..Cluster::new(spec) });
    let message = format!("it is gone but its ESMs are not, so they are recorded as reading from {stand_in}");
    let help = "the next plan replaces those that have a block";
    Some(note(message).about(address).help(help))
}

//! Turns Terraform's resources into an estate before and an estate after.

use super::broker_settings::BrokerSettings;
use super::carried::lasting_clusters;
use super::cluster_finder::ClusterFinder;
use super::document::Document;
use super::instance::{BySide, Side};
use super::reader::{Notes, Reader};
use super::references::References;
use super::topics::{self, DefaultFactors};
use super::{clusters, mappings};
use crate::model::{Cluster, Estate, Fallback, Kind, Manager, Pairing, Spec, Table};
use crate::vocabulary::address::Address;

pub struct Translation {
    pub estates: BySide<Estate>,
    pub notes: Notes,
}

pub fn translate(document: &Document, recorded: &Estate, manager: &Manager) -> Translation {
    let references = References::new(&document.configuration, &document.instances);
    let readers = |kind| {
        let instances = document.instances.iter().filter(move |instance| instance.planned_as() == Some(kind));
        instances
            .flat_map(|instance| Side::BOTH.into_iter().filter_map(|side| Reader::new(instance, side, &references)))
    };
    let mut estates = BySide::<Estate>::default();
    let mut notes = Notes::default();
    let mut default_factors = DefaultFactors::default();

    for mut reader in readers(Kind::Cluster) {
        let Reader { instance, side, .. } = reader;
        let earlier_address = instance.address_on(Side::Before);
        let earlier = estates.before.clusters.get(earlier_address).or(recorded.clusters.get(earlier_address));
        let brokers = BrokerSettings::of(&mut reader);
        if let Some(factor) = brokers.as_ref().and_then(BrokerSettings::default_replication_factor) {
            default_factors[side].insert(instance.address_on(side).clone(), factor);
        }
        let spec = clusters::cluster(&mut reader, earlier.map(|earlier| &earlier.spec.service), brokers.as_ref());
        estates[side].clusters.insert(instance.address_on(side).clone(), reader.into_resource(spec, &mut notes));
    }

    let mut finder = ClusterFinder::new(unknown_to_terraform(recorded, &estates), manager.clone());
    for Reader { instance, side, .. } in readers(Kind::Cluster) {
        if let Some(cluster) = estates[side].clusters.get(instance.address_on(side)) {
            finder.add_cluster(instance, side, &cluster.spec);
        }
    }
    for mut reader in readers(Kind::Topic) {
        let Reader { instance, side, .. } = reader;
        let spec = topics::topic(&mut reader, &mut finder, &default_factors);
        estates[side].topics.insert(instance.address_on(side).clone(), reader.into_resource(spec, &mut notes));
    }
    for mut reader in readers(Kind::Esm) {
        let Reader { instance, side, .. } = reader;
        if let Some(spec) = mappings::mapping(&mut reader, &mut finder) {
            estates[side].esms.insert(instance.address_on(side).clone(), reader.into_resource(spec, &mut notes));
        }
    }
    for side in Side::BOTH {
        for (_, of_resource) in estates[side].managers_mut() {
            of_resource.clone_from(manager);
        }
        add_used_clusters(&mut estates[side], &finder.others);
    }
    add_lasting_clusters(&mut estates, &finder.others, recorded);
    Translation { estates, notes }
}

/// Terraform's topics and mappings may be on these, and then gain from what is recorded of them.
fn unknown_to_terraform(recorded: &Estate, estates: &BySide<Estate>) -> Table<Cluster> {
    let mut unknown = Estate { clusters: recorded.clusters.clone(), ..Estate::default() };
    for side in Side::BOTH {
        let same = Pairing::new(&unknown, &estates[side], Fallback::LeaveUnpaired).clusters;
        for address in same.values().chain(estates[side].clusters.keys()) {
            unknown.clusters.remove(address);
        }
    }
    unknown.clusters
}

/// Adds those of `others` that a topic or a mapping is on.
fn add_used_clusters(estate: &mut Estate, others: &Table<Cluster>) {
    let of_topics = estate.topics.values().filter_map(|topic| topic.spec.cluster());
    let of_esms = estate.esms.values().filter_map(|esm| esm.spec.cluster());
    for address in of_topics.chain(of_esms) {
        if let Some(cluster) = others.get(address) {
            estate.clusters.entry(address.clone()).or_insert_with(|| cluster.clone());
        }
    }
}

/// A recorded cluster exists on both sides, even if Terraform's resources are on it on only one.
fn add_lasting_clusters(estates: &mut BySide<Estate>, others: &Table<Cluster>, recorded: &Estate) {
    let is_in_terraform =
        |address: &Address| Side::BOTH.into_iter().any(|side| estates[side].origin(address).is_some());
    let mut used = lasting_clusters(recorded, is_in_terraform);
    used.retain(|address| is_in_terraform(address));
    for address in used {
        let Some(cluster) = others.get(address) else { continue };
        for side in Side::BOTH {
            estates[side].clusters.insert(address.clone(), cluster.clone());
        }
    }
}

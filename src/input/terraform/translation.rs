//! Turns Terraform's resources into an estate before and an estate after.

use super::cluster_finder::ClusterFinder;
use super::document::Document;
use super::instance::{BySide, Side};
use super::reader::{Notes, Reader};
use super::references::References;
use super::topics::{self, DefaultFactors};
use super::{broker_settings, clusters, mappings};
use crate::input::broker_settings::BrokerSettings;
use crate::input::history::OtherClusters;
use crate::model::{Estate, Kind, Manager};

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
        let brokers = broker_settings::of(&mut reader);
        if let Some(factor) = brokers.as_ref().and_then(BrokerSettings::default_replication_factor) {
            default_factors[side].insert(instance.address_on(side).clone(), factor);
        }
        let mut spec = clusters::cluster(&mut reader, earlier.map(|earlier| &earlier.spec.service), brokers.as_ref());
        spec.owner = reader.owner();
        estates[side].clusters.insert(instance.address_on(side).clone(), reader.into_resource(spec, &mut notes));
    }

    let mut finder = ClusterFinder::new(OtherClusters::new(recorded, &estates), manager.clone());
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
    }
    finder.elsewhere.add_to(&mut estates, recorded);
    Translation { estates, notes }
}

//! Turns Terraform's resources into an estate before and an estate after.

use std::collections::{BTreeMap, HashSet};

use super::clusters::{self, Vpcs};
use super::document::Document;
use super::homes::Homes;
use super::instance::{Instance, Side, Type};
use super::references::References;
use super::subject::Subject;
use super::{mappings, topics};
use crate::address::Address;
use crate::diagnostic::Diagnostic;
use crate::model::{Cluster, Estate, Fallback, Kind, Pairing, Spec};

const SIDES: [Side; 2] = [Side::Before, Side::After];

pub struct Translation {
    pub before: Estate,
    pub after: Estate,
    pub findings: Vec<Diagnostic>,
}

pub fn translate(document: &Document, recorded: &Estate) -> Translation {
    let references = References::new(&document.configuration, &document.instances);
    let subjects = |kind| {
        let instances = document.instances.iter().filter(move |instance| instance.planned_as() == Some(kind));
        instances.flat_map(|instance| SIDES.into_iter().filter_map(|side| Subject::new(instance, side, &references)))
    };
    let (vpcs, mut findings) = (vpcs(&document.instances), Vec::new());
    let mut estates = [Estate::default(), Estate::default()];

    for mut subject in subjects(Kind::Cluster) {
        let (instance, side) = (subject.instance, subject.side);
        let earlier = [&estates[0], recorded]
            .into_iter()
            .find_map(|estate| estate.clusters.get(instance.address_on(Side::Before)));
        let spec = clusters::cluster(&mut subject, earlier.map(|earlier| &earlier.spec), &vpcs, &mut findings);
        estates[side as usize].clusters.insert(instance.address_on(side).clone(), subject.into_resource(spec));
    }
    let mut homes = Homes::new(unknown_to_terraform(recorded, &estates));
    for Subject { instance, side, .. } in subjects(Kind::Cluster) {
        estates[side as usize]
            .clusters
            .get(instance.address_on(side))
            .into_iter()
            .for_each(|cluster| homes.add_cluster(instance, side, &cluster.spec));
    }
    for mut subject in subjects(Kind::Topic) {
        let spec = topics::topic(&mut subject, &mut homes, (&document.configuration, &references));
        estates[subject.side as usize]
            .topics
            .insert(subject.instance.address_on(subject.side).clone(), subject.into_resource(spec));
    }
    for mut subject in subjects(Kind::Esm) {
        let Some(spec) = mappings::mapping(&mut subject, &mut homes, &vpcs) else { continue };
        estates[subject.side as usize]
            .esms
            .insert(subject.instance.address_on(subject.side).clone(), subject.into_resource(spec));
    }

    for estate in &mut estates {
        let used: HashSet<&Address> = estate
            .topics
            .values()
            .filter_map(|it| it.spec.cluster())
            .chain(estate.esms.values().filter_map(|it| it.spec.cluster()))
            .collect();
        estate.clusters.extend(
            homes
                .unmanaged
                .iter()
                .filter(|(address, _)| used.contains(address))
                .map(|(address, cluster)| (address.clone(), cluster.clone())),
        );
    }
    let [before, after] = estates;
    Translation { before, after, findings }
}

fn vpcs(instances: &[Instance]) -> Vpcs<'_> {
    let subnets = instances
        .iter()
        .filter(|instance| instance.kind == Type::Subnet)
        .flat_map(|subnet| subnet.sides.iter().flatten());
    subnets.filter_map(|values| values.known("id").zip(values.known("vpc_id"))).collect()
}

/// Terraform's topics and mappings may be on these, and then gain from what is recorded of them.
fn unknown_to_terraform(recorded: &Estate, estates: &[Estate; 2]) -> BTreeMap<Address, Cluster> {
    let mut unknown = Estate { clusters: recorded.clusters.clone(), ..Estate::default() };
    for estate in estates {
        let same = Pairing::new(&unknown, estate, Fallback::LeaveUnpaired).clusters;
        same.values().chain(estate.clusters.keys()).for_each(|address| drop(unknown.clusters.remove(address)));
    }
    unknown.clusters
}

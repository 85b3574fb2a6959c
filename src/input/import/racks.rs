//! Brokers as they report themselves. Only those that are up do, so a recorded one that is missing is kept.

use std::collections::BTreeMap;

use super::listings::Racks;
use super::merge::{Merge, note};
use crate::knowledge::capacity::fleet;
use crate::model::{Broker, BrokerId, Cluster, Fleet, Service};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::{counted, examples};

type Zones = BTreeMap<BrokerId, String>;

impl Merge<'_> {
    /// Returns the cluster that the brokers are of.
    pub fn racks(&mut self, racks: &Racks) -> Result<Option<Address>, Diagnostic> {
        if racks.is_empty() {
            return Ok(None);
        }
        let address = self.chosen_cluster()?;
        let block = self.block_of(&address);
        let Some(cluster) = self.estate.clusters.get_mut(&address) else { return Ok(None) };
        let listed = zones(racks, cluster, block);
        let expected = fleet::count(&cluster.spec, &cluster.fleet);
        let mut notes = Vec::new();
        match &mut cluster.spec.service {
            Service::External(_) => {
                notes.push(note("its brokers were passed over, since it is `external`"));
            }
            Service::SelfManaged(own) => {
                notes.extend(note_silent_brokers(&own.brokers, &listed));
                own.brokers.extend(listed);
            }
            Service::Google(_) | Service::Msk(_) if listed.len() < expected as usize => {
                let answered = counted(listed.len(), "broker");
                let message = format!("only {answered} of {expected} answered, so their racks were passed over");
                notes.push(note(message).help("import them when all are up, with the cluster's description"));
            }
            Service::Google(_) => cluster.fleet = Fleet { disk: cluster.fleet.disk, ..Fleet::declared(&listed) },
            Service::Msk(msk) => {
                cluster.fleet = Fleet::declared(&listed);
                msk.brokers = cluster.fleet.count();
            }
        }
        self.notes.extend(notes.into_iter().map(|note| note.about(&address)));
        Ok(Some(address))
    }
}

/// A broker without a rack keeps the zone that it is recorded or declared with.
fn zones(racks: &Racks, cluster: &Cluster, block: Option<&Cluster>) -> Zones {
    let mut known = Zones::new();
    if let Some(Service::SelfManaged(declared)) = block.map(|block| &block.spec.service) {
        known.clone_from(&declared.brokers);
    }
    known.extend(cluster.fleet.brokers.iter().map(|broker| (broker.id, broker.zone.clone())));

    let mut zones = Zones::new();
    for (id, rack) in racks {
        let zone = rack.as_ref().or(known.get(id)).map_or(Broker::NO_RACK, String::as_str);
        zones.insert(*id, zone.to_owned());
    }
    zones
}

fn note_silent_brokers(recorded: &Zones, listed: &Zones) -> Option<Diagnostic> {
    let silent: Vec<&BrokerId> = recorded.keys().filter(|id| !listed.contains_key(id)).collect();
    if silent.is_empty() {
        return None;
    }
    let message = format!("these brokers are recorded, and didn't answer: {}", examples(silent, 6));
    Some(note(message).help("if one is gone for good, take it out of `brokers`"))
}

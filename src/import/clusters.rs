//! Clusters and their brokers.

use std::collections::{BTreeMap, BTreeSet};

use super::merge::{Merge, invalid};
use super::seen::{SeenCluster, SeenNode};
use crate::address::Address;
use crate::capacity::fleet;
use crate::capacity::services::google::MAX_VCPU_PER_BROKER;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{
    Basis, Broker, BrokerId, Cluster, ClusterKind, ClusterSpec, Estate, Fleet, Google, Rebalance, Service, Spec, drift,
};
use crate::placement::{Site, place};
use crate::words::{counted, examples};

impl Merge<'_> {
    pub fn clusters(&mut self, mut seen: Vec<SeenCluster>, nodes: Vec<SeenNode>) -> Result<(), Diagnostic> {
        // Of two descriptions of one cluster, the fuller comes last.
        seen.sort_by_key(|cluster| (cluster.spec.name.clone(), cluster.brokers.len(), cluster.count));
        let mut touched = BTreeSet::new();
        for cluster in seen {
            let address = self
                .directory
                .find(&cluster.spec.locator())
                .cloned()
                .unwrap_or_else(|| self.add_cluster(cluster.spec.clone()));
            self.estate.clusters.entry(address.clone()).and_modify(|known| update(known, cluster));
            touched.insert(address);
        }
        touched.extend(self.nodes(nodes)?);
        self.check_limits()?;
        touched.iter().for_each(|address| self.settle(address));

        let is_changed = |address: &Address| {
            self.recorded.clusters.get(address).map(|old| &old.facts.brokers)
                != self.estate.clusters.get(address).map(|new| &new.facts.brokers)
        };
        let changed: BTreeSet<Address> = touched.into_iter().filter(is_changed).collect();
        forget_estimates(&mut self.estate, &changed);
        Ok(())
    }

    fn nodes(&mut self, nodes: Vec<SeenNode>) -> Result<Vec<Address>, Diagnostic> {
        let mut fleets: BTreeMap<Address, BTreeMap<BrokerId, String>> = BTreeMap::new();
        for SeenNode { cluster, id, subnet } in nodes {
            let address = match cluster
                .filter(|locator| self.request.cluster.is_none() || self.directory.find(locator).is_some())
            {
                Some(locator) => self.cluster_at(&locator),
                None => self.chosen_cluster()?,
            };
            // Each of MSK's subnets is in a zone of its own, and it never says which.
            fleets.entry(address).or_default().insert(id, subnet);
        }
        for (address, zones) in &fleets {
            let Some(Cluster { spec: ClusterSpec { service: Service::Msk(msk), .. }, facts, .. }) =
                self.estate.clusters.get_mut(address)
            else {
                return Err(invalid(format!("the nodes are of {address}, which is not known as an MSK cluster"))
                    .help("import `aws kafka describe-cluster-v2` with them"));
            };
            *facts = Fleet::declared(zones);
            msk.brokers = facts.count();
        }
        Ok(fleets.into_keys().collect())
    }

    /// Gives the cluster the brokers that its settings call for, and says what has drifted or is still a guess.
    fn settle(&mut self, address: &Address) {
        let Some(cluster) = self.estate.clusters.get_mut(address) else { return };
        cluster.facts = fleet::existing(&cluster.spec, &cluster.facts);
        if let Some(old) = self.recorded.clusters.get(address) {
            self.notes.extend(drift(address, old, cluster, &BTreeMap::new(), "the cloud"));
            let (was, is) = (old.facts.count(), cluster.facts.count());
            let message = format!("the cloud has {} (recorded: {was})", counted(is, "broker"));
            self.notes.extend(
                (was != is && was > 0 && cluster.spec.google().is_some())
                    .then(|| Diagnostic::note(Code::StateDrift, message).about(address)),
            );
        }
        let locator = cluster.spec.locator();
        let is_outdated =
            |block: &Cluster| block.spec.kind() == ClusterKind::External && block.spec.locator().is(&locator);
        if self.request.declared.clusters.values().any(is_outdated) && cluster.spec.kind() != ClusterKind::External {
            let note = Diagnostic::note(
                Code::ImportNote,
                "its block says `external`, so the next apply would forget its brokers",
            );
            self.notes.push(note.about(address).help("remove that block, and import again with --generate-config"));
        }
        if cluster.facts.count_estimated {
            let message = format!(
                "its {} are an estimate from its vCPU: there are more if it was ever larger",
                counted(cluster.facts.count(), "broker")
            );
            self.notes.push(
                Diagnostic::note(Code::ImportNote, message)
                    .about(address)
                    .help("describe it with --full, and import that"),
            );
        }
    }
}

/// Takes what the cloud knows, and keeps what only we do.
fn update(known: &mut Cluster, SeenCluster { mut spec, mut brokers, count, disk }: SeenCluster) {
    spec.inherit(&known.spec);
    if let (Service::Google(new), Service::Google(old)) = (&mut spec.service, &known.spec.service) {
        new.allow_broker_downscale |= old.allow_broker_downscale;
    }
    // The cloud tells only whether it rebalances by itself.
    if spec.kind() == known.spec.kind()
        && (spec.rebalance == Rebalance::Auto) == (known.spec.rebalance == Rebalance::Auto)
    {
        spec = ClusterSpec { name: spec.name, service: spec.service, ..known.spec.clone() };
    }
    if !brokers.is_empty() {
        brokers.sort_by_key(|broker| broker.id);
        known.facts = Fleet { count_estimated: false, disk: known.facts.disk, brokers };
    } else if let Some((count, google)) = count.zip(spec.google()) {
        // The brokers that a cluster would have if it had once filled that many.
        let vcpu = count.min(limits::BROKERS + 1) * MAX_VCPU_PER_BROKER;
        let larger = ClusterSpec { service: Service::Google(Google { vcpu, ..google.clone() }), ..spec.clone() };
        let earlier = if known.facts.count() <= count { &known.facts } else { &Fleet::default() };
        known.facts = Fleet { count_estimated: false, disk: known.facts.disk, ..fleet::evolve(&larger, earlier) };
    }
    known.facts.disk = disk.or(known.facts.disk);
    known.spec = spec;
}

/// A guess that was made for other brokers is made again.
pub fn forget_estimates(estate: &mut Estate, clusters: &BTreeSet<Address>) {
    for topic in estate.topics.values_mut().filter(|topic| clusters.contains(&topic.spec.cluster)) {
        topic
            .facts
            .iter_mut()
            .filter(|partition| partition.known == Basis::Estimated)
            .for_each(|partition| partition.replicas.clear());
    }
}

/// Makes room for brokers that a layout names. They take the places of brokers that were only guessed, and a Google
/// cluster may turn out to have more. Gives whether any was new.
pub fn admit_brokers(address: &Address, cluster: &mut Cluster, named: &BTreeSet<BrokerId>) -> Result<bool, Diagnostic> {
    let (may_grow, fleet) = (cluster.facts.count_estimated, &mut cluster.facts);
    let strangers: Vec<BrokerId> = named.iter().copied().filter(|&id| !fleet.is_empty() && !fleet.has(id)).collect();
    let guessed: Vec<usize> = (0..fleet.brokers.len())
        .filter(|&at| fleet.brokers[at].estimated && !named.contains(&fleet.brokers[at].id))
        .collect();
    if (strangers.len() > guessed.len() && !may_grow) || strangers.len() > limits::BROKERS as usize {
        let message = format!(
            "the layouts name the broker {}, and {address} has {}",
            examples(&strangers, 5),
            examples(fleet.brokers.iter().map(|broker| broker.id), 12)
        );
        return Err(invalid(message)
            .help("check --cluster; or first import the cluster's brokers, or apply its block with them"));
    }
    for (number, &id) in strangers.iter().enumerate() {
        let emptiest = fleet.zone_sizes().into_iter().min_by_key(|&(_, size)| size).map(|(zone, _)| zone.to_owned());
        match guessed.get(number) {
            Some(&at) => fleet.brokers[at].id = id,
            None => fleet.brokers.push(Broker { id, zone: emptiest.unwrap_or_default(), estimated: true }),
        }
    }
    fleet.brokers.sort_by_key(|broker| broker.id);
    Ok(!strangers.is_empty())
}

/// Adopting a cluster must move nothing, so one that `manual` would rebalance is recorded with `none`.
pub fn hold_still(estate: &mut Estate, address: &Address) -> Option<Diagnostic> {
    let cluster = estate.clusters.get(address).filter(|cluster| cluster.spec.rebalance == Rebalance::Manual)?;
    let topics: Vec<_> = estate
        .topics
        .values()
        .filter(|topic| topic.spec.cluster == *address)
        .map(|topic| (&topic.spec, Some(topic)))
        .collect();
    place(&Site { spec: &cluster.spec, earlier: &cluster.facts, fleet: &cluster.facts, topics }).cause?;
    estate.clusters.get_mut(address)?.spec.rebalance = Rebalance::None;
    let note =
        Diagnostic::note(Code::ImportNote, "its partitions are not balanced, so its block says `rebalance = \"none\"`");
    Some(note.about(address).help("write \"manual\" there to plan the moves"))
}

//! Clusters and their brokers.

use std::collections::{BTreeMap, BTreeSet};

use super::brokers::clear_estimated_layouts;
use super::listings::{ListedCluster, ListedNode, Racks};
use super::merge::{Merge, invalid, note};
use super::request::Subject;
use super::sensitive;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::services::google::MAX_VCPU_PER_BROKER;
use crate::knowledge::placement::{PlacementRequest, TopicToPlace, place};
use crate::model::{
    Basis, BrokerId, Cluster, ClusterSpec, Drift, Estate, Fallback, Fleet, Google, Index, Locator, Pairing, Rebalance,
    Service, Spec,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::limits;
use crate::vocabulary::message::{assignment, message};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::counted;

impl Merge<'_> {
    pub fn clusters(
        &mut self,
        mut listed: Vec<ListedCluster>,
        nodes: Vec<ListedNode>,
        subnet_zones: &[(String, String)],
        racks: &Racks,
    ) -> Result<(), Diagnostic> {
        // If a cluster is described twice, the fuller description comes last and wins.
        listed.order_by_key(|cluster| (cluster.spec.name.clone(), cluster.brokers.len(), cluster.count));
        let mut touched = BTreeSet::new();
        for cluster in listed {
            let asked_for = match &self.batch.subject {
                Subject::Cluster { address, .. } => Some(address),
                Subject::Unstated { .. } | Subject::MissingCluster(_) | Subject::Region { .. } => None,
            };
            let address = match asked_for.or_else(|| self.directory.find(&cluster.spec.locator())) {
                Some(address) => address.clone(),
                None => self.add_cluster(cluster.spec.clone()),
            };
            if let Some(server) = &cluster.bootstrap_address {
                self.directory.add(&Locator::Servers([server.clone()].into()), &address);
            }
            if let Some(known) = self.estate.clusters.get_mut(&address) {
                update(known, cluster);
            }
            touched.insert(address);
        }
        touched.extend(self.nodes(nodes)?);
        self.name_zones(&touched, subnet_zones);
        touched.extend(self.racks(racks)?);
        self.check_limits()?;
        let mut changed = BTreeSet::new();
        for address in touched {
            self.finish_cluster(&address);
            let recorded = self.recorded.clusters.get(&address).map(|cluster| &cluster.fleet.brokers);
            let merged = self.estate.clusters.get(&address).map(|cluster| &cluster.fleet.brokers);
            if recorded != merged {
                changed.insert(address);
            }
        }
        clear_estimated_layouts(&mut self.estate, &changed);
        Ok(())
    }

    fn nodes(&mut self, nodes: Vec<ListedNode>) -> Result<Vec<Address>, Diagnostic> {
        let mut fleets: BTreeMap<Address, BTreeMap<BrokerId, String>> = BTreeMap::new();
        let mut all_hosts: BTreeMap<Address, BTreeSet<String>> = BTreeMap::new();
        for ListedNode { cluster, id, subnet, hosts } in nodes {
            let address = match cluster {
                Some(locator) if self.batch.subject.cluster().is_none() || self.directory.find(&locator).is_some() => {
                    self.cluster_at(&locator)
                }
                _ => self.chosen_cluster()?,
            };
            all_hosts.entry(address.clone()).or_default().extend(hosts);
            // MSK doesn't name a broker's zone. Each subnet is in a different zone, so the subnet stands in for it
            // until a description names it.
            fleets.entry(address).or_default().insert(id, subnet);
        }
        for (address, zones) in &fleets {
            let Some(Cluster { spec: ClusterSpec { service: Service::Msk(msk), .. }, fleet, imported, .. }) =
                self.estate.clusters.get_mut(address)
            else {
                return Err(invalid(format!("the nodes are of {address}, which is not known as an MSK cluster"))
                    .help("import `aws kafka describe-cluster-v2` with them"));
            };
            // A broker never changes its zone, and Kafka's racks name the zones better than subnets do.
            let known = fleet.brokers.iter().filter(|broker| !broker.estimated).map(|broker| &broker.id);
            if !known.eq(zones.keys()) || fleet.count() as usize != zones.len() {
                *fleet = Fleet::declared(zones);
            }
            msk.brokers = fleet.count();
            imported.broker_hosts = all_hosts.remove(address).unwrap_or_default();
        }
        Ok(fleets.into_keys().collect())
    }

    /// Puts a zone's id in the place of the subnet that has stood in for it.
    fn name_zones(&mut self, clusters: &BTreeSet<Address>, subnet_zones: &[(String, String)]) {
        for (_, cluster) in self.estate.clusters.iter_mut().filter(|(address, _)| clusters.contains(address)) {
            for broker in &mut cluster.fleet.brokers {
                if let Some((_, zone)) = subnet_zones.iter().find(|(subnet, _)| *subnet == broker.zone) {
                    broker.zone.clone_from(zone);
                }
            }
        }
    }

    /// Comes last, since topics tell of a cluster's brokers and defaults too.
    pub fn compare_clusters(&mut self) {
        for (address, recorded) in &self.recorded.clusters {
            if let Some(found) = self.estate.clusters.get(address)
                && found != recorded
            {
                self.sightings.add_differences(address, Drift::of_cluster(address, recorded, found).differences);
            }
        }
    }

    /// Gives the cluster the brokers that its settings call for, and says what has drifted or is still a guess.
    fn finish_cluster(&mut self, address: &Address) {
        let Some(cluster) = self.estate.clusters.get_mut(address) else { return };
        cluster.fleet = fleet::existing(&cluster.spec, &cluster.fleet);
        if let Some(old) = self.recorded.clusters.get(address) {
            self.notes.extend(Drift::of_cluster(address, old, cluster).notes("the cloud"));
        }
        let locator = cluster.spec.locator();
        let is_outdated = |block: &Cluster| !block.spec.kind().is_ours() && block.spec.locator().is(&locator);
        if self.request.declared.clusters.values().any(is_outdated) && cluster.spec.kind().is_ours() {
            let note = note("its block says `external`, so from the next apply on it is only observed");
            self.notes.push(
                note.about(address).help("to manage it, remove that block, and import again with --generate-config"),
            );
        }
        if cluster.fleet.count_estimated {
            let message = format!(
                "its {} are an estimate from its vCPU: there are more if it was ever larger",
                counted(cluster.fleet.count(), "broker")
            );
            self.notes.push(note(message).about(address).help("describe it with --full, and import that"));
        }
    }
}

/// Like [`Spec::inherit`], except for the settings that a description leaves out only when they are off.
fn keep_unreported(spec: &mut ClusterSpec, known: &ClusterSpec) {
    let reported = spec.service.clone();
    spec.inherit(known);
    match (&mut spec.service, reported) {
        (Service::Google(merged), Service::Google(reported)) => merged.kms_key = reported.kms_key,
        (Service::Msk(merged), Service::Msk(reported)) => {
            merged.provisioned_throughput = reported.provisioned_throughput;
        }
        _ => {}
    }
}

/// Takes the settings that the cloud reports, and keeps those that exist only in brokerplan.
fn update(known: &mut Cluster, listed: ListedCluster) {
    let ListedCluster { mut spec, mut brokers, count, disk, bootstrap_address, other_settings } = listed;
    keep_unreported(&mut spec, &known.spec);
    sensitive::keep_in_cluster(&mut spec, &known.spec);
    if let (Service::Google(new), Service::Google(old)) = (&mut spec.service, &known.spec.service) {
        new.allow_broker_downscale |= old.allow_broker_downscale;
    }
    // The cloud only says whether it rebalances by itself, so it can't tell `manual` from `none`.
    let is_automatic = spec.rebalance == Rebalance::Auto;
    let was_automatic = known.spec.rebalance == Rebalance::Auto;
    if spec.kind() == known.spec.kind() {
        let reported = spec.rebalance;
        spec.copy_attributes(&known.spec, &|attribute| attribute.is_local);
        if is_automatic != was_automatic {
            spec.rebalance = reported;
        }
    }
    if !brokers.is_empty() {
        brokers.order_by_key(|broker| broker.id);
        known.fleet = Fleet { count_estimated: false, disk: known.fleet.disk, brokers };
    } else if let Some(count) = count
        && let Service::Google(google) = &spec.service
    {
        // Only the count is known, so lay out the brokers of a cluster with enough vCPU to need that many.
        let vcpu = count.min(limits::BROKERS + 1) * MAX_VCPU_PER_BROKER;
        let larger = ClusterSpec { service: Service::Google(Google { vcpu, ..google.clone() }), ..spec.clone() };
        let earlier = if known.fleet.count() <= count { &known.fleet } else { &Fleet::default() };
        known.fleet = Fleet { count_estimated: false, disk: known.fleet.disk, ..fleet::after_change(&larger, earlier) };
    }
    known.fleet.disk = disk.or(known.fleet.disk);
    known.spec = spec;
    known.imported.other_settings = Some(other_settings);
    if bootstrap_address.is_some() {
        known.imported.bootstrap_address = bootstrap_address;
    }
}

/// Whether a plan with these settings would rebalance the cluster as it is.
fn would_rebalance(estate: &Estate, address: &Address, spec: &ClusterSpec) -> bool {
    let Some(cluster) = estate.clusters.get(address).filter(|_| spec.rebalance == Rebalance::Manual) else {
        return false;
    };
    let index = Index::new(estate);
    let topics: Vec<_> = index
        .all_topics_on(address)
        .iter()
        .map(|&(_, topic)| TopicToPlace {
            spec: &topic.spec,
            traffic: topic.spec.traffic.as_ref(),
            recorded: Some(topic),
        })
        .collect();
    let placement = place(&PlacementRequest { spec, earlier: &cluster.fleet, fleet: &cluster.fleet, topics: &topics });
    placement.cause.is_some()
}

/// For the clusters whose layouts are imported for the first time, and whose blocks would have them rebalanced.
pub fn notes_on_uneven_blocks(recorded: &Estate, estate: &Estate, declared: &Estate) -> Vec<Diagnostic> {
    let with_layouts = |estate: &Estate| -> BTreeSet<Address> {
        let imported = estate.topics.values().filter(|topic| topic.layout.iter().any(|it| it.known == Basis::Imported));
        imported.map(|topic| topic.spec.cluster.clone()).collect()
    };
    let (earlier, now) = (with_layouts(recorded), with_layouts(estate));
    let mut notes = Vec::new();
    for (block, address) in Pairing::of_clusters(&estate.clusters, &declared.clusters, Fallback::PairByAddress).clusters
    {
        let is_first = now.contains(&address) && !earlier.contains(&address);
        if is_first && declared.clusters.get(&block).is_some_and(|it| would_rebalance(estate, &address, &it.spec)) {
            let note = note("its partitions are not balanced, so the next plan moves some");
            let help = message!("to adopt it as it is, write {} in its block", assignment(Attr::Rebalance, "none"));
            notes.push(note.about(&address).help(help));
        }
    }
    notes
}

/// Adopting a cluster must move nothing, so one that `manual` would rebalance is recorded with `none`.
pub fn disable_rebalance_if_unbalanced(estate: &mut Estate, address: &Address) -> Option<Diagnostic> {
    if !would_rebalance(estate, address, &estate.clusters.get(address)?.spec) {
        return None;
    }
    estate.clusters.get_mut(address)?.spec.rebalance = Rebalance::None;
    let note = note("its partitions are not balanced, so its block says `rebalance = \"none\"`");
    Some(note.about(address).help("write \"manual\" there to plan the moves"))
}

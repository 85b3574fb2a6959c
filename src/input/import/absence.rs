//! Which recorded resources the listings lack, and whether that shows them to be gone.
//!
//! It does only for a whole listing of the cluster, or of the account and region, that a resource is recorded in.

use std::collections::{BTreeMap, BTreeSet};

use super::account_region::AccountRegion;
use super::listings::{Extent, ListedMapping, ListedTopic, Listings};
use super::merge::{Merge, TopicKey, invalid, search_internal_topics};
use super::request::Subject;
use crate::knowledge::capacity::services::kafka::OFFSETS_TOPIC;
use crate::model::{Arn, Esm, Locator, Text};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::examples;

/// The names that each cluster's topics were listed under.
type ListedNames = BTreeMap<Address, BTreeSet<String>>;

impl Merge<'_> {
    /// Whether the batch must hold whole listings, and nothing less.
    pub fn must_be_whole(&self) -> bool {
        self.request.is_complete || !matches!(self.batch.subject, Subject::Unstated { .. })
    }

    /// Refuses what shows itself to be part of a listing, and counts the rest as whole.
    pub fn take_as_whole(&mut self, listings: &mut Listings) -> Result<(), Diagnostic> {
        if let Some(file) = listings.paged_files.first() {
            return Err(refusal(file, "it ends with a token for the next page"));
        }
        if let Subject::Unstated { .. } = self.batch.subject {
            refuse_unless_listing(listings)?;
            self.refuse_filtered(listings)?;
        }
        for listing in &mut listings.layout_listings {
            listing.extent = Extent::AllTopics;
        }
        Ok(())
    }

    fn refuse_filtered(&mut self, listings: &Listings) -> Result<(), Diagnostic> {
        for listing in &listings.layout_listings {
            if listing.extent == Extent::SomeTopics {
                return Err(refusal(&listing.file, "kcat was asked for one topic, or couldn't describe one"));
            }
            // A listing that has the topic of offsets was not filtered.
            if listing.extent == Extent::AllTopics || listing.topics.contains(OFFSETS_TOPIC) {
                continue;
            }
            // Kafka never deletes this topic, and `--topic` and `--exclude-internal` both leave it out.
            let cluster = self.chosen_cluster()?;
            if self.estate.clusters.get(&cluster).is_some_and(|it| search_internal_topics(it, OFFSETS_TOPIC).is_ok()) {
                return Err(refusal(&listing.file, &format!("it lacks {OFFSETS_TOPIC}, so it was filtered")));
            }
        }
        Ok(())
    }

    /// A list of clusters covers the project and location, or the account and region, of those that it holds.
    pub fn find_absent_clusters(&mut self, listings: &Listings) {
        if let Subject::MissingCluster(address) = &self.batch.subject {
            let topics = self.recorded.topics.iter().filter(|(_, topic)| topic.spec.cluster == *address);
            self.sightings.absent.extend(topics.map(|(address, _)| address.clone()));
            self.sightings.absent.insert(address.clone());
        }
        for (address, cluster) in &self.recorded.clusters {
            let locator = cluster.spec.locator();
            let is_covered = listings.clusters_in_lists.iter().any(|listed| are_neighbours(listed, &locator));
            let is_listed = listings.clusters.iter().any(|listed| listed.spec.locator().is(&locator));
            if cluster.spec.kind().is_made_by_service() && cluster.spec.name.is_known() && is_covered && !is_listed {
                self.sightings.absent.insert(address.clone());
            }
        }
    }

    pub fn find_absent_topics(&mut self, located: &[(Address, ListedTopic)]) {
        let mut listed = ListedNames::new();
        let mut covered = BTreeSet::new();
        for (cluster, topic) in located {
            listed.entry(cluster.clone()).or_default().insert(topic.name.clone());
            if topic.is_from_listing {
                covered.insert(cluster);
            }
        }
        let mut is_certain = true;
        if let Subject::Cluster { address, topics_from: Some(_), is_certain: is_same_cluster } = &self.batch.subject {
            covered.insert(address);
            is_certain = *is_same_cluster;
        }
        for (TopicKey { name, cluster }, address) in &self.topic_addresses {
            if !covered.contains(cluster) || listed.get(cluster).is_some_and(|names| names.contains(name)) {
                continue;
            }
            if is_certain {
                self.sightings.absent.insert(address.clone());
            } else {
                self.sightings.unlisted.insert(address.clone());
            }
        }
    }

    /// `places` are those of the mappings in the files that are lists, and `None` if none is.
    pub fn find_absent_mappings(&mut self, listed: &[ListedMapping], places: Option<&BTreeSet<AccountRegion>>) {
        let uuids: BTreeSet<&String> = listed.iter().filter_map(|mapping| mapping.spec.uuid.as_ref()).collect();
        let readers: BTreeSet<(Text, Text)> =
            listed.iter().map(|mapping| (mapping.spec.function.name(), mapping.spec.source.name())).collect();
        for (address, esm) in &self.recorded.esms {
            let is_listed = esm.spec.uuid.as_ref().is_some_and(|uuid| uuids.contains(uuid));
            if is_listed || self.sightings.listed.contains(address) {
                continue;
            }
            let place = AccountRegion::of_mapping(&esm.spec, self.recorded);
            let is_covered = match (&self.batch.subject, places) {
                (Subject::Region { region, .. }, _) if *region != place.region => continue,
                (Subject::Region { account, .. }, _) => place.account.as_ref() == Some(account),
                (_, Some(places)) => places.contains(&place),
                (_, None) => continue,
            };
            if is_covered && !may_be_among(esm, &readers) {
                self.sightings.absent.insert(address.clone());
            } else {
                self.sightings.unlisted.insert(address.clone());
            }
        }
    }

    /// Kafka's tools go wherever they are pointed, and another cluster's topics would take the place of all of ours.
    pub fn refuse_another_cluster(&self, address: &Address, listings: &Listings) -> Result<(), Diagnostic> {
        let Some(sign) = self.sign_of_another_cluster(address, listings) else { return Ok(()) };
        let error = invalid(format!("Kafka's tools seem to have reached another cluster: {sign}"));
        let help = "check its servers and its BOOTSTRAP_ variable; if it was rebuilt, \
                    import `kafka-topics.sh --describe` with --complete";
        Err(error.about(address).help(help))
    }

    fn sign_of_another_cluster(&self, address: &Address, listings: &Listings) -> Option<String> {
        let fleet = &self.recorded.clusters.get(address)?.fleet;
        let has_known_brokers = fleet.brokers.iter().any(|broker| !broker.estimated);
        if has_known_brokers && !listings.racks.is_empty() && !listings.racks.keys().any(|&id| fleet.has(id)) {
            return Some(format!("none of its brokers, {}, is recorded", examples(listings.racks.keys(), 6)));
        }
        let topics = self.recorded.topics.values().filter(|topic| topic.spec.cluster == *address);
        let recorded: BTreeSet<&String> = topics.filter_map(|topic| topic.id.as_ref()).collect();
        let has_other_topics = listings.topics.iter().any(|topic| topic.id.is_some() && !topic.has_internal_name());
        let has_recorded_topic = listings.topics.iter().filter_map(|it| it.id.as_ref()).any(|id| recorded.contains(id));
        // A single topic may well have been deleted and made again.
        if recorded.len() > 1 && has_other_topics && !has_recorded_topic {
            return Some(format!("none of its topics has one of the {} recorded ids", recorded.len()));
        }
        None
    }
}

fn refusal(file: &str, why: &str) -> Diagnostic {
    let error = invalid(format!("{file} is partial, and can't show what is gone: {why}"));
    error.in_file(file).help("list again, with no limit and no filter; nothing was recorded")
}

fn refuse_unless_listing(listings: &Listings) -> Result<(), Diagnostic> {
    let lists_topics = listings.topics.iter().any(|topic| topic.is_from_listing);
    if lists_topics || listings.lists_mappings || !listings.clusters_in_lists.is_empty() {
        return Ok(());
    }
    let error = invalid("--complete needs a list of clusters, topics or ESMs, and none of the files is one".into());
    Err(error.help("an empty list doesn't say what it is a list of; `brokerplan refresh` knows what it asked for"))
}

/// Without a uuid, a mapping is known only by its function and its source.
fn may_be_among(esm: &Esm, readers: &BTreeSet<(Text, Text)>) -> bool {
    if esm.spec.uuid.is_some() {
        return false;
    }
    let function = esm.spec.function.name();
    let source = esm.spec.source.name();
    !function.is_known() || !source.is_known() || readers.contains(&(function, source))
}

/// Whether a list that holds one of these would hold the other.
fn are_neighbours(listed: &Locator, recorded: &Locator) -> bool {
    match (listed, recorded) {
        (Locator::Google(listed), Locator::Google(recorded)) => {
            recorded.project.is_some() && listed.project == recorded.project && listed.location == recorded.location
        }
        (Locator::Msk { arn: Some(listed), .. }, Locator::Msk { arn: Some(recorded), .. }) => {
            Arn::parse(listed).map(AccountRegion::of_arn) == Arn::parse(recorded).map(AccountRegion::of_arn)
        }
        _ => false,
    }
}

//! Whether a listing has the layouts of all of a cluster's topics, so that a drain leaves none behind.
//!
//! kcat says what it was asked for. `kafka-topics.sh` doesn't, so its listing counts as whole only if it has
//! `__consumer_offsets`, which a filter would leave out, and nothing else shows one.

use std::collections::BTreeSet;

use super::listings::{Extent, LayoutListing};
use super::merge::{Merge, note};
use super::request::{Subject, TopicSource};
use crate::knowledge::capacity::services::kafka::OFFSETS_TOPIC;
use crate::model::Topic;
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Diagnostic;
use crate::vocabulary::phrases::examples;

impl Merge<'_> {
    pub fn coverage(&mut self, listings: &[LayoutListing]) -> Result<(), Diagnostic> {
        self.forget_internal_topics_of_empty_cluster(listings);
        let Some(fullest) = listings.iter().max_by_key(|listing| listing.topics.len()) else { return Ok(()) };
        let address = self.chosen_cluster()?;
        let is_whole = listings.iter().any(|listing| self.sign_of_filter(&address, listing).is_none());
        if is_whole {
            self.forget_deleted_internal_topics(&address, listings);
        }
        let sign = self.sign_of_filter(&address, fullest);
        let Some(cluster) = self.estate.clusters.get_mut(&address) else { return Ok(()) };
        cluster.imported.has_whole_listing |= is_whole;

        let can_be_drained = !cluster.fleet.is_empty() && !cluster.spec.service.keeps_every_broker();
        if can_be_drained
            && !cluster.imported.has_whole_listing
            && let Some(sign) = sign
        {
            let message = format!("{} may not list all of its topics: {sign}", fullest.file);
            let help =
                "before you remove brokers, import a listing with no filter; if this is one, say so with --complete";
            self.notes.push(note(message).about(&address).help(help));
        }
        Ok(())
    }

    /// Where Kafka was asked for its topics and printed nothing, there is no listing to go by.
    fn forget_internal_topics_of_empty_cluster(&mut self, listings: &[LayoutListing]) {
        if let Subject::Cluster { address, topics_from: Some(TopicSource::Kafka), .. } = &self.batch.subject
            && listings.is_empty()
            && self.request.is_complete
            && let Some(cluster) = self.estate.clusters.get_mut(address)
        {
            cluster.imported.internal_topics.clear();
        }
    }

    /// `None` for a listing that counts as whole.
    fn sign_of_filter(&self, cluster: &Address, listing: &LayoutListing) -> Option<String> {
        match listing.extent {
            Extent::AllTopics => return None,
            Extent::SomeTopics => return Some("kcat was asked for one topic, or couldn't describe one".into()),
            Extent::Unstated if self.request.is_complete => return None,
            Extent::Unstated => {}
        }
        let recorded = self.topic_addresses.keys().filter(|key| key.cluster == *cluster);
        let mut expected: BTreeSet<&str> = recorded.map(|key| key.name.as_str()).collect();
        expected.insert(OFFSETS_TOPIC);
        expected.retain(|name| !listing.topics.contains(*name));
        if !expected.is_empty() {
            Some(format!("it lacks {}", examples(expected, 3)))
        } else if listing.topics.len() == 1 {
            Some("it has only one, as with --topic".into())
        } else {
            None
        }
    }

    /// No block can remove an internal topic, so a whole listing does. One that has no internal topic may just hide them.
    fn forget_deleted_internal_topics(&mut self, address: &Address, listings: &[LayoutListing]) {
        let is_listed = |name: &str| listings.iter().any(|listing| listing.topics.contains(name));
        let Some(cluster) = self.estate.clusters.get_mut(address) else { return };
        if !is_listed(OFFSETS_TOPIC) {
            return;
        }
        let is_gone = |topic: &mut Topic| !topic.spec.name.known().is_some_and(is_listed);
        let gone = cluster.imported.internal_topics.extract_if(.., is_gone);
        let names = gone.map(|topic| topic.spec.name.to_string()).collect();
        let help = "if the listing was filtered, import a whole one";
        self.note_all("these internal topics are not in the listing, and are no longer recorded", names, help);
    }
}

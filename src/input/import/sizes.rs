//! The sizes of partitions on disk.

use std::collections::BTreeSet;

use super::listings::{LogDirectories, ReplicaSize};
use super::merge::{Merge, TopicKey};
use super::sensitive;
use crate::model::EffectiveConfigs;
use crate::vocabulary::diagnostic::Diagnostic;

impl Merge<'_> {
    pub fn sizes(&mut self, mut sizes: Vec<ReplicaSize>) -> Result<(), Diagnostic> {
        if sizes.is_empty() {
            return Ok(());
        }
        let cluster = self.chosen_cluster()?;
        let mut unknown = BTreeSet::new();
        // The largest replica of each partition comes last, and wins.
        sizes.sort_unstable();
        for of_topic in sizes.chunk_by(|one, next| one.topic == next.topic) {
            let key = TopicKey::new(&cluster, &of_topic[0].topic);
            let recorded = self.record_sizes(&key, of_topic);
            if recorded > 0 {
                self.record_retention(&key);
            }
            if recorded < of_topic.len() {
                unknown.insert(key.name);
            }
        }
        if sensitive::clusters_with_secret_topics(self.recorded).contains(&&cluster) {
            return Ok(());
        }
        self.note_all(
            "sizes were passed over for partitions that have no recorded layout",
            unknown,
            "import `kafka-topics.sh --describe` with them",
        );
        Ok(())
    }

    /// Only the brokers with several are recorded.
    pub fn log_directories(&mut self, listed: LogDirectories) -> Result<(), Diagnostic> {
        if listed.values().flatten().all(|(_, bytes)| *bytes == 0) {
            return Ok(());
        }
        let address = self.chosen_cluster()?;
        let Some(cluster) = self.estate.clusters.get_mut(&address) else { return Ok(()) };
        cluster.imported.log_directories.extend(listed);
        cluster.imported.log_directories.retain(|_, directories| directories.len() > 1);
        Ok(())
    }

    /// Returns how many of them have a partition to go with.
    fn record_sizes(&mut self, key: &TopicKey, sizes: &[ReplicaSize]) -> usize {
        let Some(topic) = self.topic_mut(key) else { return 0 };
        let mut recorded = 0;
        for size in sizes {
            if let Some(partition) = topic.layout.get_mut(size.partition as usize) {
                partition.bytes = Some(size.bytes);
                recorded += 1;
            }
        }
        recorded
    }

    /// A plan scales the sizes when it changes the retention, which it never does for an internal topic.
    fn record_retention(&mut self, key: &TopicKey) {
        if let Some(address) = self.topic_addresses.get(key)
            && let Some(topic) = self.estate.topics.get_mut(address)
            && let Some(cluster) = self.estate.clusters.get(&key.cluster)
        {
            topic.retention_when_sized = EffectiveConfigs { topic: &topic.spec, cluster: &cluster.spec }.retention();
        }
    }
}

//! The records that Kafka deletes when a topic's configs change.

use super::disk::replica_sizes;
use super::placed::PlacedTopic;
use super::retention::{Cleanup, Limit, RetentionPolicy, gives_up_remote_data, millis_of};
use super::traffic::mean_produce;
use crate::model::{ClusterSpec, Host};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deletion {
    pub old: RetentionPolicy,
    pub new: RetentionPolicy,
    /// Only the limits that become tighter.
    pub beyond: Limit,
    pub starts_compaction: bool,
    pub amount: Amount,
}

/// In bytes, of one copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    About(u64),
    /// All that the topic holds, since the age or the keys of its records aren't known.
    UpTo(u64),
    Unknown,
}

impl Deletion {
    /// `None` if the change deletes nothing that was kept before.
    pub fn of(before: PlacedTopic, earlier: &ClusterSpec, after: PlacedTopic, cluster: &ClusterSpec) -> Option<Self> {
        let old = RetentionPolicy::of(before.spec, earlier)?;
        let new = RetentionPolicy::of(after.spec, cluster)?;
        let kept = match (old.local, new.local) {
            (Some(local), None) if gives_up_remote_data(after.spec) => local.tighter(new.deletes_beyond()),
            _ => new.deletes_beyond(),
        };
        let beyond = Limit {
            millis: if_tighter(old.deletes_beyond().millis, kept.millis),
            bytes: if_tighter(old.deletes_beyond().bytes, kept.bytes),
        };
        let starts_compaction = old.cleanup == Cleanup::Delete && new.cleanup != Cleanup::Delete;
        if beyond == Limit::NONE && !starts_compaction {
            return None;
        }
        let mut deletion = Self { old, new, beyond, starts_compaction, amount: Amount::Unknown };
        if let Some(contents) = contents(before, after, earlier, old) {
            deletion.amount = deletion.amount_of(&contents);
        }
        Some(deletion)
    }

    fn amount_of(self, partitions: &[Contents]) -> Amount {
        let held = partitions.iter().map(|partition| partition.bytes).fold(0, u64::saturating_add);
        if self.starts_compaction {
            return Amount::UpTo(held);
        }
        let mut kept = 0_u64;
        for partition in partitions {
            let by_time = match (self.beyond.millis, partition.bytes_per_milli) {
                (None, _) => partition.bytes,
                (Some(millis), Some(rate)) => partition.bytes.min((rate * millis as f64) as u64),
                (Some(_), None) => return Amount::UpTo(held),
            };
            kept = kept.saturating_add(self.beyond.cap(by_time));
        }
        Amount::About(held - kept)
    }
}

fn if_tighter(old: Option<u64>, new: Option<u64>) -> Option<u64> {
    new.filter(|&new| old.is_none_or(|old| new < old))
}

/// What one partition holds before the change.
struct Contents {
    bytes: u64,
    /// How fast it was written, which gives the age of its records.
    bytes_per_milli: Option<f64>,
}

fn contents(
    before: PlacedTopic,
    after: PlacedTopic,
    cluster: &ClusterSpec,
    old: RetentionPolicy,
) -> Option<Vec<Contents>> {
    let partitions = before.spec.partitions?;
    let traffic = after.traffic.or(before.traffic);
    let rates = traffic.map(|traffic| (mean_produce(traffic).get() as f64 / 1_000.0, traffic.shares(partitions)));
    let rate_of = |partition| rates.as_ref().map(|(produce, share)| produce * share(partition));
    let is_compacted = old.cleanup != Cleanup::Delete;

    // An imported size leaves out whatever has gone to remote storage.
    let is_all_on_disk = old.local.is_none() && (is_compacted || cluster.service.host() != Host::Google);
    if is_all_on_disk && before.layout.iter().any(|partition| partition.bytes.is_some()) {
        let millis_when_sized = before.retention_when_sized.map_or(old.total.millis, millis_of);
        let mut contents = Vec::new();
        for (partition, size) in (0..).zip(replica_sizes(before, cluster)) {
            let bytes_per_milli = match millis_when_sized {
                _ if is_compacted => None,
                Some(millis) => Some(size.imported.unwrap_or(0) as f64 / millis.max(1) as f64),
                None => rate_of(partition),
            };
            contents.push(Contents { bytes: size.still_kept, bytes_per_milli });
        }
        return Some(contents);
    }
    if is_compacted {
        return None;
    }
    let mut contents = Vec::new();
    for partition in 0..before.layout.len() as u32 {
        let rate = rate_of(partition)?;
        contents.push(Contents { bytes: old.total.settled_size(rate * 1_000.0)?, bytes_per_milli: Some(rate) });
    }
    if contents.is_empty() { None } else { Some(contents) }
}

//! What a topic keeps, and where.

use super::services::msk;
use crate::model::{CLEANUP_POLICY, ClusterSpec, EffectiveConfigs, Retention, SEGMENT_BYTES, Service, TopicSpec};
use crate::vocabulary::keyword::keywords;
use crate::vocabulary::units::Day;

/// A retention of over a century counts as unlimited.
const LONGEST_RETENTION_MS: u64 = 100 * 365 * Day::MILLIS;
keywords! {
    pub enum Cleanup {
        Delete = "delete",
        Compact = "compact",
        CompactAndDelete = "compact,delete",
    }
}

/// How much of a partition is kept. `None` sets no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub millis: Option<u64>,
    pub bytes: Option<u64>,
}

impl Limit {
    pub const NONE: Self = Self { millis: None, bytes: None };

    /// The size at which a partition stops growing. `None` if it never does.
    pub fn settled_size(self, bytes_per_second: f64) -> Option<u64> {
        let by_time = self.millis.map(|millis| (bytes_per_second * millis as f64 / 1_000.0) as u64);
        lower(by_time, self.bytes)
    }

    /// Whichever deletes first.
    pub fn tighter(self, other: Self) -> Self {
        Self { millis: lower(self.millis, other.millis), bytes: lower(self.bytes, other.bytes) }
    }

    pub fn cap(self, size: u64) -> u64 {
        size.min(self.bytes.unwrap_or(u64::MAX))
    }
}

fn lower(one: Option<u64>, other: Option<u64>) -> Option<u64> {
    one.into_iter().chain(other).min()
}

/// `None` if the retention is unlimited.
pub fn millis_of(retention: Retention) -> Option<u64> {
    match retention {
        Retention::Millis(millis) if millis <= LONGEST_RETENTION_MS => Some(millis),
        Retention::Millis(_) | Retention::Unlimited => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RetentionPolicy {
    pub cleanup: Cleanup,
    /// As the configs have it. It deletes nothing from a topic that is only compacted.
    pub total: Limit,
    /// What stays on the brokers, if the rest goes to remote storage.
    pub local: Option<Limit>,
    /// When the segment that is being written is closed.
    pub segment: Limit,
}

impl RetentionPolicy {
    pub fn of(topic: &TopicSpec, cluster: &ClusterSpec) -> Option<Self> {
        Self::under(EffectiveConfigs { topic, cluster })
    }

    /// `None` if a config that it rests on is withheld or malformed.
    pub fn under(configs: EffectiveConfigs) -> Option<Self> {
        // A negative number sets no limit.
        let limit = |key| configs.integer(key).map(|value| u64::try_from(value).ok());
        let total = Limit { millis: millis_of(configs.retention()?), bytes: limit("retention.bytes")? };
        let segment = Limit { millis: limit("segment.ms").flatten(), bytes: limit(SEGMENT_BYTES).flatten() };
        let mut policy = Self { cleanup: Cleanup::under(configs)?, total, local: None, segment };
        if uses_remote_storage(configs) {
            let local = Limit { millis: limit("local.retention.ms")?, bytes: limit("local.retention.bytes")? };
            policy.local = Some(local.tighter(total));
        }
        Some(policy)
    }

    /// Whether the brokers' disks may hold more under this policy than under `other`.
    pub fn may_keep_more_than(self, other: Self) -> bool {
        let on_disk = |policy: Self| policy.local.unwrap_or(policy.deletes_beyond());
        let stops_compacting = self.cleanup == Cleanup::Delete && other.cleanup != Cleanup::Delete;
        stops_compacting || on_disk(self).tighter(on_disk(other)) != on_disk(self)
    }

    /// The limit beyond which records are deleted, whatever their keys.
    pub fn deletes_beyond(self) -> Limit {
        match self.cleanup {
            Cleanup::Delete | Cleanup::CompactAndDelete => self.total,
            Cleanup::Compact => Limit::NONE,
        }
    }
}

impl Cleanup {
    /// `None` if it is withheld or malformed.
    pub fn under(configs: EffectiveConfigs) -> Option<Self> {
        let policies = configs.get(CLEANUP_POLICY)?.value;
        let has = |policy: &str| policies.split(',').any(|listed| listed.trim() == policy);
        match (has("compact"), has("delete")) {
            (true, true) => Some(Self::CompactAndDelete),
            (true, false) => Some(Self::Compact),
            (false, true) => Some(Self::Delete),
            (false, false) => None,
        }
    }
}

/// True if the topic lets its remote data be deleted when remote storage is turned off.
pub fn gives_up_remote_data(topic: &TopicSpec) -> bool {
    let has = |key, value: &str| topic.configs.known(key).is_some_and(|own| own.trim().eq_ignore_ascii_case(value));
    has(msk::DISABLE_POLICY, "Delete") || has("remote.log.delete.on.disable", "true")
}

fn uses_remote_storage(configs: EffectiveConfigs) -> bool {
    let is_off_for_cluster = matches!(&configs.cluster.service, Service::Msk(msk) if msk.tiered_storage == Some(false));
    configs.is_on("remote.storage.enable") == Some(true) && !is_off_for_cluster
}

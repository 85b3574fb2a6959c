//! How much data replicas hold now, and how much once their retention is reached.
//!
//! What a replica holds now is known only from an import. What it will hold follows from its traffic, but is no
//! less than its imported size and the change of retention since then lead to.

use super::placed::PlacedTopic;
use super::retention::{Cleanup, Limit, RetentionPolicy, millis_of};
use super::services::{google, kafka, msk};
use super::traffic::{mean_produce, rate_throughout};
use crate::model::{Basis, ClusterKind, ClusterSpec, Fleet, Host, Service, TopicRole};
use crate::vocabulary::growth::Surge;
use crate::vocabulary::units::{Bytes, Day, Rate};

/// A disk that fills later than this, for want of any retention, leaves time to act.
pub const GROWTH_DAYS: u64 = 90;
/// Kafka deletes whole segments, so this much of a replica may be older than its retention.
const OUTLIVING_SEGMENT: Bytes = Bytes::gib(1);

/// The size of each broker's disk, and how much of it may be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskLimit {
    pub size: Bytes,
    pub threshold_percent: u32,
}

impl DiskLimit {
    /// `None` if the size isn't known, or the brokers have no disks.
    pub fn of(spec: &ClusterSpec, fleet: &Fleet) -> Option<Self> {
        let threshold_percent = threshold_percent(&spec.service)?;
        Some(Self { size: fleet.disk.or(spec.service.disk_per_broker())?, threshold_percent })
    }

    pub fn threshold(self) -> u64 {
        self.size.get() * u64::from(self.threshold_percent) / 100
    }

    /// Where 1 is the whole disk.
    pub fn share(self, bytes: u64) -> f64 {
        bytes as f64 / self.size.get().max(1) as f64
    }
}

/// How full a disk may get. `None` if there is no disk to fill.
pub fn threshold_percent(service: &Service) -> Option<u32> {
    match service {
        Service::Msk(service) if service.is_express() => None,
        _ => threshold_percent_on(service.kind()),
    }
}

/// For those clusters of this kind that have disks.
pub fn threshold_percent_on(kind: ClusterKind) -> Option<u32> {
    match kind {
        ClusterKind::Google => Some(google::DISK_THRESHOLD_PERCENT),
        ClusterKind::Msk => Some(msk::DISK_THRESHOLD_PERCENT),
        ClusterKind::SelfManaged => Some(kafka::DISK_THRESHOLD_PERCENT),
        ClusterKind::External => None,
    }
}

/// The smallest disk, in GiB, on which `bytes` stay within the threshold.
pub fn gib_to_hold(bytes: u64, threshold_percent: u32) -> u32 {
    let usable_per_100_gib = u128::from(Bytes::gib(threshold_percent).get());
    u32::try_from((u128::from(bytes) * 100).div_ceil(usable_per_100_gib)).unwrap_or(u32::MAX)
}

/// Where a replica's size is heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    Settles { bytes: u64, bytes_per_second: f64 },
    GrowsForever { bytes_per_second: f64 },
    Unknown,
}

/// The size of each replica of one partition, on its broker's disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplicaSize {
    pub imported: Option<u64>,
    /// What is left of the imported data, if retention has been shortened since.
    pub still_kept: u64,
    /// Outside any surge.
    pub outlook: Outlook,
    /// What a surge has added to that when it ends.
    pub surge: u64,
}

impl ReplicaSize {
    /// What it holds after this many seconds. Without an imported size, it starts empty.
    pub fn after(self, seconds: f64) -> u64 {
        let now = self.imported.unwrap_or(0);
        let grown = |bytes_per_second: f64| now.saturating_add((bytes_per_second * seconds) as u64);
        match self.outlook {
            Outlook::Settles { bytes, bytes_per_second } => grown(bytes_per_second).min(bytes),
            Outlook::GrowsForever { bytes_per_second } => grown(bytes_per_second),
            Outlook::Unknown => now,
        }
    }

    /// For a partition that has existed for a while: its imported size, or else its size at full retention.
    pub fn likely(self) -> Option<u64> {
        match (self.imported, self.outlook) {
            (Some(bytes), _) | (None, Outlook::Settles { bytes, .. }) => Some(bytes),
            (None, Outlook::GrowsForever { .. } | Outlook::Unknown) => None,
        }
    }
}

/// How long until these replicas hold more than `bytes` together. `None` if that takes over a century.
pub fn seconds_until_over(bytes: u64, replicas: &[ReplicaSize]) -> Option<f64> {
    let is_over_after = |seconds| replicas.iter().map(|it| it.after(seconds)).fold(0, u64::saturating_add) > bytes;
    let mut too_early = 0.0;
    let mut late_enough = 100.0 * 365.0 * Day::SECONDS;
    if !is_over_after(late_enough) {
        return None;
    }
    while late_enough - too_early > 1.0 {
        let middle = f64::midpoint(too_early, late_enough);
        if is_over_after(middle) {
            late_enough = middle;
        } else {
            too_early = middle;
        }
    }
    Some(late_enough)
}

/// The size of each partition, in order.
pub fn replica_sizes<'a>(topic: PlacedTopic<'a>, cluster: &ClusterSpec) -> impl Iterator<Item = ReplicaSize> + use<'a> {
    let has_figures = topic.traffic.is_some() || topic.layout.iter().any(|partition| partition.bytes.is_some());
    let keeping = if has_figures { Keeping::of(topic, cluster) } else { None };
    let partitions = topic.layout.len() as u32;
    let traffic = topic.traffic.map(|it| (mean_produce(it).get() as f64, it.shares(partitions)));
    // A surge is taken to come in the busiest hours of the day.
    let above_mean = topic.traffic.zip(topic.surge).map_or(1.0, |(traffic, surge)| {
        (rate_throughout(traffic, surge.seconds).get() as f64 / mean_produce(traffic).get().max(1) as f64).max(1.0)
    });
    (0..).zip(topic.layout).map(move |(number, partition)| {
        let imported = partition.bytes;
        let Some(keeping) = keeping else {
            return ReplicaSize { imported, still_kept: imported.unwrap_or(0), outlook: Outlook::Unknown, surge: 0 };
        };
        let bytes_per_second = traffic.as_ref().map(|(produce, share)| produce * share(number));
        let (outlook, surge) = match topic.surge {
            Some(surge) => keeping.outlook_around(surge, above_mean, imported, bytes_per_second),
            None => (keeping.outlook(imported, bytes_per_second), 0),
        };
        ReplicaSize { imported, still_kept: keeping.still_kept(imported.unwrap_or(0)), outlook, surge }
    })
}

/// What decides the size of one topic's replicas.
#[derive(Clone, Copy)]
struct Keeping {
    policy: RetentionPolicy,
    /// `retention.ms` when the sizes were imported, unless it was unlimited.
    millis_when_sized: Option<u64>,
    /// What the service keeps on the disk, where it moves the rest away by itself.
    kept_by_service: Option<u64>,
    /// As in [`PlacedTopic::growth`].
    growth: f64,
    /// Its reader deletes the records once it has read them.
    is_purged: bool,
}

impl Keeping {
    fn of(topic: PlacedTopic, cluster: &ClusterSpec) -> Option<Self> {
        let policy = RetentionPolicy::of(topic.spec, cluster)?;
        let millis_when_sized = match topic.retention_when_sized {
            Some(retention) => millis_of(retention),
            None => policy.total.millis,
        };
        let kept_by_service = match (cluster.service.host(), policy.cleanup) {
            (Host::Google, Cleanup::Delete) => Some(google::LOCAL_BYTES_PER_REPLICA),
            _ => None,
        };
        let is_purged = topic.spec.likely_role() == TopicRole::StreamsRepartition;
        Some(Self { policy, millis_when_sized, kept_by_service, growth: topic.growth, is_purged })
    }

    fn outlook(self, imported: Option<u64>, bytes_per_second: Option<f64>) -> Outlook {
        match (self.policy.cleanup, imported, bytes_per_second) {
            (Cleanup::Compact | Cleanup::CompactAndDelete, Some(bytes), _) => {
                Outlook::Settles { bytes, bytes_per_second: 0.0 }
            }
            (_, Some(bytes), None) if self.is_purged => Outlook::Settles { bytes, bytes_per_second: 0.0 },
            // Its size depends on the number of keys, which traffic doesn't tell.
            (Cleanup::Compact, None, _) => Outlook::Unknown,
            (_, _, Some(bytes_per_second)) => {
                self.outlook_from_traffic(bytes_per_second.max(self.least_rate(imported)))
            }
            (_, Some(bytes), None) => self.outlook_from_size((bytes as f64 * self.growth) as u64),
            (_, None, None) => Outlook::Unknown,
        }
    }

    /// The outlook at the usual traffic, and the bytes that a surge adds: never more than if it lasted for ever.
    /// `bytes_per_second` is the mean during it.
    fn outlook_around(
        self,
        surge: Surge,
        above_mean: f64,
        imported: Option<u64>,
        bytes_per_second: Option<f64>,
    ) -> (Outlook, u64) {
        let outside = Self { growth: self.growth / surge.times, ..self };
        let usual = outside.outlook(imported, bytes_per_second.map(|rate| rate / surge.times));
        let extra = |usual_rate: f64| (usual_rate * above_mean * (surge.times - 1.0) * surge.seconds) as u64;
        let added = match (usual, self.outlook(imported, bytes_per_second)) {
            (Outlook::Settles { bytes, bytes_per_second }, Outlook::Settles { bytes: if_endless, .. }) => {
                extra(bytes_per_second).min(if_endless.saturating_sub(bytes))
            }
            (Outlook::GrowsForever { bytes_per_second }, _) => extra(bytes_per_second),
            (Outlook::Settles { .. } | Outlook::Unknown, _) => 0,
        };
        (usual, added)
    }

    /// What must have been written each second to leave this much, whatever the traffic is said to be.
    fn least_rate(self, imported: Option<u64>) -> f64 {
        let Some(millis) = self.millis_when_sized.filter(|&millis| millis > 0) else { return 0.0 };
        let within_retention = imported.unwrap_or(0).saturating_sub(OUTLIVING_SEGMENT.get());
        within_retention as f64 * self.growth / (millis as f64 / 1_000.0)
    }

    fn on_disk(self) -> Limit {
        self.policy.local.unwrap_or(self.policy.total)
    }

    fn outlook_from_traffic(self, bytes_per_second: f64) -> Outlook {
        let retained = if self.is_purged { Some(0) } else { self.on_disk().settled_size(bytes_per_second) };
        // Kafka deletes only whole, closed segments, so a replica holds up to one more than its retention asks for.
        let segment = self.policy.segment.settled_size(bytes_per_second).unwrap_or(0);
        let held = retained.map(|bytes| bytes.saturating_add(segment));
        match held.into_iter().chain(self.kept_by_service).min() {
            Some(bytes) => Outlook::Settles { bytes, bytes_per_second },
            None if self.policy.cleanup == Cleanup::Delete => Outlook::GrowsForever { bytes_per_second },
            None => Outlook::Unknown,
        }
    }

    fn outlook_from_size(self, imported: u64) -> Outlook {
        let Some(growth) = self.retention_growth() else { return Outlook::Unknown };
        let mut bytes = self.on_disk().cap((imported as f64 * growth) as u64);
        // Where old records leave the disk before they are deleted, keeping them longer takes no more of it.
        if self.on_disk().millis != self.policy.total.millis {
            bytes = bytes.min(imported);
        }
        if let Some(kept) = self.kept_by_service {
            bytes = bytes.min(imported.max(kept));
        }
        let seconds_when_sized = self.millis_when_sized.unwrap_or(1) as f64 / 1_000.0;
        Outlook::Settles { bytes, bytes_per_second: imported as f64 / seconds_when_sized }
    }

    /// Today's retention over that at the import. `None` if either is unlimited.
    fn retention_growth(self) -> Option<f64> {
        match (self.millis_when_sized?, self.policy.total.millis?) {
            (0, _) => None,
            (then, now) => Some(now as f64 / then as f64),
        }
    }

    fn still_kept(self, imported: u64) -> u64 {
        if self.policy.cleanup == Cleanup::Compact {
            return imported;
        }
        let share = self.retention_growth().unwrap_or(1.0).min(1.0);
        self.on_disk().cap((imported as f64 * share) as u64)
    }
}

/// The data on one broker, in bytes. Replicas of unknown size count as empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiskUse {
    /// By the imported sizes.
    pub now: u64,
    /// The part of `now` that rests on no estimate of the layout, and that retention still keeps.
    pub certain: u64,
    /// Once retention is reached, and at the end of any surge. A replica that never settles counts as it is now.
    pub settled: u64,
    /// What is written to replicas that never settle.
    pub endless_growth: Rate,
}

impl DiskUse {
    pub fn add(&mut self, size: ReplicaSize, basis: Basis) {
        let now = size.imported.unwrap_or(0);
        self.now = self.now.saturating_add(now);
        if basis != Basis::Estimated {
            self.certain = self.certain.saturating_add(size.still_kept);
        }
        let settled = match size.outlook {
            Outlook::Settles { bytes, .. } => bytes,
            Outlook::GrowsForever { .. } | Outlook::Unknown => now,
        };
        self.settled = self.settled.saturating_add(settled).saturating_add(size.surge);
        if let Outlook::GrowsForever { bytes_per_second } = size.outlook {
            self.endless_growth = self.endless_growth + Rate::per_second(bytes_per_second.round() as u64);
        }
    }

    pub fn settles(self) -> bool {
        self.endless_growth.get() == 0
    }

    pub fn endless_growth_per_day(self) -> u64 {
        self.endless_growth.times(Day::WHOLE_SECONDS).get()
    }

    /// Like [`Self::most`], without the imported data that retention has since deleted or that may lie elsewhere.
    pub fn bound_to_hold(self) -> u64 {
        Self { now: self.certain, ..self }.most()
    }

    /// The most that the disk must hold. What never settles is counted up to the horizon.
    pub fn most(self) -> u64 {
        let growth = self.endless_growth_per_day().saturating_mul(GROWTH_DAYS);
        self.now.max(self.settled.saturating_add(growth))
    }
}

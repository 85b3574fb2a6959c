//! The sizes that a Google cluster may take, given the size that it has.

use std::ops::RangeInclusive;

use super::services::google;
use crate::model::{Cluster, Google, Service};
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::limits;
use crate::vocabulary::units::{Bytes, Rate};

/// Brokers are never removed, so the count depends on how many there were.
pub fn brokers(vcpu: u32, earlier: u32) -> u32 {
    vcpu.div_ceil(google::MAX_VCPU_PER_BROKER).max(earlier).max(google::MIN_BROKERS)
}

pub fn default_memory(vcpu: u32) -> Bytes {
    Bytes::gib(vcpu.saturating_mul(google::DEFAULT_GIB_PER_VCPU))
}

/// The memory that Google accepts with `vcpu`.
pub fn memory_range(vcpu: u32) -> RangeInclusive<Bytes> {
    let min_gib = vcpu.saturating_mul(*google::GIB_PER_VCPU.start());
    let max_gib = vcpu.saturating_mul(*google::GIB_PER_VCPU.end());
    Bytes::gib(min_gib)..=Bytes::gib(max_gib)
}

/// Each broker's disk if none is set. It is also the smallest that may be set.
pub fn default_disk(vcpu: u32, brokers: u32) -> Bytes {
    Bytes::gib(vcpu.saturating_mul(google::DISK_GIB_PER_VCPU).div_ceil(brokers.max(1)))
}

/// The vCPU that carry `load` at `percent` utilisation.
pub fn vcpu_for(load: Rate, percent: u32) -> u32 {
    let per_vcpu = google::LOAD_PER_VCPU.get() * u64::from(percent) / 100;
    u32::try_from(load.get().div_ceil(per_vcpu)).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub vcpu: u32,
    pub memory: Bytes,
    pub brokers: u32,
}

impl Size {
    pub fn of(cluster: &Cluster) -> Option<Self> {
        let Service::Google(google) = &cluster.spec.service else { return None };
        Some(Self { vcpu: google.vcpu, memory: google.memory, brokers: cluster.fleet.count().max(1) })
    }

    pub fn vcpu_per_broker(self) -> f64 {
        f64::from(self.vcpu) / f64::from(self.brokers)
    }

    pub fn has_equal_zones(self) -> bool {
        self.brokers.is_multiple_of(google::ZONES)
    }

    pub fn gib_per_broker(self) -> f64 {
        self.memory.get() as f64 / Bytes::gib(self.brokers).get() as f64
    }

    /// How much vCPU or memory `brokers` need in all, for each to have 90% of what a broker has of `total` now.
    fn minimum_total(self, total: u64, brokers: u32) -> u128 {
        (u128::from(total) * u128::from(brokers) * u128::from(google::KEPT_PERCENT))
            .div_ceil(100 * u128::from(self.brokers))
    }

    pub fn leaves_too_little_vcpu(self, after: Self) -> bool {
        u128::from(after.vcpu) < self.minimum_total(self.vcpu.into(), after.brokers)
    }

    pub fn leaves_too_little_memory(self, after: Self) -> bool {
        u128::from(after.memory.get()) < self.minimum_total(self.memory.get(), after.brokers)
    }

    /// True if the cluster grows while each broker falls below 90% of its vCPU or memory.
    pub fn shrinks_brokers(self, after: Self) -> bool {
        let grows = after.brokers > self.brokers || after.vcpu > self.vcpu || after.memory > self.memory;
        grows && (self.leaves_too_little_vcpu(after) || self.leaves_too_little_memory(after))
    }
}

/// A search for sizes that Google accepts.
#[derive(Clone, Copy)]
pub struct Resize<'a> {
    pub asked: &'a Google,
    /// Whether memory stays as asked where it can, instead of following the vCPU.
    pub keeps_memory: bool,
    /// The size now, unless the cluster is new.
    pub current: Option<Size>,
    /// The size that the disks have grown to.
    pub current_disk: Bytes,
}

impl<'a> Resize<'a> {
    pub fn new(cluster: &'a Cluster, earlier: Option<&Cluster>) -> Option<Self> {
        let Service::Google(asked) = &cluster.spec.service else { return None };
        Some(Self {
            asked,
            keeps_memory: cluster.origin.wrote(Attr::Memory),
            current: earlier.and_then(Size::of),
            current_disk: earlier.and_then(|earlier| earlier.fleet.disk).unwrap_or_default(),
        })
    }

    /// Every accepted size from `vcpu` upward, each with the memory nearest to what was asked.
    pub fn sizes_from(self, vcpu: u32) -> impl Iterator<Item = Size> + 'a {
        let least = vcpu.max(google::MIN_VCPU).max(self.current_brokers());
        (least..=limits::BROKERS * google::MAX_VCPU_PER_BROKER).filter_map(move |vcpu| self.size_with(vcpu))
    }

    /// The accepted size with exactly `vcpu`, if any amount of memory makes one.
    pub fn size_with(self, vcpu: u32) -> Option<Size> {
        let accepted_memory = memory_range(vcpu);
        let memory = self.memory_if_unchanged(vcpu).clamp(*accepted_memory.start(), *accepted_memory.end());
        let brokers = brokers(vcpu, self.current_brokers());
        let mut size = Size { vcpu, memory, brokers };
        let Some(current) = self.current else { return Some(size) };
        if self.asked.allow_broker_downscale || !current.shrinks_brokers(size) {
            return Some(size);
        }
        // If memory is what falls short, more of it satisfies the 90% rule.
        let needed = Bytes::new(u64::try_from(current.minimum_total(current.memory.get(), brokers)).ok()?)?;
        size.memory = size.memory.max(Bytes::gib(needed.whole_gib()));
        if size.memory > *accepted_memory.end() || current.shrinks_brokers(size) {
            return None;
        }
        Some(size)
    }

    fn current_brokers(self) -> u32 {
        self.current.map_or(0, |size| size.brokers)
    }

    /// The memory that the cluster gets if the user changes only `vcpu`.
    fn memory_if_unchanged(self, vcpu: u32) -> Bytes {
        if self.keeps_memory { self.asked.memory } else { default_memory(vcpu) }
    }

    /// What to write to get `size`: memory only if it wouldn't follow by itself, and the disk if it must grow.
    pub fn suggestion(self, size: Size) -> Suggestion {
        let mut suggestion = Suggestion { vcpu: Some(size.vcpu), ..Suggestion::default() };
        if size.memory != self.memory_if_unchanged(size.vcpu) {
            suggestion.memory_gib = Some(size.memory.whole_gib());
        }
        let needed_disk = default_disk(size.vcpu, size.brokers);
        if self.asked.disk_per_broker.is_some_and(|disk| disk < needed_disk) {
            suggestion.disk_gib = Some(needed_disk.max(self.current_disk).whole_gib());
        }
        suggestion
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(vcpu: u32, gib: u32, earlier_brokers: u32) -> Size {
        Size { vcpu, memory: Bytes::gib(gib), brokers: brokers(vcpu, earlier_brokers) }
    }

    #[test]
    fn googles_broker_counts() {
        assert_eq!([3, 45, 46, 75, 76].map(|vcpu| brokers(vcpu, 0)), [3, 3, 4, 5, 6]);
        assert_eq!(brokers(45, 6), 6);
    }

    #[test]
    fn googles_examples_of_the_ninety_percent_rule() {
        assert!(size(45, 180, 0).shrinks_brokers(size(48, 192, 3)));
        assert!(size(45, 180, 0).shrinks_brokers(size(53, 216, 3)));
        assert!(!size(45, 180, 0).shrinks_brokers(size(54, 216, 3)));
        assert!(size(75, 130, 0).shrinks_brokers(size(80, 140, 5)));
        assert!(!size(75, 130, 0).shrinks_brokers(size(85, 150, 5)));
    }
}

//! The disk that holds a cluster's data.

use crate::knowledge::capacity::disk::{DiskLimit, gib_to_hold, threshold_percent};
use crate::knowledge::capacity::resize::default_disk;
use crate::knowledge::capacity::services::{google, msk};
use crate::model::{Cluster, Service};
use crate::vocabulary::units::Bytes;

/// A disk is left this far below its threshold, so that the next small topic doesn't pass that.
const MARGIN_PERCENT: u32 = 5;
const STEP_GIB: u32 = 10;

/// In GiB, for each of `brokers`, when the fullest must hold `bytes`. `None` if the service has no disk that large.
pub fn to_hold(bytes: u64, service: &Service, brokers: u32, earlier: Option<&Cluster>) -> Option<u32> {
    let threshold = threshold_percent(service)?;
    let earlier_gib = earlier.and_then(|it| DiskLimit::of(&it.spec, &it.fleet)).map_or(0, |it| it.size.whole_gib());
    let (smallest, largest) = match service {
        Service::Google(google) => (default_disk(google.vcpu, brokers).whole_gib().max(earlier_gib), google::MAX_DISK),
        Service::Msk(_) => (earlier_gib + msk::LEAST_DISK_GROWTH.whole_gib(), *msk::DISK.end()),
        Service::SelfManaged(_) | Service::External(_) => (0, Bytes::gib(1 << 20)),
    };
    let largest = largest.whole_gib();
    if gib_to_hold(bytes, threshold).max(smallest) > largest {
        return None;
    }
    Some(gib_to_hold(bytes, threshold - MARGIN_PERCENT).next_multiple_of(STEP_GIB).clamp(smallest, largest))
}

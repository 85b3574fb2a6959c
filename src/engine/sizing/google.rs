//! The vCPU at which a Google cluster carries its traffic.

use super::rehearsal::Rehearsal;
use super::strain::Strain;
use crate::knowledge::capacity::resize::{Resize, Size};
use crate::knowledge::capacity::services::google;
use crate::model::{Google, Rebalance, Service};

/// Trying a size means placing every replica, so the search is kept short.
const MOST_SIZES_TO_TRY: usize = 12;

/// A size of at least `min_vcpu` that Google accepts, at which no broker is overloaded, even if a zone is lost.
///
/// `None` also if it would add brokers that stay idle, while the busy ones get no larger.
pub fn bearable_size(rehearsal: &Rehearsal, resize: Resize, mut min_vcpu: u32) -> Option<Size> {
    for _ in 0..MOST_SIZES_TO_TRY {
        let size = resize.sizes_from(min_vcpu).next()?;
        let spec = rehearsal.spec_with(Service::Google(Google { vcpu: size.vcpu, ..resize.asked.clone() }));
        let fleet = rehearsal.fleet(&spec);
        let strain = Strain::of(&rehearsal.figures(&spec, &fleet, &rehearsal.place(&spec, &fleet)));
        if strain.is_bearable() {
            let adds_nothing =
                |now: Size| size.brokers > now.brokers && size.vcpu_per_broker() <= now.vcpu_per_broker();
            let is_wasted = spec.rebalance == Rebalance::None && resize.current.is_some_and(adds_nothing);
            return (!is_wasted).then_some(size);
        }
        min_vcpu = next_vcpu_to_try(size, strain);
    }
    None
}

/// Larger brokers, if they can be large enough. Otherwise the least vCPU that gives more brokers, in equal zones.
fn next_vcpu_to_try(size: Size, strain: Strain) -> u32 {
    let with_larger_brokers = (f64::from(size.vcpu) * strain.worst() - 1e-6).ceil() as u32;
    if with_larger_brokers <= size.brokers * google::MAX_VCPU_PER_BROKER {
        return with_larger_brokers.max(size.vcpu + 1);
    }
    let more_brokers = (size.brokers + 1).next_multiple_of(google::ZONES);
    (more_brokers - 1) * google::MAX_VCPU_PER_BROKER + 1
}

//! The size that a finding about an overloaded cluster suggests.

use super::resource::ClusterRef;
use super::review::Review;
use crate::engine::sizing::google::bearable_size;
use crate::engine::sizing::msk::larger_brokers;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::resize::{Resize, Size, vcpu_for};
use crate::knowledge::capacity::services::google;
use crate::model::Service;
use crate::vocabulary::diagnostic::Suggestion;

/// A size at which no broker is overloaded, and the rest carry the traffic of a lost zone.
pub fn suggest_larger<'a>(review: &Review<'a>, cluster: ClusterRef<'a>) -> Option<Suggestion> {
    let rehearsal = review.rehearsal(cluster)?;
    if let Service::Msk(service) = &cluster.spec.service {
        let topics: Vec<PlacedTopic> = PlacedTopic::all_on(review.index, cluster.address).collect();
        return larger_brokers(&cluster, service, &topics);
    }
    let resize = Resize::new(&cluster, rehearsal.earlier)?;
    let for_load = vcpu_for(rehearsal.load()?, google::TARGET_UTILIZATION_PERCENT);
    Some(resize.suggestion(bearable_size(&rehearsal, resize, for_load.max(resize.asked.vcpu.saturating_add(1)))?))
}

/// [`bearable_size`], for a Google cluster under review.
pub fn unstrained_size<'a>(review: &Review<'a>, cluster: ClusterRef<'a>, min_vcpu: u32) -> Option<Size> {
    let rehearsal = review.rehearsal(cluster)?;
    bearable_size(&rehearsal, Resize::new(&cluster, rehearsal.earlier)?, min_vcpu)
}

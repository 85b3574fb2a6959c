//! Searches for a size at which a cluster carries its traffic, for findings to suggest.

use super::resource::ClusterRef;
use super::review::Review;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::load::cluster_load;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::{google, msk};
use crate::knowledge::capacity::sizing::{Resize, Size, vcpu_for};
use crate::knowledge::capacity::throughput::{BrokerCapacity, OVERLOADED_PERCENT, TARGET_PERCENT, is_over};
use crate::knowledge::placement::{PlacementRequest, place};
use crate::model::{Cluster, ClusterSpec, Fleet, Google, Msk, Service, Topic, TopicSpec};
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::units::Rate;

/// Trying a size on Google means placing every replica, so the search is kept short.
const MAX_SIZES_TO_TRY: usize = 12;

/// Each topic as it is wanted, and as it was recorded unless it is new.
type Topics<'a> = [(&'a TopicSpec, Option<&'a Topic>)];

/// A size at which no broker is overloaded, and the rest carry the traffic of a lost zone.
pub fn suggest_larger(review: &Review, cluster: ClusterRef, figures: &ClusterFigures) -> Option<Suggestion> {
    // The search is slow, and findings from before the change are never shown.
    review.baseline?;
    match &cluster.spec.service {
        Service::Google(_) => suggest_more_vcpu(review, cluster),
        Service::Msk(service) => [TARGET_PERCENT, OVERLOADED_PERCENT]
            .into_iter()
            .find_map(|percent| suggest_larger_brokers(review, cluster, service, figures, percent)),
        Service::SelfManaged(_) | Service::External(_) => None,
    }
}

fn suggest_more_vcpu(review: &Review, cluster: ClusterRef) -> Option<Suggestion> {
    let resize = Resize::new(&cluster, review.earlier_cluster(cluster.address))?;
    let load = cluster_load(review.index.topics_on(cluster.address).iter().map(|(_, topic)| &topic.spec))?;
    let min_vcpu = vcpu_for(load, google::TARGET_UTILIZATION_PERCENT).max(resize.asked.vcpu.saturating_add(1));
    Some(resize.suggestion(unstrained_size(review, cluster, min_vcpu)?))
}

/// [`size_without_overload`], for a Google cluster under review.
pub fn unstrained_size(review: &Review, cluster: ClusterRef, min_vcpu: u32) -> Option<Size> {
    let earlier = review.earlier_cluster(cluster.address);
    let topics = review.index.topics_on(cluster.address);
    let topics: Vec<_> = topics.iter().map(|(address, topic)| (&topic.spec, review.earlier_topic(address))).collect();
    size_without_overload(Resize::new(&cluster, earlier)?, min_vcpu, &cluster.spec, earlier, &topics)
}

/// True if a Google cluster with `vcpu`, which Google must accept, would be overloaded or couldn't lose a zone.
pub fn is_strained_at(review: &Review, cluster: ClusterRef, vcpu: u32) -> bool {
    unstrained_size(review, cluster, vcpu).is_none_or(|size| size.vcpu != vcpu)
}

/// A size of at least `min_vcpu` that Google accepts, at which no broker is overloaded, even if a zone is lost.
pub fn size_without_overload(
    resize: Resize,
    mut min_vcpu: u32,
    spec: &ClusterSpec,
    earlier: Option<&Cluster>,
    topics: &Topics,
) -> Option<Size> {
    let no_brokers = Fleet::default();
    let earlier_fleet = earlier.map_or(&no_brokers, |earlier| &earlier.fleet);
    for _ in 0..MAX_SIZES_TO_TRY {
        let size = resize.sizes_from(min_vcpu).next()?;
        let service = Service::Google(Google { vcpu: size.vcpu, ..resize.asked.clone() });
        let resized = ClusterSpec { service, ..spec.clone() };
        let strain = strain(&figures_once_placed(&resized, earlier_fleet, topics), OVERLOADED_PERCENT);
        if !is_over(strain, 100) {
            return Some(size);
        }
        min_vcpu = next_vcpu_to_try(size, strain);
    }
    None
}

/// How many times larger the brokers must be to stay within `percent`, and within their capacity without a zone.
fn strain(figures: &ClusterFigures, percent: u32) -> f64 {
    let busiest = figures.busiest().map_or(0.0, |(_, utilization)| utilization);
    let survivor = figures.hardest_zone_to_lose().map_or(0.0, |(_, utilization)| utilization);
    (busiest * 100.0 / f64::from(percent)).max(survivor)
}

fn figures_once_placed(spec: &ClusterSpec, earlier: &Fleet, topics: &Topics) -> ClusterFigures {
    let fleet = fleet::after_change(spec, earlier);
    let layouts = place(&PlacementRequest { spec, earlier, fleet: &fleet, topics: topics.to_vec() }).layouts;
    let placed = topics.iter().zip(&layouts);
    let placed = placed.map(|(&(spec, _), layout)| PlacedTopic { spec, layout, retention_when_sized: None });
    ClusterFigures::of(spec, &fleet, placed)
}

/// Larger brokers, if they can be large enough. Otherwise the least vCPU that gives more brokers, in equal zones.
fn next_vcpu_to_try(size: Size, strain: f64) -> u32 {
    let with_larger_brokers = (f64::from(size.vcpu) * strain - 1e-6).ceil() as u32;
    if with_larger_brokers <= size.brokers * google::MAX_VCPU_PER_BROKER {
        return with_larger_brokers.max(size.vcpu + 1);
    }
    let more_brokers = (size.brokers + 1).next_multiple_of(google::ZONES);
    (more_brokers - 1) * google::MAX_VCPU_PER_BROKER + 1
}

/// The smallest type of the same family that is enough. The layout stays, so nothing needs placing.
fn suggest_larger_brokers(
    review: &Review,
    cluster: ClusterRef,
    service: &Msk,
    figures: &ClusterFigures,
    percent: u32,
) -> Option<Suggestion> {
    let current = msk::instance_type_of(service)?;
    let most_written = figures.brokers.iter().map(|broker| broker.flow.written).max()?;
    for instance in current.and_larger() {
        let mut larger = Msk { instance_type: instance.name.into(), ..service.clone() };
        let mut suggestion = Suggestion::default();
        if instance.name != current.name {
            suggestion.instance_type = Some(instance.name.to_owned());
        }
        if instance.takes_provisioned_throughput()
            && let Some(mb_s) = throughput_to_provision(service, most_written, percent)
        {
            larger.provisioned_throughput = Some(Rate::mb(mb_s.into()));
            suggestion.provisioned_throughput_mb_s = Some(mb_s);
        }
        // This test is quick, and spares the whole one for most types.
        let capacity = BrokerCapacity::of_msk(&larger)?;
        if figures.brokers.iter().any(|broker| is_over(capacity.utilization(broker.flow), percent)) {
            continue;
        }
        let spec = ClusterSpec { service: Service::Msk(larger), ..cluster.spec.clone() };
        let topics = review.index.all_topics_on(cluster.address).iter().map(|&(_, topic)| topic.into());
        if !is_over(strain(&ClusterFigures::of(&spec, &cluster.fleet, topics), percent), 100) {
            return Some(suggestion);
        }
    }
    None
}

/// In MB/s. `None` if the volume has enough already, or all that it can have.
fn throughput_to_provision(service: &Msk, written: Rate, percent: u32) -> Option<u32> {
    let present = service.provisioned_throughput.unwrap_or_default().max(msk::VOLUME_THROUGHPUT);
    let needed_mb_s = (written.times(100).get() / u64::from(percent)).div_ceil(Rate::mb(1).get());
    let mb_s = needed_mb_s.next_multiple_of(10).min(msk::MAX_PROVISIONED_MB_S.into());
    if Rate::mb(mb_s) > present { u32::try_from(mb_s).ok() } else { None }
}

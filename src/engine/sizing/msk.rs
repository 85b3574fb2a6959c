//! The instance type, brokers and disks that an MSK cluster needs.
//!
//! The size is the cheapest at which no broker is overloaded, the others can carry the load when a zone is lost, no disk
//! passes its threshold, and no broker has more replicas than AWS recommends. Only changes that MSK makes in place are
//! tried. Each number of brokers is judged by the layout that a plan would give it.

use rust_decimal::Decimal;

use super::disk;
use super::rehearsal::Rehearsal;
use super::strain::Strain;
use crate::knowledge::capacity::disk::gib_to_hold;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::msk::{self, InstanceType};
use crate::knowledge::capacity::throughput::{
    BrokerCapacity, Flow, OVERLOADED_PERCENT, PartitionTraffic, TARGET_PERCENT, is_over,
};
use crate::knowledge::capacity::traffic::share_of;
use crate::knowledge::placement::TopicToPlace;
use crate::knowledge::pricing::{Prices, cluster_cost};
use crate::model::{Cluster, ClusterSpec, Msk, Service};
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::order::Order;
use crate::vocabulary::units::{Bytes, Rate};

/// The quota of brokers in one cluster that every account has.
const MOST_BROKERS: u32 = 30;
/// Trying a number of brokers means placing every replica, so above that quota each number is a fifth more than the last.
const STEP_DIVISOR: u32 = 5;
/// In all the trials of one search. Up to that quota, no search needs as many.
const MOST_REPLICAS_PLACED: u64 = 2_000_000;
/// The first version that runs on m7g brokers, besides 2.8.2.
const M7G_SINCE: [u32; 3] = [3, 3, 2];

pub struct Search<'a> {
    pub rehearsal: Rehearsal<'a>,
    pub asked: &'a Msk,
    pub prices: Prices<'a>,
}

/// A size that is enough.
pub struct Candidate {
    pub settings: Msk,
    pub figures: ClusterFigures,
    pub monthly_cost: Decimal,
}

impl Search<'_> {
    /// Of sizes that cost the same, it takes the one with the present brokers, or else with the fewest.
    pub fn cheapest(&self) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        let mut demand = Demand::of(&self.rehearsal.topics);
        let mut trials_left = (MOST_REPLICAS_PLACED / demand.replicas.max(1)).max(1);
        for brokers in self.broker_counts() {
            let budget = best.as_ref().map(|best| best.monthly_cost);
            let options = self.options_with(brokers, budget, demand);
            if options.is_empty() || trials_left == 0 {
                continue;
            }
            trials_left -= 1;
            best = self.first_that_is_enough(options, budget, &mut demand).or(best);
        }
        best
    }

    /// The present number comes first.
    fn broker_counts(&self) -> Vec<u32> {
        let zones = self.asked.zone_count();
        let for_factors =
            self.rehearsal.topics.iter().filter_map(|topic| topic.spec.replication_factor).max().unwrap_or(1);
        let mut fewest = for_factors.max(1);
        if let Some(earlier) = self.earlier_settings()
            && self.asked.version().is_some_and(|version| version.is_before(&msk::REMOVES_BROKERS_SINCE))
        {
            fewest = fewest.max(earlier.brokers);
        }
        let next = |&count: &u32| Some(if count < MOST_BROKERS { count + 1 } else { count + count / STEP_DIVISOR });
        let most = MOST_BROKERS.max(self.asked.brokers);
        let ladder = std::iter::successors(Some(fewest), next).take_while(|&count| count <= most);
        let mut counts: Vec<u32> = ladder.map(|count| count.next_multiple_of(zones.max(1))).collect();
        counts.push(self.asked.brokers);
        counts.retain(|count| (fewest..=most).contains(count) && count.is_multiple_of(zones));
        counts.sort_unstable();
        counts.dedup();
        counts.order_by_key(|&count| count != self.asked.brokers);
        counts
    }

    fn is_within(&self, budget: Option<Decimal>, settings: &Msk) -> bool {
        budget.is_none_or(|budget| self.monthly_cost(settings) < budget)
    }

    /// The sizes with this many brokers that are worth a trial, the cheapest first.
    fn options_with(&self, brokers: u32, budget: Option<Decimal>, demand: Demand) -> Vec<Msk> {
        let mut options: Vec<Msk> = msk::INSTANCE_TYPES
            .iter()
            .map(|instance| self.settings_with(instance, brokers))
            .filter(|settings| {
                self.is_accepted(settings) && self.is_within(budget, settings) && demand.might_fit(settings)
            })
            .collect();
        options.order_by_key(|it| (self.monthly_cost(it), it.instance_type != self.asked.instance_type));
        options
    }

    /// All of `options` have the same number of brokers. `demand` learns how much data there is.
    fn first_that_is_enough(
        &self,
        options: Vec<Msk>,
        budget: Option<Decimal>,
        demand: &mut Demand,
    ) -> Option<Candidate> {
        // The instance type makes no difference to where the replicas go.
        let spec = self.spec_with(options.first()?);
        let fleet = self.rehearsal.fleet(&spec);
        if !self.rehearsal.pinned_brokers().all(|id| fleet.has(id)) {
            return None;
        }
        let placed = self.rehearsal.place(&spec, &fleet);
        let mut flows: Vec<Flow> = Vec::new();
        for mut settings in options {
            // Nor does it change their flows, which rule out most types at once.
            let capacity = BrokerCapacity::of_msk(&settings)?;
            if flows.iter().any(|&flow| is_over(capacity.utilization(flow), OVERLOADED_PERCENT)) {
                continue;
            }
            let figures = self.rehearsal.figures(&self.spec_with(&settings), &fleet, &placed);
            flows = figures.brokers.iter().map(|broker| broker.flow).collect();
            demand.bytes = figures.brokers.iter().map(|broker| broker.disk.settled).fold(0, u64::saturating_add);
            if !is_enough(&settings, &figures) {
                continue;
            }
            if let Some((_, disk)) = figures.fullest() {
                settings.disk_per_broker = Some(self.disk_to_hold(disk.most(), &settings)?);
            }
            if !self.is_within(budget, &settings) {
                return None;
            }
            return Some(Candidate { monthly_cost: self.monthly_cost(&settings), settings, figures });
        }
        None
    }

    fn settings_with(&self, instance: &InstanceType, brokers: u32) -> Msk {
        Msk { instance_type: instance.name.into(), brokers, ..self.asked.clone() }
    }

    fn earlier_settings(&self) -> Option<&Msk> {
        match &self.rehearsal.earlier?.spec.service {
            Service::Msk(earlier) => Some(earlier),
            Service::Google(_) | Service::SelfManaged(_) | Service::External(_) => None,
        }
    }

    fn is_accepted(&self, settings: &Msk) -> bool {
        let removes_brokers = self.earlier_settings().is_some_and(|earlier| settings.brokers < earlier.brokers);
        if settings.is_t3() && removes_brokers {
            return false;
        }
        if settings.instance_type == self.asked.instance_type {
            return true;
        }
        let Some(instance) = msk::instance_type_of(settings) else { return false };
        let is_too_old =
            instance.name.contains(".m7g.") && settings.version().is_some_and(|it| it.is_before(&M7G_SINCE));
        let keeps_throughput = settings.provisioned_throughput.is_none() || instance.takes_provisioned_throughput();
        // MSK moves no cluster to t3, and may refuse a change between Standard and Express.
        !settings.is_t3() && settings.is_express() == self.asked.is_express() && !is_too_old && keeps_throughput
    }

    /// A disk is never made smaller, since it may hold data that isn't known. `None` if MSK has none that large.
    fn disk_to_hold(&self, bytes: u64, settings: &Msk) -> Option<Bytes> {
        let present = self.asked.disk_per_broker.unwrap_or_default();
        if Bytes::gib(gib_to_hold(bytes, msk::DISK_THRESHOLD_PERCENT).max(1)) <= present {
            return Some(present);
        }
        disk::to_hold(bytes, &Service::Msk(settings.clone()), settings.brokers, self.rehearsal.earlier).map(Bytes::gib)
    }

    pub fn spec_with(&self, settings: &Msk) -> ClusterSpec {
        self.rehearsal.spec_with(Service::Msk(settings.clone()))
    }

    /// Leaves out the cost of traffic, which is the same at any size.
    pub fn monthly_cost(&self, settings: &Msk) -> Decimal {
        let cost = cluster_cost(&self.spec_with(settings), settings.brokers, std::iter::empty(), self.prices);
        cost.unwrap_or_default().monthly()
    }
}

/// What any layout has to hold and carry. Placing replicas is slow, so this rules out what even a perfect one couldn't
/// make enough.
#[derive(Clone, Copy, Default)]
struct Demand {
    replicas: u64,
    /// On all disks together; 0 until some layout has been tried.
    bytes: u64,
    total: Flow,
    /// On the leader of the partition that is written most.
    busiest_partition: Flow,
}

impl Demand {
    fn of(topics: &[TopicToPlace]) -> Self {
        let mut demand = Self::default();
        for &TopicToPlace { spec, traffic, .. } in topics {
            let Some(shape) = spec.shape() else { continue };
            demand.replicas += shape.replicas();
            let Some(traffic) = traffic else { continue };
            let followers = shape.factor.saturating_sub(1) as usize;
            demand.total.written = demand.total.written + traffic.produce.times(shape.factor.into());
            demand.total.lead(PartitionTraffic { produce: traffic.produce, consume: traffic.consume }, followers);

            let share = traffic.busiest(shape.partitions).map_or(0.0, |(_, share)| share);
            let [produce, consume] = [traffic.produce, traffic.consume].map(|rate| share_of(rate, share));
            if produce > demand.busiest_partition.written {
                demand.busiest_partition = Flow::default();
                demand.busiest_partition.hold(PartitionTraffic { produce, consume });
                demand.busiest_partition.lead(PartitionTraffic { produce, consume }, followers);
            }
        }
        demand
    }

    fn might_fit(self, settings: &Msk) -> bool {
        let Some(instance) = msk::instance_type_of(settings) else { return false };
        let Some(capacity) = BrokerCapacity::of_msk(settings) else { return false };
        let fits_on_disks =
            settings.is_express() || self.bytes / u64::from(settings.brokers.max(1)) <= msk::DISK.end().get();
        fits_on_disks
            && self.replicas <= u64::from(instance.recommended_replicas) * u64::from(settings.brokers)
            && !is_over(capacity.utilization(self.total) / f64::from(settings.brokers), OVERLOADED_PERCENT)
            && !is_over(capacity.utilization(self.busiest_partition), OVERLOADED_PERCENT)
    }
}

fn is_enough(settings: &Msk, figures: &ClusterFigures) -> bool {
    let most_replicas = figures.brokers.iter().map(|broker| broker.replicas).max().unwrap_or(0);
    let holds_the_replicas = msk::instance_type_of(settings).is_some_and(|it| most_replicas <= it.recommended_replicas);
    holds_the_replicas && Strain::of(figures).is_bearable()
}

/// For a change that should keep its brokers and their family: the smallest type that is enough, with room to spare if
/// any has that. The layout stays, so nothing needs placing.
pub fn larger_brokers(cluster: &Cluster, service: &Msk, topics: &[PlacedTopic]) -> Option<Suggestion> {
    let figures_with = |settings: Msk| {
        let spec = ClusterSpec { service: Service::Msk(settings), ..cluster.spec.clone() };
        ClusterFigures::of(&spec, &cluster.fleet, topics.iter().copied())
    };
    let flows: Vec<Flow> = figures_with(service.clone()).brokers.iter().map(|broker| broker.flow).collect();
    let most_written = flows.iter().map(|flow| flow.written).max()?;
    let current = msk::instance_type_of(service)?;
    for percent in [TARGET_PERCENT, OVERLOADED_PERCENT] {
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
            // The first test is quick, and spares the second for most types.
            let capacity = BrokerCapacity::of_msk(&larger)?;
            if flows.iter().all(|&flow| !is_over(capacity.utilization(flow), percent))
                && Strain::with_limit(&figures_with(larger), percent).is_bearable()
            {
                return Some(suggestion);
            }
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

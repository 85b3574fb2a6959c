//! Suggests the instance type, brokers and disks of MSK clusters.
//!
//! The size is the cheapest at which no broker is overloaded, the others can carry the load when a zone is lost, no disk
//! passes its threshold, and no broker has more replicas than AWS recommends. Only changes that MSK makes in place are
//! tried. Each number of brokers is judged by the layout that a plan would give it.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::caveats::note_not_checked;
use super::report::{Advice, AdviceKind};
use crate::knowledge::capacity::disk::gib_to_hold;
use crate::knowledge::capacity::figures::ClusterFigures;
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::placed::PlacedTopic;
use crate::knowledge::capacity::services::msk::{self, InstanceType};
use crate::knowledge::capacity::throughput::{BrokerCapacity, Flow, OVERLOADED_PERCENT, PartitionTraffic, is_over};
use crate::knowledge::placement::{PlacementRequest, place};
use crate::knowledge::pricing::{Prices, cluster_cost};
use crate::model::{
    BrokerId, Caveats, Cluster, ClusterSpec, Fleet, History, Index, Layout, Msk, Price, Service, Topic, TopicSpec,
    ways_to_give,
};
use crate::vocabulary::address::Address;
use crate::vocabulary::diagnostic::Suggestion;
use crate::vocabulary::diagnostic::estimates::about_size;
use crate::vocabulary::phrases::{counted, grouped, joined};
use crate::vocabulary::units::Bytes;

/// The quota of brokers in one cluster that every account has.
const MOST_BROKERS: u32 = 30;
/// A suggested disk is rounded up to a multiple of this.
const DISK_STEP_GIB: u32 = 10;
/// The first version that runs on m7g brokers, besides 2.8.2.
const M7G_SINCE: [u32; 3] = [3, 3, 2];

pub fn advise(index: &Index, history: &History, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut advice = Vec::new();
    let mut without_traffic = Vec::new();
    let mut of_unlisted_type = Vec::new();
    let mut too_small_at_any_size = Vec::new();
    for (address, cluster) in &index.estate.clusters {
        let Service::Msk(asked) = &cluster.spec.service else { continue };
        let topics = index.all_topics_on(address);
        if topics.iter().all(|(_, topic)| topic.spec.traffic.is_none()) {
            without_traffic.push(address);
            continue;
        }
        if msk::instance_type_of(asked).is_none() {
            of_unlisted_type.push(address);
            continue;
        }
        let earlier = history.cluster(address);
        let topics: Vec<_> =
            topics.iter().map(|(address, topic)| (&topic.spec, history.topic(address, topic))).collect();
        let sizing = Sizing { spec: &cluster.spec, asked, earlier, topics, prices };
        match sizing.cheapest() {
            Some(best) => advice.extend(sizing.advice(address, &best)),
            None => too_small_at_any_size.push(address),
        }
    }
    note_not_checked(
        caveats,
        &format!("The size on MSK, without {} on any topic", ways_to_give("traffic", &without_traffic)),
        without_traffic,
    );
    note_not_checked(caveats, "The size, for an instance type that brokerplan doesn't list", of_unlisted_type);
    let what = "The size, since none is enough; rebalance, keep less data on the brokers, or split the cluster";
    note_not_checked(caveats, what, too_small_at_any_size);
    advice
}

/// All that one cluster's size depends on.
struct Sizing<'a> {
    spec: &'a ClusterSpec,
    asked: &'a Msk,
    earlier: Option<&'a Cluster>,
    /// Each topic as it is wanted, and as it was recorded unless it is new.
    topics: Vec<(&'a TopicSpec, Option<&'a Topic>)>,
    prices: Prices<'a>,
}

/// Some number of brokers, with the replicas placed on them. The instance type makes no difference to it.
struct Placement {
    fleet: Fleet,
    layouts: Vec<Layout>,
}

/// A size that is enough.
struct Candidate {
    settings: Msk,
    figures: ClusterFigures,
    monthly_cost: Decimal,
}

impl Sizing<'_> {
    /// Of sizes that cost the same, it takes the one with the present brokers, or else with the fewest.
    fn cheapest(&self) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        for brokers in self.broker_counts() {
            let budget = best.as_ref().map(|best| best.monthly_cost);
            if let Some(cheaper) = self.cheapest_with(brokers, budget) {
                best = Some(cheaper);
            }
        }
        best
    }

    /// The present number comes first.
    fn broker_counts(&self) -> Vec<u32> {
        let zones = self.asked.zone_count();
        let for_factors = self.topics.iter().filter_map(|(spec, _)| spec.replication_factor).max().unwrap_or(1);
        let mut fewest = for_factors.max(1);
        if let Some(earlier) = self.earlier_settings()
            && self.asked.version().is_some_and(|version| version.is_before(&msk::REMOVES_BROKERS_SINCE))
        {
            fewest = fewest.max(earlier.brokers);
        }
        let in_equal_zones =
            (fewest..=MOST_BROKERS.max(self.asked.brokers)).filter(|count| count.is_multiple_of(zones));
        let mut counts: Vec<u32> = in_equal_zones.collect();
        counts.sort_by_key(|&count| count != self.asked.brokers);
        counts
    }

    /// `None` if no size with this many brokers is enough for less than `budget`.
    fn cheapest_with(&self, brokers: u32, budget: Option<Decimal>) -> Option<Candidate> {
        let is_affordable = |settings: &Msk| budget.is_none_or(|budget| self.monthly_cost(settings) < budget);
        let mut options: Vec<Msk> = msk::INSTANCE_TYPES
            .iter()
            .map(|instance| self.settings_with(instance, brokers))
            .filter(|settings| self.is_accepted(settings) && is_affordable(settings) && self.might_be_enough(settings))
            .collect();
        options.sort_by_cached_key(|it| (self.monthly_cost(it), it.instance_type != self.asked.instance_type));

        let placement = self.place_on(options.first()?)?;
        for mut settings in options {
            let figures = self.figures(&settings, &placement);
            if !is_enough(&settings, &figures) {
                continue;
            }
            if let Some((_, disk)) = figures.fullest() {
                settings.disk_per_broker = Some(self.disk_to_hold(disk.most())?);
            }
            if !is_affordable(&settings) {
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
        match &self.earlier?.spec.service {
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

    /// Placing replicas is slow, so this rules out what even a perfect layout couldn't make enough.
    fn might_be_enough(&self, settings: &Msk) -> bool {
        let Some(instance) = msk::instance_type_of(settings) else { return false };
        let Some(capacity) = BrokerCapacity::of_msk(settings) else { return false };
        let mut replicas = 0;
        let mut total = Flow::default();
        for (spec, _) in &self.topics {
            let Some(shape) = spec.shape() else { continue };
            replicas += shape.replicas();
            let Some(traffic) = &spec.traffic else { continue };
            total.written = total.written + traffic.produce.times(shape.factor.into());
            let whole_topic = PartitionTraffic { produce: traffic.produce, consume: traffic.consume };
            total.lead(whole_topic, shape.factor.saturating_sub(1) as usize);
        }
        replicas <= u64::from(instance.recommended_replicas) * u64::from(settings.brokers)
            && !is_over(capacity.utilization(total) / f64::from(settings.brokers), OVERLOADED_PERCENT)
    }

    /// `None` if a pinned replica's broker would go.
    fn place_on(&self, settings: &Msk) -> Option<Placement> {
        let spec = self.spec_with(settings);
        let no_brokers = Fleet::default();
        let earlier = self.earlier.map_or(&no_brokers, |earlier| &earlier.fleet);
        let recorded = self.topics.iter().filter_map(|&(_, recorded)| recorded).flat_map(|topic| &topic.layout);
        let occupied: BTreeSet<BrokerId> = recorded.flat_map(|partition| &partition.replicas).copied().collect();
        let fleet = fleet::after_change(&spec, &fleet::shrunk(earlier, settings.brokers, &occupied));
        let mut pinned = self.topics.iter().flat_map(|(spec, _)| spec.assignment.values().flatten());
        if !pinned.all(|&id| fleet.has(id)) {
            return None;
        }
        let placed = place(&PlacementRequest { spec: &spec, earlier, fleet: &fleet, topics: self.topics.clone() });
        Some(Placement { fleet, layouts: placed.layouts })
    }

    fn figures(&self, settings: &Msk, placement: &Placement) -> ClusterFigures {
        let topics = self.topics.iter().zip(&placement.layouts).map(|(&(spec, recorded), layout)| PlacedTopic {
            spec,
            layout,
            retention_when_sized: recorded.and_then(|topic| topic.retention_when_sized),
        });
        ClusterFigures::of(&self.spec_with(settings), &placement.fleet, topics)
    }

    /// A disk is never made smaller, since it may hold data that isn't known. `None` if MSK has none that large.
    fn disk_to_hold(&self, bytes: u64) -> Option<Bytes> {
        let needed_gib = gib_to_hold(bytes, msk::DISK_THRESHOLD_PERCENT).max(1);
        let present = self.asked.disk_per_broker.unwrap_or_default();
        if Bytes::gib(needed_gib) <= present {
            return Some(present);
        }
        let largest_gib = msk::DISK.end().whole_gib();
        if needed_gib > largest_gib {
            return None;
        }
        let gib =
            needed_gib.next_multiple_of(DISK_STEP_GIB).max(present.whole_gib() + msk::LEAST_DISK_GROWTH.whole_gib());
        Some(Bytes::gib(gib.min(largest_gib)))
    }

    fn spec_with(&self, settings: &Msk) -> ClusterSpec {
        ClusterSpec { service: Service::Msk(settings.clone()), ..self.spec.clone() }
    }

    /// Leaves out the cost of traffic, which is the same at any size.
    fn monthly_cost(&self, settings: &Msk) -> Decimal {
        let cost = cluster_cost(&self.spec_with(settings), settings.brokers, std::iter::empty(), self.prices);
        cost.unwrap_or_default().monthly()
    }

    /// `None` if the cluster has that size already.
    fn advice(&self, address: &Address, best: &Candidate) -> Option<Advice> {
        let settings = &best.settings;
        let mut suggestion = Suggestion::default();
        if settings.instance_type != self.asked.instance_type {
            suggestion.instance_type = Some(settings.instance_type.to_string());
        }
        if settings.brokers != self.asked.brokers {
            suggestion.brokers = Some(settings.brokers);
        }
        // A disk that isn't declared may be large enough, so that alone is no reason for advice.
        if suggestion == Suggestion::default() && self.asked.disk_per_broker.is_none() {
            return None;
        }
        if settings.disk_per_broker != self.asked.disk_per_broker {
            suggestion.disk_gib = settings.disk_per_broker.map(Bytes::whole_gib);
        }
        if suggestion == Suggestion::default() {
            return None;
        }
        let saving = self.monthly_cost(self.asked) - best.monthly_cost;
        let advice = Advice::new(AdviceKind::ClusterSize, [address], suggestion, saving, self.explain(best));
        Some(Advice { irreversible: self.what_stays(settings), ..advice })
    }

    fn explain(&self, Candidate { settings, figures, .. }: &Candidate) -> String {
        let size = format!("{} of {}", counted(settings.brokers, "broker"), settings.instance_type);
        let mut sentences = vec![format!("The cheapest size that can lose a zone is {size}.")];
        if let Some((_, usually)) = figures.busiest()
            && let Some((_, without_a_zone)) = figures.hardest_zone_to_lose()
        {
            sentences.push(format!(
                "The busiest broker is then ~{:.0}% busy, and ~{:.0}% with a zone down.",
                usually * 100.0,
                without_a_zone * 100.0
            ));
        }
        if let Some((_, disk)) = figures.fullest() {
            let data = about_size(disk.most());
            let threshold = msk::DISK_THRESHOLD_PERCENT;
            sentences.push(format!("The fullest must hold {data} within {threshold}% of its disk."));
            if self.asked.disk_per_broker.is_none() {
                sentences.push("No disk is declared, so all of the new one counts as a cost.".to_owned());
            }
        }
        let is_declared = |spec: &TopicSpec| !spec.name.known().is_some_and(|name| name.starts_with("__"));
        let without_traffic =
            self.topics.iter().filter(|(spec, _)| spec.traffic.is_none() && is_declared(spec)).count();
        if without_traffic > 0 {
            sentences.push(format!("This leaves out {} without known traffic.", counted(without_traffic, "topic")));
        }
        joined(sentences, " ")
    }

    fn what_stays(&self, settings: &Msk) -> Option<String> {
        let mut sentences = Vec::new();
        if let Some(disk) = settings.disk_per_broker
            && settings.disk_per_broker > self.asked.disk_per_broker
        {
            let mut sentence = format!("Disks never shrink, so each stays at {} GiB", grouped(disk.whole_gib()));
            if let Some(present) = self.asked.disk_per_broker {
                let added_gib =
                    (disk.in_gib() - present.in_gib()) * Decimal::from(self.asked.brokers.min(settings.brokers));
                let monthly = (added_gib * self.prices.get(Price::MskStorageGibMonth)).round();
                sentence += &format!(", for ~${} a month more than now", grouped(monthly));
            }
            sentences.push(sentence + ".");
        }
        if self.asked.is_t3() && !settings.is_t3() {
            sentences.push("MSK moves no cluster back to t3 brokers.".to_owned());
        }
        let is_too_old = settings.version().is_some_and(|version| version.is_before(&msk::REMOVES_BROKERS_SINCE));
        if settings.brokers > self.asked.brokers && (settings.is_t3() || is_too_old) {
            sentences.push("MSK removes no brokers from this cluster.".to_owned());
        }
        if sentences.is_empty() { None } else { Some(joined(sentences, " ")) }
    }
}

fn is_enough(settings: &Msk, figures: &ClusterFigures) -> bool {
    let most_replicas = figures.brokers.iter().map(|broker| broker.replicas).max().unwrap_or(0);
    let holds_the_replicas = msk::instance_type_of(settings).is_some_and(|it| most_replicas <= it.recommended_replicas);
    let is_overloaded = figures.busiest().is_some_and(|(_, utilization)| is_over(utilization, OVERLOADED_PERCENT));
    let needs_every_zone = figures.hardest_zone_to_lose().is_some_and(|(_, utilization)| is_over(utilization, 100));
    holds_the_replicas && !is_overloaded && !needs_every_zone
}

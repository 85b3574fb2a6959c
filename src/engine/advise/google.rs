//! Suggests the vCPU and memory of Google clusters.
//!
//! The size starts from Google's formula for the load. It is raised until there are enough brokers for the topics,
//! Google would accept the update, and the busiest broker is not overloaded. It is raised once more if that gives every
//! zone the same number of brokers for little more money.

use rust_decimal::Decimal;

use super::report::{Advice, AdviceKind, as_sentences};
use crate::engine::consequences;
use crate::engine::sizing::Rehearsal;
use crate::engine::sizing::google::bearable_size;
use crate::knowledge::capacity::load::utilization;
use crate::knowledge::capacity::resize::{Resize, Size, vcpu_for};
use crate::knowledge::capacity::services::google;
use crate::knowledge::capacity::throughput::OVERLOADED_PERCENT;
use crate::knowledge::pricing::{Prices, cluster_cost};
use crate::model::{ClusterSpec, Google, History, Index, Service, Shape};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::diagnostic::{Caveats, Suggestion, declared_or_measured};
use crate::vocabulary::message::message;
use crate::vocabulary::phrases::{counted, joined};
use crate::vocabulary::units::{Bytes, Rate};

/// How much more it is worth paying for equal zones. With unequal ones, a broker that is alone in its zone holds a
/// replica of every partition.
const EQUAL_ZONES_PREMIUM_PERCENT: u32 = 15;

pub fn advise<'a>(index: &Index<'a>, history: &History<'a>, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let mut advice = Vec::new();
    let mut without_traffic = Vec::new();
    let mut overloaded_at_any_size = Vec::new();
    for (address, cluster) in &index.estate.clusters {
        let Some(resize) = Resize::new(cluster, history.cluster(address)) else { continue };
        let rehearsal = Rehearsal::new(index, history, address, cluster);
        let Some(load) = rehearsal.load() else {
            without_traffic.push(address);
            continue;
        };

        let resize = Resize { keeps_memory: false, ..resize };
        let sizing = Sizing { rehearsal, load, prices, resize };
        let Some(best) = sizing.best_size() else {
            overloaded_at_any_size.push(address);
            continue;
        };
        if best.size.vcpu != resize.asked.vcpu || best.size.memory != resize.asked.memory {
            advice.push(sizing.advice(address, best));
        }
    }
    caveats
        .not_checked
        .add(message!("The size, without {} on any topic", declared_or_measured(Attr::Traffic)), without_traffic);
    let what = "The size, since none relieves the busiest broker; rebalance, or spread the hottest partitions";
    caveats.not_checked.add(what, overloaded_at_any_size);
    advice
}

/// All that one cluster's size depends on.
struct Sizing<'a> {
    rehearsal: Rehearsal<'a>,
    load: Rate,
    prices: Prices<'a>,
    resize: Resize<'a>,
}

struct BestSize {
    size: Size,
    reasons: Vec<String>,
}

impl Sizing<'_> {
    /// `None` if the busiest broker is overloaded at every size.
    fn best_size(&self) -> Option<BestSize> {
        let vcpu_for_load = vcpu_for(self.load, google::TARGET_UTILIZATION_PERCENT);
        let vcpu_for_topics = self.least_vcpu_for(self.brokers_needed());
        let accepted = self.resize.sizes_from(vcpu_for_load.max(vcpu_for_topics)).next()?;
        let mut size = self.size_without_overload(accepted.vcpu)?;

        let mut reasons = vec![self.explain_formula(vcpu_for_load)];
        if size.vcpu > accepted.vcpu {
            reasons.push(format!("It takes {} to keep the busiest broker under {OVERLOADED_PERCENT}%.", size.vcpu));
        } else if size.vcpu != vcpu_for_load {
            reasons.push(self.explain_size_above_formula(size, vcpu_for_topics));
        }
        if let Some(equal) = self.cheap_size_with_equal_zones(size) {
            reasons.push(format!("{} vCPU makes the zones equal, for little more.", equal.vcpu));
            size = equal;
        }
        let without_traffic = self.rehearsal.topics.iter().filter(|topic| topic.traffic.is_none()).count();
        if without_traffic > 0 {
            reasons.push(format!("This leaves out {} without known traffic.", counted(without_traffic, "topic")));
        }
        Some(BestSize { size, reasons })
    }

    fn explain_formula(&self, vcpu_for_load: u32) -> String {
        format!(
            "A load of ~{} takes ~{:.0}% of {} vCPU; Google advises {}%, \
             which is {vcpu_for_load} vCPU with {} GiB for each.",
            self.load.rounded(),
            utilization(self.load, self.resize.asked.vcpu.into()) * 100.0,
            self.resize.asked.vcpu,
            google::TARGET_UTILIZATION_PERCENT,
            google::DEFAULT_GIB_PER_VCPU,
        )
    }

    fn explain_size_above_formula(&self, size: Size, vcpu_for_topics: u32) -> String {
        let brokers = counted(size.brokers, "broker");
        let adds_brokers = self.resize.current.is_some_and(|current| size.brokers > current.brokers);
        if size.vcpu == vcpu_for_topics {
            format!("Its topics need {brokers}.")
        } else if adds_brokers {
            format!("The next size that keeps each broker at {}% of today's is {}.", google::KEPT_PERCENT, size.vcpu)
        } else {
            format!("Its {brokers} need {} at least, and are never removed.", size.vcpu)
        }
    }

    /// A size above `size` that has the same number of brokers in each zone, if it is worth its price.
    fn cheap_size_with_equal_zones(&self, size: Size) -> Option<Size> {
        let vcpu = self.least_vcpu_for(size.brokers.next_multiple_of(google::ZONES));
        if vcpu <= size.vcpu {
            return None;
        }
        let larger = self.size_without_overload(vcpu)?;
        let budget = self.cost_at(size) * Decimal::from(100 + EQUAL_ZONES_PREMIUM_PERCENT) / Decimal::ONE_HUNDRED;
        let is_worth_it = larger.has_equal_zones() && self.cost_at(larger) <= budget;
        is_worth_it.then_some(larger)
    }

    fn advice(&self, address: &Address, BestSize { size, reasons }: BestSize) -> Advice {
        let suggestion = Suggestion { memory_gib: Some(size.memory.whole_gib()), ..self.resize.suggestion(size) };
        let saving = self.monthly_cost(self.resize.asked.clone()) - self.cost_at(size);
        let advice = Advice::new(AdviceKind::ClusterSize, [address], suggestion, saving, joined(reasons, " "));
        Advice { irreversible: self.what_stays(size), ..advice }
    }

    fn what_stays(&self, size: Size) -> Option<String> {
        let (present, advised) = (&self.rehearsal.cluster.spec, &self.spec_with(self.settings_at(size)));
        let fleet = |spec| self.rehearsal.fleet(spec);
        as_sentences(consequences::of_update((present, &fleet(present)), (advised, &fleet(advised))))
    }

    fn size_without_overload(&self, least_vcpu: u32) -> Option<Size> {
        bearable_size(&self.rehearsal, self.resize, least_vcpu)
    }

    /// Enough brokers for the number of replicas, for the highest replication factor, and for every pinned replica.
    fn brokers_needed(&self) -> u32 {
        let shapes = self.rehearsal.topics.iter().filter_map(|topic| topic.spec.shape());
        let replicas = shapes.clone().map(Shape::replicas).fold(0, u64::saturating_add);
        let for_replicas = u32::try_from(replicas.div_ceil(google::REPLICAS_PER_BROKER.into())).unwrap_or(u32::MAX);
        let for_factors = shapes.map(|shape| shape.factor).max().unwrap_or(0);

        let fleet = self.rehearsal.fleet(&self.rehearsal.cluster.spec);
        let last_pinned = self.rehearsal.pinned_brokers().filter_map(|id| fleet.position(id)).max();
        let for_pins = last_pinned.map_or(0, |position| position as u32 + 1);
        for_replicas.max(for_factors).max(for_pins)
    }

    /// The least vCPU that gives the cluster this many brokers. It is 0 if the cluster has them at any size.
    fn least_vcpu_for(&self, brokers: u32) -> u32 {
        let present = self.resize.current.map_or(google::MIN_BROKERS, |size| size.brokers);
        if brokers <= present {
            return 0;
        }
        (brokers - 1).saturating_mul(google::MAX_VCPU_PER_BROKER).saturating_add(1)
    }

    fn cost_at(&self, size: Size) -> Decimal {
        self.monthly_cost(self.settings_at(size))
    }

    fn spec_with(&self, google: Google) -> ClusterSpec {
        self.rehearsal.spec_with(Service::Google(google))
    }

    fn settings_at(&self, size: Size) -> Google {
        let asked = self.resize.asked;
        let disk_per_broker = self.resize.suggestion(size).disk_gib.map(Bytes::gib).or(asked.disk_per_broker);
        Google { vcpu: size.vcpu, memory: size.memory, disk_per_broker, ..asked.clone() }
    }

    /// Leaves out the cost of traffic, which is the same at any size.
    fn monthly_cost(&self, google: Google) -> Decimal {
        let spec = self.spec_with(google);
        let brokers = self.rehearsal.fleet(&spec).count();
        cluster_cost(&spec, brokers, std::iter::empty(), self.prices).unwrap_or_default().monthly()
    }
}

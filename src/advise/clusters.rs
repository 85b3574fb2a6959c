//! The vCPU and memory of Google clusters, by Google's formula and within what their history allows.

use rust_decimal::Decimal;

use super::{Advice, AdviceKind, passed_over};
use crate::address::Address;
use crate::capacity::fleet;
use crate::capacity::load::{cluster_load, utilization};
use crate::capacity::services::google;
use crate::capacity::sizing::{Resize, Size, vcpu_for};
use crate::diagnostic::Suggestion;
use crate::model::{Caveats, Cluster, ClusterSpec, Fleet, Google, History, Index, Service, Shape, Topic, TopicSpec};
use crate::pricing::{Prices, cluster_cost};
use crate::rules::relieving_size;
use crate::units::{Bytes, Rate};
use crate::words::{counted, joined};

/// Equal zones are worth this much more, in percent: with unequal ones, a broker alone in its zone holds every partition.
const EQUAL_ZONES_PREMIUM: u32 = 15;

pub fn advise(index: &Index, history: &History, prices: Prices, caveats: &mut Caveats) -> Vec<Advice> {
    let (mut advice, mut idle, mut foreign, mut stuck) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (address, cluster) in &index.estate.clusters {
        let topics: Vec<_> =
            index.topics_on(address).iter().map(|(address, topic)| (&topic.spec, history.topic(address))).collect();
        let (load, earlier) = (cluster_load(topics.iter().map(|(spec, _)| *spec)), history.cluster(address));
        let Some(resize) = Resize::new(cluster, earlier) else {
            foreign.extend(cluster.spec.msk().map(|_| address));
            continue;
        };
        let Some(load) = load else {
            idle.push(address);
            continue;
        };
        let sizing =
            Sizing { cluster, earlier, topics, load, prices, resize: Resize { holds_memory: false, ..resize } };
        match sizing.best() {
            Some((size, reasons)) => advice.extend(sizing.advice(address, size, reasons)),
            None => stuck.push(address),
        }
    }
    passed_over(caveats, "The size, without `traffic` on any topic", idle);
    passed_over(caveats, "The size, since only Google publishes a sizing formula", foreign);
    passed_over(
        caveats,
        "The size, since none relieves the busiest broker; rebalance, or spread the hottest partitions",
        stuck,
    );
    advice
}

struct Sizing<'a> {
    cluster: &'a Cluster,
    earlier: Option<&'a Cluster>,
    topics: Vec<(&'a TopicSpec, Option<&'a Topic>)>,
    load: Rate,
    prices: Prices<'a>,
    resize: Resize<'a>,
}

impl Sizing<'_> {
    fn best(&self) -> Option<(Size, Vec<String>)> {
        let by_formula = vcpu_for(self.load, google::TARGET_UTILIZATION_PERCENT);
        let mut reasons = vec![format!(
            "A load of ~{} takes ~{:.0}% of {} vCPU; Google advises {}%, which is {by_formula} vCPU with {} GiB for each.",
            self.load.rounded(),
            utilization(self.load, self.resize.asked.vcpu.into()) * 100.0,
            self.resize.asked.vcpu,
            google::TARGET_UTILIZATION_PERCENT,
            google::DEFAULT_GIB_PER_VCPU,
        )];
        let for_topics = self.vcpu_that_makes(self.least_brokers());
        let accepted = self.resize.sizes_from(by_formula.max(for_topics)).next()?;
        let mut size = self.relieving(accepted.vcpu)?;
        reasons.extend(match self.resize.current {
            _ if size.vcpu > accepted.vcpu => Some(format!(
                "It takes {} to keep the busiest broker under {}%.",
                size.vcpu,
                google::OVERLOADED_PERCENT
            )),
            _ if size.vcpu == by_formula => None,
            _ if size.vcpu == for_topics => Some(format!("Its topics need {}.", counted(size.brokers, "broker"))),
            Some(now) if size.brokers > now.brokers => Some(format!(
                "The next size that keeps each broker at {}% of today's is {}.",
                google::KEPT_PERCENT,
                size.vcpu
            )),
            _ => Some(format!(
                "Its {} need {} at least, and are never removed.",
                counted(size.brokers, "broker"),
                size.vcpu
            )),
        });

        let equal = self.vcpu_that_makes(size.brokers.next_multiple_of(google::ZONES));
        let most = self.cost(size) * Decimal::from(100 + EQUAL_ZONES_PREMIUM) / Decimal::ONE_HUNDRED;
        let is_cheap = |equal: &Size| equal.brokers.is_multiple_of(google::ZONES) && self.cost(*equal) <= most;
        if let Some(equal) = (equal > size.vcpu).then(|| self.relieving(equal)).flatten().filter(is_cheap) {
            reasons.push(format!("{} vCPU makes the zones equal, for little more.", equal.vcpu));
            size = equal;
        }
        let silent = self.topics.iter().filter(|(spec, _)| spec.traffic.is_none()).count();
        reasons
            .extend((silent > 0).then(|| format!("This leaves out {} without `traffic`.", counted(silent, "topic"))));
        Some((size, reasons))
    }

    fn advice(&self, address: &Address, size: Size, reasons: Vec<String>) -> Option<Advice> {
        let asked = self.resize.asked;
        if (size.vcpu, size.memory) == (asked.vcpu, asked.memory) {
            return None;
        }
        let suggestion = Suggestion { memory_gib: Some(size.memory.whole_gib()), ..self.resize.suggestion(size) };
        let saving = self.cost_of(asked.clone()) - self.cost(size);
        Some(Advice::new(
            AdviceKind::ClusterSize,
            [(address, &self.cluster.origin)],
            suggestion,
            saving,
            joined(reasons, " "),
        ))
    }

    fn relieving(&self, vcpu: u32) -> Option<Size> {
        relieving_size(self.resize, vcpu, &self.cluster.spec, self.earlier, &self.topics)
    }

    /// Enough for each factor, each pin, and the replicas that a broker should hold.
    fn least_brokers(&self) -> u32 {
        let shapes = || self.topics.iter().filter_map(|(spec, _)| spec.shape());
        let by_count =
            shapes().map(Shape::replicas).fold(0, u64::saturating_add).div_ceil(google::REPLICAS_PER_BROKER.into());
        let asked = fleet::evolve(&self.cluster.spec, self.earlier.map_or(&Fleet::default(), |earlier| &earlier.facts));
        let pinned = self.topics.iter().flat_map(|(spec, _)| spec.assignment.values().flatten());
        let by_pins = pinned.filter_map(|&id| Some(asked.position(id)? as u32 + 1));
        shapes().map(|shape| shape.factor).chain(by_pins).fold(u32::try_from(by_count).unwrap_or(u32::MAX), u32::max)
    }

    /// 0 if it has that many brokers at any size.
    fn vcpu_that_makes(&self, brokers: u32) -> u32 {
        let has = self.resize.current.map_or(google::MIN_BROKERS, |size| size.brokers);
        if brokers <= has { 0 } else { (brokers - 1).saturating_mul(google::MAX_VCPU_PER_BROKER).saturating_add(1) }
    }

    fn cost(&self, size: Size) -> Decimal {
        let disk_per_broker =
            self.resize.suggestion(size).disk_gib.map(Bytes::gib).or(self.resize.asked.disk_per_broker);
        self.cost_of(Google { vcpu: size.vcpu, memory: size.memory, disk_per_broker, ..self.resize.asked.clone() })
    }

    /// Without what its traffic costs, which is the same at any size.
    fn cost_of(&self, google: Google) -> Decimal {
        let spec = ClusterSpec { service: Service::Google(google), ..self.cluster.spec.clone() };
        let brokers = fleet::count(&spec, self.earlier.map_or(&Fleet::default(), |earlier| &earlier.facts));
        cluster_cost(&spec, brokers, std::iter::empty(), self.prices).unwrap_or_default().monthly()
    }
}

//! What flows through a broker, and how much of its capacity that takes.

use super::load;
use super::services::msk;
use super::traffic::share_of;
use crate::model::{ClusterSpec, Fleet, Msk, Service, Traffic};
use crate::vocabulary::units::Rate;

/// Above this utilisation, a broker of any service is overloaded.
pub const OVERLOADED_PERCENT: u32 = 80;
/// What Google and AWS both advise to plan for.
pub const TARGET_PERCENT: u32 = 50;

/// The margin keeps a rounding error from counting at exactly the limit.
pub fn is_over(utilization: f64, percent: u32) -> bool {
    utilization * 100.0 > f64::from(percent) + 1e-4
}

/// One partition's share of its topic's traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartitionTraffic {
    pub produce: Rate,
    pub consume: Rate,
}

impl PartitionTraffic {
    /// For each of `partitions`, in order. It is zero if the topic has no traffic.
    pub fn of_each(traffic: Option<&Traffic>, partitions: usize) -> impl Iterator<Item = Self> {
        let traffic = traffic.map(|traffic| (traffic, traffic.shares(partitions as u32)));
        (0..partitions as u32).map(move |number| {
            let Some((traffic, share)) = &traffic else { return Self::default() };
            let share = share(number);
            Self { produce: share_of(traffic.produce, share), consume: share_of(traffic.consume, share) }
        })
    }
}

/// What one broker bears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// To all of its replicas.
    pub written: Rate,
    /// By producers, to the partitions that it leads.
    pub produced: Rate,
    /// By consumers, from the partitions that it leads.
    pub consumed: Rate,
    /// By followers, from the partitions that it leads.
    pub replicated: Rate,
}

impl Flow {
    pub fn hold(&mut self, traffic: PartitionTraffic) {
        self.written = self.written + traffic.produce;
    }

    pub fn lead(&mut self, traffic: PartitionTraffic, followers: usize) {
        self.produced = self.produced + traffic.produce;
        self.consumed = self.consumed + traffic.consume;
        self.replicated = self.replicated + traffic.produce.times(followers as u64);
    }

    pub fn replicating_less(self, by: Rate) -> Self {
        Self { replicated: Rate::per_second(self.replicated.get().saturating_sub(by.get())), ..self }
    }

    pub fn sent(self) -> Rate {
        self.consumed + self.replicated
    }

    /// By Google's sizing formula, in which a read costs a quarter of a write.
    pub fn load(self) -> Rate {
        self.written + Rate::per_second(self.sent().get() / 4)
    }
}

impl std::iter::Sum for Flow {
    fn sum<I: Iterator<Item = Self>>(flows: I) -> Self {
        flows.fold(Self::default(), |a, b| Self {
            written: a.written + b.written,
            produced: a.produced + b.produced,
            consumed: a.consumed + b.consumed,
            replicated: a.replicated + b.replicated,
        })
    }
}

/// What one broker can carry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BrokerCapacity {
    /// Google.
    Vcpu(f64),
    /// MSK Standard, and self-managed.
    DiskAndNetwork { disk: Rate, network: Rate },
    /// MSK Express, which counts only what clients write and read.
    Clients { ingress: Rate, egress: Rate },
}

/// The part of a broker that runs out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Vcpu,
    DiskWrites,
    NetworkIn,
    NetworkOut,
    Ingress,
    Egress,
}

impl BrokerCapacity {
    /// `None` if there are no figures for its brokers.
    pub fn of(spec: &ClusterSpec, fleet: &Fleet) -> Option<Self> {
        match &spec.service {
            Service::Google(google) => Some(Self::Vcpu(f64::from(google.vcpu) / f64::from(fleet.count().max(1)))),
            Service::Msk(service) => Self::of_msk(service),
            Service::SelfManaged(own) => {
                let throughput = own.throughput_per_broker?;
                Some(Self::DiskAndNetwork { disk: throughput, network: throughput })
            }
            Service::External(_) => None,
        }
    }

    pub fn of_msk(service: &Msk) -> Option<Self> {
        match msk::instance_type_of(service)?.throughput {
            msk::Throughput::Standard { disk, network } => {
                let volume = service.provisioned_throughput.unwrap_or_default().max(msk::VOLUME_THROUGHPUT);
                Some(Self::DiskAndNetwork { disk: msk::rate(disk).min(volume), network: msk::rate(network) })
            }
            msk::Throughput::Express { ingress, egress } => {
                Some(Self::Clients { ingress: msk::rate(ingress), egress: msk::rate(egress) })
            }
        }
    }

    /// Where 1 is all that the broker can carry.
    pub fn utilization(self, flow: Flow) -> f64 {
        self.tightest(flow).1
    }

    /// What runs out first, and how much of it is used.
    pub fn tightest(self, flow: Flow) -> (Constraint, f64) {
        match self {
            Self::Vcpu(vcpu) => (Constraint::Vcpu, load::utilization(flow.load(), vcpu)),
            Self::DiskAndNetwork { disk, network } => {
                let writes = (Constraint::DiskWrites, ratio(flow.written, disk));
                let received = (Constraint::NetworkIn, ratio(flow.written, network));
                let sent = (Constraint::NetworkOut, ratio(flow.sent(), network));
                tighter(tighter(writes, received), sent)
            }
            Self::Clients { ingress, egress } => tighter(
                (Constraint::Ingress, ratio(flow.produced, ingress)),
                (Constraint::Egress, ratio(flow.consumed, egress)),
            ),
        }
    }
}

fn ratio(used: Rate, available: Rate) -> f64 {
    used.get() as f64 / available.get().max(1) as f64
}

fn tighter(one: (Constraint, f64), other: (Constraint, f64)) -> (Constraint, f64) {
    if other.1 > one.1 { other } else { one }
}

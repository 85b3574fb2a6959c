//! How many event poller units (EPUs) provisioned pollers take. Lambda bills by those.

use super::services::lambda;
use crate::model::EsmSpec;
use crate::vocabulary::units::Rate;

/// Provisioned pollers, and the traffic through them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    pub pollers: u64,
    pub carried: Rate,
}

impl Demand {
    /// A lower bound, since AWS publishes no formula.
    pub fn kafka_epus(self) -> u64 {
        let by_pollers = self.pollers.div_ceil(lambda::EPU_POLLERS);
        let by_traffic = self.carried.get().div_ceil(lambda::EPU_CARRIES.get());
        by_pollers.max(by_traffic).max(1)
    }

    pub fn without(self, part: Self) -> Self {
        Self {
            pollers: self.pollers - part.pollers,
            carried: Rate::per_second(self.carried.get().saturating_sub(part.carried.get())),
        }
    }

    /// On SQS, each poller is one EPU.
    pub fn epus(self, spec: &EsmSpec) -> u64 {
        if spec.kafka().is_some() { self.kafka_epus() } else { self.pollers }
    }
}

impl std::iter::Sum for Demand {
    fn sum<I: Iterator<Item = Self>>(demands: I) -> Self {
        demands.fold(Self::default(), |a, b| Self { pollers: a.pollers + b.pollers, carried: a.carried + b.carried })
    }
}

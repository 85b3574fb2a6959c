//! What provisioned pollers cost.

use rust_decimal::Decimal;

use super::prices::Prices;
use crate::knowledge::capacity::groups::Group;
use crate::knowledge::capacity::pollers::{Demand, EsmCapacity};
use crate::model::{EsmSpec, Price};

#[derive(Clone, Copy, Debug, Default)]
pub struct PollerCost {
    pub pollers: u64,
    pub epus: u64,
    pub monthly: Decimal,
    /// With every mapping at its usable maximum, and each poller at full throughput.
    pub monthly_max: Decimal,
}

impl PollerCost {
    /// The cost of mappings that share their pollers.
    pub fn of_pool(readers: &[EsmCapacity], prices: Prices) -> Self {
        let Some(first) = readers.first() else { return Self::default() };
        let steady: Demand = readers.iter().filter_map(EsmCapacity::steady).sum();
        let ceiling: Demand = readers.iter().filter_map(EsmCapacity::ceiling).sum();

        Self {
            pollers: steady.pollers,
            epus: steady.epus(first.spec),
            monthly: prices.pool_month(steady, first.spec),
            monthly_max: prices.pool_month(ceiling, first.spec),
        }
    }

    pub fn of_group(group: &Group, prices: Prices) -> Self {
        let mut costs = Vec::new();
        for pool in group.pools().into_values() {
            let readers: Vec<EsmCapacity> = pool.iter().map(|member| member.reader).collect();
            costs.push(Self::of_pool(&readers, prices));
        }
        costs.into_iter().sum()
    }
}

impl std::iter::Sum for PollerCost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |a, b| Self {
            pollers: a.pollers + b.pollers,
            epus: a.epus + b.epus,
            monthly: a.monthly + b.monthly,
            monthly_max: a.monthly_max + b.monthly_max,
        })
    }
}

impl Prices<'_> {
    /// `spec` is that of any mapping in the pool.
    pub fn pool_month(self, pool: Demand, spec: &EsmSpec) -> Decimal {
        self.epu_hour(spec) * self.get(Price::HoursPerMonth) * Decimal::from(pool.epus(spec))
    }
}

//! What pollers cost, as one mapping after another changes.

use std::collections::HashMap;

use rust_decimal::Decimal;

use crate::address::Address;
use crate::capacity::groups::groups;
use crate::capacity::pollers::{Demand, Reader};
use crate::model::{EsmSpec, Index, Price};
use crate::pricing::Prices;

pub struct Meter<'a> {
    prices: Prices<'a>,
    pools: Vec<Demand>,
    /// Each provisioned mapping's pool, and its part of it.
    members: HashMap<&'a Address, (usize, Demand)>,
}

impl<'a> Meter<'a> {
    pub fn new(index: &Index<'a>, prices: Prices<'a>) -> Self {
        let mut meter = Self { prices, pools: Vec::new(), members: HashMap::new() };
        for pool in groups(index).iter().flat_map(|group| group.pools().into_values()) {
            let (number, demands) = (meter.pools.len(), pool.iter().map(|member| (member.address, member.steady())));
            meter.members.extend(demands.clone().map(|(address, demand)| (address, (number, demand))));
            meter.pools.push(demands.map(|(_, demand)| demand).sum());
        }
        meter
    }

    /// The monthly saving from the mapping at `address` becoming `reader`.
    pub fn change(&mut self, address: &Address, reader: Reader) -> Decimal {
        let (Some((pool, part)), Some(demand)) = (self.members.get_mut(address), reader.steady()) else {
            return Decimal::ZERO;
        };
        let before = self.pools[*pool];
        self.pools[*pool] = [before.without(std::mem::replace(part, demand)), demand].into_iter().sum();
        monthly(before, reader.spec, self.prices) - monthly(self.pools[*pool], reader.spec, self.prices)
    }
}

pub fn monthly(pool: Demand, spec: &EsmSpec, prices: Prices) -> Decimal {
    Decimal::from(pool.epus(spec)) * prices.epu_hour(spec) * prices.get(Price::HoursPerMonth)
}

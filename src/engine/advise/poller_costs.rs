//! Tracks what pollers cost as one mapping after another changes.
//!
//! The mappings that share pollers form a pool, and EPUs are rounded up once for each pool. So what a change saves
//! depends on the changes before it.

use foldhash::HashMap;
use rust_decimal::Decimal;

use crate::knowledge::capacity::groups::{Member, groups};
use crate::knowledge::capacity::pollers::{Demand, EsmCapacity};
use crate::knowledge::pricing::Prices;
use crate::model::Index;
use crate::vocabulary::address::Address;

pub struct PollerCosts<'a> {
    prices: Prices<'a>,
    pools: Vec<Demand>,
    shares: HashMap<&'a Address, Share>,
}

/// One provisioned mapping's part of its pool.
struct Share {
    /// A position in `pools`.
    pool: usize,
    demand: Demand,
}

impl<'a> PollerCosts<'a> {
    pub fn new(index: &Index<'a>, prices: Prices<'a>) -> Self {
        let mut pools = Vec::new();
        let mut shares = HashMap::default();
        for group in groups(index) {
            for members in group.pools().into_values() {
                for member in &members {
                    shares.insert(member.address, Share { pool: pools.len(), demand: member.steady() });
                }
                pools.push(members.iter().map(Member::steady).sum());
            }
        }
        Self { prices, pools, shares }
    }

    /// Records that the mapping at `address` becomes `changed`, and returns what that saves each month.
    pub fn record_change(&mut self, address: &Address, changed: EsmCapacity) -> Decimal {
        let Some(share) = self.shares.get_mut(address) else { return Decimal::ZERO };
        let Some(demand) = changed.steady() else { return Decimal::ZERO };
        let before = self.pools[share.pool];
        let after = [before.without(share.demand), demand].into_iter().sum();
        share.demand = demand;
        self.pools[share.pool] = after;
        self.prices.pool_month(before, changed.spec) - self.prices.pool_month(after, changed.spec)
    }
}

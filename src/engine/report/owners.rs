//! Who a resource belongs to, and sums of money by owner.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::vocabulary::address::Address;

const NO_OWNER: &str = "(no owner)";

/// The `owner` that is written, or else the outermost module that the resource is in.
pub fn owner_of(address: &Address, written: Option<&str>) -> String {
    if let Some(owner) = written
        && !owner.trim().is_empty()
    {
        return owner.to_owned();
    }
    address.outermost_module().unwrap_or(NO_OWNER).to_owned()
}

/// How much of something each owner uses, in any unit.
#[derive(Default)]
pub struct Usage(BTreeMap<String, f64>);

impl Usage {
    pub fn add(&mut self, owner: &str, amount: f64) {
        if amount > 0.0 {
            *self.0.entry(owner.to_owned()).or_default() += amount;
        }
    }

    /// This usage, unless nobody has any.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.0.is_empty() { other } else { self }
    }
}

/// What each owner is charged, in dollars.
#[derive(Default)]
pub struct Charges(BTreeMap<String, Decimal>);

impl Charges {
    pub fn share(&mut self, cost: Decimal, usage: &Usage) {
        if cost.is_zero() {
            return;
        }
        let total: f64 = usage.0.values().sum();
        for (owner, used) in &usage.0 {
            let fraction = Decimal::from_f64_retain(used / total).unwrap_or_default();
            *self.0.entry(owner.clone()).or_default() += cost * fraction;
        }
    }

    pub fn of(&self, payer: &str) -> Option<Decimal> {
        self.0.get(payer).copied()
    }

    /// In whole cents. The owner who pays most takes up the rounding, so that they add up to `total`.
    pub fn rounded_to(self, total: Decimal) -> BTreeMap<String, Decimal> {
        let mut charges = self.0;
        for charge in charges.values_mut() {
            *charge = cents(*charge);
        }
        let rounding = total - charges.values().sum::<Decimal>();
        if let Some(largest) = charges.values_mut().max() {
            *largest = cents(*largest + rounding);
        }
        charges
    }
}

pub fn cents(dollars: Decimal) -> Decimal {
    dollars.round_dp(2).normalize()
}

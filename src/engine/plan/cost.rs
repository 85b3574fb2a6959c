//! The monthly cost before and after, and the poller groups that it rests on.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sides::Sides;
use crate::vocabulary::address::Address;

pub const NO_OWNER: &str = "(no owner)";

/// Estimates, in US dollars. Both sides use today's prices.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cost {
    pub before: Option<Totals>,
    pub after: Option<Totals>,
    /// By address, or as `group NAME` for mappings that share pollers.
    pub resources: BTreeMap<String, Sides<CostLine>>,
    /// Each owner's share a month. What has no owner is under `(no owner)`.
    #[serde(default)]
    pub by_owner: BTreeMap<String, Sides<Decimal>>,
    /// Each resource's, after the change.
    #[serde(skip)]
    pub shares: BTreeMap<Address, Decimal>,
    /// The date and the regions that the prices are for.
    pub prices: String,
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub monthly: Decimal,
    pub dcu: Decimal,
    /// For Kafka and for SQS. A lower bound.
    pub epus: u64,
    /// Google's DCU and MSK's brokers.
    pub compute_monthly: Decimal,
    pub storage_monthly: Decimal,
    pub transfer_monthly: Decimal,
    pub epu_monthly: Decimal,
    /// With every mapping at its usable maximum, and each poller at full throughput.
    pub epu_monthly_max: Decimal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CostLine {
    pub monthly: Decimal,
    /// Only for pollers.
    pub monthly_max: Option<Decimal>,
    /// Only for a cluster, like the next two. They add up to `monthly`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compute_monthly: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub storage_monthly: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transfer_monthly: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupSnapshot {
    pub members: Vec<Address>,
    pub min_pollers: u64,
    pub max_pollers: u64,
    /// An estimate of how many run.
    pub pollers: u64,
    /// A lower bound.
    pub epus: u64,
}

impl Cost {
    pub fn monthly(&self) -> Sides<Decimal> {
        self.totals(|totals| totals.monthly)
    }

    /// Puts the line of this name back at its amount before the change, and corrects the totals that readers see.
    pub(super) fn undo_change(&mut self, name: &str) {
        let Some(line) = self.resources.get_mut(name) else { return };
        let Some(totals) = &mut self.after else { return };
        self.by_owner.clear();
        let before = line.before.clone().unwrap_or_default();
        let after = line.after.take().unwrap_or_default();
        line.after = line.before.clone();
        totals.monthly += before.monthly - after.monthly;
        // Only a line for pollers has a maximum.
        if before.monthly_max.is_some() || after.monthly_max.is_some() {
            totals.epu_monthly += before.monthly - after.monthly;
            totals.epu_monthly_max += before.monthly_max.unwrap_or_default() - after.monthly_max.unwrap_or_default();
        }
    }

    pub fn totals(&self, part: impl Fn(&Totals) -> Decimal) -> Sides<Decimal> {
        Sides { before: self.before.as_ref().map(&part), after: self.after.as_ref().map(&part) }
    }
}

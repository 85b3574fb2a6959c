//! What a peak costs.

use rust_decimal::Decimal;

use super::report::{Advice, Peak};
use crate::knowledge::capacity::supposition::Supposition;
use crate::knowledge::pricing::{Bill, ClusterCost, Prices};
use crate::model::{Estate, Index, Price, Workload};
use crate::vocabulary::units::{Day, figure};

const HOURS_PER_DAY: u32 = 24;

/// `monthly_saving` is that of all the advice at the peak.
pub fn costs(
    supposed: &Supposition,
    estate: &Estate,
    usual: &Workload,
    at_peak: &Workload,
    monthly_saving: Decimal,
    prices: Prices,
) -> Peak {
    let daily_cost = for_one_day(monthly_cost(estate, at_peak, prices) - monthly_saving, prices);
    let usual_daily_cost = for_one_day(monthly_cost(estate, usual, prices), prices);
    let days = supposed.duration.map(|duration| duration.in_seconds() / Day::SECONDS);
    Peak {
        load: supposed.general_load().unwrap_or(Decimal::ONE),
        daily_cost,
        daily_cost_of_advice: for_one_day(-monthly_saving, prices),
        usual_daily_cost,
        extra_cost: days
            .map(|days| (daily_cost - usual_daily_cost).saturating_mul(figure(days)).round_dp(2).normalize()),
    }
}

pub fn add_daily_savings(advice: &mut [Advice], prices: Prices) {
    for piece in advice {
        piece.daily_saving = Some(for_one_day(piece.monthly_saving, prices));
    }
}

fn monthly_cost(estate: &Estate, workload: &Workload, prices: Prices) -> Decimal {
    let bill = Bill::new(&Index::new(estate).under(workload), prices);
    let clusters: Decimal = bill.clusters.values().map(ClusterCost::monthly).sum();
    let pollers: Decimal = bill.pollers.iter().map(|(_, cost)| cost.monthly).sum();
    clusters + pollers
}

fn for_one_day(monthly: Decimal, prices: Prices) -> Decimal {
    let hourly = monthly.checked_div(prices.get(Price::HoursPerMonth)).unwrap_or_default();
    hourly.saturating_mul(HOURS_PER_DAY.into()).round_dp(2).normalize()
}

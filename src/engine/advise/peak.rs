//! What a day costs at a multiple of the declared traffic.

use rust_decimal::Decimal;

use super::report::{Advice, Peak};
use crate::knowledge::capacity::fleet;
use crate::knowledge::capacity::traffic::LoadFactor;
use crate::knowledge::pricing::{Bill, ClusterCost, Prices};
use crate::model::{Estate, Fleet, History, Index, Price, Workload};

const HOURS_PER_DAY: u32 = 24;

/// `monthly_saving` is that of all the advice at the peak.
pub fn daily_costs(
    load: LoadFactor,
    declared: &Estate,
    usual: &Workload,
    history: &History,
    monthly_saving: Decimal,
    prices: Prices,
) -> Peak {
    let mut estate = declared.clone();
    let no_brokers = Fleet::default();
    for (address, cluster) in &mut estate.clusters {
        let earlier_fleet = history.cluster(address).map_or(&no_brokers, |earlier| &earlier.fleet);
        cluster.fleet = fleet::after_change(&cluster.spec, earlier_fleet);
    }
    let at_peak = load.apply(&estate, usual);
    Peak {
        load: load.get(),
        daily_cost: for_one_day(monthly_cost(&estate, &at_peak, prices) - monthly_saving, prices),
        daily_cost_of_advice: for_one_day(-monthly_saving, prices),
        usual_daily_cost: for_one_day(monthly_cost(&estate, usual, prices), prices),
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

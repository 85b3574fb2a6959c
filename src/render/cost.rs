//! What changes in the monthly cost.

use super::figures::{difference, money, money_change, transition};
use crate::plan::{Cost, Sides};
use crate::words::{counted, joined};

const MOST_LINES: usize = 8;

pub struct CostRow {
    pub name: String,
    /// It is a resource's address or a group's name, and not our own words.
    pub is_named: bool,
    pub monthly: String,
    pub change: String,
}

impl CostRow {
    fn new(name: &str, is_named: bool, monthly: &Sides<rust_decimal::Decimal>) -> Self {
        let both =
            Sides { before: Some(monthly.before.unwrap_or_default()), after: Some(monthly.after.unwrap_or_default()) };
        let change = difference(monthly);
        Self {
            name: name.to_owned(),
            is_named,
            monthly: transition(&both.map(|&amount| Some(money(amount)))),
            change: if change.is_zero() { String::new() } else { money_change(change) },
        }
    }
}

/// The largest changes, then the total and the pollers' ceiling. Empty if none of them changes.
pub fn rows(cost: &Cost, verbose: bool) -> Vec<CostRow> {
    let lines = cost.resources.iter().map(|(name, sides)| (name, sides.map(|line| Some(line.monthly))));
    let mut changed: Vec<_> = lines.filter(|(_, monthly)| !difference(monthly).is_zero()).collect();
    let ceiling = cost.totals(|totals| totals.epu_monthly_max);
    if changed.is_empty() && !ceiling.differ() {
        return Vec::new();
    }
    changed.sort_by_key(|(_, monthly)| -difference(monthly).abs());
    let (listed, rest) =
        changed.split_at(if verbose || changed.len() <= MOST_LINES { changed.len() } else { MOST_LINES / 2 });
    let mut rows: Vec<_> = listed.iter().map(|(name, monthly)| CostRow::new(name, true, monthly)).collect();
    if !rest.is_empty() {
        let sum = |side: fn(&Sides<_>) -> Option<rust_decimal::Decimal>| {
            Some(rest.iter().filter_map(|(_, monthly)| side(monthly)).sum())
        };
        rows.push(CostRow::new(
            &counted(rest.len(), "other"),
            false,
            &Sides { before: sum(|it| it.before), after: sum(|it| it.after) },
        ));
    }
    rows.push(CostRow::new("total", false, &cost.monthly()));
    if ceiling.before.iter().chain(&ceiling.after).any(|amount| !amount.is_zero()) {
        rows.push(CostRow::new("pollers at their ceiling", false, &ceiling));
    }
    rows
}

pub fn basis(cost: &Cost) -> String {
    format!("At {}. Left out: {}.", cost.prices, joined(&cost.left_out, ", "))
}

//! What changes in the monthly cost.

use rust_decimal::Decimal;

use super::figures::{difference, money, money_change, transition};
use super::folding::gathered;
use crate::engine::plan::{Cost, Sides};
use crate::vocabulary::phrases::{counted, examples, joined};

const MOST_LINES: usize = 8;

/// A resource or a group, and what it costs.
type Line<'a> = (&'a String, Sides<Decimal>);

pub struct CostRow {
    pub name: String,
    /// True if `name` has a resource's address or a group's name, and false for a label such as `total`.
    pub is_named: bool,
    pub monthly: String,
    pub change: String,
}

impl CostRow {
    fn new(name: &str, is_named: bool, monthly: &Sides<Decimal>) -> Self {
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

/// The largest changes, then the total. Empty unless a cost changes, or the most that pollers could cost.
pub fn rows(cost: &Cost, verbose: bool) -> Vec<CostRow> {
    let lines = cost.resources.iter().map(|(name, sides)| (name, sides.map(|line| Some(line.monthly))));
    let mut changed: Vec<_> = lines.filter(|(_, monthly)| !difference(monthly).is_zero()).collect();
    if changed.is_empty() && !cost.totals(|totals| totals.epu_monthly_max).differ() {
        return Vec::new();
    }
    changed.sort_by_key(|(_, monthly)| -difference(monthly).abs());
    let mut rows = if verbose || changed.len() <= MOST_LINES {
        changed.iter().map(|(name, monthly)| CostRow::new(name, true, monthly)).collect()
    } else {
        folded(changed)
    };
    rows.push(CostRow::new("total", false, &cost.monthly()));
    rows
}

/// Merges lines of the same amounts into one row. If there are still too many, the smallest share a last row.
fn folded(changed: Vec<Line>) -> Vec<CostRow> {
    let mut alike = gathered(changed, |(_, monthly)| (monthly.before, monthly.after));
    alike.sort_by_cached_key(|lines| -difference(&sum(lines)).abs());
    let shown = if alike.len() <= MOST_LINES { alike.len() } else { MOST_LINES / 2 };
    let rest = alike.split_off(shown).concat();
    let mut rows: Vec<_> = alike.iter().map(|lines| row(lines)).collect();
    if !rest.is_empty() {
        rows.push(CostRow::new(&counted(rest.len(), "other"), false, &sum(&rest)));
    }
    rows
}

fn row(lines: &[Line]) -> CostRow {
    CostRow::new(&examples(lines.iter().map(|(name, _)| name), 1), true, &sum(lines))
}

fn sum(lines: &[Line]) -> Sides<Decimal> {
    let before = lines.iter().filter_map(|(_, monthly)| monthly.before).sum();
    let after = lines.iter().filter_map(|(_, monthly)| monthly.after).sum();
    Sides { before: Some(before), after: Some(after) }
}

/// What the pollers cost, and could cost. `None` unless one of the two changes.
pub fn pollers(cost: &Cost) -> Option<String> {
    let usual = cost.totals(|totals| totals.epu_monthly);
    let most = cost.totals(|totals| totals.epu_monthly_max);
    if !usual.differ() && !most.differ() || most.after?.is_zero() {
        return None;
    }
    let mut sentence = format!(
        "Pollers are {} of this, and up to {} if all scale to their maximum",
        money(usual.after?),
        money(most.after?)
    );
    if let Some(before) = most.before
        && most.differ()
        && !before.is_zero()
    {
        sentence += &format!(" ({} before)", money(before));
    }
    Some(sentence + ".")
}

pub fn basis(cost: &Cost) -> String {
    format!("At {}. Left out: {}.", cost.prices, joined(&cost.left_out, ", "))
}

//! What changes in the monthly cost.

use rust_decimal::Decimal;

use crate::engine::plan::{Cost, Sides};
use crate::output::render::document::{Cell, Column, Line, Node, Section, Table, Tone};
use crate::output::render::figures::{cost_basis, difference, money, money_change, transition};
use crate::output::render::folding::gathered;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, examples};

const MOST_ROWS: usize = 8;

/// A resource or a group, and what it costs.
type Charge<'a> = (&'a String, Sides<Decimal>);

/// The largest changes, then the total. Empty unless a cost changes, or the most that pollers could cost.
pub fn section(cost: &Cost, verbose: bool) -> Section<'static> {
    let charges = cost.resources.iter().map(|(name, sides)| (name, sides.map(|line| Some(line.monthly))));
    let mut changed: Vec<Charge> = charges.filter(|(_, monthly)| !difference(monthly).is_zero()).collect();
    if changed.is_empty() && !cost.totals(|totals| totals.epu_monthly_max).differ() {
        return Section::default();
    }
    changed.order_by_key(|(_, monthly)| -difference(monthly).abs());
    let (named, others) = if verbose || changed.len() <= MOST_ROWS {
        (changed.into_iter().map(|charge| vec![charge]).collect(), Vec::new())
    } else {
        merged(changed)
    };
    let columns = ["Estimated cost".into(), Column::figures("per month"), Column::figures("change")];
    let name = |alike: &[Charge]| Cell::name(examples(alike.iter().map(|(name, _)| name), 1));
    let mut table = Table::new(columns.map(Column::obvious), named.iter().map(|alike| row(name(alike), &sum(alike))));
    if !others.is_empty() {
        table.footer.push(row(counted(others.len(), "other").into(), &sum(&others)));
    }
    table.footer.push(row("total".into(), &cost.monthly()));

    let basis = Tone::Faint.of(cost_basis(&cost.prices, &cost.left_out));
    let small_print = Node::SmallPrint(pollers(cost).map(Cell::from).into_iter().chain([basis]).collect());
    let nodes = Node::Indented(2, vec![Node::Table(table), small_print]);
    Section { is_estimated: true, ..Section::titled("Cost per month", nodes) }
}

/// Charges of the same amounts share a row. If there are still too many rows, the smallest charges are set apart.
fn merged(changed: Vec<Charge>) -> (Vec<Vec<Charge>>, Vec<Charge>) {
    let mut alike = gathered(changed, |(_, monthly)| (monthly.before, monthly.after));
    alike.order_by_key(|charges| -difference(&sum(charges)).abs());
    let shown = if alike.len() <= MOST_ROWS { alike.len() } else { MOST_ROWS / 2 };
    let others = alike.split_off(shown).concat();
    (alike, others)
}

fn row(name: Cell, monthly: &Sides<Decimal>) -> Line {
    let both =
        Sides { before: Some(monthly.before.unwrap_or_default()), after: Some(monthly.after.unwrap_or_default()) };
    let change = difference(monthly);
    let change = if change.is_zero() { String::new() } else { money_change(change) };
    vec![name, transition(&both.map(|&amount| Some(money(amount)))).into(), change.into()]
}

fn sum(charges: &[Charge]) -> Sides<Decimal> {
    let before = charges.iter().filter_map(|(_, monthly)| monthly.before).sum();
    let after = charges.iter().filter_map(|(_, monthly)| monthly.after).sum();
    Sides { before: Some(before), after: Some(after) }
}

/// What the pollers cost, and could cost. `None` unless one of the two changes.
fn pollers(cost: &Cost) -> Option<String> {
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

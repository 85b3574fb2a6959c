//! What changes in the monthly cost.

use rust_decimal::Decimal;

use crate::engine::plan::{Cost, EsmSnapshot, NO_OWNER, Plan, Sides};
use crate::output::render::document::{Cell, Column, Fragment, Line, Node, Section, Table, Tone};
use crate::output::render::figures::{cost_basis, difference, money, money_change, transition};
use crate::output::render::folding::gathered;
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::{counted, examples};

const MOST_ROWS: usize = 8;
const MOST_OWNERS: usize = 8;

/// A resource, a group or an owner, and what it costs.
type Charge<'a> = (&'a String, Sides<Decimal>);

/// The largest changes, then the total. Empty unless a cost changes, or the most that pollers could cost.
pub fn section(plan: &Plan, verbose: bool) -> Section<'static> {
    let cost = &plan.cost;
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
    let small_print = Node::SmallPrint(pollers(plan).map(Cell::from).into_iter().chain([basis]).collect());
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
fn pollers(plan: &Plan) -> Option<String> {
    let usual = plan.cost.totals(|totals| totals.epu_monthly);
    let most = plan.cost.totals(|totals| totals.epu_monthly_max);
    if !usual.differ() && !most.differ() || most.after?.is_zero() {
        return None;
    }
    if plan.esms.values().filter_map(|esm| esm.after.as_ref()).any(EsmSnapshot::has_unknown_maximum) {
        return Some(format!(
            "Pollers are {} of this, and the most that they may scale to isn't known.",
            money(usual.after?)
        ));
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

/// The largest change comes first. Empty unless the change costs a named owner a dollar or more.
fn of_owners(cost: &Cost) -> Vec<Charge<'_>> {
    let charges = cost.by_owner.iter().map(|(owner, monthly)| (owner, monthly.clone()));
    let mut charges: Vec<Charge> = charges.filter(|(_, monthly)| difference(monthly).abs() >= Decimal::ONE).collect();
    charges.order_by_key(|(_, monthly)| -difference(monthly).abs());
    if charges.iter().all(|(owner, _)| *owner == NO_OWNER) { Vec::new() } else { charges }
}

pub fn by_owner(cost: &Cost) -> Section<'static> {
    let columns = ["owner".into(), Column::figures("per month"), Column::figures("change")];
    let rows = of_owners(cost).into_iter().map(|(owner, monthly)| row(Cell::name(owner), &monthly));
    Section { is_estimated: true, ..Section::titled("Cost by owner", Node::Table(Table::new(columns, rows))) }
}

pub fn by_owner_in_brief(cost: &Cost) -> Node<'static> {
    let mut charges = of_owners(cost);
    let others = charges.split_off(MOST_OWNERS.min(charges.len()));
    let change = |monthly: &Sides<Decimal>| Fragment::Words(format!(" {}", money_change(difference(monthly))));
    let mut phrases: Vec<Cell> =
        charges.iter().map(|(owner, monthly)| Cell::name(owner).then(change(monthly))).collect();
    if let Some(first) = phrases.first_mut() {
        first.fragments.insert(0, Fragment::Words("Estimated cost a month, by owner: ".to_owned()));
    }
    if !others.is_empty() {
        phrases.push(Cell::from(counted(others.len(), "other")).then(change(&sum(&others))));
    }
    Node::Phrases(phrases)
}

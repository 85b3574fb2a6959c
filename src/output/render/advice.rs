//! Advice as a document. Pieces that say the same about several resources are shown once, unless `--verbose`.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::document::{Card, Cell, Node, Section, Table, Tone};
use super::entries::diff_lines;
use super::figures::about_money;
use super::folding::gathered;
use super::terminal::{self, TextStyle};
use crate::engine::advise::{Advice, AdviceKind, Edit, Peak, Reach, Report};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::phrases::{counted, examples, grouped, joined};

const MAX_ADDRESSES_LISTED: usize = 5;

pub fn text(report: &Report, style: TextStyle) -> String {
    terminal::write(&document(report, style.verbose), style)
}

fn document(report: &Report, verbose: bool) -> Vec<Node<'static>> {
    let groups = if verbose {
        report.advice.iter().map(|piece| vec![piece]).collect()
    } else {
        gathered(&report.advice, |piece| (piece.kind, piece.spelled_suggestion(), reason(piece)))
    };
    let mut document = vec![Node::Heading(vec![headline(report)])];
    document.extend(report.peak.as_ref().map(daily_cost).map(Node::paragraph));
    document.extend([
        Node::Section(irreversible(&report.advice, verbose)),
        Node::Cards(groups.iter().filter_map(|alike| card(alike, verbose)).collect()),
        Node::caveats(&report.caveats),
    ]);
    document
}

fn reason(advice: &Advice) -> String {
    advice.reason.to_string()
}

fn headline(report: &Report) -> Cell {
    let at_load = match &report.peak {
        Some(peak) => format!(" for {} times the traffic", peak.load),
        None => String::new(),
    };
    if !report.advice.is_empty() {
        let changes = counted(report.advice.len(), "change");
        Tone::Strong.of(format!("{changes} to make{at_load}. {}", added_and_saved(&report.advice)))
    } else if report.caveats.not_checked.is_empty() {
        Tone::Good.of(format!("No advice{at_load}: nothing is too small, or larger than it needs to be."))
    } else {
        Tone::Strong.of(format!("No advice{at_load}, but not everything could be sized."))
    }
}

fn added_and_saved(advice: &[Advice]) -> String {
    let savings = advice.iter().map(|piece| piece.monthly_saving);
    let added: Decimal = -savings.clone().filter(Decimal::is_sign_negative).sum::<Decimal>();
    let saved: Decimal = savings.filter(Decimal::is_sign_positive).sum();
    match (added.is_zero(), saved.is_zero()) {
        (true, true) => "The bill stays the same.".to_owned(),
        (true, false) => format!("Savings take {} a month off the bill.", about_money(saved)),
        (false, true) => format!("Fixes add {} a month.", about_money(added)),
        (false, false) => {
            format!("Fixes add {} a month, and savings take off {}.", about_money(added), about_money(saved))
        }
    }
}

fn daily_cost(peak: &Peak) -> String {
    let usual = about_money(peak.usual_daily_cost);
    let mut sentences = format!("A day at that load costs {}, against {usual} today.", about_money(peak.daily_cost));
    if peak.daily_cost_of_advice > Decimal::ZERO {
        sentences += &format!(" These changes are {} of it.", about_money(peak.daily_cost_of_advice));
    }
    sentences
}

fn irreversible(advice: &[Advice], verbose: bool) -> Section<'static> {
    let lasting = advice.iter().filter_map(|piece| Some((piece.irreversible.as_ref()?, &piece.addresses)));
    let most_listed = if verbose { usize::MAX } else { 2 };
    let mut rows = Vec::new();
    for alike in gathered(lasting, |&(what_stays, _)| what_stays) {
        let addresses = examples(alike.iter().flat_map(|&(_, addresses)| addresses), most_listed);
        rows.push(vec![addresses.into(), alike[0].0.into()]);
    }
    Section::new(Tone::Warning.of("Cannot be undone"), Node::Table(Table::list(rows)))
}

fn effect_on_cost(alike: &[&Advice]) -> Cell {
    let monthly: Decimal = alike.iter().map(|piece| piece.monthly_saving).sum();
    let daily: Option<Decimal> = alike.iter().map(|piece| piece.daily_saving).sum();
    let amount = match daily {
        Some(daily) => format!("{} a day", about_money(daily.abs())),
        None => format!("{} a month", about_money(monthly.abs())),
    };
    match monthly.cmp(&Decimal::ZERO) {
        Ordering::Greater => Tone::Good.of(format!("saves {amount}")),
        Ordering::Less => Tone::Plain.of(format!("costs {amount}")),
        Ordering::Equal => Tone::Plain.of("costs nothing"),
    }
}

/// `alike` are pieces with the same suggestion and reason.
fn card(alike: &[&Advice], verbose: bool) -> Option<Card> {
    let advice = alike.first()?;
    let edits: Vec<&Edit> = alike.iter().flat_map(|piece| &piece.edits).collect();
    let title = vec![Tone::Strong.of(title(advice.kind, &edits))];
    // An edit that picks instances by key is no pattern for any other block.
    let pattern = |edit: &&Edit| (edit.reach, (edit.reach == Reach::ByKey).then(|| edit.place.clone()));
    let groups = if verbose { edits.into_iter().map(|edit| vec![edit]).collect() } else { gathered(edits, pattern) };
    let edits = groups.iter().flat_map(|similar| edit_nodes(similar, advice)).collect();
    let nodes = vec![Node::paragraph(Cell::sentence(reason(advice))), Node::Indented(2, edits)];
    Some(Card { title, aside: effect_on_cost(alike), nodes, count: alike.len(), rank: 0 })
}

fn title(kind: AdviceKind, edits: &[&Edit]) -> String {
    let address_or_count = |noun| match edits {
        [only] => only.address.to_string(),
        _ => counted(edits.len(), noun),
    };
    match kind {
        AdviceKind::BatchSize => format!("Raise the batch size of {}", address_or_count("ESM")),
        AdviceKind::Partitions => format!("Add partitions to {}", address_or_count("topic")),
        AdviceKind::Pollers => format!("Change the pollers of {}", address_or_count("ESM")),
        AdviceKind::PollerGroup => format!("Put {} in a poller group", address_or_count("ESM")),
        AdviceKind::ClusterSize => format!("Resize {}", address_or_count("cluster")),
    }
}

/// Shows the first of the edits, and names the others.
fn edit_nodes(similar: &[&Edit], advice: &Advice) -> Vec<Node<'static>> {
    let Some((edit, others)) = similar.split_first() else { return Vec::new() };
    let place = edit.place.as_ref().or(edit.state.as_ref()).map(|place| format!("{place}, ")).unwrap_or_default();
    let instances = grouped(edit.instances);
    let sharing = match edit.reach {
        Reach::All if edit.instances > 1 => format!(" (for all {instances} instances of the block)"),
        Reach::All => String::new(),
        Reach::ByKey | Reach::ByHand => format!(" (one of the block's {instances} instances)"),
    };
    let whose = edit.owner.as_ref().map(|owner| format!(", which belongs to {owner}")).unwrap_or_default();
    let whereabouts = Tone::Faint.of(format!("{place}in {}{sharing}{whose}", edit.address));
    let mut nodes = vec![Node::Gap, Node::paragraph(whereabouts)];
    if edit.reach == Reach::ByHand {
        let values = advice
            .suggestion
            .arguments(Dialect::of(&edit.address))
            .into_iter()
            .map(|it| format!("{} to {}", it.name, it.value));
        let values = joined(values, " and ");
        let warning = format!("An edit here would change the others too. Set {values} in this one's own inputs.");
        nodes.push(Node::paragraph(warning));
    }
    nodes.push(Node::Preformatted(diff_lines(&edit.before, &edit.after, true)));
    if !others.is_empty() {
        let named = |other: &&Edit| match &other.owner {
            Some(owner) if other.owner != edit.owner => format!("{} ({owner})", other.address),
            _ => other.address.to_string(),
        };
        let others = examples(others.iter().map(named), MAX_ADDRESSES_LISTED);
        nodes.push(Node::paragraph(Tone::Faint.of(format!("and likewise in {others}"))));
    }
    nodes
}

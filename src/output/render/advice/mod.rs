//! Advice as a document. Pieces that say the same about several resources are shown once, unless `--verbose`.

mod choices;
mod patch;

use std::cmp::Ordering;

use rust_decimal::Decimal;

pub use patch::patch;

use super::document::{Card, Cell, Node, Section, Table, Tone};
use super::entries::diff_lines;
use super::figures::about_money;
use super::folding::gathered;
use super::terminal::{self, TextStyle};
use crate::engine::advise::{Advice, AdviceKind, Edit, Peak, Reach, Report};
use crate::vocabulary::dialect::Dialect;
use crate::vocabulary::phrases::{capitalized, counted, examples, grouped, joined};

const MAX_ADDRESSES_LISTED: usize = 5;

pub fn text(report: &Report, style: TextStyle) -> String {
    terminal::write(&document(report, style.verbose), style)
}

fn document(report: &Report, verbose: bool) -> Vec<Node<'static>> {
    let groups = if verbose {
        report.advice.iter().map(|piece| vec![piece]).collect()
    } else {
        gathered(&report.advice, |piece| (piece.kind, piece.spelled_suggestion(), piece.reason.clone()))
    };
    let mut document = vec![Node::Heading(vec![headline(report)])];
    document.extend(report.peak.as_ref().map(daily_cost).map(Node::paragraph));
    document.extend([
        Node::Section(irreversible(&report.advice, verbose)),
        Node::Cards(groups.iter().filter_map(|alike| card(alike, verbose)).collect()),
    ]);
    document.extend(choices::sections(&report.choices, verbose));
    document.push(Node::caveats(&report.caveats));
    document
}

/// What `--write` or `--diff` made of the advice. `done` is what happened to the edits, such as `Wrote`.
pub fn outcome(report: &Report, done: &str, files: &[&str], style: TextStyle) -> String {
    let (edited, left): (Vec<&Advice>, Vec<&Advice>) = report.advice.iter().partition(|piece| piece.edited);
    let most_listed = if style.verbose { usize::MAX } else { MAX_ADDRESSES_LISTED };
    let why = |piece: &Advice| match piece.obstacle() {
        Some(obstacle) => format!("{}.", capitalized(obstacle)),
        None if piece.irreversible.is_some() => "It can't be undone, so it takes `--irreversible`.".to_owned(),
        None => "No block here declares it.".to_owned(),
    };
    let mut rows = Vec::new();
    for alike in gathered(left, |piece| (piece.spelled_suggestion(), why(piece))) {
        let addresses = examples(alike.iter().flat_map(|piece| &piece.addresses), most_listed);
        rows.push(vec![addresses.into(), format!("{}: {}", alike[0].spelled_suggestion(), why(alike[0])).into()]);
    }
    let summary = match edited.len() {
        0 => "No file changes.".to_owned(),
        count => format!("{done} {} to {}.", counted(count, "change"), examples(files, most_listed)),
    };
    let left_alone = Section::new(Tone::Warning.of("Left alone"), Node::Table(Table::list(rows)));
    terminal::write(&[Node::Heading(vec![Tone::Strong.of(summary)]), Node::Section(left_alone)], style)
}

fn headline(report: &Report) -> Cell {
    let at_load = match &report.supposed {
        Some(supposed) => format!(" for {}", supposed.describe("the traffic")),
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
    if let Some(extra) = peak.extra_cost.filter(|extra| *extra > Decimal::ZERO) {
        sentences += &format!(" The peak's own hours add {} to the bill.", about_money(extra));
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

fn effect_of_all(alike: &[&Advice]) -> Cell {
    match alike.iter().map(|piece| piece.daily_saving).sum::<Option<Decimal>>() {
        Some(daily) => effect_on_cost(daily, "a day"),
        None => effect_on_cost(alike.iter().map(|piece| piece.monthly_saving).sum(), "a month"),
    }
}

fn effect_on_cost(saving: Decimal, period: &str) -> Cell {
    let amount = about_money(saving.abs());
    match saving.cmp(&Decimal::ZERO) {
        Ordering::Greater => Tone::Good.of(format!("saves {amount} {period}")),
        Ordering::Less => Tone::Plain.of(format!("costs {amount} {period}")),
        Ordering::Equal => Tone::Plain.of("costs nothing"),
    }
}

/// `alike` are pieces with the same suggestion and reason.
fn card(alike: &[&Advice], verbose: bool) -> Option<Card> {
    let advice = alike.first()?;
    let edits: Vec<&Edit> = alike.iter().flat_map(|piece| &piece.edits).collect();
    let title = vec![Tone::Strong.of(title(advice.kind, &edits))];
    // An edit that picks instances by key, or is to a variable, is no pattern for any other block.
    let pattern = |edit: &&Edit| {
        let is_particular = edit.reach == Reach::ByKey || edit.is_indirect;
        (edit.reach, edit.obstacle.clone(), is_particular.then(|| edit.place.clone()))
    };
    let groups = if verbose { edits.into_iter().map(|edit| vec![edit]).collect() } else { gathered(edits, pattern) };
    let edits = groups.iter().flat_map(|similar| edit_nodes(similar, advice)).collect();
    let nodes = vec![Node::paragraph(Cell::sentence(advice.reason.clone())), Node::Indented(2, edits)];
    Some(Card { title, aside: effect_of_all(alike), nodes, count: alike.len(), rank: 0 })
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
        _ if edit.instances == 1 || edit.is_indirect => String::new(),
        Reach::All => format!(" (for all {instances} instances of the block)"),
        Reach::ByKey | Reach::ByHand => format!(" (one of the block's {instances} instances)"),
    };
    let whose = edit.owner.as_ref().map(|owner| format!(", which belongs to {owner}")).unwrap_or_default();
    let relation = if edit.is_indirect { "for" } else { "in" };
    let whereabouts = Tone::Faint.of(format!("{place}{relation} {}{sharing}{whose}", edit.address));
    let mut nodes = vec![Node::Gap, Node::paragraph(whereabouts)];
    if let Some(obstacle) = &edit.obstacle {
        let values = advice
            .suggestion
            .arguments(Dialect::of(&edit.address))
            .into_iter()
            .map(|it| format!("{} to {}", it.name, it.value));
        let values = joined(values, " and ");
        nodes.push(Node::paragraph(format!("{}. Set {values} by hand.", capitalized(obstacle))));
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

//! Advice, for a terminal. Pieces that say the same about several resources are shown once, unless `--verbose`.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::entries::diff_lines;
use super::figures::about_money;
use super::folding::gathered;
use super::page::{Cell, Page, TextStyle, Tone};
use super::text::caveats;
use crate::engine::advise::{Advice, AdviceKind, Edit, Peak, Reach, Report};
use crate::vocabulary::phrases::{counted, examples, grouped, joined};

const MAX_ADDRESSES_LISTED: usize = 5;

pub fn text(report: &Report, style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    page.paragraph(0, headline(report));
    if let Some(peak) = &report.peak {
        page.paragraph(0, daily_cost(peak));
    }
    write_irreversible(&mut page, &report.advice, style);
    if style.verbose {
        for piece in &report.advice {
            write_advice(&mut page, &[piece], style);
        }
    } else {
        let wording = |piece: &&Advice| (piece.kind, piece.suggestion.to_string(), piece.reason.clone());
        for alike in gathered(report.advice.iter(), wording) {
            write_advice(&mut page, &alike, style);
        }
    }
    caveats(&mut page, &report.caveats);
    page.finish(style.color)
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

fn write_irreversible(page: &mut Page, advice: &[Advice], style: TextStyle) {
    let lasting = advice.iter().filter_map(|piece| Some((piece.irreversible.as_ref()?, &piece.addresses)));
    let most_listed = if style.verbose { usize::MAX } else { 2 };
    let mut rows = Vec::new();
    for alike in gathered(lasting, |&(what_stays, _)| what_stays) {
        let addresses = examples(alike.iter().flat_map(|&(_, addresses)| addresses), most_listed);
        rows.push(vec![addresses.into(), alike[0].0.into()]);
    }
    if !rows.is_empty() {
        page.space();
        page.line([Tone::Warning.of("Cannot be undone")]);
        page.table(2, rows);
    }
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
fn write_advice(page: &mut Page, alike: &[&Advice], style: TextStyle) {
    let Some(advice) = alike.first() else { return };
    let edits: Vec<&Edit> = alike.iter().flat_map(|piece| &piece.edits).collect();
    page.space();
    page.justified(vec![Tone::Strong.of(title(advice.kind, &edits))], effect_on_cost(alike));
    page.paragraph(2, &advice.reason);
    if style.verbose {
        for edit in edits {
            write_edit(page, edit, advice);
        }
        return;
    }
    // An edit that picks instances by key is no pattern for any other block.
    let pattern = |edit: &&Edit| (edit.reach, (edit.reach == Reach::ByKey).then(|| edit.place.clone()));
    for similar in gathered(edits, pattern) {
        let Some((first, others)) = similar.split_first() else { continue };
        write_edit(page, first, advice);
        if !others.is_empty() {
            let others = examples(others.iter().map(|edit| &edit.address), MAX_ADDRESSES_LISTED);
            page.paragraph(4, Tone::Faint.of(format!("and likewise in {others}")));
        }
    }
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

fn write_edit(page: &mut Page, edit: &Edit, advice: &Advice) {
    let place = edit.place.as_ref().map(|place| format!("{place}, ")).unwrap_or_default();
    let instances = grouped(edit.instances);
    let sharing = match edit.reach {
        Reach::All if edit.instances > 1 => format!(" (for all {instances} instances of the block)"),
        Reach::All => String::new(),
        Reach::ByKey | Reach::ByHand => format!(" (one of the block's {instances} instances)"),
    };
    page.space();
    page.paragraph(4, Tone::Faint.of(format!("{place}in {}{sharing}", edit.address)));
    if edit.reach == Reach::ByHand {
        let values = advice.suggestion.assignments().into_iter().map(|(name, value)| format!("{name} to {value}"));
        let values = joined(values, " and ");
        page.paragraph(4, format!("An edit here would change the others too. Set {values} in this one's own inputs."));
    }
    for line in diff_lines(&edit.before, &edit.after, true) {
        page.line([Cell::gap(4)].into_iter().chain(line));
    }
}

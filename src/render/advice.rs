//! Advice, for a terminal.

use rust_decimal::Decimal;

use super::entries::diff_lines;
use super::figures::money;
use super::folding::gathered;
use super::page::{Cell, Look, Page, Tone};
use super::text::caveats;
use crate::advise::{Advice, AdviceKind, Report};
use crate::words::{counted, examples};

const EXAMPLES: usize = 5;

pub fn text(report: &Report, look: Look) -> String {
    let mut page = Page::new(look.width);
    match report.advice.len() {
        0 if !report.caveats.not_checked.is_empty() => {
            page.paragraph(0, Tone::Strong.of("No advice, but not everything could be sized."))
        }
        0 => page.paragraph(0, Tone::Good.of("No advice: nothing is too small or too dear.")),
        count => page.paragraph(
            0,
            Tone::Strong.of(format!(
                "{} of advice; together, {}.",
                counted(count, "piece"),
                effect(report.monthly_saving)
            )),
        ),
    }
    let likeness = |(number, piece): &(usize, &Advice)| {
        (look.verbose.then_some(*number), piece.kind, piece.suggestion.to_string(), piece.reason.clone())
    };
    for alike in gathered(report.advice.iter().enumerate(), likeness) {
        piece(&mut page, &alike.into_iter().map(|(_, piece)| piece).collect::<Vec<_>>(), look);
    }
    caveats(&mut page, &report.caveats);
    page.finish(look.color)
}

fn effect(saving: Decimal) -> String {
    match saving.cmp(&Decimal::ZERO) {
        std::cmp::Ordering::Greater => format!("saves ~{}/month", money(saving)),
        std::cmp::Ordering::Less => format!("costs ~{}/month", money(-saving)),
        std::cmp::Ordering::Equal => "costs nothing".to_owned(),
    }
}

fn piece(page: &mut Page, alike: &[&Advice], look: Look) {
    let edits: Vec<_> = alike.iter().flat_map(|piece| &piece.edits).collect();
    let (first, edit) = (alike[0], edits[0]);
    let subject = |noun| if edits.len() == 1 { edit.address.to_string() } else { counted(edits.len(), noun) };
    let title = match first.kind {
        AdviceKind::Partitions => format!("Add partitions to {}", subject("topic")),
        AdviceKind::Pollers => format!("Change the pollers of {}", subject("ESM")),
        AdviceKind::PollerGroup => format!("Put {} in a poller group", subject("ESM")),
        AdviceKind::ClusterSize => format!("Resize {}", subject("cluster")),
    };
    let saving: Decimal = alike.iter().map(|piece| piece.monthly_saving).sum();
    page.space();
    page.justified(
        vec![Tone::Strong.of(title)],
        if saving > Decimal::ZERO { Tone::Good } else { Tone::Plain }.of(effect(saving)),
    );
    page.paragraph(2, &first.reason);
    for edit in if look.verbose { &edits[..] } else { &edits[..1] } {
        page.space();
        page.line([
            Cell::gap(4),
            Tone::Faint.of(format!("{}, in {}", edit.place.as_deref().unwrap_or_default(), edit.address)),
        ]);
        diff_lines(&edit.before, &edit.after, true)
            .into_iter()
            .for_each(|line| page.line([Cell::gap(4)].into_iter().chain(line)));
    }
    if !look.verbose && edits.len() > 1 {
        page.paragraph(
            4,
            Tone::Faint
                .of(format!("and likewise in {}", examples(edits[1..].iter().map(|edit| &edit.address), EXAMPLES))),
        );
    }
}

//! What an import or a refresh found, for a terminal.

use super::drift::{Drift, values};
use super::page::{Cell, Line, Page, TextStyle, Tone};
use super::usage;
use crate::model::Action;
use crate::vocabulary::address::Address;
use crate::vocabulary::phrases::{examples, grouped};

/// Of each of changed, gone and new.
const MOST_LISTED: usize = 40;

pub fn text(drift: &Drift, style: TextStyle) -> String {
    let report = drift.report;
    let mut page = Page::new(style.width);
    let most = if style.verbose { usize::MAX } else { MOST_LISTED };
    page.line([Tone::Strong.of(format!("{}.", drift.headline()))]);

    page.space();
    for changed in report.changed.iter().take(most) {
        page.table(0, vec![line(Action::Update, &changed.address, String::new())]);
        let rows = values(changed, style.verbose).into_iter();
        page.table(4, rows.map(|it| vec![it.name.into(), format!("{} -> {}", it.before, it.after).into()]).collect());
    }
    count_the_rest(&mut page, report.changed.len(), most);

    page.space();
    let gone = |address| line(Action::Destroy, address, format!("gone; was {}", drift.describe_gone(address)));
    page.table(0, report.gone.iter().take(most).map(gone).collect());
    count_the_rest(&mut page, report.gone.len(), most);

    page.space();
    let new = |address| line(Action::Create, address, drift.describe_new(address));
    page.table(0, report.added.iter().take(most).map(new).collect());
    count_the_rest(&mut page, report.added.len(), most);

    if let Some(updates) = drift.other_updates() {
        page.space();
        page.paragraph(0, Tone::Faint.of(updates));
    }
    if let Some(measured) = &report.usage {
        page.space();
        usage::write(&mut page, measured, style.verbose);
    }
    warn_of_missing_blocks(&mut page, &report.without_block, most);
    if let Some(closing) = drift.closing() {
        page.space();
        page.paragraph(0, closing);
    }
    page.finish(style.color)
}

fn line(action: Action, address: &Address, description: String) -> Line {
    vec![Cell::sign(action), address.as_str().into(), Tone::Faint.of(description)]
}

fn count_the_rest(page: &mut Page, count: usize, most: usize) {
    if count > most {
        page.paragraph(2, Tone::Faint.of(format!("and {} more; --verbose lists them", grouped(count - most))));
    }
}

fn warn_of_missing_blocks(page: &mut Page, addresses: &[Address], most: usize) {
    if addresses.is_empty() {
        return;
    }
    page.space();
    let names = examples(addresses, most);
    let warning = if addresses.len() == 1 {
        format!("{names} is not in your configuration. Add it, or the next plan destroys it.")
    } else {
        let count = grouped(addresses.len());
        format!("{count} resources are not in your configuration. Add them, or the next plan destroys them:")
    };
    page.paragraph(0, Tone::Warning.of(warning));
    if addresses.len() > 1 {
        page.paragraph(2, names);
    }
    page.paragraph(2, Tone::Faint.of("`brokerplan import --generate-config FILE` writes missing blocks."));
}

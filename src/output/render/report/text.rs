//! The report, for a terminal.

use super::tables::{self, CostRow, Table};
use crate::engine::report::Report;
use crate::output::render::page::{Line, Page, TextStyle, Tone};
use crate::output::render::text::caveats;
use crate::vocabulary::phrases::joined;

pub fn text(report: &Report, style: TextStyle) -> String {
    let mut page = Page::new(style.width);
    page.paragraph(0, Tone::Strong.of(tables::headline(report)));
    write_headroom(&mut page, report, style.verbose);
    write_zone_losses(&mut page, report, style.verbose);
    if !report.cost.monthly.is_zero() {
        write_costs(&mut page, "Cost per month", tables::cost_by_kind(&report.cost));
        write_costs(&mut page, "By owner", tables::cost_by_owner(&report.cost, style.verbose));
    }
    page.space();
    page.paragraph(2, Tone::Faint.of(tables::cost_basis(&report.cost)));
    caveats(&mut page, &report.caveats);
    page.finish(style.color)
}

fn write_headroom(page: &mut Page, report: &Report, verbose: bool) {
    let Table { rows, rest } = tables::headroom(report, verbose);
    if rows.is_empty() {
        return;
    }
    let headings = ["", "used", tables::headroom_heading(report), "then"];
    let mut lines = vec![headings.map(|heading| Tone::Faint.of(heading)).to_vec()];
    for row in rows {
        let tone = if row.is_past_limit { Tone::Danger } else { Tone::Plain };
        lines.push(vec![row.address.as_str().into(), tone.of(row.bar), tone.of(row.times), row.detail.into()]);
    }
    write_section(page, "What runs out first", lines, rest);
}

fn write_zone_losses(page: &mut Page, report: &Report, verbose: bool) {
    let Table { rows, rest } = tables::zone_losses(report, verbose);
    let mut lines = Vec::new();
    for row in rows {
        let tone = if row.is_harmful { Tone::Warning } else { Tone::Plain };
        lines.push(vec![row.cluster.as_str().into(), joined(row.zones, " or ").into(), tone.of(row.effect)]);
    }
    write_section(page, "If a zone is lost", lines, rest);
}

fn write_costs(page: &mut Page, title: &str, Table { rows, rest }: Table<CostRow>) {
    let lines = rows.into_iter().map(|row| vec![row.name.into(), row.bar.into(), row.monthly.into(), row.share.into()]);
    write_section(page, title, lines.collect(), rest);
}

fn write_section(page: &mut Page, title: &str, lines: Vec<Line>, rest: Option<String>) {
    if lines.is_empty() {
        return;
    }
    page.space();
    page.line([Tone::Strong.of(title)]);
    page.table(2, lines);
    if let Some(rest) = rest {
        page.paragraph(2, Tone::Faint.of(rest));
    }
}

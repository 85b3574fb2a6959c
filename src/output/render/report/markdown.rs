//! The report as Markdown. Every name in it is the user's, and so is written as code.

use super::tables::{self, CostRow, Table};
use crate::engine::report::Report;
use crate::output::render::markdown::escape::{code, sentence, text};
use crate::vocabulary::phrases::joined;

pub fn markdown(report: &Report, verbose: bool) -> String {
    let mut sections = vec![
        format!("### Capacity and cost\n\n{}\n", text(&tables::headline(report))),
        headroom(report, verbose),
        zone_losses(report, verbose),
    ];
    if !report.cost.monthly.is_zero() {
        sections.push(costs("Cost per month", "for", tables::cost_by_kind(&report.cost), text));
        sections.push(costs("By owner", "owner", tables::cost_by_owner(&report.cost, verbose), name));
    }
    sections.push(format!("<sub>{}</sub>\n", text(&tables::cost_basis(&report.cost))));
    sections.push(caveats(report));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn headroom(report: &Report, verbose: bool) -> String {
    let Table { rows, rest } = tables::headroom(report, verbose);
    let mut lines = Vec::new();
    for row in rows {
        let times = if row.is_past_limit { format!("**{}**", text(&row.times)) } else { text(&row.times) };
        lines.push(format!("| {} | {} | {times} | {} |\n", name(row.address.as_str()), row.bar, text(row.detail)));
    }
    let headings = format!("| resource | used | {} | then |\n|:--|:--|--:|:--|", tables::headroom_heading(report));
    section("What runs out first", &headings, &lines, rest)
}

fn zone_losses(report: &Report, verbose: bool) -> String {
    let Table { rows, rest } = tables::zone_losses(report, verbose);
    let mut lines = Vec::new();
    for row in rows {
        let zones = joined(row.zones.into_iter().map(name), " or ");
        let icon = if row.is_harmful { "⚠️ " } else { "" };
        lines.push(format!("| {} | {zones} | {icon}{} |\n", name(row.cluster.as_str()), text(&row.effect)));
    }
    section("If a zone is lost", "| cluster | zone | then |\n|:--|:--|:--|", &lines, rest)
}

fn costs(title: &str, heading: &str, Table { rows, rest }: Table<CostRow>, write_name: fn(&str) -> String) -> String {
    let mut lines = Vec::new();
    for row in rows {
        lines.push(format!("| {} | {} | {} | {} |\n", write_name(row.name), row.bar, text(&row.monthly), row.share));
    }
    section(title, &format!("| {heading} | | per month | share |\n|:--|:--|--:|--:|"), &lines, rest)
}

/// Empty if there are no `lines`.
fn section(title: &str, headings: &str, lines: &[String], rest: Option<String>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut section = format!("#### {title}\n\n{headings}\n{}", lines.concat());
    if let Some(rest) = rest {
        section += &format!("\n… {}.\n", text(&rest));
    }
    section
}

fn caveats(report: &Report) -> String {
    let mut items = String::new();
    for (title, caveats) in [("Assumed", &report.caveats.assumed), ("Not checked", &report.caveats.not_checked)] {
        for caveat in caveats {
            items += &format!("- **{title}:** {}\n", sentence(caveat));
        }
    }
    items
}

/// In a table, a bar ends the cell even inside code.
fn name(name: &str) -> String {
    code(name).replace('|', "\\|")
}

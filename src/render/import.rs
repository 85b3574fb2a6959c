//! What an import did, for a terminal.

use std::path::Path;

use super::page::{Cell, Line, Look, Page, Tone};
use crate::address::Address;
use crate::import::Report;
use crate::model::{Action, Basis, Estate};
use crate::words::{counted, examples, grouped, joined};

const MOST_LISTED: usize = 40;

#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// `None` in a dry run.
    pub state: Option<&'a Path>,
    pub blocks: Option<&'a Path>,
}

pub fn text(report: &Report, estate: &Estate, written: Written, look: Look) -> String {
    let mut page = Page::new(look.width);
    let most = if look.verbose { usize::MAX } else { MOST_LISTED };
    let title = if written.state.is_some() { "Imported" } else { "Would import" };
    page.line([Tone::Strong.of(format!(
        "{title}: {} new, {} updated.",
        grouped(report.added.len()),
        grouped(report.updated.len())
    ))]);
    page.space();
    let all = report
        .added
        .iter()
        .map(|address| (Action::Create, address))
        .chain(report.updated.iter().map(|address| (Action::Update, address)));
    page.table(0, all.take(most).map(|(action, address)| line(action, address, estate)).collect());
    if let Some(rest @ 1..) = (report.added.len() + report.updated.len()).checked_sub(most) {
        page.paragraph(2, Tone::Faint.of(format!("and {} more; --verbose lists them", grouped(rest))));
    }
    if !report.without_block.is_empty() {
        page.space();
        page.paragraph(
            0,
            Tone::Warning.of(format!(
                "The next plan would destroy {} for want of a block",
                counted(report.without_block.len(), "resource")
            )),
        );
        page.paragraph(2, examples(&report.without_block, most));
        page.paragraph(2, Tone::Faint.of("Write their blocks, or import again with --generate-config FILE."));
    }
    page.space();
    let closing = match written.state {
        None => "This was a dry run: nothing was written.".to_owned(),
        Some(state) if report.added.is_empty() && report.updated.is_empty() => {
            format!("{} says this already.", state.display())
        }
        Some(state) => format!("Recorded in {}.", state.display()),
    };
    let blocks = written
        .blocks
        .filter(|_| written.state.is_some())
        .map(|path| format!(" The new blocks are in {}.", path.display()));
    page.paragraph(0, closing + &blocks.unwrap_or_default());
    page.finish(look.color)
}

fn line(action: Action, address: &Address, estate: &Estate) -> Line {
    let cluster = estate.clusters.get(address).map(|cluster| {
        let is_guessed = cluster.facts.brokers.iter().any(|broker| broker.estimated);
        let brokers =
            format!("{}{}", counted(cluster.facts.count(), "broker"), if is_guessed { " (estimated)" } else { "" });
        joined(
            [Some(cluster.spec.kind().to_string()), (!cluster.facts.is_empty()).then_some(brokers)]
                .into_iter()
                .flatten(),
            ", ",
        )
    });
    let topic = estate.topics.get(address).map(|topic| {
        let layout = topic
            .facts
            .iter()
            .map(|partition| partition.known)
            .max()
            .map(|known| if known == Basis::Estimated { ", layout estimated" } else { ", with its layout" });
        format!(
            "{} on {}{}",
            counted(topic.spec.partitions.unwrap_or(0), "partition"),
            topic.spec.cluster,
            layout.unwrap_or_default()
        )
    });
    let esm = estate.esms.get(address).map(|esm| {
        let pollers = esm
            .spec
            .provisioned
            .as_ref()
            .map_or("on-demand".to_owned(), |it| format!("{}..{} pollers", it.min_pollers, it.max_pollers));
        format!("reads {}, {pollers}", esm.spec.source.name())
    });
    vec![Cell::sign(action), address.as_str().into(), Tone::Faint.of(cluster.or(topic).or(esm).unwrap_or_default())]
}

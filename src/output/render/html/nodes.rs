//! Each kind of node as HTML. One with nothing to show is empty.

use maud::{Markup, html};

use super::inline::{cell, class, line, untoned};
use super::{chart, findings, tables, zones};
use crate::output::render::document::{Card, Cell, Frame, KeyFigure, Node, Section, Tone, Visual};

/// `depth` counts the sections that they are in.
pub fn nodes(nodes: &[Node], depth: u8) -> Markup {
    html! { @for it in nodes { (node(it, depth)) } }
}

pub fn node(node: &Node, depth: u8) -> Markup {
    match node {
        Node::Heading(cells) => verdict(cells),
        Node::Paragraph(cells) => html! { p { (line(cells)) } },
        Node::Phrases(phrases) => html! {
            @if !phrases.is_empty() { ul.phrases { @for phrase in phrases { li { (cell(phrase)) } } } }
        },
        Node::SmallPrint(sentences) => html! { p.small { @for sentence in sentences { (untoned(sentence)) " " } } },
        Node::Bullets(lists) => html! {
            @for (label, sentences) in lists.iter().filter(|(_, sentences)| !sentences.is_empty()) {
                (heading(depth, html! { (label) }))
                ul.bullets { @for sentence in sentences { li { (cell(sentence)) } } }
            }
        },
        Node::Table(table) => tables::table(table),
        Node::Preformatted(lines) => tables::preformatted(lines),
        Node::Findings(found) => findings::findings(found),
        Node::Cards(cards) => html! { @for it in cards { (card(it, depth)) } },
        Node::Section(it) => section(it, depth),
        Node::Indented(_, inner) => nodes(inner, depth),
        Node::Gap => Markup::default(),
        Node::Visual(Visual::KeyFigures(figures)) => key_figures(figures),
        Node::Visual(Visual::Chart(it)) => chart::chart(it),
        Node::Visual(Visual::Zones(all)) => zones::zones(all),
        Node::Visual(Visual::Listing(listing)) => tables::listing(listing),
    }
}

/// The first cell is the verdict, and any others explain it.
///
/// The mark says what the colour does, for those who can't see colours or print without them.
fn verdict(cells: &[Cell]) -> Markup {
    let tone = cells.first().map(|first| first.tone).unwrap_or_default();
    let mark = match tone {
        Tone::Good => "M7 12.5l3.5 3.5L17 9",
        Tone::Danger => "M8 8l8 8M16 8l-8 8",
        Tone::Warning => "M12 6.5v6.5M12 17v.1",
        _ => "M12 11v6M12 7v.1",
    };
    html! {
        div.verdict.(class(tone).unwrap_or_default()) {
            svg viewBox="0 0 24 24" aria-hidden="true" { circle cx="12" cy="12" r="12" {} path d=(mark) {} }
            div { @for it in cells { p { (untoned(it)) } } }
        }
    }
}

fn heading(depth: u8, title: Markup) -> Markup {
    html! { @if depth == 0 { h2 { (title) } } @else { h3 { (title) } } }
}

fn section(section: &Section, depth: u8) -> Markup {
    let body = nodes(&section.nodes, depth + 1);
    if body.0.is_empty() {
        return body;
    }
    let title = heading(depth, html! { (untoned(&section.title)) @if section.is_estimated { small { " estimated" } } });
    match section.frame {
        Frame::Alert => html! { aside.alert.(class(section.title.tone).unwrap_or_default()) { (title) (body) } },
        // Paper can't be unfolded, so a page collapses no section.
        Frame::Titled | Frame::Untitled | Frame::Collapsed | Frame::Expanded => html! { section { (title) (body) } },
    }
}

fn card(card: &Card, depth: u8) -> Markup {
    html! {
        article.card {
            header { (heading(depth, line(&card.title))) (cell(&card.aside)) }
            (nodes(&card.nodes, depth + 1))
        }
    }
}

fn key_figures(figures: &[KeyFigure]) -> Markup {
    html! {
        dl.key-figures {
            @for KeyFigure { label, figure, remark } in figures {
                div { dt { (label) } dd.figure { (cell(figure)) } dd { (cell(remark)) } }
            }
        }
    }
}

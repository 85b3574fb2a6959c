//! Writes a document as one HTML file that loads nothing.
//!
//! `maud` escapes all that is spliced in. The only exceptions are the stylesheet and the script, which are constants.

mod chart;
mod findings;
mod inline;
mod nodes;
mod tables;
mod zones;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::document::{Frame, Node, Section};
use super::escape::plain;

const STYLESHEET: &str = concat!(
    include_str!("style/colours.css"),
    include_str!("style/text.css"),
    include_str!("style/boxes.css"),
    include_str!("style/tables.css"),
    include_str!("style/figures.css"),
    include_str!("style/chart.css"),
    include_str!("style/phone.css"),
    include_str!("style/print.css")
);
const SCRIPT: &str = include_str!("listing.js");

pub struct Page<'a> {
    pub title: &'a str,
    /// The path of the state from the repository's root. Its folder tells this page from those of other folders.
    pub state: &'a str,
}

impl Page<'_> {
    pub fn write(&self, document: &[Node]) -> String {
        let folder = self.state.rsplit_once('/').map(|(folder, _)| plain(folder));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(policy());
                    title { (self.title) @if let Some(folder) = &folder { ": " (folder) } }
                    style { (PreEscaped(STYLESHEET)) }
                }
                body {
                    header {
                        h1 { (self.title) }
                        @if let Some(folder) = &folder { code { (folder) } }
                    }
                    main { (body(document)) }
                    footer { "Written by brokerplan " (env!("CARGO_PKG_VERSION")) ". A figure with ~ is an estimate." }
                    script type="module" { (PreEscaped(SCRIPT)) }
                }
            }
        };
        // A page may be printed into a CI runner's log.
        page.into_string().replace("##[", "#&#35;[") + "\n"
    }
}

/// The browser applies our stylesheet, runs our script, and loads nothing.
fn policy() -> String {
    let digest = |text| BASE64_STANDARD.encode(Sha256::digest(text));
    format!("default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'", digest(STYLESHEET), digest(SCRIPT))
}

/// The summary, links to the sections that follow it, and those sections.
fn body(document: &[Node]) -> Markup {
    let is_chapter = |section: &Section| !matches!(section.frame, Frame::Alert);
    let first = document.iter().position(|node| matches!(node, Node::Section(section) if is_chapter(section)));
    let (summary, rest) = document.split_at(first.unwrap_or(document.len()));
    let mut links = Vec::new();
    let mut parts = Vec::new();
    for node in rest {
        let written = nodes::node(node, 0);
        match node {
            Node::Section(section) if !written.0.is_empty() => {
                let anchor = format!("part-{}", links.len() + 1);
                links.push(html! { a href={ "#" (anchor) } { (plain(&section.title.text())) } });
                parts.push(html! { div id=(anchor) { (written) } });
            }
            _ => parts.push(written),
        }
    }
    html! {
        (nodes::nodes(summary, 0))
        @if links.len() > 2 { nav aria-label="Contents" { @for link in links { (link) } } }
        @for part in parts { (part) }
    }
}

//! Findings, each with its help and the block that accepts it.

use maud::{Markup, html};

use super::inline::{code, sentence};
use crate::output::render::escape::{plain, verbatim};
use crate::output::render::folding::{Findings, Folded};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{capitalized, counted};

pub fn findings(findings: &Findings) -> Markup {
    html! {
        @for folded in &findings.new { (finding(folded)) }
        @for folded in &findings.existing { (finding(folded)) }
    }
}

fn finding(folded: &Folded) -> Markup {
    let first = folded.first;
    let class = match first.severity {
        _ if first.existing => "faint",
        Severity::Error => "danger",
        Severity::Warning => "warning",
        Severity::Note => "accent",
    };
    html! {
        article.finding.(class) {
            header {
                h3 { (plain(&capitalized(&folded.title()))) }
                @if let Some(address) = &first.address { (code(address.as_str())) }
                @if let Some(place) = first.place() { span.faint { (plain(&place)) } }
            }
            p { (sentence(&folded.message())) }
            @if !folded.others.is_empty() {
                details {
                    summary { (counted(folded.others.len(), "more finding")) " like it" }
                    p { @for subject in folded.subjects().skip(1) { (code(&subject)) " " } }
                }
            }
            @if let Some(help) = folded.help() { p { b { "Help: " } (sentence(&help)) } }
            @if let Some(consent) = folded.consent(usize::MAX) { pre { (verbatim(&consent)) } }
        }
    }
}

//! The page of a command that failed before it had anything to show.

use super::document::{Node, Tone};
use super::folding::Findings;
use super::html::Page;
use crate::vocabulary::diagnostic::Diagnostic;

pub fn html(diagnostics: &[Diagnostic]) -> String {
    let verdict = Node::Heading(vec![Tone::Danger.of("The command stopped, so there is no result.")]);
    Page { title: "Failed", state: "" }.write(&[verdict, Node::Findings(Findings::of(diagnostics, false))])
}

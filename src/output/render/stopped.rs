//! What stands in for the result of a command that failed before it had anything to show.

use super::document::{Frame, Node, Section, Tone};
use super::folding::Findings;
use super::html::Page;
use super::markdown::{self, Comment, MOST_BYTES, Subject};
use crate::vocabulary::diagnostic::Diagnostic;

pub fn html(diagnostics: &[Diagnostic]) -> String {
    Page { title: "Failed", state: "" }.write(&[verdict(), findings(diagnostics)])
}

pub fn markdown(diagnostics: &[Diagnostic]) -> String {
    markdown::write(&[verdict(), findings(diagnostics)])
}

/// It takes the place of the command's earlier comment about `state`, and of no other.
pub fn comment(diagnostics: &[Diagnostic], subject: Subject, state: &str) -> String {
    let findings = Section::titled("Errors", findings(diagnostics)).framed(Frame::Untitled);
    Comment { subject, state }.write(&[verdict(), findings.given_room(0, MOST_BYTES, "finding")])
}

fn verdict() -> Node<'static> {
    Node::Heading(vec![Tone::Danger.of("The command stopped, so there is no result.")])
}

fn findings(diagnostics: &[Diagnostic]) -> Node<'_> {
    Node::Findings(Findings::of(diagnostics, false))
}

//! A plan as a document. Its sections are built once, and a terminal and a comment each have an order for them.

mod brief;
mod cost;
mod ending;
mod findings;
mod heading;
mod losses;
mod page;
mod pending;
mod steps;
pub(super) mod summary;

pub use self::page::html;
use super::behind::FallingBehind;
use super::document::{Cell, Frame, Node, Section};
use super::entries::cards;
use super::forecast;
use super::markdown::{Comment, MOST_BYTES};
use super::terminal::{self, TextStyle};
use crate::engine::plan::Plan;
use crate::output::render::markdown::Subject;

/// The findings follow it, from [`super::findings`], and then the [`ending`].
pub fn text(plan: &Plan, style: TextStyle) -> String {
    if !plan.was_worked_out() {
        return String::new();
    }
    let verbose = style.verbose;
    let pending = pending::section(plan, verbose);
    let plan = &*plan.without_pending();
    let mut document = heading::for_a_terminal(plan);
    document.extend([
        Node::Section(heading::accepted(plan)),
        Node::Section(losses::section(plan, verbose)),
        Node::Section(FallingBehind::of(plan).section(verbose)),
        Node::Section(forecast::shifts(&plan.limit_shifts, verbose)),
        Node::Cards(cards(plan, verbose)),
        Node::Section(pending),
        Node::Section(steps::section(plan, verbose)),
        Node::Section(cost::section(plan, verbose)),
        cost::by_owner_in_brief(&plan.cost).indented(4),
    ]);
    if !plan.changes.is_empty() || !plan.missing.is_empty() || verbose {
        document.push(Node::caveats(&plan.caveats));
    }
    terminal::write(&document, style)
}

/// The verdict, and then `next_steps`.
pub fn ending(plan: &Plan, next_steps: &[String], style: TextStyle) -> String {
    let sentences = ending::verdict(&plan.without_pending()).into_iter().chain(next_steps.iter().map(Cell::from));
    terminal::write_sequel(&sentences.map(Node::paragraph).collect::<Vec<_>>(), style)
}

/// `state` is the state's path from the repository's root, which tells this comment from those of other folders.
pub fn markdown(plan: &Plan, state: &str, verbose: bool) -> String {
    let pending = pending::section(plan, verbose);
    let plan = &*plan.without_pending();
    let findings = findings::for_a_comment(plan, verbose);
    let details = Section::titled("Details", Node::Cards(cards(plan, verbose)));
    let mut document = heading::for_a_comment(plan, state);
    document.extend([
        heading::accepted(plan).given_room(0, 6_000, "accepted harm"),
        losses::alert(plan, verbose).given_room(1, MOST_BYTES / 3, "irreversible change"),
        brief::changes(plan).framed(Frame::Untitled).given_room(2, 8_000, "change"),
        cost::by_owner_in_brief(&plan.cost),
        findings.shown.framed(Frame::Untitled).given_room(3, MOST_BYTES / 2, "finding"),
        findings.elsewhere,
        forecast::shifts(&plan.limit_shifts, verbose).framed(Frame::Collapsed).given_room(4, 4_000, "limit"),
        pending.framed(Frame::Collapsed).given_room(6, 6_000, "pending change"),
        losses::by_name(plan, verbose).framed(Frame::Collapsed).given_room(5, MOST_BYTES / 3, "name"),
        findings.folded.framed(Frame::Collapsed).given_room(6, 8_000, "note"),
        FallingBehind::of(plan).section(verbose).framed(Frame::Collapsed).given_room(4, 8_000, "ESM"),
        cost::section(plan, verbose).framed(Frame::Collapsed).given_room(4, 4_000, "resource's cost"),
        steps::section(plan, verbose).framed(Frame::Collapsed).given_room(7, 6_000, "step"),
        details.framed(Frame::Collapsed).given_room(8, MOST_BYTES, "detailed change"),
    ]);
    if !plan.changes.is_empty() || !plan.missing.is_empty() {
        let caveats = Section::titled("Assumed, and not checked", Node::caveats(&plan.caveats));
        document.push(caveats.framed(Frame::Collapsed).given_room(6, 6_000, "caveat"));
    }
    Comment { subject: Subject::Plan, state }.write(&document)
}

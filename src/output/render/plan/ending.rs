//! The sentences that close a plan, so that its verdict is on the screen however long it was.

use crate::engine::plan::{Plan, Summary, Verdict};
use crate::output::render::document::{Cell, Tone};
use crate::vocabulary::diagnostic::Severity;
use crate::vocabulary::phrases::{counted, grouped, listed};

/// `None` if the plan is so short that its first line says as much.
pub fn verdict(plan: &Plan) -> Option<Cell> {
    let errors = plan.diagnostics.iter().filter(|finding| finding.is_error()).count();
    if !plan.was_worked_out() {
        let sentence = format!("Stopped by {}. Fix them, and run the command again.", counted(errors, "error"));
        return if errors > 1 { Some(Tone::Danger.of(sentence)) } else { None };
    }
    if plan.refused {
        let settled = if plan.accept.is_some() { "fixed or accepted" } else { "fixed" };
        let them = if errors == 1 { "it is" } else { "they are" };
        let sentence =
            format!("Blocked by {}. Nothing can be applied until {them} {settled}.", counted(errors, "error"));
        return Some(Tone::Danger.of(sentence));
    }
    if plan.changes.is_empty() && plan.diagnostics.is_empty() && plan.verdict == Verdict::Safe {
        return None;
    }
    let has_old_warnings = plan.diagnostics.iter().any(|finding| finding.existing);
    let noun = if has_old_warnings { "new warning" } else { "warning" };
    let does = what_it_does(plan);
    Some(match (plan.verdict, plan.new_findings(Severity::Warning)) {
        (Verdict::Safe, _) => Tone::Good.of(format!("Safe, with no errors and no {noun}s. {does}")),
        (Verdict::Unchecked, _) => Tone::Warning.of(format!("Not known to be safe, since figures are missing. {does}")),
        (_, 0) if plan.pending_errors() > 0 => Tone::Warning
            .of(format!("The next apply will stop at {}. {does}", counted(plan.pending_errors(), "pending error"))),
        (_, 0) => Tone::Warning.of(format!("Risky, with harm that was let through. {does}")),
        (_, warnings) => Tone::Warning.of(format!("Risky, with {}. {does}", counted(warnings, noun))),
    })
}

/// `The plan changes 3 resources and destroys 2. Some of that cannot be undone.`
fn what_it_does(plan: &Plan) -> String {
    let Summary { create, update, replace, destroy, moved, forget } = plan.summary;
    let counts = [
        ("adds", create),
        ("changes", update),
        ("replaces", replace),
        ("destroys", destroy),
        ("renames", moved),
        ("forgets", forget),
    ];
    let mut actions = Vec::new();
    for (verb, count) in counts {
        if count > 0 {
            let amount = if actions.is_empty() { counted(count, "resource") } else { grouped(count) };
            actions.push(format!("{verb} {amount}"));
        }
    }
    if actions.is_empty() {
        return "No resource changes.".to_owned();
    }
    let caution = if plan.irreversible.is_empty() { "" } else { " Some of that cannot be undone." };
    format!("The plan {}.{caution}", listed(&actions, "and"))
}

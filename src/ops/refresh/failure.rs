//! Says why a command gave no answer.

use super::query::{Query, Tool};
use super::survey::{Survey, Target};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::{clipped, joined};

/// A Java tool may log the same warning a thousand times, with its reason at either end.
const LINES_AT_EACH_END: usize = 3;
const LONGEST_LINE: usize = 400;

/// Only the services' own codes count: a proxy or a shell says "not found" of other things.
pub fn says_not_found(message: &str) -> bool {
    message.contains("(NotFoundException)") || message.contains(") NOT_FOUND: ")
}

pub fn failed(survey: &Survey, query: &Query, message: &str) -> Diagnostic {
    error(survey, query, &format!("failed: {}", gist(message))).help("nothing was recorded")
}

pub fn timed_out(survey: &Survey, query: &Query) -> Diagnostic {
    error(survey, query, "timed out").help("if it is only slow, raise --timeout; nothing was recorded")
}

pub fn not_installed(survey: &Survey, query: &Query) -> Diagnostic {
    let remedy = match query.tool {
        Tool::Aws | Tool::Gcloud => "install it or put it on the PATH",
        Tool::Kafka(_) => "set KAFKA_BIN to the folder of Kafka's tools",
    };
    let help = format!("{remedy}, or leave this out with --only; nothing was recorded");
    error(survey, query, &format!("can't run, since {} was not found", query.tool.name())).help(help)
}

fn error(survey: &Survey, query: &Query, what_happened: &str) -> Diagnostic {
    let title = query.title();
    match &survey.target {
        Target::Cluster { address, .. } => {
            Diagnostic::error(Code::ToolFailed, format!("`{title}` {what_happened}")).about(address)
        }
        other => Diagnostic::error(Code::ToolFailed, format!("for {other}, `{title}` {what_happened}")),
    }
}

/// On one line, without stack traces.
fn gist(message: &str) -> String {
    let is_trace = |line: &str| line.starts_with("\tat ") || line.starts_with("\t... ");
    let lines = message.lines().filter(|line| !is_trace(line) && !line.trim().is_empty());
    let mut lines: Vec<String> = lines.map(|line| clipped(line.trim(), LONGEST_LINE)).collect();
    if lines.len() > 2 * LINES_AT_EACH_END + 1 {
        lines.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, ["…".to_owned()]);
    }
    joined(lines, " ")
}

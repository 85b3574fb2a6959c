//! What Kafka's tools print as text. One file may hold the output of several, and lines of something else.
//!
//! Such a line right below a line of a listing is probably the rest of that line, or the start of the next, so what was
//! read can't be trusted. Any other is passed over, with a note.

use super::{Read, api_versions, describe, kafka_configs};
use crate::input::import::listings::Listings;
use crate::vocabulary::phrases::quoted;

/// How the messages of Java and of Kafka's other tools start.
const OPENINGS: [&str; 13] = [
    "SLF4J",
    "log4j:",
    "Picked up ",
    "OpenJDK",
    "WARN",
    "Warning",
    "Querying brokers",
    "Received log directory",
    "Current partition",
    "Proposed partition",
    "Save this to use",
    "The inter-broker throttle",
    "Successfully started",
];

pub fn is_in(text: &str) -> bool {
    let text = &plain(text);
    describe::is_in(text) || kafka_configs::is_in(text) || api_versions::is_in(text)
}

pub fn read(text: &str, listings: &mut Listings) -> Read {
    let text = &plain(text);
    let has_topics = describe::is_in(text);
    check_other_lines(text, has_topics, listings)?;
    if has_topics {
        describe::read(text, listings)?;
    }
    kafka_configs::read(text, listings)?;
    api_versions::read(text, listings)
}

/// A terminal adds colors, and a paste from a web page has no-break spaces.
fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string().replace('\u{a0}', " ")
}

fn check_other_lines(text: &str, has_topics: bool, listings: &mut Listings) -> Read {
    let mut passed_over = Vec::new();
    let mut is_below_listing = false;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let is_listing = (has_topics && describe::is_described(line))
            || kafka_configs::is_its_line(line)
            || api_versions::is_its_line(line);
        if !is_listing && line != api_versions::END_OF_BROKER && !is_from_the_terminal(line) {
            if is_below_listing {
                return Err(format!(
                    "is cut short or wrapped: {} on line {number} is no whole line of a listing. Save the tool's \
                     output with `> FILE`, and not from a terminal",
                    quoted(line)
                ));
            }
            passed_over.push(format!("line {number}"));
        }
        is_below_listing = is_listing;
    }
    listings.note_skipped("line", "of something else", &passed_over);
    Ok(())
}

/// A blank line, a rule, a comment, a prompt or a log.
fn is_from_the_terminal(line: &str) -> bool {
    let is_rule = line.len() >= 3 && line.chars().all(|mark| "-=`".contains(mark));
    let is_prompt = line.starts_with(['#', '$']) || line.ends_with(['#', '$', '>']) || line.contains(" --describe");
    let is_log = line.starts_with("[20") || OPENINGS.iter().any(|opening| line.starts_with(opening));
    line.is_empty() || is_rule || is_prompt || is_log
}

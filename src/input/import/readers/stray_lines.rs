//! Lines among the output of `kafka-topics.sh` and `kafka-configs.sh` that no reader understands.
//!
//! One right below a line of a listing is probably the rest of that line, or the start of the next, so what was read
//! can't be trusted. Any other is passed over, with a note.

use super::{Read, describe, kafka_configs, opens_json};
use crate::input::import::listings::Listings;
use crate::vocabulary::phrases::quoted;

/// How the messages of Java and of Kafka's other tools start.
const OPENINGS: [&str; 10] = [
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
];

/// `has_brokers` says that `kafka-broker-api-versions.sh` printed some of the lines.
pub fn check(text: &str, has_brokers: bool, listings: &mut Listings) -> Read {
    let mut passed_over = Vec::new();
    let mut is_below_listing = false;
    for (line, number) in text.lines().map(str::trim).zip(1..).take_while(|(line, _)| !opens_json(line)) {
        let is_listing = describe::is_described(line) || kafka_configs::is_its_line(line);
        let opens_brokers = has_brokers && line.contains("(id: ");
        if !(is_listing || opens_brokers || is_from_the_terminal(line)) {
            if is_below_listing {
                return Err(format!(
                    "is cut short or wrapped: {} on line {number} is no whole line of a listing. Save the tool's \
                     output with `> FILE`, and not from a terminal",
                    quoted(line)
                ));
            }
            if !has_brokers {
                passed_over.push(format!("line {number}"));
            }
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

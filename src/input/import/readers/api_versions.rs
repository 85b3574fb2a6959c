//! `kafka-broker-api-versions.sh`, for the id and rack of each broker that is up.

use super::Read;
use crate::input::import::listings::Listings;
use crate::model::BrokerId;
use crate::vocabulary::phrases::quoted;

const BEFORE_ID: &str = " (id: ";
pub const END_OF_BROKER: &str = ")";

/// What follows the id's label in `HOST:PORT (id: 1 rack: a) -> (`. A log line may name a broker too, after other words.
fn after_id_label(line: &str) -> Option<&str> {
    let (server, rest) = line.trim().split_once(BEFORE_ID)?;
    if server.contains(char::is_whitespace) { None } else { Some(rest) }
}

pub fn is_in(text: &str) -> bool {
    text.lines().any(|line| after_id_label(line).is_some())
}

/// Such as `Fetch(1): 0 to 17 [usable: 17],`.
fn is_about_a_request(line: &str) -> bool {
    let request = line.trim().split_once("): ").and_then(|(request, _)| request.split_once('('));
    request.is_some_and(|(name, key)| !name.contains(' ') && key.parse::<u16>().is_ok())
}

pub fn is_its_line(line: &str) -> bool {
    after_id_label(line).is_some() || is_about_a_request(line)
}

pub fn read(text: &str, listings: &mut Listings) -> Read {
    let mut is_inside_broker = false;
    for (line, number) in text.lines().zip(1..) {
        if let Some(rest) = after_id_label(line) {
            let (id, rack) = broker(rest).map_err(|why| format!("{why}, on line {number}"))?;
            listings.racks.insert(id, rack);
            is_inside_broker = rest.ends_with('(');
        } else if line.trim() == END_OF_BROKER {
            is_inside_broker = false;
        } else if !is_inside_broker && is_about_a_request(line) {
            return Err(format!("has lost the first line of a broker, above line {number}"));
        }
    }
    // A file that `grep` has cut down to the brokers' first lines never closes one.
    let lists_versions = text.contains("[usable: ");
    if is_inside_broker && lists_versions {
        return Err("is cut short: the last broker's list doesn't end".into());
    }
    Ok(())
}

fn broker(after_label: &str) -> Result<(BrokerId, Option<String>), String> {
    let Some((fields, _versions)) = after_label.split_once(") ->") else {
        return Err("is cut short: a broker has no `->`".into());
    };
    let (id, rest) = fields.split_once(" rack: ").ok_or("has a broker without `rack:`")?;
    let id = id
        .parse()
        .ok()
        .and_then(BrokerId::new)
        .ok_or_else(|| format!("has {}, which is not a broker id", quoted(id)))?;
    // Kafka 4 adds a field.
    let rack = rest.split_once(" isFenced: ").map_or(rest, |(rack, _)| rack).trim();
    if rack.is_empty() || rack == "null" { Ok((id, None)) } else { Ok((id, Some(rack.to_owned()))) }
}

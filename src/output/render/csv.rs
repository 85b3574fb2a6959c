//! The estate's topics and mappings, for a spreadsheet.

use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::escape::plain;
use crate::engine::report::{Inventory, ResourceLine};
use crate::vocabulary::address::Address;
use crate::vocabulary::keyword::Keyword;
use crate::vocabulary::units::{Bytes, Rate};

const HEADINGS: [&str; 9] =
    ["kind", "address", "name", "owner", "cluster", "produce_mb_s", "consume_mb_s", "size_gib", "monthly_usd"];

pub fn resources(inventory: &Inventory) -> String {
    let figure = |figure: Option<Decimal>| figure.map(|it| it.normalize().to_string()).unwrap_or_default();
    let row = |line: &ResourceLine| {
        let (name, owner) = (line.name.to_string(), line.owner.unwrap_or_default());
        let cluster = line.cluster.map_or("", Address::as_str);
        let texts = [line.kind.as_str(), line.address.as_str(), &name, owner, cluster].map(as_text);
        let gib = line.bytes_kept.and_then(|bytes| Decimal::from_f64(bytes / Bytes::gib(1).get() as f64));
        let figures = [
            line.produce.map(Rate::in_mb),
            line.consume.map(Rate::in_mb),
            gib.map(|gib| gib.round_dp(3)),
            Some(line.monthly.unwrap_or_default().round_dp(2)),
        ];
        texts.into_iter().chain(figures.map(figure)).collect::<Vec<_>>()
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let lines = inventory.topics.iter().chain(&inventory.esms);
    for record in [HEADINGS.map(str::to_owned).to_vec()].into_iter().chain(lines.map(row)) {
        // Records of one length can always be written to memory.
        let _ = writer.write_record(record);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// An apostrophe keeps a spreadsheet from reading a name as a formula, a number, a date or a truth value.
fn as_text(name: &str) -> String {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let name = plain(name);
    let word = name.trim_end_matches(|it: char| !it.is_alphabetic()).to_lowercase();
    let is_date = word.len() >= 3 && word.len() < name.len() && MONTHS.iter().any(|month| month.starts_with(&word));
    let is_truth = ["true", "false"].contains(&name.to_lowercase().as_str());
    let starts_as_text = name.chars().next().is_none_or(|first| first.is_alphabetic() || first == '_');
    if starts_as_text && !is_date && !is_truth { name.into_owned() } else { format!("'{name}") }
}

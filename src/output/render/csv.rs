//! The estate's topics and mappings, for a spreadsheet.

use rust_decimal::Decimal;

use super::escape::plain;
use crate::engine::report::ResourceLine;
use crate::vocabulary::keyword::Keyword;

const HEADINGS: [&str; 9] =
    ["kind", "address", "name", "owner", "cluster", "produce_mb_s", "consume_mb_s", "size_gib", "monthly_usd"];

pub fn resources(lines: &[ResourceLine]) -> String {
    let figure = |figure: Option<Decimal>| figure.map(|it| it.normalize().to_string()).unwrap_or_default();
    let row = |line: &ResourceLine| {
        let cluster = line.cluster.as_ref().map_or("", |cluster| cluster.as_str());
        let texts = [line.kind.as_str(), line.address.as_str(), &line.name, &line.owner, cluster].map(as_text);
        let figures = [line.produce_mb_s, line.consume_mb_s, line.size_gib, Some(line.monthly)].map(figure);
        texts.into_iter().chain(figures).collect::<Vec<_>>()
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in [HEADINGS.map(str::to_owned).to_vec()].into_iter().chain(lines.iter().map(row)) {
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

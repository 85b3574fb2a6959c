//! A row for each attribute that changes.

use super::diff::diff_lines;
use super::row::Row;
use crate::engine::plan::ChangeReport;
use crate::model::{Action, AttributeChange, Data, Leads, attributes_of, differing_keys};
use crate::output::render::figures::{named_setting, setting};
use crate::vocabulary::address::Address;
use crate::vocabulary::attr::Attr;
use crate::vocabulary::dialect::{Dialect, Term};
use crate::vocabulary::order::Order;
use crate::vocabulary::phrases::clipped;
use crate::vocabulary::units::spoken;

/// How we take a cluster to be rebalanced. Where another tool has no argument for them, nobody chose them.
const OURS_ALONE: [&str; 3] = ["rebalance", "balance_by", "rebalance_tolerance"];
/// They say which resource is destroyed. Its other rows are figures.
const NAMES: [&str; 3] = ["name", "cluster", "function"];

pub fn rows(change: &ChangeReport, described: &[&str], verbose: bool) -> Vec<Row> {
    let is_new = change.action == Action::Create;
    let is_another_tools = Dialect::of(&change.address) != Dialect::Ours;
    let mut shown = Vec::new();
    for attribute in &change.attributes {
        let is_described = described.contains(&attribute.name.as_str()) && !attribute.is_withheld();
        let is_obvious = is_new && !verbose && goes_without_saying(change, attribute);
        let is_foreign =
            is_another_tools && attribute.theirs().is_none() && OURS_ALONE.contains(&attribute.name.as_str());
        if attribute.forces_replacement || !(is_described || is_obvious || is_foreign) {
            shown.push(attribute);
        }
    }
    let known = attributes_of(change.kind);
    shown.order_by_key(|attribute| known.rank(&attribute.name, Leads::InPlans));
    let mut rows = Vec::with_capacity(shown.len());
    for attribute in shown {
        match config_rows(attribute, is_new) {
            Some(of_configs) => rows.extend(of_configs),
            None => rows.push(row(attribute, is_new, verbose)),
        }
    }
    rows
}

/// A row for each of a topic's configs that changes. `None` for any other attribute, and for a great many configs.
fn config_rows(attribute: &AttributeChange, is_new: bool) -> Option<Vec<Row>> {
    const MOST: usize = 30;
    let AttributeChange { before, after, .. } = attribute;
    if !attribute.is(Attr::Configs) || attribute.forces_replacement {
        return None;
    }

    let row = |key: &String| {
        let new = named_setting(key, &after[key], attribute.after_withheld);
        let old = || named_setting(key, &before[key], attribute.before_withheld);
        Row {
            shown_as: Some(clipped(key, 120)),
            ..Row::new(&attribute.name, if is_new { new } else { format!("{} -> {new}", old()) })
        }
    };
    let rows: Vec<Row> = differing_keys(before, after).into_iter().map(row).collect();
    (1..=MOST).contains(&rows.len()).then_some(rows)
}

/// For another tool's resource, gives the rows that its entry wrote by itself that tool's names and units too.
pub fn use_providers_words(rows: &mut [Row], address: &Address, change: Option<&ChangeReport>) {
    let dialect = Dialect::of(address);
    if dialect == Dialect::Ours {
        return;
    }
    for row in rows.iter_mut().filter(|row| row.shown_as.is_none()) {
        let edited = change.and_then(|change| {
            let attribute = change.attributes.iter().find(|it| it.name == row.label && it.theirs().is_some())?;
            Some(self::row(attribute, change.action == Action::Create, false))
        });
        let is_destroyed = change.is_some_and(|change| change.action == Action::Destroy);
        match (edited, dialect.term(&row.label).map(Term::name)) {
            (Some(edited), _) => (row.shown_as, row.value) = (edited.shown_as, edited.value),
            (None, Some(name)) if is_destroyed && NAMES.contains(&row.label.as_str()) => {
                row.shown_as = Some(name.to_owned());
            }
            // It is a figure that was worked out, so it must not look like an argument.
            (None, _) => row.shown_as = Some(row.label.replace('_', " ")),
        }
    }
}

fn goes_without_saying(change: &ChangeReport, attribute: &AttributeChange) -> bool {
    let AttributeChange { name, after, .. } = attribute;
    match name.as_str() {
        _ if attribute.theirs().is_some_and(|theirs| theirs.written_on.is_some()) => true,
        "kind" | "location" => true,
        "name" => change.address.key().is_empty() && after == change.address.label(),
        "enabled" => after == true,
        "balance_by" => after == "count",
        "rebalance_tolerance" => after.as_f64() == Some(10.0),
        _ => false,
    }
}

fn row(attribute: &AttributeChange, is_new: bool, verbose: bool) -> Row {
    let AttributeChange { name, forces_replacement, before_withheld, after_withheld, .. } = attribute;
    let mut row = Row { forces_replacement: *forces_replacement, ..Row::new(name, "") };
    let (mut before, mut after) = (&attribute.before, &attribute.after);
    if let Some(theirs) = attribute.theirs() {
        (before, after) = (&theirs.before, &theirs.after);
        row.shown_as = Some(theirs.name.clone());
        row.remark = theirs.written_on.as_ref().map(|resource| format!("of its {resource}")).unwrap_or_default();
    }
    let is_nested = |data: &Data| match data {
        Data::Array(_) if name == "topic" => false,
        Data::Array(items) => name == "filters" || items.iter().any(Data::is_object) || data.to_string().len() > 40,
        other => other.is_object(),
    };
    if is_nested(before) || is_nested(after) {
        // A filter's JSON is spread over lines only if there is an old and a new one to compare.
        let unfolds = name == "filters" && !before.is_null() && !after.is_null();
        Row { diff: diff_lines(&lines(before, unfolds), &lines(after, unfolds), verbose), ..row }
    } else if is_new || before == after {
        Row { value: named_setting(row.heading(), after, *after_withheld), ..row }
    } else {
        let shown = |data, is_withheld| named_setting(row.heading(), data, is_withheld);
        Row { value: format!("{} -> {}", shown(before, *before_withheld), shown(after, *after_withheld)), ..row }
    }
}

/// One element to a line.
fn lines(data: &Data, unfolds_json: bool) -> String {
    let element = |item: &Data| match item {
        Data::String(text) if unfolds_json && let Ok(pattern) = text.parse::<Data>() => format!("{pattern:#}\n"),
        Data::String(text) => format!("{}\n", crate::output::render::plain(text)),
        other => format!("{}\n", setting(other, false)),
    };
    match data {
        Data::Null => String::new(),
        Data::Array(items) => items.iter().map(element).collect(),
        Data::Object(fields) => {
            // Broker ids and partition numbers sort as numbers.
            let mut fields: Vec<_> = fields.iter().collect();
            fields.order_by_key(|(key, _)| key.parse::<u64>().ok());
            let line = |(key, value): (&String, &Data)| {
                let amount = value.as_str().and_then(|value| spoken(key, value)).map(|amount| amount + "\n");
                format!("{} = {}", crate::output::render::plain(key), amount.unwrap_or_else(|| element(value)))
            };
            fields.into_iter().map(line).collect()
        }
        other => element(other),
    }
}

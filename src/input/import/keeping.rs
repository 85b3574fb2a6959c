//! The edit to the configuration that would keep drift, which the next plan would otherwise undo.

use super::report::{Changed, Keeping};
use crate::language::Value;
use crate::model::{
    Data, Difference, Estate, Fallback, Ignored, Pairing, Resource, Spec, Table, is_same_config_value, is_sealed,
};
use crate::vocabulary::address::Address;

pub fn edits(changed: &[Changed], found: &Estate, declared: &Estate) -> Vec<Keeping> {
    if changed.is_empty() {
        return Vec::new();
    }
    let pairing = Pairing::new(found, declared, Fallback::LeaveUnpaired);
    let mut edits = Vec::new();
    for (block, recorded) in pairing.all() {
        let Some(changed) = changed.iter().find(|changed| changed.address == *recorded) else { continue };
        for difference in &changed.values {
            edits.extend(edit(block, &declared.clusters, difference));
            edits.extend(edit(block, &declared.topics, difference).or_else(|| edit(block, &declared.esms, difference)));
        }
    }
    edits
}

/// `None` if no block can say it, or this one says it already.
fn edit<R: Resource>(address: &Address, blocks: &Table<R>, difference: &Difference) -> Option<Keeping> {
    let block = blocks.get(address)?;
    let (outer, inner) =
        difference.name.split_once('.').map_or((difference.name.as_str(), None), |(outer, inner)| (outer, Some(inner)));
    block.spec().attributes().named(outer)?;
    let whole = block.value(outer).unwrap_or_default();
    let written = inner.map_or(&whole, |inner| &whole[inner]);
    let origin = block.origin();
    let is_ignored = match &origin.ignored {
        Ignored::All => true,
        Ignored::Listed(paths) => {
            paths.iter().any(|it| it.name == outer && (it.part.is_none() || it.part.as_deref() == inner))
        }
    };
    // Replicas and brokers that no block names stay where they are found.
    let is_left_to_the_state = written.is_null() && ["assignment", "brokers", "topic_defaults"].contains(&outer);
    let is_same = *written == difference.after
        || written.as_str().zip(difference.after.as_str()).is_some_and(|(own, found)| is_same_config_value(own, found));
    if is_ignored || is_left_to_the_state || is_same || may_hold_a_secret(written, &difference.after) {
        return None;
    }

    let is_key =
        inner.is_some() && block.spec().attributes().innermost(&difference.name).is_none_or(|it| it.name == outer);
    let setting = inner.filter(|_| !is_key).unwrap_or(outer);
    let name = match inner {
        Some(key) if is_key => literal(&key.into())?,
        _ => setting.to_owned(),
    };
    let as_typed =
        origin.expression(setting).map(|span| span.text().to_owned()).filter(|text| !is_key && !text.contains('\n'));
    let present = as_typed.or_else(|| literal(written).filter(|_| origin.wrote(setting)));
    Some(Keeping {
        address: address.clone(),
        place: origin.span(setting).map(ToString::to_string),
        within: inner.map(|_| outer.to_owned()),
        before: present.map(|value| format!("{name} = {value}")),
        after: literal(&difference.after).map(|value| format!("{name} = {value}")),
        is_shared: !address.key().is_empty() || !address.modules().is_empty(),
    })
}

/// The state has only a digest of those, which is nothing to paste, and the block's own text must not be shown.
fn may_hold_a_secret(written: &Data, found: &Data) -> bool {
    let has = |value: &Data, sign: &str| value.to_string().contains(sign);
    [written, found].iter().any(|value| has(value, "://") && has(value, "@")) || is_sealed(&found.to_string())
}

/// `None` for null.
fn literal(value: &Data) -> Option<String> {
    // Kafka's configs are all text, but people write the numbers among them as numbers.
    if let Some(number) = value.as_str().filter(|text| text.parse::<i64>().is_ok_and(|it| it.to_string() == *text)) {
        return Some(number.to_owned());
    }
    Some(Value::from_data(value).ok().filter(|value| !value.is_null())?.written())
}

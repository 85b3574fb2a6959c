//! Functions of maps and objects.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::arguments::Arguments;
use super::function::{Function, MANY, function, self_charging};
use crate::language::error::EvalResult;
use crate::language::value::{CollectionKind, Type, Value};
use crate::vocabulary::phrases::quoted;

pub const FUNCTIONS: &[Function] = &[
    self_charging("keys", 1..=1, keys),
    self_charging("lookup", 2..=3, lookup),
    self_charging("merge", 0..=MANY, merge),
    function("transpose", 1..=1, transpose),
    self_charging("values", 1..=1, values),
    function("zipmap", 2..=2, zipmap),
];

/// A null counts as an object.
fn mapping_kind(value: &Value) -> CollectionKind {
    if let Value::Mapping(mapping) = value { mapping.kind.clone() } else { CollectionKind::Mixed }
}

fn keys(args: &Arguments) -> EvalResult {
    let entries = args.entries(0)?;
    let kind = if mapping_kind(&args.values[0]) == CollectionKind::Mixed {
        CollectionKind::Mixed
    } else {
        CollectionKind::Of(Type::String)
    };
    args.spend(entries.len())?;
    Ok(Value::sequence(kind, entries.iter().map(|(key, _)| Value::String(key.clone())).collect()))
}

fn values(args: &Arguments) -> EvalResult {
    let entries = args.entries(0)?;
    args.spend(entries.len())?;
    Ok(Value::sequence(mapping_kind(&args.values[0]), entries.iter().map(|(_, value)| value.clone()).collect()))
}

fn lookup(args: &Arguments) -> EvalResult {
    // The first argument must be a map or an object.
    args.entries(0)?;
    let key = args.text(1)?;
    let default = match (args.values.get(2), mapping_kind(&args.values[0])) {
        (Some(_), CollectionKind::Of(item)) => Some(args.read(2, |default| default.convert(&item))?),
        (default, _) => default.cloned(),
    };
    args.scope.runtime.sources.narrow_to_entry(&args.values[0], &key);
    args.scope.runtime.asked_keys.note(&args.values[0], &key);
    let found = args.values[0].get(&key).cloned();
    found.or(default).ok_or_else(|| format!("there is no key {}", quoted(&key)).into())
}

/// A map if all are maps of one type, and otherwise an object.
fn merge(args: &Arguments) -> EvalResult {
    let mut merged = Vec::new();
    for (index, value) in args.values.iter().enumerate() {
        if value.is_null() {
            continue;
        }
        let entries = args.entries(index)?;
        args.spend(2 * entries.len())?;
        merged.extend(value.sourced_entries());
    }
    let first_kind = args.values.first().map_or(CollectionKind::Mixed, mapping_kind);
    let all_same_kind = args.values.iter().all(|value| mapping_kind(value) == first_kind);
    let kind = if all_same_kind { first_kind } else { CollectionKind::Mixed };
    Ok(Value::sourced_mapping(kind, merged, None))
}

fn transpose(args: &Arguments) -> EvalResult {
    let mut transposed: BTreeMap<Rc<str>, Vec<&str>> = BTreeMap::new();
    for (key, list) in args.entries(0)? {
        for item in list.items()? {
            transposed.entry(item.to_text()?).or_default().push(key);
        }
    }
    let lists = transposed.into_iter().map(|(key, list)| (key, Value::strings(list)));
    Ok(Value::mapping(CollectionKind::Of(Type::List(Type::String.into())), lists.collect()))
}

fn zipmap(args: &Arguments) -> EvalResult {
    let keys = args.texts(0)?;
    let values = args.ordered(1)?;
    if keys.len() != values.items.len() {
        return Err("there must be as many keys as values".into());
    }
    Ok(Value::mapping(values.kind.clone(), keys.into_iter().zip(values.items.iter().cloned()).collect()))
}

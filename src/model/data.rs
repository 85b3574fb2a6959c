//! Plain values, and how to compare them.

use std::collections::BTreeSet;

/// A plain value with no type of ours: an output, or a setting on its way to be shown.
pub type Data = serde_json::Value;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whether two values may be the same, where one that is left out matches anything.
pub fn may_agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

/// The keys whose values differ between two maps, in order. What is no map has no keys.
pub fn differing_keys<'a>(before: &'a Data, after: &'a Data) -> Vec<&'a String> {
    let maps = [before, after].into_iter().filter_map(Data::as_object);
    let mut keys = BTreeSet::new();
    keys.extend(maps.flat_map(|map| map.keys()));
    keys.into_iter().filter(|key| before[key] != after[key]).collect()
}

//! Values on their way to or from JSON.

/// A plain value with no type of ours: an output, or a setting on its way to be shown.
pub type Data = serde_json::Value;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

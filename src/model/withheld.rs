//! What stands in for text that Terraform doesn't know yet, or marks as sensitive.

pub const UNKNOWN: &str = "(known after apply)";
pub const SENSITIVE: &str = "(sensitive)";

/// `text`, unless it is a stand-in. No rule judges a stand-in, and none is equal to another.
pub fn known(text: &str) -> Option<&str> {
    (!text.starts_with(UNKNOWN) && !text.starts_with(SENSITIVE)).then_some(text)
}

/// Stand-ins for a list of which only the length is known.
pub fn unknown_items(count: usize) -> impl Iterator<Item = String> {
    (1..=count).map(|number| format!("{UNKNOWN} {number}"))
}

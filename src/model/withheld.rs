//! What stands in for text that Terraform doesn't know yet, or marks as sensitive.

pub const UNKNOWN: &str = "(known after apply)";
pub const SENSITIVE: &str = "(sensitive)";
/// The earlier side of a sensitive value that changes.
pub const SENSITIVE_BEFORE: &str = "(sensitive) as it was";

/// `text`, unless it is a stand-in. No rule judges a stand-in, and none is equal to another.
pub fn known(text: &str) -> Option<&str> {
    (!text.starts_with(UNKNOWN) && !text.starts_with(SENSITIVE)).then_some(text)
}

pub fn is_within(text: &str) -> bool {
    text.contains(UNKNOWN) || text.contains(SENSITIVE)
}

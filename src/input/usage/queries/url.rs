//! URLs with a query.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::vocabulary::phrases::joined;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn url(base: &str, path: &str, parameters: &[(&str, String)]) -> String {
    let query = joined(parameters.iter().map(|(name, value)| format!("{name}={}", encoded(value))), "&");
    format!("{}/{path}?{query}", base.trim_end_matches('/'))
}

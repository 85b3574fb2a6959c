//! A topic's configs as MSK's API has them, in base64.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::model::Data;

type Configs = BTreeMap<String, String>;

pub fn decode(encoded: &str) -> Option<Configs> {
    parse(&String::from_utf8(STANDARD.decode(encoded.trim()).ok()?).ok()?)
}

/// Terraform's provider reads them as JSON, and MSK's manual shows lines.
pub fn parse(text: &str) -> Option<Configs> {
    if text.trim_start().starts_with('{') { from_json(text) } else { from_lines(text) }
}

fn from_json(text: &str) -> Option<Configs> {
    let mut configs = Configs::new();
    for (key, value) in serde_json::from_str::<BTreeMap<String, Data>>(text).ok()? {
        let value = match value {
            Data::Null => continue,
            Data::String(text) => text,
            Data::Bool(_) | Data::Number(_) => value.to_string(),
            Data::Array(_) | Data::Object(_) => return None,
        };
        configs.insert(key, value);
    }
    Some(configs)
}

fn from_lines(text: &str) -> Option<Configs> {
    let mut configs = Configs::new();
    for line in text.lines().map(str::trim) {
        if !line.is_empty() && !line.starts_with('#') {
            let (key, value) = line.split_once('=')?;
            configs.insert(key.trim().to_owned(), value.trim().to_owned());
        }
    }
    Some(configs)
}

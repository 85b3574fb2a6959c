//! The settings in a cloud's description that brokerplan doesn't model.
//!
//! A reader takes away what it knows, and what remains is kept. So a setting that is newer than this code is not lost.

use crate::model::{Data, OtherSettings, TAGS, seal_other_settings};

/// A field whose name has one of these words may hold a secret.
const SECRET_WORDS: [&str; 6] = ["password", "passphrase", "secret", "token", "credential", "privatekey"];
const IN_PLACE_OF_SECRET: &str = "(not recorded)";

pub struct Unmodelled(pub Data);

impl Unmodelled {
    /// Each path is names joined by dots, and leads through lists.
    pub fn remove(&mut self, paths: &[&str]) {
        for path in paths {
            remove(&mut self.0, path);
        }
    }

    /// Removes the field `name` if it holds nothing but `false` and `defaults`.
    pub fn remove_if_default(&mut self, name: &str, defaults: &[Data]) {
        let is_default = |value: &Data| *value == Data::Bool(false) || defaults.contains(value);
        if all_values(&self.0[name], &is_default) {
            self.remove(&[name]);
        }
    }

    /// Moves the fields of the object `name` up beside it.
    pub fn flatten(&mut self, name: &str) {
        if let Data::Object(fields) = &mut self.0
            && let Some(Data::Object(inner)) = fields.remove(name)
        {
            fields.extend(inner);
        }
    }

    pub fn into_settings(self) -> OtherSettings {
        let Data::Object(fields) = self.0 else { return OtherSettings::new() };
        let mut settings = OtherSettings::new();
        for (name, mut value) in fields {
            if !is_empty(&value) && value != "" {
                hide_secrets(&name, &mut value);
                settings.insert(name, value);
            }
        }
        seal_other_settings(&mut settings);
        settings
    }
}

/// Also removes what that leaves empty.
fn remove(data: &mut Data, path: &str) {
    match (data, path.split_once('.')) {
        (Data::Array(items), _) => {
            for item in items {
                remove(item, path);
            }
        }
        (Data::Object(fields), None) => {
            fields.remove(path);
        }
        (Data::Object(fields), Some((name, rest))) => {
            let Some(inner) = fields.get_mut(name) else { return };
            remove(inner, rest);
            if is_empty(inner) {
                fields.remove(name);
            }
        }
        _ => {}
    }
}

fn is_empty(data: &Data) -> bool {
    all_values(data, &|_| false)
}

/// Whether `holds` for every string, number and boolean, at any depth.
fn all_values(data: &Data, holds: &dyn Fn(&Data) -> bool) -> bool {
    match data {
        Data::Null => true,
        Data::Array(items) => items.iter().all(|item| all_values(item, holds)),
        Data::Object(fields) => fields.values().all(|value| all_values(value, holds)),
        Data::Bool(_) | Data::Number(_) | Data::String(_) => holds(data),
    }
}

/// The clouds refer to secrets by name, so no field that is known today holds one. A new field might.
fn hide_secrets(name: &str, data: &mut Data) {
    // Every tag is sealed, whatever its name, and so can still be compared.
    if name == TAGS {
        return;
    }
    let name_in_one_case = name.to_ascii_lowercase().replace(['_', '-'], "");
    let is_secret = SECRET_WORDS.iter().any(|word| name_in_one_case.contains(word));
    if is_secret && !all_values(data, &can_be_no_secret) {
        *data = IN_PLACE_OF_SECRET.into();
    }
    match data {
        Data::Array(items) => {
            for item in items {
                hide_secrets(name, item);
            }
        }
        Data::Object(fields) => {
            for (name, value) in fields {
                hide_secrets(name, value);
            }
        }
        _ => {}
    }
}

/// A switch, a number, or the name of a resource.
fn can_be_no_secret(value: &Data) -> bool {
    value.as_str().is_none_or(|text| text.starts_with("arn:") || text.starts_with("projects/"))
}

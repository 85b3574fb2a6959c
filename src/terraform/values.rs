//! One side of a Terraform resource, with a stand-in wherever a value is unknown or sensitive.
//!
//! Values are masked as they are read, so nothing after this file can leak one.

use std::collections::BTreeMap;

use crate::model::Data;
use crate::model::withheld::{self, SENSITIVE, SENSITIVE_BEFORE, UNKNOWN};

#[derive(Debug)]
pub struct Values(Data);

/// Terraform's trees of `true` that lie over the values.
pub struct Marks {
    pub unknown: Data,
    pub sensitive: [Data; 2],
}

impl Values {
    /// Before and after. A value that either side marks is hidden on both.
    pub fn masked(mut before: Data, mut after: Data, marks: &Marks) -> [Option<Self>; 2] {
        for sensitive in &marks.sensitive {
            conceal(Some(&mut before), Some(&mut after), sensitive);
        }
        if !after.is_null() {
            mark_unknown(&mut after, &marks.unknown);
        }
        [before, after].map(|side| (!side.is_null()).then_some(Self(side)))
    }

    pub fn at(&self, path: &str) -> &Data {
        at(&self.0, path)
    }

    /// Perhaps a stand-in. Terraform writes an unset string as an empty one.
    pub fn text(&self, path: &str) -> Option<String> {
        text(self.at(path))
    }

    /// For a value that is always set.
    pub fn name(&self, path: &str) -> String {
        self.text(path).unwrap_or_else(|| UNKNOWN.to_owned())
    }

    pub fn known(&self, path: &str) -> Option<&str> {
        self.at(path).as_str().filter(|text| !text.is_empty()).and_then(withheld::known)
    }

    pub fn stand_in(&self, path: &str) -> Option<&'static str> {
        stand_in(self.at(path))
    }

    /// Google's provider writes its numbers as strings.
    pub fn integer(&self, path: &str) -> Option<i64> {
        let value = self.at(path);
        // A tool in between may have written 24 as 24.0.
        let whole = || value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        value.as_i64().or_else(whole).or_else(|| value.as_str()?.trim().parse().ok())
    }

    pub fn count(&self, path: &str) -> Option<u32> {
        self.integer(path).map(|number| number.clamp(0, i32::MAX.into()) as u32)
    }

    /// Each element of the list at `path`, or its `field`. A list that is withheld is one stand-in.
    pub fn texts(&self, path: &str, field: &str) -> Vec<String> {
        self.items(path).iter().filter_map(|item| text(at(item, field))).collect()
    }

    pub fn items(&self, path: &str) -> &[Data] {
        match self.at(path) {
            Data::Array(items) => items,
            Data::Null => &[],
            other => std::slice::from_ref(other),
        }
    }

    /// From a map, or from a string that holds one as JSON.
    pub fn map(&self, path: &str) -> BTreeMap<String, String> {
        let value = self.at(path);
        if let Some(stand_in) = stand_in(value) {
            return [(stand_in.to_owned(), stand_in.to_owned())].into();
        }
        let parsed: Option<Data> = value.as_str().and_then(|json| json.parse().ok());
        let entries =
            parsed.as_ref().unwrap_or(value).as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        entries.map(|(key, value)| (key.clone(), text(value).unwrap_or_default())).collect()
    }
}

/// Follows `a.b`, through the first of each nested block. Whatever is inside a stand-in is that stand-in.
pub fn at<'a>(data: &'a Data, path: &str) -> &'a Data {
    let step = |data: &'a Data, name: &str| {
        let block = if data.is_array() { &data[0] } else { data };
        if stand_in(block).is_some() { block } else { &block[name] }
    };
    path.split_terminator('.').fold(data, step)
}

pub fn text(data: &Data) -> Option<String> {
    match data {
        Data::String(text) => (!text.is_empty()).then(|| text.clone()),
        Data::Number(_) | Data::Bool(_) => Some(data.to_string()),
        _ => None,
    }
}

fn stand_in(data: &Data) -> Option<&'static str> {
    [UNKNOWN, SENSITIVE, SENSITIVE_BEFORE].into_iter().find(|stand_in| data == stand_in)
}

fn conceal(mut before: Option<&mut Data>, mut after: Option<&mut Data>, marks: &Data) {
    match marks {
        Data::Bool(true) => {
            let earlier = if before == after { SENSITIVE } else { SENSITIVE_BEFORE };
            let is_unset = |value: &Data| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
            for (side, stand_in) in [(before, earlier), (after, SENSITIVE)] {
                side.into_iter().filter(|value| !is_unset(value)).for_each(|value| *value = stand_in.into());
            }
        }
        Data::Object(fields) => {
            for (name, marks) in fields {
                conceal(
                    before.as_mut().and_then(|it| it.get_mut(name)),
                    after.as_mut().and_then(|it| it.get_mut(name)),
                    marks,
                );
            }
        }
        Data::Array(items) => {
            for (index, marks) in items.iter().enumerate() {
                conceal(
                    before.as_mut().and_then(|it| it.get_mut(index)),
                    after.as_mut().and_then(|it| it.get_mut(index)),
                    marks,
                );
            }
        }
        _ => {}
    }
}

fn mark_unknown(value: &mut Data, marks: &Data) {
    match (value, marks) {
        (value, Data::Bool(true)) => *value = UNKNOWN.into(),
        (Data::Object(fields), Data::Object(marks)) => {
            marks.iter().for_each(|(name, marks)| mark_unknown(fields.entry(name).or_insert(Data::Null), marks));
        }
        (Data::Array(items), Data::Array(marks)) => {
            items.iter_mut().zip(marks).for_each(|(item, marks)| mark_unknown(item, marks))
        }
        _ => {}
    }
}

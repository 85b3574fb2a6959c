//! A value in Terraform's plan, which may be withheld.
//!
//! Values are masked as they are read, so nothing after this file can leak one.

use std::collections::BTreeMap;

use crate::model::{Data, Text, TextMap, Withheld};
use crate::vocabulary::dialect::Term;
use crate::vocabulary::order::IntoMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(serde_json::Number),
    String(String),
    List(Vec<Value>),
    Object(BTreeMap<String, Value>),
    Withheld(Withheld),
}

static NULL: Value = Value::Null;

/// Terraform's trees of `true`, which have the shape of the values that they mark.
#[derive(Default)]
pub struct Marks {
    pub unknown_after: Data,
    pub sensitive_before: Data,
    pub sensitive_after: Data,
}

/// One resource before and after. A side is `None` where the resource doesn't exist.
#[derive(Default)]
pub struct Masked {
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl Masked {
    /// A value that either side marks as sensitive is hidden on both.
    pub fn new(before: Data, after: Data, marks: &Marks) -> Self {
        let mut before = Value::from(before);
        let mut after = Value::from(after);
        hide_sensitive(Some(&mut before), Some(&mut after), &marks.sensitive_before);
        hide_sensitive(Some(&mut before), Some(&mut after), &marks.sensitive_after);
        if after != Value::Null {
            mark_unknown(&mut after, &marks.unknown_after);
        }
        let existing = |side| Some(side).filter(|side| *side != Value::Null);
        Self { before: existing(before), after: existing(after) }
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        match data {
            Data::Null => Self::Null,
            Data::Bool(flag) => Self::Bool(flag),
            Data::Number(number) => Self::Number(number),
            Data::String(text) => Self::String(text),
            Data::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Data::Object(fields) => Self::Object(fields.into_iter().map(|(name, it)| (name, it.into())).into_map()),
        }
    }
}

impl Value {
    /// The path at which these values have the term, if they do.
    pub fn path_of(&self, term: &Term) -> Option<&'static str> {
        term.paths.iter().copied().find(|path| self.at(path).is_given())
    }

    /// Follows `a.b`, through the first of each nested block. Whatever is inside a withheld value is withheld too.
    pub fn at(&self, path: &str) -> &Self {
        let mut value = self;
        for name in path.split_terminator('.') {
            if let Self::List(blocks) = value {
                value = blocks.first().unwrap_or(&NULL);
            }
            value = match value {
                Self::Withheld(_) => return value,
                Self::Object(fields) => fields.get(name).unwrap_or(&NULL),
                _ => &NULL,
            };
        }
        value
    }

    /// Terraform writes an unset string as an empty one.
    pub fn text(&self, path: &str) -> Option<Text> {
        match self.at(path) {
            Self::String(text) if !text.is_empty() => Some(text.as_str().into()),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Bool(flag) => Some(flag.to_string().into()),
            Self::Withheld(reason) => Some(Text::Withheld(*reason)),
            Self::Null | Self::String(_) | Self::List(_) | Self::Object(_) => None,
        }
    }

    /// For an attribute that always has a value.
    pub fn required_text(&self, path: &str) -> Text {
        self.text(path).unwrap_or(Text::UNKNOWN)
    }

    pub fn known(&self, path: &str) -> Option<&str> {
        match self.at(path) {
            Self::String(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn why_withheld(&self, path: &str) -> Option<Withheld> {
        match self.at(path) {
            Self::Withheld(reason) => Some(*reason),
            _ => None,
        }
    }

    pub fn flag(&self, path: &str) -> Option<bool> {
        match self.at(path) {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    pub fn integer(&self, path: &str) -> Option<i64> {
        match self.at(path) {
            // A tool in between may have written 24 as 24.0.
            Self::Number(number) => {
                number.as_i64().or_else(|| number.as_f64().filter(|it| it.fract() == 0.0).map(|whole| whole as i64))
            }
            // Google's provider writes its numbers as strings.
            Self::String(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    pub fn count(&self, path: &str) -> Option<u32> {
        self.integer(path).map(|number| number.clamp(0, i32::MAX.into()) as u32)
    }

    /// The elements of a list. A list that is withheld has one withheld element.
    pub fn items(&self, path: &str) -> &[Self] {
        match self.at(path) {
            Self::List(items) => items,
            Self::Null => &[],
            other => std::slice::from_ref(other),
        }
    }

    /// Each element of the list at `path`, or its `field`.
    pub fn texts(&self, path: &str, field: &str) -> Vec<Text> {
        self.items(path).iter().filter_map(|item| item.text(field)).collect()
    }

    pub fn fields(&self) -> impl Iterator<Item = (&String, &Self)> {
        let fields = if let Self::Object(fields) = self { Some(fields) } else { None };
        fields.into_iter().flatten()
    }

    /// From a map, or from a string that holds one as JSON.
    pub fn map(&self, path: &str) -> TextMap {
        match self.at(path) {
            Self::Withheld(reason) => TextMap::Withheld(*reason),
            Self::String(json) => Self::from(json.parse::<Data>().unwrap_or_default()).entries(),
            other => other.entries(),
        }
    }

    fn entries(&self) -> TextMap {
        let set = self.fields().filter(|(_, value)| **value != Self::Null);
        set.map(|(key, value)| (key.clone(), value.text("").unwrap_or("".into()))).collect()
    }

    pub fn is_unset(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Bool(_) | Self::Number(_) | Self::Object(_) | Self::Withheld(_) => false,
        }
    }

    /// It is set, and is not left for the apply to fill in.
    pub fn is_given(&self) -> bool {
        !self.is_unset() && !self.is_unknown("")
    }

    pub fn is_unknown(&self, path: &str) -> bool {
        self.why_withheld(path) == Some(Withheld::Unknown)
    }

    pub fn has_withheld_part(&self) -> bool {
        self.has_part(|part| matches!(part, Self::Withheld(_)))
    }

    pub fn has_secret(&self) -> bool {
        self.has_part(|part| matches!(part, Self::Withheld(reason) if *reason != Withheld::Unknown))
    }

    fn has_part(&self, is_wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| item.has_part(is_wanted)),
            Self::Object(fields) => fields.values().any(|field| field.has_part(is_wanted)),
            other => is_wanted(other),
        }
    }

    /// With placeholders for what is withheld, and without the fields that are unset.
    pub fn shown(&self) -> Data {
        match self {
            unset if unset.is_unset() => Data::Null,
            Self::Null => Data::Null,
            Self::Bool(flag) => Data::Bool(*flag),
            Self::Number(number) => Data::Number(number.clone()),
            Self::String(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::shown).collect(),
            Self::Object(fields) => {
                let set = fields.iter().filter(|(_, it)| !it.is_unset());
                Data::Object(set.map(|(name, it)| (name.clone(), it.shown())).into_map())
            }
            Self::Withheld(reason) => reason.placeholder().into(),
        }
    }

    /// For a nested block, the paths inside it at which `after` has another value that is known.
    pub fn differences(&self, after: &Self) -> Vec<String> {
        let (Self::List(old), Self::List(new)) = (self, after) else { return Vec::new() };
        let ([old], [new]) = (&old[..], &new[..]) else { return Vec::new() };
        let mut paths = Vec::new();
        for (name, new) in new.fields() {
            let old = old.at(name);
            let inside = old.differences(new);
            let is_same = old == new || (old.is_unset() && new.is_unset());
            if inside.is_empty() && !is_same && !new.has_part(|part| part.is_unknown("")) {
                paths.push(name.clone());
            }
            paths.extend(inside.into_iter().map(|inner| format!("{name}.{inner}")));
        }
        paths
    }

    fn field_mut(&mut self, name: &str) -> Option<&mut Self> {
        if let Self::Object(fields) = self { fields.get_mut(name) } else { None }
    }

    fn item_mut(&mut self, index: usize) -> Option<&mut Self> {
        if let Self::List(items) = self { items.get_mut(index) } else { None }
    }
}

fn hide_sensitive(mut before: Option<&mut Value>, mut after: Option<&mut Value>, marks: &Data) {
    match marks {
        Data::Bool(true) => {
            let earlier = if before == after { Withheld::Sensitive } else { Withheld::SensitiveBefore };
            hide(before, earlier);
            hide(after, Withheld::Sensitive);
        }
        Data::Object(fields) => {
            for (name, marks) in fields {
                let before = before.as_mut().and_then(|value| value.field_mut(name));
                let after = after.as_mut().and_then(|value| value.field_mut(name));
                hide_sensitive(before, after, marks);
            }
        }
        Data::Array(items) => {
            for (index, marks) in items.iter().enumerate() {
                let before = before.as_mut().and_then(|value| value.item_mut(index));
                let after = after.as_mut().and_then(|value| value.item_mut(index));
                hide_sensitive(before, after, marks);
            }
        }
        _ => {}
    }
}

fn hide(value: Option<&mut Value>, reason: Withheld) {
    if let Some(value) = value
        && !value.is_unset()
    {
        *value = Value::Withheld(reason);
    }
}

fn mark_unknown(value: &mut Value, marks: &Data) {
    match (value, marks) {
        (value, Data::Bool(true)) => *value = Value::Withheld(Withheld::Unknown),
        (Value::Object(fields), Data::Object(marks)) => {
            for (name, marks) in marks {
                mark_unknown(fields.entry(name.clone()).or_default(), marks);
            }
        }
        (Value::List(items), Data::Array(marks)) => {
            for (item, marks) in items.iter_mut().zip(marks) {
                mark_unknown(item, marks);
            }
        }
        _ => {}
    }
}

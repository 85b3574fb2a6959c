//! The event patterns that choose which records reach the function.

use serde::Serialize;

use crate::model::data::Data;
use crate::model::field::Field;
use crate::model::text::Text;

/// An event pattern, in one spelling so that spacing and the order of keys are no change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Filter(Text);

impl Filter {
    pub fn new(pattern: impl Into<Text>) -> Self {
        let pattern = pattern.into();
        match pattern.known().and_then(|json| json.parse::<Data>().ok()) {
            Some(parsed) => Self(parsed.to_string().into()),
            None => Self(pattern),
        }
    }

    /// A record passes if any filter matches, so their order is no change.
    pub fn sorted(filters: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut filters: Vec<Self> = filters.into_iter().collect();
        filters.sort();
        filters
    }

    /// Its pattern is known, and is not a JSON object.
    pub fn is_malformed(&self) -> bool {
        self.0.known().is_some_and(|json| !json.parse::<Data>().is_ok_and(|pattern| pattern.is_object()))
    }

    pub fn pattern(&self) -> &Text {
        &self.0
    }
}

impl Field for Filter {
    fn is_withheld(&self) -> bool {
        self.0.is_withheld()
    }
}

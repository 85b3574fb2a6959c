//! The event patterns that choose which records reach the function.

use std::cmp::Ordering;

use serde::{Serialize, Serializer};

use crate::model::data::Data;
use crate::model::field::Field;
use crate::model::sealing::{is_sealed, sealed};
use crate::model::text::{Text, Withheld};
use crate::vocabulary::order::Order;

/// An event pattern, in one spelling so that spacing and the order of keys are no change.
#[derive(Clone, Debug)]
pub struct Filter {
    pattern: Text,
    /// Where Lambda encrypts the pattern, this is stored, shown and compared in its place.
    digest: Option<Text>,
}

impl Filter {
    /// Also reads what [`Self::shown`] gave.
    pub fn new(pattern: impl Into<Text>) -> Self {
        let pattern = pattern.into();
        if let Some(parsed) = pattern.known().and_then(|json| json.parse::<Data>().ok()) {
            Self { pattern: parsed.to_string().into(), digest: None }
        } else if pattern.known().is_some_and(is_sealed) {
            Self { pattern: Text::Withheld(Withheld::Sensitive), digest: Some(pattern) }
        } else {
            Self { pattern, digest: None }
        }
    }

    /// A record passes if any filter matches, so their order is no change.
    pub fn sorted(filters: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut filters: Vec<Self> = filters.into_iter().collect();
        filters.order_by(Ord::cmp);
        filters
    }

    /// Its pattern is known, and is not a JSON object.
    pub fn is_malformed(&self) -> bool {
        self.pattern.known().is_some_and(|json| !json.parse::<Data>().is_ok_and(|pattern| pattern.is_object()))
    }

    /// For rules to judge. It is withheld if only its digest is recorded.
    pub fn pattern(&self) -> &Text {
        &self.pattern
    }

    /// What may be stored and printed.
    pub fn shown(&self) -> &Text {
        self.digest.as_ref().unwrap_or(&self.pattern)
    }

    pub fn is_sealed(&self) -> bool {
        self.digest.is_some()
    }

    /// True if its pattern would have been shown until now.
    pub fn seal(&mut self) -> bool {
        let Some(pattern) = self.pattern.known().filter(|_| !self.is_sealed()) else { return false };
        self.digest = Some(sealed(pattern, "").into());
        true
    }
}

impl PartialEq for Filter {
    fn eq(&self, other: &Self) -> bool {
        self.shown() == other.shown()
    }
}

impl Eq for Filter {}

impl Ord for Filter {
    fn cmp(&self, other: &Self) -> Ordering {
        self.shown().cmp(other.shown())
    }
}

impl PartialOrd for Filter {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Filter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.shown().serialize(serializer)
    }
}

impl Field for Filter {
    fn is_withheld(&self) -> bool {
        self.shown().is_withheld()
    }
}

//! A value before and after the change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each side is null where the thing doesn't exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SidesOf{T}")]
pub struct Sides<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

impl<T> Default for Sides<T> {
    fn default() -> Self {
        Self { before: None, after: None }
    }
}

impl<T> Sides<T> {
    pub fn both(&self) -> Option<(&T, &T)> {
        self.before.as_ref().zip(self.after.as_ref())
    }

    /// The value after the change, or before it if the change removes it.
    pub fn latest(&self) -> Option<&T> {
        self.after.as_ref().or(self.before.as_ref())
    }

    pub fn map<'a, U>(&'a self, part: impl Fn(&'a T) -> Option<U>) -> Sides<U> {
        Sides { before: self.before.as_ref().and_then(&part), after: self.after.as_ref().and_then(&part) }
    }

    pub fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.before != self.after
    }
}

//! A reference that an evaluation read, and what it found there.

use std::cell::RefCell;

use super::value::Value;
use crate::vocabulary::diagnostic::Span;

pub struct Read {
    pub span: Span,
    /// `None` if there is no such value, as for a key that a map lacks.
    pub value: Option<Value>,
}

impl PartialEq for Read {
    fn eq(&self, other: &Self) -> bool {
        self.span.range() == other.span.range() && self.value == other.value
    }
}

pub(super) type Reads = RefCell<Vec<Read>>;
